//! Splits a CSV or TSV file into rows of cells, and finds its separator and its header row.

use std::cmp::Reverse;
use std::ops::Range;

/// The bar is common in the markup of games, so it counts only if it reveals a header.
const SEPARATORS: [u8; 4] = *b"|\t;,";
/// How many rows are looked at to find the separator and the header.
const SAMPLE_ROW_COUNT: usize = 50;
/// Each unclosed quote may cost a pass over the rest of the file.
const MAX_RESTART_COUNT: usize = 100;

/// How a file's cells are told apart.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    separator: u8,
    has_quotes: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BadQuote {
    #[error("a quote (\") is opened and never closed")]
    Unclosed,
    #[error("a space stands before the quote (\") that opens a cell; remove the space")]
    AfterSpace,
}

#[derive(Default)]
pub(super) struct Row {
    /// The row's cells, trimmed, and without the empty ones at the end.
    pub cells: Vec<String>,
    /// How many cells it has, with the empty ones.
    pub width: usize,
    pub bytes: Range<usize>,
    pub bad_quote: Option<BadQuote>,
    /// The cells that could be the rest of the cell before, as neither is empty or in quotes.
    pub joints: Vec<Joint>,
}

#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub cell: usize,
    /// A space follows the separator, as it follows a comma in a sentence.
    pub is_spaced: bool,
}

pub(crate) fn with_unix_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

impl Dialect {
    /// Guesses the separator: the one that reveals a header, or else splits the most rows, or else splits them
    /// earliest. The file's name is no guide, as Excel writes semicolons wherever the comma is the decimal mark.
    pub fn guess(
        text: &str,
        has_quotes_between_tabs: bool,
        is_header: impl Fn(&Row) -> bool,
    ) -> Self {
        let dialect = |separator| Self {
            separator,
            has_quotes: has_quotes_between_tabs || separator != b'\t',
        };
        let fit = |separator: &u8| {
            let sample: Vec<_> = dialect(*separator).sample(text).collect();
            let has_header = sample.iter().any(&is_header);
            let split = || sample.iter().filter(|row| row.cells.len() > 1);
            (
                has_header,
                has_header || *separator != b'|',
                split().count(),
                Reverse(split().map(|row| row.cells[0].len()).sum::<usize>()),
            )
        };
        dialect(SEPARATORS.into_iter().max_by_key(fit).unwrap_or(b','))
    }

    /// The separator, if a text that holds it can be put in quotes. Nobody types a tab inside a text.
    pub fn typed_separator(self) -> Option<char> {
        (self.separator != b'\t').then_some(self.separator.into())
    }

    /// The rows among which a header may stand.
    pub fn sample(self, text: &str) -> impl Iterator<Item = Row> {
        self.rows(text).take(SAMPLE_ROW_COUNT)
    }

    /// Every row that holds something. The lines of `text` must end in `\n`.
    pub fn rows(self, text: &str) -> impl Iterator<Item = Row> {
        let (mut reader, mut offset, mut restart_count) = (self.reader(text), 0, 0);
        let mut record = csv::StringRecord::new();
        let all = std::iter::from_fn(move || {
            let start = offset + reader.position().byte() as usize;
            // Reading cannot fail here, as the text is in memory and rows may have any length.
            reader.read_record(&mut record).ok()?.then_some(())?;
            let end = offset + reader.position().byte() as usize;
            let written = text.get(start..end)?.trim_start_matches(['\n', '\u{feff}']);
            let start = end - written.len();
            let mut row = self.row(&record, written);
            row.bytes = start..end;
            if row.bad_quote == Some(BadQuote::Unclosed) && restart_count < MAX_RESTART_COUNT {
                // The quote has swallowed the following rows, so they are read again.
                offset = start + written.split_inclusive('\n').next()?.len();
                (reader, row.bytes.end) = (self.reader(&text[offset..]), offset);
                restart_count += 1;
            }
            Some(row)
        });
        all.filter(|row| !row.cells.is_empty() && !row.is_decoration())
    }

    fn reader(self, text: &str) -> csv::Reader<&[u8]> {
        csv::ReaderBuilder::new()
            .delimiter(self.separator)
            .quoting(self.has_quotes)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes())
    }

    /// The `csv` crate forgives any use of quotes, so each cell is compared with how it is written.
    fn row(self, record: &csv::StringRecord, mut written: &str) -> Row {
        let mut row = Row {
            width: record.len(),
            ..Row::default()
        };
        let mut follows_bare_text = false;
        for (index, cell) in record.iter().enumerate() {
            let is_quoted = self.has_quotes && written.starts_with('"');
            let is_bare_text = !is_quoted && !cell.trim().is_empty();
            let length = is_quoted.then(|| quoted_length(written, cell));
            if length == Some(None) && cell.trim_end().contains('\n') {
                row.bad_quote = Some(BadQuote::Unclosed);
            } else if self.has_quotes && !is_quoted && cell.starts_with(" \"") {
                row.bad_quote.get_or_insert(BadQuote::AfterSpace);
            }
            if is_bare_text && follows_bare_text && self.typed_separator().is_some() {
                row.joints.push(Joint {
                    cell: index,
                    is_spaced: cell.starts_with(' '),
                });
            }
            let rest = written.get(length.flatten().unwrap_or(cell.len())..);
            let next = rest.and_then(|rest| rest.split_once(char::from(self.separator)));
            written = next.map_or("", |(_, next)| next);
            follows_bare_text = is_bare_text;
            row.cells.push(cell.trim().to_owned());
        }
        while row.cells.pop_if(|cell| cell.is_empty()).is_some() {}
        row
    }
}

/// The length of the quoted cell that `written` starts with, if its closing quote is at its end.
fn quoted_length(written: &str, cell: &str) -> Option<usize> {
    let inside = cell.trim_end().replace('"', "\"\"");
    let rest = written.strip_prefix('"')?.strip_prefix(&inside)?;
    Some(written.len() - rest.trim_start().strip_prefix('"')?.len())
}

impl Row {
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", String::as_str)
    }

    pub fn filled_cells(&self) -> impl Iterator<Item = &str> {
        let cells = self.cells.iter().map(String::as_str);
        cells.filter(|cell| !cell.is_empty())
    }

    pub fn is_spaced(&self) -> bool {
        self.joints.iter().any(|joint| joint.is_spaced)
    }

    /// Some programs start the file with `sep=;` for Excel to read, and some draw lines such as `+---+`. A table
    /// that is copied from a chat or a page may keep its fence.
    fn is_decoration(&self) -> bool {
        let is_line = |cell: &str| cell.contains("--") && cell.chars().all(|it| "-+:".contains(it));
        (self.bytes.start == 0 && self.cells[0].starts_with("sep="))
            || self.filled_cells().all(is_line)
            || (self.cells.len() == 1 && self.cells[0].starts_with("```"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{ProptestConfig, prop_assert, prop_assert_eq, proptest};
    use proptest::test_runner::RngSeed;

    use super::{Dialect, Row, SEPARATORS};

    const CELL: &str = "[a-zé\"][a-z ,;|\t\n\"]{0,12}[a-z?\"]";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_rows_of_any_text_lie_within_it_in_order(text in "(sep=|[qa,;|\t\n\" é\u{feff}]){0,60}") {
            let mut end = 0;
            for row in Dialect::guess(&text, true, |_| false).rows(&text) {
                prop_assert!(end <= row.bytes.start && row.bytes.end <= text.len());
                end = row.bytes.end;
            }
        }

        #[test]
        fn a_saved_sheet_is_read_back(
            rows in proptest::collection::vec([CELL, CELL], 1..8),
            separator in proptest::sample::select(&SEPARATORS),
        ) {
            let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
            writer.write_record(["Question", "Answer"]).unwrap();
            for row in &rows {
                writer.write_record(row).unwrap();
            }
            let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
            let dialect = Dialect::guess(&text, true, |row: &Row| row.cells == ["Question", "Answer"]);
            let found: Vec<_> = dialect.rows(&text).skip(1).map(|row| (row.cells, row.bad_quote)).collect();
            prop_assert_eq!(found, rows.iter().map(|row| (row.to_vec(), None)).collect::<Vec<_>>());
        }
    }
}
