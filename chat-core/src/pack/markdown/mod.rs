//! Finds the questions and answers of a FAQ in Markdown.

mod html;
mod lines;
mod questions;

use toml::Spanned;

use self::lines::{Line, Loss, Page, Shape};
use self::questions::{Asked, without_answer_label};
use super::Severity;
use super::headings::has_question_mark;
use crate::text::{fold, words};

/// A heading with one of these words is the page's title or its list of contents, even with text under it.
const TITLE_WORDS: [&str; 4] = ["faq", "faqs", "frequently", "contents"];

/// Some questions, and the text under them.
pub(super) struct Section {
    pub questions: Vec<Spanned<String>>,
    /// It is empty if the questions have none.
    pub answer: Spanned<String>,
}

/// Something that a bot cannot say, and where in the file it is.
pub(super) struct Omission {
    pub offset: usize,
    pub severity: Severity,
    pub message: String,
}

/// A heading or the like, and the lines up to the next.
struct Part {
    asked: Asked,
    answer: String,
    answer_offset: usize,
    last_shape: Shape,
    has_gap: bool,
    has_subheadings: bool,
}

pub(super) fn read(text: &str) -> (Vec<Section>, Vec<Omission>) {
    let page = Page::read(text);
    let parts = fold_subheadings(parts(&page.lines));
    // A logo under the title is in no answer.
    let first = parts.iter().find(|part| !part.is_title());
    let start = first.map_or(0, |part| part.asked.offset);
    let omission = |(offset, loss): (usize, Loss)| {
        let severity = match loss {
            Loss::Unclosed => Severity::Mistake,
            _ if offset < start => return None,
            _ => Severity::Warning,
        };
        Some(Omission {
            offset,
            severity,
            message: loss.to_string(),
        })
    };
    let omissions = page.losses.into_iter().filter_map(omission);
    (sections(parts), omissions.collect())
}

fn parts(lines: &[Line]) -> Vec<Part> {
    let marks_questions = questions::are_marked_in(lines);
    let mut parts = Vec::<Part>::new();
    for line in lines {
        let open = parts
            .last()
            .map(|part| (&part.asked, part.answer.is_empty()));
        match (Asked::read(line, open, marks_questions), parts.last_mut()) {
            (Some(asked), _) => {
                let rest = line.said_from(asked.length);
                let mut part = Part {
                    asked,
                    answer: String::new(),
                    answer_offset: line.offset,
                    last_shape: Shape::Paragraph,
                    has_gap: false,
                    has_subheadings: false,
                };
                part.add(
                    line.offset,
                    line.shape,
                    rest.trim_start_matches(['-', '–', '—', ' ']),
                );
                parts.push(part);
            }
            (None, Some(open)) if line.shape == Shape::Gap => open.has_gap = true,
            (None, Some(open)) => {
                let number = line.number.map_or(String::new(), |it| format!("{it}) "));
                open.add(line.offset, line.shape, &(number + &line.said_from(0)));
            }
            (None, None) => {}
        }
    }
    parts
}

fn fold_subheadings(parts: Vec<Part>) -> Vec<Part> {
    let mut folded = Vec::<Part>::new();
    for part in parts {
        match folded.last_mut().filter(|open| open.is_answered_by(&part)) {
            Some(open) => {
                let text = format!("{}: {}", part.asked.wordings.concat(), part.answer);
                open.add(part.answer_offset, Shape::Paragraph, &text);
                open.has_subheadings = true;
            }
            None => folded.push(part),
        }
    }
    folded
}

/// Questions in a row share the answer under the last of them.
fn sections(parts: Vec<Part>) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut questions = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let Asked { offset, level, .. } = part.asked;
        let next_level = parts.get(index + 1).map(|next| next.asked.level);
        let heads_others = next_level > Some(level);
        let is_asked = !part.answer.is_empty() || (part.asked.is_question && !heads_others);
        if is_asked && !part.is_title() {
            let wordings = part.asked.wordings.iter();
            questions.extend(wordings.map(|text| Spanned::new(offset..offset, text.clone())));
        }
        let is_next_alike = next_level == Some(level) && parts[index + 1].asked.is_question;
        let shares = part.answer.is_empty() && is_next_alike && !part.has_gap;
        if !questions.is_empty() && !shares {
            let place = part.answer_offset..part.answer_offset;
            sections.push(Section {
                questions: std::mem::take(&mut questions),
                answer: Spanned::new(place, part.answer.clone()),
            });
        }
    }
    sections
}

impl Part {
    fn is_title(&self) -> bool {
        let text = fold(&self.asked.wordings.concat());
        !self.asked.is_question && words(&text).any(|word| TITLE_WORDS.contains(&word))
    }

    /// Whether a heading is part of this question's answer, as "On Windows" is straight under "How do I
    /// install it?". The title of a page has no such answer.
    fn is_answered_by(&self, next: &Self) -> bool {
        let level = self.asked.level;
        let is_under = level > 1 && next.asked.level > level;
        let is_open = self.answer.is_empty() || self.has_subheadings;
        let is_answer = !next.asked.is_question && !next.answer.is_empty();
        is_under && is_open && is_answer && has_question_mark(&self.asked.wordings.concat())
    }

    /// Chat has no layout, so punctuation keeps paragraphs and items apart.
    fn add(&mut self, offset: usize, shape: Shape, text: &str) {
        let text = without_answer_label(text);
        if text.is_empty() {
            return;
        }
        let last_word = self.answer.rsplit(' ').next().unwrap_or_default();
        // A mark straight after an address would become part of it.
        let is_bare_address = last_word.contains("://") && !last_word.ends_with(')');
        let separator = match (self.last_shape, shape) {
            _ if self.answer.is_empty() => "",
            (_, Shape::Continuation) => " ",
            _ if is_bare_address || self.answer.ends_with(['.', '!', '?', ':', ';', ',']) => " ",
            (Shape::Item, Shape::Item) => "; ",
            (_, Shape::Item) => ": ",
            _ => ". ",
        };
        if self.answer.is_empty() {
            self.answer_offset = offset;
        }
        self.answer.extend([separator, text]);
        if shape != Shape::Continuation {
            self.last_shape = shape;
        }
    }
}
