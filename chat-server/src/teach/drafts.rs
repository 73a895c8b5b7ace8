//! Has a language model draft an entry for a line that went badly. A draft is only ever shown, never saved.

use std::collections::HashSet;

use botchat_core::Content;
use botchat_core::tooling::{PLAYER_MARK, request_about};
use serde::Serialize;

use super::TeachError;
use super::review::words_of;
use super::taught::read;
use crate::llm::LanguageModel;

const INSTRUCTIONS: &str = include_str!("draft_instructions.txt");
const MAX_SENT_COUNT: usize = 8;
const MAX_DRAFTED_COUNT: usize = 12;
const MAX_LINE_BYTES: usize = 200;

#[derive(Serialize)]
pub(crate) struct Draft {
    /// The player's line, and then the model's wordings of it.
    questions: Vec<String>,
    /// `None` leaves the answer to the owner.
    answer: Option<String>,
}

impl Draft {
    /// `lines` must be fit for a model. The first is the one to draft for.
    pub async fn ask(
        lines: &[String],
        model: &LanguageModel,
        content: &Content,
    ) -> Result<Self, TeachError> {
        // The packs' checks may have become stricter since the lines were said.
        let lines = lines
            .iter()
            .map(String::as_str)
            .filter(|line| !content.withholds(line));
        let lines: Vec<_> = lines.take(MAX_SENT_COUNT).collect();
        let first = lines.first().ok_or(TeachError::Withheld)?;
        let written = model.draft(&request_about(INSTRUCTIONS, &lines)).await?;
        let written = written.rsplit("</think>").next().unwrap_or_default();

        let mut wordings = labelled(written, "Q:").peekable();
        wordings.peek().ok_or(TeachError::NoDraft)?;
        let mut seen = HashSet::from([String::new()]);
        let questions = [*first].into_iter().chain(wordings).filter(|question| {
            !question.contains(PLAYER_MARK) && seen.insert(words_of(&read(question, content)))
        });
        let answer = labelled(written, "A:").next();
        Ok(Self {
            questions: questions
                .take(MAX_DRAFTED_COUNT)
                .map(String::from)
                .collect(),
            answer: answer
                .filter(|it| is_small_talk(it, content))
                .map(String::from),
        })
    }
}

/// The texts of the lines that start with a label, perhaps after a bullet or a number.
fn labelled<'a>(written: &'a str, label: &'a str) -> impl Iterator<Item = &'a str> {
    let text = move |line: &'a str| {
        let line = line.trim_start_matches(|letter: char| !letter.is_alphabetic());
        Some(
            line.strip_prefix(label)?
                .trim_matches([' ', '"', '*', '\r']),
        )
    };
    written
        .lines()
        .filter_map(text)
        .filter(|it| it.len() <= MAX_LINE_BYTES)
}

/// The model knows nothing of the server, so a number, a link, a command or a thing of the game is invented.
fn is_small_talk(answer: &str, content: &Content) -> bool {
    let utterance = read(answer, content);
    let is_link = |word: &str| {
        word.trim_matches(|it: char| !it.is_alphabetic())
            .contains('.')
    };
    !words_of(&utterance).is_empty()
        && utterance.entities().is_empty()
        && !answer.contains(|letter: char| letter.is_numeric() || "/:@#<[".contains(letter))
        && !answer.split(' ').any(is_link)
        && !content.withholds(answer)
}
