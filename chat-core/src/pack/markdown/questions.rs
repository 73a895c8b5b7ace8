//! Tells the lines of a FAQ that ask from those that answer.

use super::lines::{LOWEST_LEVEL, Line, Shape};
use crate::pack::cells::one_line;
use crate::pack::headings::{has_question_mark, is_question, opens_a_question};

/// A heading, or a line that does the job of one.
pub(super) struct Asked {
    /// One, or several that a slash parts.
    pub wordings: Vec<String>,
    pub offset: usize,
    pub level: usize,
    /// It asks something, where "Getting started" only names a subject.
    pub is_question: bool,
    /// How many bytes of its line it takes. The rest is the start of its answer.
    pub length: usize,
}

/// Whether any question is a heading, is bold or has a label. If none is, plain lines must serve.
pub(super) fn are_marked_in(lines: &[Line]) -> bool {
    let marked = lines
        .iter()
        .filter_map(|line| Asked::read(line, None, true));
    let mut marked = marked.filter(|asked| asked.is_question);
    marked.any(|asked| asked.level == LOWEST_LEVEL || has_question_mark(&asked.wordings.concat()))
}

impl Asked {
    /// `open` is the question that the line stands under, and whether it still lacks an answer.
    pub fn read(line: &Line, open: Option<(&Self, bool)>, marks_questions: bool) -> Option<Self> {
        let text = line.text.as_str();
        let has_label = after_label(without_number(text), &["q", "question"]).is_some();
        let (level, length) = match line.shape {
            Shape::Gap => return None,
            Shape::Heading(level) => (level, text.len()),
            _ if has_label => (LOWEST_LEVEL, text.find(" A:").unwrap_or(text.len())),
            // Markdown wants a space after the signs, which people forget.
            Shape::Paragraph | Shape::Continuation
                if text.starts_with('#') && has_question_mark(text) =>
            {
                (text.len() - text.trim_start_matches('#').len(), text.len())
            }
            _ if line.bold_length > 0 => (LOWEST_LEVEL, bold_question_length(line, open)?),
            _ if !marks_questions
                && has_question_mark(text)
                && opens_a_question(without_number(text)) =>
            {
                (LOWEST_LEVEL, text.len())
            }
            _ => return None,
        };
        let question = bare(&text[..length]);
        Some(Self {
            is_question: has_label || is_question(&question),
            wordings: question
                .replace("? / ", "?\n")
                .lines()
                .map(String::from)
                .collect(),
            offset: line.offset,
            level,
            length,
        })
    }
}

/// Answers use bold too, as in "**Yes**" and "**Note:** it costs gold".
fn bold_question_length(line: &Line, open: Option<(&Asked, bool)>) -> Option<usize> {
    let rest = &line.text[line.bold_length..];
    let length = line.text.len() - rest.trim_start_matches('?').len();
    let bold = line.text[..length].trim_end();
    let is_in_answer = open.is_some_and(|(open, is_unanswered)| {
        open.is_question && (is_unanswered || open.level < LOWEST_LEVEL)
    });
    let stands_alone = rest.trim().is_empty() && line.shape == Shape::Paragraph;
    let is_subject = stands_alone && !is_in_answer && !bold.ends_with(['.', '!']);
    let is_label = bold.ends_with(':') && !is_question(bold);
    (has_question_mark(bold) || (is_subject && !is_label)).then_some(length)
}

/// Leaves out numbering, a label such as "Q3:" and an anchor such as `{#vote}`.
fn bare(text: &str) -> String {
    let text = without_number(text.trim_start_matches('#').trim());
    let text = after_label(text, &["q", "question"]).map_or(text, without_number);
    let text = text.rsplit_once("{#").map_or(text, |(text, _)| text);
    one_line(text.trim_end_matches([':', ' ']))
}

pub(super) fn without_answer_label(text: &str) -> &str {
    let rest = after_label(text, &["a", "answer"]);
    // "A. Smith" and "A) the first" are no labels.
    let is_label = |rest: &&str| text[..text.len() - rest.len()].contains(':');
    rest.filter(is_label).unwrap_or(text)
}

/// Takes off "1.", "2.3", "(4)" and "5 -", but not the number of "2FA" or "10 man raids".
fn without_number(text: &str) -> &str {
    let Some((number, rest)) = text.split_once(' ') else {
        return text;
    };
    let is_digit = |letter: char| letter.is_ascii_digit();
    let is_number = number.contains(is_digit)
        && number
            .chars()
            .all(|it| is_digit(it) || "#().:".contains(it));
    let bare = rest.trim_start_matches(['-', '–', '—', ' ']);
    let is_set_off = !number.ends_with(is_digit) || bare.len() < rest.len();
    let starts_a_sentence = bare.starts_with(char::is_uppercase) && opens_a_question(bare);
    if is_number && (is_set_off || starts_a_sentence) {
        bare
    } else {
        text
    }
}

/// The text after a label such as "Q:", "Q3." or "Question 3 -".
fn after_label<'a>(text: &'a str, labels: &[&str]) -> Option<&'a str> {
    let word_length = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    let (word, rest) = text.split_at(word_length);
    labels
        .iter()
        .find(|label| label.eq_ignore_ascii_case(word))?;
    let rest = rest.trim_start_matches(|it: char| it.is_ascii_digit() || " #".contains(it));
    let mut marks = [":", ".", ")", "- ", "– ", "— "].into_iter();
    Some(marks.find_map(|mark| rest.strip_prefix(mark))?.trim_start())
}
