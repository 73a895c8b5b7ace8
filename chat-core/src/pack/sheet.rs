//! Reads pairs of texts, such as questions and their answers, from a CSV or TSV file.

use toml::Spanned;

use super::headings::{is_question, question_and_answer_columns};
use super::rows::{BadQuote, Dialect, Joint, Row};

/// More rows of several cells than this above a header are data, and no title.
const MAX_TITLE_ROW_COUNT: usize = 3;
/// A row gives every question with every answer, so this bounds the pairs in it.
const MAX_COLUMNS_OF_A_KIND: usize = 16;

/// The two kinds of column that a kind of sheet has.
pub(crate) struct Layout {
    /// Their names, in the order of a sheet without a header.
    pub columns: [&'static str; 2],
    /// For each kind, the positions of the cells in a row that are its headings.
    pub headings: fn(&[String]) -> [Vec<usize>; 2],
    pub max_row_count: usize,
    /// Whether quotes enclose cells in a tab-separated file, as they do in the others.
    pub has_quotes_between_tabs: bool,
}

pub(super) const ANSWERS: Layout = Layout {
    columns: ["question", "answer"],
    headings: question_and_answer_columns,
    max_row_count: 50_000,
    has_quotes_between_tabs: true,
};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BadRow {
    #[error(transparent)]
    Quote(#[from] BadQuote),
    #[error("the row needs its {} in one cell and its {} in another", .0[0], .0[1])]
    HalfEmpty([&'static str; 2]),
    #[error(
        "the row has more cells than its {first} and its {second}; {advice}name the columns in a first row, with `{first}` and `{second}` among them",
        first = .0[0],
        second = .0[1],
        advice = .1.map_or(String::new(), |it| format!("put quotes (\") around a text that has `{it}` in it, or "))
    )]
    SpareCell([&'static str; 2], Option<char>),
    #[error("a text seems to be cut in two before \"{0}\"; put quotes (\") around the whole text")]
    Cut(String),
    #[error("the row is not read, as it stands above the header; move it below")]
    AboveHeader,
    #[error("a sheet may have {0} rows at most")]
    TooMany(usize),
    #[error("a sheet may have {MAX_COLUMNS_OF_A_KIND} columns of a kind at most")]
    TooWide,
}

struct Header {
    row: Row,
    /// The columns that belong together. There are several groups if tables stand side by side.
    groups: Vec<[Vec<usize>; 2]>,
}

type Pair = [String; 2];

/// Returns every pair, or what is wrong with its row, with the row's span. The lines of `text` must end in `\n`.
pub(crate) fn read(text: &str, layout: &Layout) -> Vec<Spanned<Result<Pair, BadRow>>> {
    let (dialect, header) = layout.open(text);
    let mut rows = dialect.rows(text);
    let mut found = Vec::new();
    if let Some(header) = &header {
        let mut columns = (layout.headings)(&header.row.cells).into_iter();
        if columns.any(|columns| columns.len() > MAX_COLUMNS_OF_A_KIND) {
            return vec![Spanned::new(header.row.bytes.clone(), Err(BadRow::TooWide))];
        }
        let above = rows
            .by_ref()
            .take_while(|row| row.bytes != header.row.bytes);
        let lost = header.data_among(above).into_iter();
        found.extend(lost.map(|row| Spanned::new(row.bytes, Err(BadRow::AboveHeader))));
    }
    for row in rows {
        let pairs = match (row.bad_quote, &header) {
            _ if found.len() >= layout.max_row_count => {
                let too_many = BadRow::TooMany(layout.max_row_count);
                found.push(Spanned::new(row.bytes, Err(too_many)));
                break;
            }
            (Some(bad_quote), _) => Err(bad_quote.into()),
            (None, Some(header)) => header.pairs_in(&row, dialect, layout),
            (None, None) => only_pair_in(&row, dialect, layout),
        };
        let pairs: Vec<_> = match pairs {
            Ok(pairs) => pairs.into_iter().map(Ok).collect(),
            Err(cause) => vec![Err(cause)],
        };
        found.extend(
            pairs
                .into_iter()
                .map(|pair| Spanned::new(row.bytes.clone(), pair)),
        );
    }
    found
}

pub(super) fn has_header(text: &str, layout: &Layout) -> bool {
    layout.open(text).1.is_some()
}

impl Layout {
    fn open(&self, text: &str) -> (Dialect, Option<Header>) {
        let is_header = |row: &Row| {
            let columns = (self.headings)(&row.cells);
            !columns.iter().any(Vec::is_empty) && columns[0] != columns[1]
        };
        let dialect = Dialect::guess(text, self.has_quotes_between_tabs, is_header);
        let header = dialect.sample(text).find(is_header).map(|row| Header {
            groups: groups(&(self.headings)(&row.cells)),
            row,
        });
        (dialect, header)
    }
}

/// Starts a new group wherever both kinds of column come again.
fn groups(columns: &[Vec<usize>; 2]) -> Vec<[Vec<usize>; 2]> {
    let placed = |kind: usize| columns[kind].iter().map(move |column| (*column, kind));
    let mut placed: Vec<_> = placed(0).chain(placed(1)).collect();
    placed.sort_unstable();
    let mut groups = Vec::new();
    let mut group = [Vec::new(), Vec::new()];
    for &(column, kind) in &placed {
        let other = &columns[1 - kind];
        let is_whole = !group[0].is_empty() && !group[1].is_empty();
        if is_whole && kind == placed[0].1 && other.last() > Some(&column) {
            groups.push(std::mem::take(&mut group));
        }
        group[kind].push(column);
    }
    groups.push(group);
    groups
}

fn only_pair_in(row: &Row, dialect: Dialect, layout: &Layout) -> Result<Vec<Pair>, BadRow> {
    match row.filled_cells().collect::<Vec<_>>()[..] {
        [first, second] => Ok(vec![[first.into(), second.into()]]),
        [_] => Err(BadRow::HalfEmpty(layout.columns)),
        _ => Err(BadRow::SpareCell(layout.columns, dialect.typed_separator())),
    }
}

impl Header {
    /// Those of the rows above the header that are no title.
    fn data_among(&self, above: impl Iterator<Item = Row>) -> Vec<Row> {
        let mut rows: Vec<_> = above.filter(|row| row.filled_cells().count() > 1).collect();
        if rows.len() <= MAX_TITLE_ROW_COUNT {
            rows.retain(|row| is_question(row.cell(self.groups[0][0][0])));
        }
        rows
    }

    fn pairs_in(&self, row: &Row, dialect: Dialect, layout: &Layout) -> Result<Vec<Pair>, BadRow> {
        if row.cells == self.row.cells {
            return Ok(Vec::new());
        } else if row.cells.len() > self.row.cells.len() {
            return Err(BadRow::SpareCell(layout.columns, dialect.typed_separator()));
        } else if let Some(joint) = row.joints.iter().find(|joint| self.is_cut(row, **joint)) {
            return Err(BadRow::Cut(row.cell(joint.cell).into()));
        }
        let mut pairs = Vec::new();
        for group in &self.groups {
            let [firsts, seconds] = group.each_ref().map(|columns| {
                let cells = columns.iter().map(|column| row.cell(*column));
                cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>()
            });
            if firsts.is_empty() != seconds.is_empty() {
                return Err(BadRow::HalfEmpty(layout.columns));
            }
            for first in firsts {
                pairs.extend(
                    seconds
                        .iter()
                        .map(|second| [first, second].map(String::from)),
                );
            }
        }
        if pairs.is_empty() {
            return Err(BadRow::HalfEmpty(layout.columns));
        }
        Ok(pairs)
    }

    /// Whether a separator looks like a comma of the text. With a third column to spill into, such a comma
    /// leaves no cell to spare, so only the way that it is typed gives it away.
    fn is_cut(&self, row: &Row, joint: Joint) -> bool {
        let (before, after) = (row.cell(joint.cell - 1), row.cell(joint.cell));
        let mut columns = self.groups.iter().flatten().flatten();
        let could_spill = row.filled_cells().count() > 2 && columns.any(|it| *it >= joint.cell - 1);
        let is_punctuation = match (joint.is_spaced, self.row.is_spaced()) {
            (false, _) => splits_a_number(before, after),
            (true, false) => true,
            (true, true) => {
                let is_unfinished = !is_question(before) && !before.ends_with(['.', '!']);
                is_unfinished && after.starts_with(char::is_lowercase)
            }
        };
        could_spill && is_punctuation
    }
}

/// As in "It costs 1" and "500 gold".
fn splits_a_number(before: &str, after: &str) -> bool {
    let digit_count = after.bytes().take_while(u8::is_ascii_digit).count();
    let is_in_text = before.contains(' ') || after.len() > digit_count || after.starts_with('0');
    let ends_in_digit = before.ends_with(|letter: char| letter.is_ascii_digit());
    ends_in_digit && digit_count == 3 && is_in_text && !is_question(before)
}
