//! A line, read once: its words, its mood, and what each of its clauses might mean.

use std::ops::Range;

use botchat_model::Scratch;

use super::answers::{self, Match};
use super::catalogue::Catalogue;
use super::grammar::Grammar;
use super::line::TaggedLine;
use super::screen::Mood;

/// Each clause costs a prediction, so only the last few of a long line are looked at.
const MAX_CLAUSE_COUNT: usize = 4;

/// Nothing in a reading depends on who hears the line. Reuse one, and ordinary lines allocate nothing.
#[derive(Debug, Clone, Default)]
pub(crate) struct Reading {
    pub line: TaggedLine,
    pub mood: Mood,
    /// The whole line and then, if it has several, its clauses. Those past `span_count` are spare.
    spans: Vec<Span>,
    span_count: usize,
    /// The entry that has this very line as an example.
    pub(super) example: Option<usize>,
    /// That example was written beside the written questions or after them, so none of them can take the line.
    pub(super) is_firm_example: bool,
    /// The written question that is most like the line.
    pub(super) answer: Option<Match>,
    /// Where the words after an "i meant" start.
    pub(super) correction: Option<usize>,
    /// Working space for predictions that are not kept.
    pub(super) spare_odds: Scratch,
    pub(super) answers_scratch: answers::Scratch,
}

/// Some of a line's tokens, with the model's confidence in each meaning for them.
#[derive(Debug, Clone, Default)]
pub(super) struct Span {
    pub tokens: Range<usize>,
    pub is_question: bool,
    pub odds: Scratch,
}

impl Reading {
    /// Whether the line has been weighed against a catalogue. One that nobody would answer is not.
    pub fn is_weighed(&self) -> bool {
        self.span_count > 0
    }

    /// Whether this very line is an example or a written question.
    pub fn is_written(&self) -> bool {
        self.example.is_some() || self.answer.is_some_and(|answer| answer.is_exact)
    }

    pub fn has_question(&self) -> bool {
        self.spans().iter().any(|span| span.is_question)
    }

    pub(super) fn spans(&self) -> &[Span] {
        &self.spans[..self.span_count]
    }

    pub(super) fn clauses(&self) -> &[Span] {
        self.spans().get(1..).unwrap_or_default()
    }

    /// Forgets all that was found in the last line.
    pub(super) fn start(&mut self, mood: Mood) {
        (self.mood, self.span_count) = (mood, 0);
        (self.example, self.answer, self.correction) = (None, None, None);
    }

    pub(super) fn weigh(&mut self, catalogue: &Catalogue, grammar: &Grammar) {
        let tokens = &self.line.tokens;
        self.span_count = 0;
        if tokens.is_empty() {
            return;
        }
        self.example = catalogue.with_example(&self.line);
        self.correction = grammar.correction_end(tokens);
        let is_start = |index: &usize| {
            let follows_mark = tokens.get(index - 1) == Some("?");
            let is_set_off = follows_mark || tokens.pauses().any(|pause| pause == *index);
            is_set_off || self.correction == Some(*index) || grammar.joins_question(tokens, *index)
        };
        let mut starts = [0; MAX_CLAUSE_COUNT];
        let found = (1..tokens.len()).rev().filter(is_start).chain([0]);
        let count = starts
            .iter_mut()
            .zip(found)
            .map(|(start, index)| *start = index)
            .count();
        let end_of = |clause: usize| {
            clause
                .checked_sub(1)
                .map_or(tokens.len(), |next| starts[next])
        };
        let clauses = (0..count)
            .rev()
            .map(|clause| starts[clause]..end_of(clause));
        for range in [self.line.whole()]
            .into_iter()
            .chain(clauses.filter(|_| count > 1))
        {
            if self.span_count == self.spans.len() {
                self.spans.push(Span::default());
            }
            let span = &mut self.spans[self.span_count];
            catalogue
                .model
                .predict(self.line.tagged(range.clone()), &mut span.odds);
            span.is_question = grammar.is_question(tokens, range.clone());
            span.tokens = range;
            self.span_count += 1;
        }
    }
}
