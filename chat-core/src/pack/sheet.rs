//! Reads the questions and answers of a CSV or TSV file, as a spreadsheet saves it.

use std::cmp::Reverse;
use std::ops::Range;

use toml::Spanned;

use crate::text::slug;

const SEPARATORS: [u8; 3] = *b"\t;,";
/// How many rows are looked at to find the separator and the header.
const SAMPLE_ROW_COUNT: usize = 50;
const MAX_ROW_COUNT: usize = 50_000;
const QUESTION_HEADINGS: [&str; 4] = ["question", "questions", "ask", "q"];
const ANSWER_HEADINGS: [&str; 5] = ["answer", "answers", "reply", "response", "a"];

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Pair {
    pub question: String,
    pub answer: String,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum BadRow {
    #[error("a quote (\") is opened and never closed")]
    UnclosedQuote,
    #[error("a space stands before the quote (\") that opens a cell; remove the space")]
    SpaceBeforeQuote,
    #[error("the row needs a question in one cell and its answer in another")]
    HalfEmpty,
    #[error(
        "the row has more cells than a question and an answer; put quotes (\") around a text that has `{}` in it, or name the columns in a first row, with `question` and `answer` among them",
        char::from(*.0)
    )]
    SpareCell(u8),
    #[error("a sheet may have {MAX_ROW_COUNT} rows at most")]
    TooMany,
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
    question: usize,
    answer: usize,
    column_count: usize,
}

/// Returns every non-empty row below the header, with its span. The lines of `text` must end in `\n`.
pub(super) fn read(text: &str) -> Vec<Spanned<Result<Pair, BadRow>>> {
    let separator = separator(text);
    let header = header(text, separator);
    let read_row = |(index, row): (usize, Row)| {
        let pair = if index == MAX_ROW_COUNT {
            Err(BadRow::TooMany)
        } else if has_unclosed_quote(&text.as_bytes()[row.bytes.clone()]) {
            Err(BadRow::UnclosedQuote)
        } else if row.has_space_before_quote {
            Err(BadRow::SpaceBeforeQuote)
        } else {
            row.pair(header, separator)
        };
        Spanned::new(row.bytes, pair)
    };
    rows(text, separator)
        .skip(header.map_or(0, |header| header.row + 1))
        .take(MAX_ROW_COUNT + 1)
        .enumerate()
        .map(read_row)
        .collect()
}

pub(super) fn has_header(text: &str) -> bool {
    header(text, separator(text)).is_some()
}

/// Guesses the separator: the one that reveals a header, or else splits the most rows, or else splits them
/// earliest. The file's name is no guide, as Excel writes semicolons wherever the comma is the decimal mark.
fn separator(text: &str) -> u8 {
    let fit = |separator: &u8| {
        let sample = rows(text, *separator).take(SAMPLE_ROW_COUNT);
        let first_cell_lengths: Vec<_> = sample
            .filter(|row| row.cells.len() > 1)
            .map(|row| row.cells[0].len())
            .collect();
        (
            header(text, *separator).is_some(),
            first_cell_lengths.len(),
            Reverse(first_cell_lengths.iter().sum::<usize>()),
        )
    };
    SEPARATORS.into_iter().max_by_key(fit).unwrap_or(b',')
}

/// Finds the header row. Titles may come before it, but a question with its answer may not.
fn header(text: &str, separator: u8) -> Option<Header> {
    let mut sample = rows(text, separator).take(SAMPLE_ROW_COUNT).enumerate();
    let (index, row) = sample.find(|(_, row)| row.filled_cells().count() > 1)?;
    let column = |headings: &[&str]| {
        let is_heading = |cell: &String| headings.contains(&slug(cell).as_str());
        row.cells.iter().position(is_heading)
    };
    Some(Header {
        row: index,
        question: column(&QUESTION_HEADINGS)?,
        answer: column(&ANSWER_HEADINGS)?,
        column_count: row.cells.len(),
    })
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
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
    fn pair(&self, header: Option<Header>, separator: u8) -> Result<Pair, BadRow> {
        let cell = |index: usize| self.cells.get(index).map_or("", String::as_str);
        let (question, answer) = match (header, &self.filled_cells().collect::<Vec<_>>()[..]) {
            (Some(header), _) if self.cells.len() <= header.column_count => {
                (cell(header.question), cell(header.answer))
            }
            (None, [question, answer]) => (*question, *answer),
            (_, [_]) => return Err(BadRow::HalfEmpty),
            _ => return Err(BadRow::SpareCell(separator)),
        };
        if question.is_empty() || answer.is_empty() {
            return Err(BadRow::HalfEmpty);
        }
        Ok(Pair {
            question: question.into(),
            answer: answer.into(),
        })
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

    use super::{Pair, SEPARATORS, read};

    const CELL: &str = "[a-zé\"][a-z ,;\t\n\"]{0,12}[a-z?\"]";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_rows_of_any_text_lie_within_it_in_order(text in "(sep=|[qa,;\t\n\" é\u{feff}]){0,60}") {
            let mut end = 0;
            for row in read(&text) {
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
            let found: Vec<_> = read(&text).into_iter().map(|row| row.into_inner()).collect();
            let pairs = rows.into_iter().map(|(question, answer)| Ok(Pair { question, answer }));
            prop_assert_eq!(found, pairs.collect::<Vec<_>>());
        }
    }
}
