//! Tells the pack files that are not TOML by their names, and spots files that were meant to be among them.

use std::path::Path;

use super::{Fault, PackFile, Severity, entity_table, read_text, sheet};
use crate::text::{one_typo_apart, words};

/// Each ending of a name, with the kind of file that it is.
const SUFFIXES: [(&str, &str); 5] = [
    (".answers.csv", "answers"),
    (".answers.tsv", "answers"),
    (".answers.md", "answers"),
    (".entities.csv", "entities"),
    (".entities.tsv", "entities"),
];
const SAVE_ANSWERS: &str = "not read; if it holds questions and answers, save it as CSV or Markdown with a name like `faq.answers.csv` or `faq.answers.md`";
const SAVE_ENTITIES: &str = "not read; if it is a table of things in your game, save it as CSV with a name like `items.entities.csv`";

/// The kind of a sheet or a Markdown file that packs may hold.
pub(super) fn kind_unless_toml(path: &Path) -> Option<&'static str> {
    let name = name_of(path);
    let mut suffixes = SUFFIXES.into_iter();
    suffixes.find_map(|(suffix, kind)| name.ends_with(suffix).then_some(kind))
}

/// Returns advice for a file that is not read, if its name or its header row shows that it was meant to be.
pub(super) fn advice_for(path: &Path) -> Option<&'static str> {
    let name = name_of(path);
    let mentions = |kind: &str| words(&name).any(|word| word == kind || one_typo_apart(word, kind));
    let (has_answers, has_entities) = match name.rsplit('.').next()? {
        "csv" | "tsv" => {
            let text = read_text(path).unwrap_or_default();
            (
                mentions("answers") || sheet::has_header(&text, &sheet::ANSWERS),
                mentions("entities") || entity_table::has_type_and_name(&text),
            )
        }
        "md" | "markdown" => (mentions("answers") || name.contains("faq"), false),
        "txt" | "xlsx" | "xls" | "ods" => (name.contains(".answers."), name.contains(".entities.")),
        _ => return None,
    };
    (has_answers.then_some(SAVE_ANSWERS)).or(has_entities.then_some(SAVE_ENTITIES))
}

/// Returns that advice as a warning. It is no error, as a pack may hold any other file. A workbook beside its
/// saved sheet gets no warning.
pub(super) fn hint(path: &str, advice: &str, files: &[PackFile]) -> Option<Fault> {
    let is_saved_copy = |file: &PackFile| {
        let copy = Path::new(&*file.path);
        !file.is_toml() && copy.with_extension("") == Path::new(path).with_extension("")
    };
    (!files.iter().any(is_saved_copy))
        .then(|| Fault::in_file(path, advice).with_severity(Severity::Warning))
}

fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().to_lowercase()
}
