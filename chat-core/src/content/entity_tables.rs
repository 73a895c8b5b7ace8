//! Gives each row of the packs' `*.entities.csv` files its type, and deals with rows that repeat.

use ahash::AHashMap;
use smol_str::{SmolStr, format_smolstr};

use crate::language::entities::{ITEM, LOCATION, SKILL};
use crate::pack::entity_table::{self, EntityRow, EntityTable};
use crate::pack::{Fault, Origin, PackFile, Severity};
use crate::text::{slug, suggestion};

/// What owners call the built-in types.
const SYNONYMS: [(&str, &[&str]); 4] = [
    (LOCATION, &["place", "zone", "area", "town", "city"]),
    ("npc", &["creature", "mob", "monster", "boss", "vendor"]),
    (ITEM, &["weapon", "armor", "armour"]),
    (SKILL, &["profession"]),
];

/// Returns the rows that can be used. The `kind` of each is one of `declared`.
pub(super) fn read(
    file: &PackFile,
    declared: &[SmolStr],
    faults: &mut Vec<Fault>,
) -> Vec<EntityRow> {
    let mut table = match entity_table::read(file) {
        Ok(table) => table,
        Err(fault) => {
            faults.push(fault);
            return Vec::new();
        }
    };
    if table.rows.is_empty() && table.faults.is_empty() {
        let fault = Fault::at_line(&file.path, 1, "the table has no rows");
        faults.push(fault.with_severity(Severity::Warning));
    }
    settle_types(&mut table, declared);
    faults.extend(settle_repeats(&mut table));
    faults.extend(table.faults.into_faults(!table.rows.is_empty()));
    table.rows
}

/// A file such as `items.entities.csv` names the type of the rows that have none.
fn settle_types(table: &mut EntityTable, declared: &[SmolStr]) {
    let mut written = AHashMap::<SmolStr, (Option<&SmolStr>, Origin, usize)>::new();
    for row in &table.rows {
        let first_use = || (type_named(&row.kind, declared), row.origin.clone(), 0);
        written.entry(row.kind.clone()).or_insert_with(first_use).2 += 1;
    }
    let subject = table.subject.rsplit('_');
    let subject = [&*table.subject].into_iter().chain(subject);
    let subject = subject.filter_map(|word| type_named(word, declared)).next();
    // A game's own `type` column may be about something else, such as a kind of item.
    let mut known = written.values().filter_map(|(kind, ..)| *kind);
    let names_types = known.any(|kind| Some(kind) != subject);
    for (text, (kind, ..)) in &mut written {
        *kind = kind.or(subject.filter(|_| text.is_empty() || !names_types));
    }
    table.rows.retain_mut(|row| {
        let kind = written[&row.kind].0;
        kind.map(|kind| row.kind = kind.clone()).is_some()
    });
    let mut unknown: Vec<_> = written.into_iter().filter(|it| it.1.0.is_none()).collect();
    unknown.sort_by_key(|(_, (_, origin, _))| origin.line);
    for (text, (_, origin, count)) in unknown {
        let cause = if text.is_empty() {
            "they have no type; fill the column `type`, or name the file like `items.entities.csv`"
                .into()
        } else {
            let hint = suggestion(&slug(&text), declared.iter().map(SmolStr::as_str));
            format!(
                "no [types] table declares `{text}`; use a type such as `item`, or declare it{hint}"
            )
        };
        let message = format!("{count} row(s) are left out, starting with this one, as {cause}");
        table.faults.add(origin, message);
    }
}

/// Reads "Items" and "cities" too.
fn type_named<'a>(text: &str, declared: &'a [SmolStr]) -> Option<&'a SmolStr> {
    let text = slug(text);
    let endings = [("", ""), ("s", ""), ("es", ""), ("ies", "y")];
    let singular =
        |(plural, one): (&str, &str)| Some(format_smolstr!("{}{one}", text.strip_suffix(plural)?));
    let forms: Vec<_> = endings.into_iter().filter_map(singular).collect();
    let is_form = |name: &&str| forms.iter().any(|form| form == name);
    let synonym = SYNONYMS.iter().find(|(_, names)| names.iter().any(is_form));
    let mut names = (forms.iter().map(SmolStr::as_str)).chain(synonym.map(|(name, _)| *name));
    names.find_map(|name| declared.iter().find(|kind| *kind == name))
}

/// Games give many things one name, so that gets one warning for the whole table. Rows that are one entity keep the
/// first value of each column.
fn settle_repeats(table: &mut EntityTable) -> Option<Fault> {
    let mut first_named = AHashMap::<(SmolStr, SmolStr), usize>::with_capacity(table.rows.len());
    let mut first_numbered = AHashMap::<(SmolStr, u32), usize>::with_capacity(table.rows.len());
    let mut kept = Vec::<EntityRow>::with_capacity(table.rows.len());
    let mut repeats = Vec::new();
    for row in std::mem::take(&mut table.rows) {
        let game_id = row.entry.game_id;
        let numbered = game_id.and_then(|id| first_numbered.get(&(row.kind.clone(), id)));
        let named = first_named.get(&(row.kind.clone(), row.id.clone()));
        let same =
            numbered.or(named.filter(|it| game_id.is_none() || kept[**it].entry.game_id.is_none()));
        repeats.extend(named.map(|first| (row.origin.clone(), *first)));
        match same.map(|index| &mut kept[*index]) {
            Some(first) if slug_of_name(first) != slug_of_name(&row) => {
                let message = format!(
                    "the row has the id of line {}, but another name",
                    first.origin.line
                );
                table.faults.add(row.origin, message);
            }
            Some(first) => first.fill_gaps_from(row),
            None => {
                first_named
                    .entry((row.kind.clone(), row.id.clone()))
                    .or_insert(kept.len());
                first_numbered.extend(game_id.map(|id| ((row.kind.clone(), id), kept.len())));
                kept.push(row);
            }
        }
    }
    table.rows = kept;
    let (origin, first) = repeats.first()?;
    let message = format!(
        "{} row(s) repeat the name of an earlier row, as this one does that of line {}; in chat, such a name means its first row",
        repeats.len(),
        table.rows[*first].origin.line
    );
    Some(origin.fault(Severity::Warning, message))
}

fn slug_of_name(row: &EntityRow) -> Option<SmolStr> {
    row.entry.name.as_deref().map(slug)
}
