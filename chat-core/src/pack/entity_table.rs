//! Reads `*.entities.csv` and `*.entities.tsv`, as a game's database or a spreadsheet gives them.

use std::path::Path;

use smol_str::SmolStr;

use super::cells::{self, one_line};
use super::files::EntityEntry;
use super::rows::{BadQuote, Dialect, Row, with_unix_line_ends};
use super::{Fault, Lines, Origin, PackFile, RowFaults};
use crate::message::{Fact, Tile};
use crate::text::slug;

const MAX_ROW_COUNT: usize = 200_000;
const MAX_COLUMN_COUNT: usize = 200;
/// What databases and spreadsheets write for a cell that has no value.
const NULLS: [&str; 9] = [
    "NULL", "null", "(null)", "\\N", "N/A", "n/a", "#N/A", "NaN", "-",
];

pub(crate) struct EntityTable {
    /// The word before `.entities` in the file's name, which may be the type of its rows.
    pub subject: SmolStr,
    pub rows: Vec<EntityRow>,
    pub faults: RowFaults,
}

pub(crate) struct EntityRow {
    pub origin: Origin,
    /// As written, and empty if the row has none.
    pub kind: SmolStr,
    pub id: SmolStr,
    pub entry: EntityEntry,
    /// A table's facts. A list takes far less memory than the entry's own map.
    pub columns: Vec<(SmolStr, Fact)>,
}

#[derive(Debug, thiserror::Error)]
enum BadRow {
    #[error(transparent)]
    Quote(#[from] BadQuote),
    #[error(
        "the row has more cells than the header; put quotes (\") around a text that has the separator in it"
    )]
    SpareCell,
    #[error("a text seems to be cut in two before \"{0}\"; put quotes (\") around the whole text")]
    Cut(String),
    #[error("the row needs a name with a letter or a digit")]
    NoName,
    #[error("the id `{0}` must be a text, or a whole number from 0 to {max}", max = u32::MAX)]
    Id(String),
    #[error("a tile needs a number in both `x` and `y`, and a whole number in any `plane`")]
    Tile,
    #[error("`tagged` must be true or false, not `{0}`")]
    Tagged(String),
}

#[derive(Clone, PartialEq)]
enum Column {
    Type,
    Name,
    Id,
    Aka,
    Hints,
    Tagged,
    X,
    Y,
    Plane,
    Fact(SmolStr),
    Unnamed,
}

struct Header {
    row: Row,
    columns: Vec<Column>,
    /// Rows differ in width, so a person typed them, and may have left out quotes.
    is_ragged: bool,
}

pub(crate) fn read(file: &PackFile) -> Result<EntityTable, Fault> {
    let text = with_unix_line_ends(&file.text);
    let lines = Lines::new(file.path.clone(), &text);
    let (dialect, header) = Header::find(&text);
    let Some(mut header) = header else {
        let message = "the table needs a header row, with the columns `type` and `name`";
        return Err(lines.origin(0..0).error(message));
    };
    let is_data = |row: &Row| row.bytes.start > header.row.bytes.start;
    header.is_ragged =
        (dialect.sample(&text).filter(is_data)).any(|row| row.width < header.row.width);
    if let Some(message) = header.fault() {
        return Err(lines.origin(header.row.bytes).error(message));
    }
    let mut table = EntityTable {
        subject: subject(&file.path),
        rows: Vec::new(),
        faults: RowFaults::default(),
    };
    let rows = dialect.rows(&text).filter(is_data);
    for (index, row) in rows.filter(|row| row.cells != header.row.cells).enumerate() {
        let origin = lines.origin(row.bytes.clone());
        if index == MAX_ROW_COUNT {
            return Err(origin.error(format!("a table may have {MAX_ROW_COUNT} rows at most")));
        }
        match header.read(&row, origin.clone()) {
            Ok(row) => table.rows.push(row),
            Err(cause) => table.faults.add(origin, cause),
        }
    }
    Ok(table)
}

pub(super) fn has_type_and_name(text: &str) -> bool {
    let (_, header) = Header::find(text);
    header.is_some_and(|header| header.columns.contains(&Column::Type))
}

fn subject(path: &str) -> SmolStr {
    let name = Path::new(path).file_name().unwrap_or_default();
    slug(
        name.to_string_lossy()
            .rsplit('.')
            .nth(2)
            .unwrap_or_default(),
    )
}

impl EntityRow {
    /// Takes from a later row about the same entity whatever this one lacks.
    pub fn fill_gaps_from(&mut self, later: Self) {
        let is_new = |(name, _): &(SmolStr, Fact)| self.columns.iter().all(|own| own.0 != *name);
        let new_columns: Vec<_> = later.columns.into_iter().filter(is_new).collect();
        self.columns.extend(new_columns);
        let (entry, later) = (&mut self.entry, later.entry);
        entry.aka.0.extend(later.aka.0);
        entry.hints.0.extend(later.hints.0);
        entry.game_id = entry.game_id.or(later.game_id);
        entry.tagged = entry.tagged.or(later.tagged);
        entry.tile = entry.tile.or(later.tile);
    }
}

impl Column {
    fn named(heading: &str) -> Self {
        match slug(heading).as_str() {
            "" => Self::Unnamed,
            "type" => Self::Type,
            "name" => Self::Name,
            "id" | "game_id" => Self::Id,
            "aka" | "a_k_a" | "alias" | "aliases" | "nicknames" | "other_names"
            | "also_known_as" => Self::Aka,
            "hints" => Self::Hints,
            "tagged" => Self::Tagged,
            "x" => Self::X,
            "y" => Self::Y,
            "plane" => Self::Plane,
            other => Self::Fact(other.into()),
        }
    }

    /// Headings that stand in for this column, in a table that lacks it.
    fn stand_ins(&self) -> &'static [&'static str] {
        match self {
            Self::Name => &[
                "item_name",
                "npc_name",
                "quest_name",
                "display_name",
                "title",
            ],
            Self::Id => &["entry", "item_id", "npc_id", "quest_id"],
            _ => &[],
        }
    }
}

impl Header {
    fn find(text: &str) -> (Dialect, Option<Self>) {
        let dialect = Dialect::guess(text, true, |row| columns(row).contains(&Column::Name));
        let mut sample: Vec<_> = dialect.sample(text).collect();
        // A row of data may hold the word "name", and a title the word "title", but neither has "type" too.
        let fit = |(index, row): &(usize, &Row)| {
            let has_type = columns(row).contains(&Column::Type);
            (
                !has_type,
                row.cells.len() < sample[sample.len() / 2].cells.len(),
                *index,
            )
        };
        let named = sample.iter().enumerate();
        let named = named.filter(|(_, row)| columns(row).contains(&Column::Name));
        let position = named.min_by_key(fit).map(|(index, _)| index);
        let header = position
            .map(|index| sample.swap_remove(index))
            .map(|row| Self {
                columns: columns(&row),
                row,
                is_ragged: false,
            });
        (dialect, header)
    }

    fn fault(&self) -> Option<String> {
        if self.columns.len() > MAX_COLUMN_COUNT {
            return Some(format!(
                "a table may have {MAX_COLUMN_COUNT} columns at most"
            ));
        }
        let may_repeat = [Column::Aka, Column::Hints, Column::Unnamed];
        let is_repeat = |index: &usize| {
            let column = &self.columns[*index];
            !may_repeat.contains(column) && self.columns[..*index].contains(column)
        };
        let heading = self.row.cell((0..self.columns.len()).find(is_repeat)?);
        Some(format!(
            "the column `{heading}` repeats an earlier one; rename one of them"
        ))
    }

    fn read(&self, row: &Row, origin: Origin) -> Result<EntityRow, BadRow> {
        self.check_shape(row)?;
        let mut read = EntityRow {
            origin,
            kind: SmolStr::default(),
            id: SmolStr::default(),
            entry: EntityEntry::default(),
            columns: Vec::new(),
        };
        let entry = &mut read.entry;
        let mut place = [None; 3];
        let cells = self.columns.iter().zip(&row.cells);
        for (column, cell) in cells.filter(|(_, it)| !it.is_empty() && !NULLS.contains(&&***it)) {
            match column {
                Column::Type => read.kind = cell.into(),
                Column::Name => entry.name = Some(one_line(cell)),
                Column::Id if cells::is_numeric(cell) => {
                    let number = cells::whole_number(cell).and_then(|it| it.try_into().ok());
                    entry.game_id = Some(number.ok_or_else(|| BadRow::Id(cell.clone()))?);
                }
                Column::Id => read.id = slug(cell),
                Column::Aka => entry.aka.0.extend(cells::list(cell)),
                Column::Hints => entry.hints.0.extend(cells::list(cell)),
                Column::Tagged => {
                    entry.tagged =
                        Some(cells::flag(cell).ok_or_else(|| BadRow::Tagged(cell.clone()))?);
                }
                Column::X => place[0] = Some(cell.as_str()),
                Column::Y => place[1] = Some(cell),
                Column::Plane => place[2] = Some(cell),
                Column::Fact(name) => read.columns.push((name.clone(), cells::fact(cell))),
                Column::Unnamed => {}
            }
        }
        if place[..2] != [None; 2] {
            entry.tile = Some(tile(place).ok_or(BadRow::Tile)?);
        }
        let name = entry.name.as_deref().unwrap_or_default();
        if !name.contains(char::is_alphanumeric) {
            return Err(BadRow::NoName);
        } else if read.id.is_empty() {
            read.id = slug(name);
        }
        Ok(read)
    }

    fn check_shape(&self, row: &Row) -> Result<(), BadRow> {
        let could_be_cut = self.is_ragged && !self.row.is_spaced();
        let has_both_spacings = row.joints.iter().any(|joint| !joint.is_spaced);
        let spaced = row.joints.iter().find(|joint| joint.is_spaced);
        if let Some(bad_quote) = row.bad_quote {
            Err(bad_quote.into())
        } else if row.cells.len() > self.columns.len() {
            Err(BadRow::SpareCell)
        } else if let Some(joint) = spaced
            && has_both_spacings
            && (could_be_cut || row.width > self.row.width)
        {
            Err(BadRow::Cut(row.cell(joint.cell).into()))
        } else {
            Ok(())
        }
    }
}

fn columns(row: &Row) -> Vec<Column> {
    let mut columns: Vec<_> = row.cells.iter().map(|cell| Column::named(cell)).collect();
    for wanted in [Column::Name, Column::Id] {
        let stands_in = |column: &Column| matches!(column, Column::Fact(name) if wanted.stand_ins().contains(&name.as_str()));
        if !columns.contains(&wanted)
            && let Some(index) = columns.iter().position(stands_in)
        {
            columns[index] = wanted;
        }
    }
    columns
}

fn tile([x, y, plane]: [Option<&str>; 3]) -> Option<Tile> {
    let coordinate = |cell| Some(cells::decimal(cell)? as f32).filter(|it| it.is_finite());
    let mut tile = Tile::new(coordinate(x?)?, coordinate(y?)?);
    tile.plane = plane.map_or(Some(0), |plane| plane.parse().ok())?;
    Some(tile)
}
