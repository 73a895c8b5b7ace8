//! Reads `*.answers.toml`, and gives the form that the entries of every answer file take.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use smol_str::SmolStr;
use toml::Spanned;

use super::cells::one_line;
use super::files::{Either, Text};
use super::{Entry, Fault, Lines, Origin, PackFile, Reader};

const MAX_QUESTION_BYTES: usize = 200;
const MAX_ANSWER_BYTES: usize = 2000;

/// One file's entries.
pub(crate) struct AnswerFile {
    pub lines: Lines,
    pub entries: Vec<AnswerEntry>,
}

/// Some ways to ask one thing, and its answers. Each text is one line.
pub(crate) struct AnswerEntry {
    pub name: SmolStr,
    /// Nobody chose its name, which is made from its first question.
    pub is_unnamed: bool,
    pub origin: Origin,
    pub questions: Vec<Spanned<String>>,
    pub answers: Vec<Spanned<String>>,
    pub open: Option<bool>,
    pub replace: bool,
    pub enabled: Option<bool>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum BadText {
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
        is_unnamed: false,
        origin: table.origin.clone(),
        questions: texts(keys.ask, tidy_question),
        answers: texts(keys.answer, tidy_answer),
        open: keys.open,
        replace: keys.replace,
        enabled: keys.enabled,
    })
}

type Tidy = fn(&str) -> Result<String, BadText>;

pub(super) fn tidy_question(text: &str) -> Result<String, BadText> {
    match one_line(text) {
        line if line.len() > MAX_QUESTION_BYTES => Err(BadText::LongQuestion),
        line if !line.contains(char::is_alphanumeric) => Err(BadText::EmptyQuestion),
        line => Ok(line),
    }
}

pub(super) fn tidy_answer(text: &str) -> Result<String, BadText> {
    match one_line(text) {
        line if line.len() > MAX_ANSWER_BYTES => Err(BadText::LongAnswer),
        line if line.is_empty() => Err(BadText::EmptyAnswer),
        line => Ok(line),
    }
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
