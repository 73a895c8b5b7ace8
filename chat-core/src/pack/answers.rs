//! Reads `*.answers.toml`, `*.answers.csv` and `*.answers.tsv` into entries of one form.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use smol_str::SmolStr;
use toml::Spanned;

use super::files::{Either, Text};
use super::sheet::{self, ANSWERS};
use super::{Entry, Fault, Lines, Origin, PackFile, Reader, Severity, is_answer_sheet};
use crate::text::slug;

const MAX_QUESTION_BYTES: usize = 200;
const MAX_ANSWER_BYTES: usize = 2000;
const MAX_WORDS_IN_SHORT_ANSWER: usize = 3;
/// Limits the report on a file that is not a sheet of answers at all, and so has a fault in every row.
const MAX_FAULTS_PER_SHEET: usize = 50;

/// One file's entries.
pub(crate) struct AnswerFile {
    pub lines: Lines,
    pub entries: Vec<AnswerEntry>,
}

/// Some ways to ask one thing, and its answers. Each text is one line.
pub(crate) struct AnswerEntry {
    pub name: SmolStr,
    pub origin: Origin,
    pub questions: Vec<Spanned<String>>,
    pub answers: Vec<Spanned<String>>,
    pub open: Option<bool>,
    pub replace: bool,
    pub enabled: Option<bool>,
}

#[derive(Debug, thiserror::Error)]
enum BadText {
    #[error("a question needs at least one word")]
    EmptyQuestion,
    #[error("an answer cannot be empty")]
    EmptyAnswer,
    #[error("a question may have {MAX_QUESTION_BYTES} bytes at most")]
    LongQuestion,
    #[error("an answer may have {MAX_ANSWER_BYTES} bytes at most")]
    LongAnswer,
}

/// A table of `*.answers.toml`, as written.
#[derive(Deserialize, Default, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table with `ask` and `answer`"
)]
pub(crate) struct Keys {
    /// One way to ask, or a few.
    #[schemars(with = "Option<Either<Text, Vec<Text>>>")]
    ask: Option<Spanned<OneOrMore>>,
    /// The answer, or several to choose from. It is said exactly as written.
    #[schemars(with = "Option<Either<Text, Vec<Text>>>")]
    answer: Option<Spanned<OneOrMore>>,
    /// A bot may answer unaddressed. True unless set.
    open: Option<bool>,
    /// Drops the questions that earlier packs gave it.
    replace: bool,
    /// False switches it off.
    enabled: Option<bool>,
}

pub(crate) fn read(file: &PackFile, faults: &mut Vec<Fault>) -> AnswerFile {
    if is_answer_sheet(Path::new(&*file.path)) {
        return read_sheet(file, faults);
    }
    let (mut reader, tables) = Reader::open(file, faults);
    let entries = tables
        .iter()
        .filter_map(|table| read_table(table, &mut reader))
        .collect();
    AnswerFile {
        lines: reader.lines(),
        entries,
    }
}

fn read_table<'a>(table: &Entry<'a>, reader: &mut Reader<'a>) -> Option<AnswerEntry> {
    let keys: Keys = reader.read(table)?;
    let mut texts = |written: Option<Spanned<OneOrMore>>, tidy: Tidy| {
        let mut texts = Vec::new();
        for text in written.map_or(Vec::new(), OneOrMore::into_texts) {
            match tidy(&text.get_ref().0) {
                Ok(tidied) => texts.push(Spanned::new(text.span(), tidied)),
                Err(cause) => reader.report(reader.origin(text.span()).error(cause.to_string())),
            }
        }
        texts
    };
    Some(AnswerEntry {
        name: table.id(),
        origin: table.origin.clone(),
        questions: texts(keys.ask, tidy_question),
        answers: texts(keys.answer, tidy_answer),
        open: keys.open,
        replace: keys.replace,
        enabled: keys.enabled,
    })
}

/// A question of a sheet, with the answers from all the rows that ask it.
struct Asked {
    question: Spanned<String>,
    answers: BTreeMap<String, Range<usize>>,
}

/// A faulty row is left out and fails `check`, but a half-finished sheet still loads.
fn read_sheet(file: &PackFile, faults: &mut Vec<Fault>) -> AnswerFile {
    let text = file.text.replace("\r\n", "\n").replace('\r', "\n");
    let lines = Lines::new(file.path.clone(), &text);
    let mut asked = BTreeMap::<SmolStr, Asked>::new();
    let mut bad_rows = Vec::new();
    for row in sheet::read(&text, &ANSWERS) {
        let span = row.span();
        let pair = row.into_inner().map_err(|cause| cause.to_string());
        match pair.and_then(|pair| tidy_pair(&pair).map_err(|cause| cause.to_string())) {
            Ok([question, answer]) => {
                let name = slug(&question);
                let first = Asked {
                    question: Spanned::new(span.clone(), question),
                    answers: BTreeMap::new(),
                };
                let answers = &mut asked.entry(name).or_insert(first).answers;
                answers.entry(answer).or_insert(span);
            }
            Err(cause) => bad_rows.push((lines.origin(span), cause)),
        }
    }
    // A sheet with no good row was saved wrongly. That is an error, so that a running service keeps the
    // answers that it has.
    let severity = if asked.is_empty() {
        Severity::Error
    } else {
        Severity::Mistake
    };
    let bad_rows = bad_rows.into_iter().take(MAX_FAULTS_PER_SHEET);
    faults.extend(bad_rows.map(|(origin, cause)| origin.fault(severity, cause)));
    let entries = group_by_answers(asked, &lines);
    AnswerFile { lines, entries }
}

/// Groups questions into one entry if they have exactly the same answers. Sharing one answer is not enough:
/// two questions with a "Yes." in common would then get each other's other answers. Short answers suit many
/// unrelated questions, so they join only adjacent rows.
fn group_by_answers(asked: BTreeMap<SmolStr, Asked>, lines: &Lines) -> Vec<AnswerEntry> {
    let mut asked = Vec::from_iter(asked);
    // The first question names the entry.
    asked.sort_by_key(|(_, asked)| asked.question.span().start);
    let mut entries = Vec::<AnswerEntry>::new();
    let mut positions = BTreeMap::<Vec<String>, usize>::new();
    let mut previous_texts = Vec::new();
    for (name, Asked { question, answers }) in asked {
        let texts: Vec<_> = answers.keys().cloned().collect();
        let is_short = |text: &String| text.split(' ').count() <= MAX_WORDS_IN_SHORT_ANSWER;
        let may_join = texts == previous_texts || !texts.iter().all(is_short);
        previous_texts.clone_from(&texts);
        if let Some(&position) = positions.get(&texts).filter(|_| may_join) {
            entries[position].questions.push(question);
            continue;
        }
        positions.insert(texts, entries.len());
        let placed = |(text, span)| Spanned::new(span, text);
        entries.push(AnswerEntry {
            name,
            origin: lines.origin(question.span()),
            questions: vec![question],
            answers: answers.into_iter().map(placed).collect(),
            open: None,
            replace: false,
            enabled: None,
        });
    }
    entries
}

type Tidy = fn(&str) -> Result<String, BadText>;

fn tidy_pair([question, answer]: &[String; 2]) -> Result<[String; 2], BadText> {
    Ok([tidy_question(question)?, tidy_answer(answer)?])
}

fn tidy_question(text: &str) -> Result<String, BadText> {
    match one_line(text) {
        line if line.len() > MAX_QUESTION_BYTES => Err(BadText::LongQuestion),
        line if !line.contains(char::is_alphanumeric) => Err(BadText::EmptyQuestion),
        line => Ok(line),
    }
}

fn tidy_answer(text: &str) -> Result<String, BadText> {
    match one_line(text) {
        line if line.len() > MAX_ANSWER_BYTES => Err(BadText::LongAnswer),
        line if line.is_empty() => Err(BadText::EmptyAnswer),
        line => Ok(line),
    }
}

/// Collapses all whitespace to single spaces, since chat has no line breaks or tabs.
fn one_line(text: &str) -> String {
    let pieces = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let pieces: Vec<_> = pieces.filter(|piece| !piece.is_empty()).collect();
    pieces.join(" ")
}

/// A text or a list of texts, in which each keeps its place in the file.
enum OneOrMore {
    One(Text),
    More(Vec<Spanned<Text>>),
}

impl OneOrMore {
    fn into_texts(written: Spanned<Self>) -> Vec<Spanned<Text>> {
        let span = written.span();
        match written.into_inner() {
            Self::One(text) => vec![Spanned::new(span, text)],
            Self::More(texts) => texts,
        }
    }
}

impl<'de> Deserialize<'de> for OneOrMore {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrMoreVisitor)
    }
}

struct OneOrMoreVisitor;

impl<'de> de::Visitor<'de> for OneOrMoreVisitor {
    type Value = OneOrMore;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a text or a list of texts")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<OneOrMore, E> {
        Ok(OneOrMore::One(Text(text.into())))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<OneOrMore, E> {
        Ok(OneOrMore::One(Text(number.to_string())))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<OneOrMore, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(OneOrMore::More)
    }
}
