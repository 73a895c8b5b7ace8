//! Tells sheets of answers from other files.

use std::path::Path;

use super::{Fault, PackFile, Severity, read_text, sheet};
use crate::text::{one_typo_apart, words};

const SUFFIXES: [&str; 2] = [".answers.csv", ".answers.tsv"];

/// Whether the file's name ends in `.answers.csv` or `.answers.tsv`.
pub fn is_answer_sheet(path: &Path) -> bool {
    let name = name_of(path);
    SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}

/// Whether a file that is not read looks like a sheet of answers, by its name or its header row.
pub(super) fn resembles_answer_sheet(path: &Path) -> bool {
    let name = name_of(path);
    match name.rsplit('.').next() {
        Some("csv" | "tsv") => {
            words(&name).any(|word| word == "answers" || one_typo_apart(word, "answers"))
                || read_text(path).is_ok_and(|text| sheet::has_header(&text, &sheet::ANSWERS))
        }
        Some("txt" | "xlsx" | "xls" | "ods") => name.contains(".answers."),
        _ => false,
    }
}

/// Returns a warning about an unread file that looks like a sheet of answers. It is no error, as a pack may
/// hold any other file. A workbook beside its saved sheet gets no warning.
pub(super) fn hint(path: &str, files: &[PackFile]) -> Option<Fault> {
    let is_saved_copy = |file: &PackFile| {
        let copy = Path::new(&*file.path);
        is_answer_sheet(copy) && copy.with_extension("") == Path::new(path).with_extension("")
    };
    let message = "not read; if it holds questions and answers, save it as CSV with a name like `faq.answers.csv`";
    (!files.iter().any(is_saved_copy))
        .then(|| Fault::in_file(path, message).with_severity(Severity::Warning))
}

fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().to_lowercase()
}
