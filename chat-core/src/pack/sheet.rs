//! Reads two columns of a CSV or TSV file, as a spreadsheet saves it.

use std::cmp::Reverse;
use std::ops::Range;

use toml::Spanned;

use crate::text::slug;

const SEPARATORS: [u8; 3] = *b"\t;,";
/// How many rows are looked at to find the separator and the header.
const SAMPLE_ROW_COUNT: usize = 50;

/// The two columns that a kind of sheet has.
pub(crate) struct Layout {
    /// Their names, in the order of a sheet without a header.
    pub columns: [&'static str; 2],
    /// For each column, whether a cell is its heading.
    pub is_heading: [fn(&str) -> bool; 2],
    pub max_row_count: usize,
    /// Whether quotes enclose cells in a tab-separated file, as they do in the others.
    pub has_quotes_between_tabs: bool,
}

pub(super) const ANSWERS: Layout = Layout {
    columns: ["question", "answer"],
    is_heading: [
        |cell| ["question", "questions", "ask", "q"].contains(&&*slug(cell)),
        |cell| ["answer", "answers", "reply", "response", "a"].contains(&&*slug(cell)),
    ],
    max_row_count: 50_000,
    has_quotes_between_tabs: true,
};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BadRow {
    #[error("a quote (\") is opened and never closed")]
    UnclosedQuote,
    #[error("a space stands before the quote (\") that opens a cell; remove the space")]
    SpaceBeforeQuote,
    #[error("the row needs its {} in one cell and its {} in another", .0[0], .0[1])]
    HalfEmpty([&'static str; 2]),
    #[error(
        "the row has more cells than its {first} and its {second}; {advice}name the columns in a first row, with `{first}` and `{second}` among them",
        first = .0[0],
        second = .0[1],
        advice = .1.map_or(String::new(), |it| format!("put quotes (\") around a text that has `{it}` in it, or "))
    )]
    SpareCell([&'static str; 2], Option<char>),
    #[error("a sheet may have {0} rows at most")]
    TooMany(usize),
}

struct Row {
    /// The row's cells, trimmed, and without the empty ones at the end.
    cells: Vec<String>,
    bytes: Range<usize>,
    /// A space comes before a cell's opening quote, so the quote would be read as part of the text.
    has_space_before_quote: bool,
}

/// The position of the header row, and the columns that it names.
#[derive(Clone, Copy)]
struct Header {
    row: usize,
    columns: [usize; 2],
    column_count: usize,
}

/// Returns every non-empty row below the header, with its span. The lines of `text` must end in `\n`.
pub(crate) fn read(text: &str, layout: &Layout) -> Vec<Spanned<Result<[String; 2], BadRow>>> {
    let separator = separator(text, layout);
    let header = header(text, separator, layout);
    let has_quotes = layout.has_quotes(separator);
    let read_row = |(index, row): (usize, Row)| {
        let pair = if index == layout.max_row_count {
            Err(BadRow::TooMany(index))
        } else if has_unclosed_quote(&text.as_bytes()[row.bytes.clone()]) {
            Err(BadRow::UnclosedQuote)
        } else if has_quotes && row.has_space_before_quote {
            Err(BadRow::SpaceBeforeQuote)
        } else {
            row.pair(header, separator, layout)
        };
        Spanned::new(row.bytes, pair)
    };
    rows(text, separator, layout)
        .skip(header.map_or(0, |header| header.row + 1))
        .take(layout.max_row_count.saturating_add(1))
        .enumerate()
        .map(read_row)
        .collect()
}

pub(super) fn has_header(text: &str, layout: &Layout) -> bool {
    header(text, separator(text, layout), layout).is_some()
}

impl Layout {
    fn has_quotes(&self, separator: u8) -> bool {
        self.has_quotes_between_tabs || separator != b'\t'
    }
}

/// Guesses the separator: the one that reveals a header, or else splits the most rows, or else splits them
/// earliest. The file's name is no guide, as Excel writes semicolons wherever the comma is the decimal mark.
fn separator(text: &str, layout: &Layout) -> u8 {
    let fit = |separator: &u8| {
        let sample = rows(text, *separator, layout).take(SAMPLE_ROW_COUNT);
        let first_cell_lengths: Vec<_> = sample
            .filter(|row| row.cells.len() > 1)
            .map(|row| row.cells[0].len())
            .collect();
        (
            header(text, *separator, layout).is_some(),
            first_cell_lengths.len(),
            Reverse(first_cell_lengths.iter().sum::<usize>()),
        )
    };
    SEPARATORS.into_iter().max_by_key(fit).unwrap_or(b',')
}

/// Finds the header row. Titles may come before it, but a row of data may not.
fn header(text: &str, separator: u8, layout: &Layout) -> Option<Header> {
    let mut sample = rows(text, separator, layout)
        .take(SAMPLE_ROW_COUNT)
        .enumerate();
    let (index, row) = sample.find(|(_, row)| row.filled_cells().count() > 1)?;
    let column = |is_heading: fn(&str) -> bool| row.cells.iter().position(|cell| is_heading(cell));
    let [first, second] = layout.is_heading.map(column);
    (first != second).then_some(Header {
        row: index,
        columns: [first?, second?],
        column_count: row.cells.len(),
    })
}

fn rows(text: &str, separator: u8, layout: &Layout) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .quoting(layout.has_quotes(separator))
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let all = std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        // Reading cannot fail here, as the text is in memory and rows may have any length.
        reader.read_record(&mut record).ok()?.then_some(())?;
        let end = reader.position().byte() as usize;
        let skipped = text.as_bytes()[start..end].iter();
        let empty_line_count = skipped.take_while(|byte| **byte == b'\n').count();
        let mut cells: Vec<_> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        Some(Row {
            cells,
            bytes: start + empty_line_count..end,
            has_space_before_quote: record.iter().any(|cell| cell.starts_with(" \"")),
        })
    });
    all.filter(|row| !row.cells.is_empty() && !row.is_separator_note())
}

/// Whether a row has an unclosed quote. The `csv` crate reports no error for one, and reads the following
/// rows into its cell.
fn has_unclosed_quote(row: &[u8]) -> bool {
    let quote_count = row.iter().filter(|byte| **byte == b'"').count();
    quote_count % 2 == 1 && row.trim_ascii().contains(&b'\n')
}

impl Row {
    fn pair(
        &self,
        header: Option<Header>,
        separator: u8,
        layout: &Layout,
    ) -> Result<[String; 2], BadRow> {
        let cell = |index: usize| self.cells.get(index).map_or("", String::as_str);
        let pair = match (header, &self.filled_cells().collect::<Vec<_>>()[..]) {
            (Some(header), _) if self.cells.len() <= header.column_count => {
                header.columns.map(cell)
            }
            (None, &[first, second]) => [first, second],
            (_, [_]) => return Err(BadRow::HalfEmpty(layout.columns)),
            _ => {
                let quotable = layout.has_quotes(separator).then_some(separator.into());
                return Err(BadRow::SpareCell(layout.columns, quotable));
            }
        };
        if pair.contains(&"") {
            return Err(BadRow::HalfEmpty(layout.columns));
        }
        Ok(pair.map(String::from))
    }

    fn filled_cells(&self) -> impl Iterator<Item = &str> {
        let cells = self.cells.iter().map(String::as_str);
        cells.filter(|cell| !cell.is_empty())
    }

    /// Some programs start the file with `sep=;`, for Excel to read.
    fn is_separator_note(&self) -> bool {
        self.bytes.start == 0 && self.cells[0].starts_with("sep=")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{ProptestConfig, prop_assert, prop_assert_eq, proptest};
    use proptest::test_runner::RngSeed;

    use super::{ANSWERS, SEPARATORS, read};

    const CELL: &str = "[a-zé\"][a-z ,;\t\n\"]{0,12}[a-z?\"]";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_rows_of_any_text_lie_within_it_in_order(text in "(sep=|[qa,;\t\n\" é\u{feff}]){0,60}") {
            let mut end = 0;
            for row in read(&text, &ANSWERS) {
                prop_assert!(end <= row.span().start && row.span().end <= text.len());
                end = row.span().end;
            }
        }

        #[test]
        fn a_saved_sheet_is_read_back(
            rows in proptest::collection::vec((CELL, CELL), 1..8),
            separator in proptest::sample::select(&SEPARATORS),
        ) {
            let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
            writer.write_record(["Question", "Answer"]).unwrap();
            for (question, answer) in &rows {
                writer.write_record([question, answer]).unwrap();
            }
            let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
            let found: Vec<_> = read(&text, &ANSWERS).into_iter().map(|row| row.into_inner()).collect();
            let pairs = rows.into_iter().map(|(question, answer)| Ok([question, answer]));
            prop_assert_eq!(found, pairs.collect::<Vec<_>>());
        }
    }
}
