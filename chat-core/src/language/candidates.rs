//! Gathers the meanings that a line might have, each with the evidence for it.

use std::cell::RefCell;
use std::ops::Range;

use botchat_model::Scratch;
use smol_str::SmolStr;

use super::answers::Match;
use super::catalogue::{Catalogue, Entry};
use super::expectation::Expectation;
use super::intent::{AFFIRM, DENY, FOLLOW_UP, Intents, OTHER, UNKNOWN, is_specific};
use super::lexicon::Lexicon;
use super::reading::{Reading, Span};
use super::signs::{Signs, WrittenSigns};

/// The model's confidence at which some words have a meaning by themselves.
pub(super) const CLEAR_ODDS: f32 = 0.5;
/// The model's least confidence in a meaning that the conversation does not suggest, for it to be a candidate.
const MIN_CANDIDATE_ODDS: f32 = 0.04;
/// The model's confidence in another clause at which an aside is not even a candidate.
const OUTRANKING_ODDS: f32 = 0.8;
/// A line of this many words is as long as the ranker can tell.
const LONG_LINE_WORDS: usize = 14;

/// What the hearer of a line knows.
#[derive(Clone, Copy, Default)]
pub(crate) struct Evidence<'a> {
    /// `None` if the hearer has not yet spoken with the player.
    pub expectation: Option<&'a Expectation>,
    /// The hearer's last line was a question.
    pub has_asked: bool,
    /// The types of the things that the talk is about.
    pub topic_kinds: &'a [SmolStr],
    /// The line may lean on one that was not harmless.
    pub is_wary: bool,
    /// With less confidence than this, a line is not understood.
    pub threshold: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Ranker<'a> {
    pub catalogue: &'a Catalogue,
    pub intents: &'a Intents,
    pub lexicon: &'a Lexicon,
}

pub(super) struct Candidate<'a> {
    pub index: usize,
    pub entry: &'a Entry,
    pub signs: Signs,
    /// The clause that has the meaning, or else the whole line.
    pub span: &'a Span,
}

impl<'a> Ranker<'a> {
    pub(super) fn each_candidate<'r>(
        self,
        reading: &'r Reading,
        spans: &'r [Span],
        evidence: Evidence,
        mut visit: impl FnMut(Candidate<'r>),
    ) where
        'a: 'r,
    {
        let Some(whole) = spans.first() else { return };
        let entries = self.catalogue.entries();
        let heir = self.heir(reading, whole, evidence);
        let opening_answer = self.opening_answer(reading, whole, evidence);
        let is_line = whole.tokens == reading.line.whole();
        // "are you botting" must get the truth, and not the server's rule on bots.
        let is_guarded = || {
            let mut labels = whole.odds.labels_from(CLEAR_ODDS);
            labels.any(|label| entries[label].traits.guarded)
        };
        let answer = (reading.answer).filter(|it| is_line && (it.is_plain() || !is_guarded()));
        let is_likely_in = |spans: &[Span], index| {
            spans
                .iter()
                .any(|span| span.odds.confidence_in(index) >= MIN_CANDIDATE_ODDS)
        };
        let likely = spans.iter().enumerate().flat_map(|(position, span)| {
            let labels = span.odds.labels_from(MIN_CANDIDATE_ODDS);
            labels.filter(move |index| !is_likely_in(&spans[..position], *index))
        });
        let names = evidence.expectation.into_iter();
        let names = names.flat_map(|it| it.opening.expects.iter().chain(&it.last_meanings));
        let suggested = names
            .filter_map(|name| self.catalogue.find(name))
            .chain(reading.example.filter(|_| is_line))
            .chain([heir, opening_answer].into_iter().flatten().map(|it| it.0))
            .filter(|index| !is_likely_in(spans, *index) && !entries[*index].traits.strict);
        let is_given = |index| {
            [heir, opening_answer]
                .iter()
                .flatten()
                .any(|it| it.0 == index)
        };
        let example = reading
            .example
            .filter(|index| is_line && entries[*index].name != UNKNOWN);
        let written = answer.filter(|answer| {
            answer.is_exact || example.is_none() || (answer.is_sure() && !reading.is_firm_example)
        });
        let mut replaced = None;
        if let Some(answer) = written {
            let candidate = self.written_candidate(answer, reading, whole);
            let is_fit = candidate.signs.confidence() >= evidence.threshold;
            visit(candidate);
            if answer.is_exact {
                return;
            }
            replaced = answer.general_entry.filter(|_| is_fit);
        }
        for index in likely.chain(suggested) {
            let Entry { name, traits, .. } = &entries[index];
            let is_unprompted = traits.reactive && evidence.expectation.is_none();
            // A line that is an example means just that, unless the conversation says what it stands for.
            let is_ruled_out = example.is_some_and(|it| it != index) && !is_given(index);
            let is_replaced = replaced == Some(index) || (name == FOLLOW_UP && heir.is_some());
            if !is_specific(name) || is_unprompted || is_ruled_out || is_replaced {
                continue;
            }
            let mut candidate = self.candidate(index, reading, spans, evidence);
            let signs = &mut candidate.signs;
            // A written question that merely sounds alike is no rival to a meaning that fits the thing named.
            let rival = answer.filter(|_| !signs.names_its_topic);
            signs.has_rival = rival.is_some();
            signs.rival_overlap = rival.map_or(0.0, Match::excess);
            if let Some((_, odds)) = heir.filter(|heir| heir.0 == index) {
                signs.inherit(odds);
            } else if let Some((_, odds)) =
                opening_answer.filter(|it| it.0 == index && it.1 > signs.in_whole)
            {
                *signs = Signs {
                    is_aside: true,
                    is_expected: true,
                    ..Signs::default()
                };
                signs.inherit(odds);
                candidate.span = whole;
            }
            // In "hi, whats ur lvl", a person answers the part that is no aside.
            let signs = &candidate.signs;
            if !signs.is_aside || signs.is_example || signs.other_clause < OUTRANKING_ODDS {
                visit(candidate);
            }
        }
    }

    fn written_candidate<'r>(
        self,
        answer: Match,
        reading: &Reading,
        whole: &'r Span,
    ) -> Candidate<'r>
    where
        'a: 'r,
    {
        let entry = &self.catalogue.entries()[answer.entry];
        let question_share = entry.traits.question_share.unwrap_or(1.0);
        let written = WrittenSigns {
            is_written: true,
            fit: answer.fit,
            is_personal: answer.is_personal,
            is_thin: answer.is_thin,
            statement: f32::from(!reading.has_question()) * question_share,
            model_rival: self.request_odds(whole, answer.general_entry),
        };
        Candidate {
            index: answer.entry,
            entry,
            signs: Signs {
                written,
                is_example: answer.is_exact,
                ..Signs::default()
            },
            span: whole,
        }
    }

    /// The model's confidence in an entry. For a line that is an example, it is all or nothing.
    pub(super) fn odds(self, reading: &Reading, span: &Span, index: Option<usize>) -> f32 {
        match reading
            .example
            .filter(|_| span.tokens == reading.line.whole())
        {
            Some(example) => f32::from(Some(example) == index),
            None => index.map_or(0.0, |index| span.odds.confidence_in(index)),
        }
    }

    fn candidate<'r>(
        self,
        index: usize,
        reading: &Reading,
        spans: &'r [Span],
        evidence: Evidence,
    ) -> Candidate<'r>
    where
        'a: 'r,
    {
        let entry = &self.catalogue.entries()[index];
        let traits = &entry.traits;
        let odds = |span: &Span| self.odds(reading, span, Some(index));
        let (whole, clauses) = (&spans[0], &spans[1..]);
        let clause = clauses.iter().max_by(|a, b| odds(a).total_cmp(&odds(b)));
        let clause = clause.unwrap_or(whole);
        // In "lobsters, how much?" the meaning needs both clauses.
        let mut own_things = reading
            .line
            .tags
            .iter()
            .filter(|tag| traits.about.contains(&tag.kind));
        let names_its_topic = own_things.clone().next().is_some();
        let has_its_things =
            !names_its_topic || own_things.any(|tag| clause.tokens.contains(&tag.tokens.start));
        let is_of_clause = odds(clause) >= CLEAR_ODDS.min(odds(whole)) && has_its_things;
        let span = if is_of_clause { clause } else { whole };
        let has_question = spans.iter().any(|span| span.is_question);
        let is_question = span.is_question || (!is_of_clause && has_question);
        let has_topic = evidence
            .topic_kinds
            .iter()
            .any(|kind| traits.about.contains(kind));
        let next = evidence.expectation;
        let earlier = next.and_then(|it| it.last_meanings.iter().position(|it| *it == entry.name));
        let rudeness = reading.mood.rudeness;
        let is_example = reading.example == Some(index) && whole.tokens == reading.line.whole();
        let is_corrected_to = reading.correction == Some(span.tokens.start);
        let signs = Signs {
            // What follows an "i meant" stands for the whole line.
            in_whole: odds(if is_corrected_to { span } else { whole }),
            in_clause: odds(clause),
            in_family: self.family_odds(whole, entry),
            off_topic: self.odds(reading, span, self.catalogue.find(OTHER)),
            in_last_clause: spans.last().map_or(0.0, odds),
            skips_question: has_question && !is_question,
            form_mismatch: traits
                .question_share
                .map_or(0.0, |share| (share - f32::from(is_question)).abs()),
            is_aside: traits.aside,
            is_broad: traits.broad,
            is_theme: !entry.theme.is_empty(),
            mood_mismatch: if traits.rude {
                1.0 - rudeness
            } else {
                rudeness
            },
            is_example,
            is_opening: next.is_none(),
            other_clause: clauses
                .iter()
                .filter(|it| it.tokens != clause.tokens)
                .map(|it| self.request_odds(it, Some(index)))
                .fold(0.0, f32::max),
            names_its_topic,
            lacks_its_topic: !traits.about.is_empty() && !names_its_topic && !has_topic,
            is_expected: next.is_some_and(|it| it.opening.expects.contains(&entry.name)),
            is_last_meaning: earlier == Some(0),
            was_meant: reading.correction.is_some() && earlier.is_some(),
            is_corrected_to,
            length: whole.tokens.len().min(LONG_LINE_WORDS) as f32 / LONG_LINE_WORDS as f32,
            ..Signs::default()
        };
        Candidate {
            index,
            entry,
            signs,
            span,
        }
    }

    fn family_odds(self, span: &Span, entry: &Entry) -> f32 {
        let is_kin = |label: &usize| {
            is_specific(&entry.intent) && self.catalogue.entries()[*label].intent == entry.intent
        };
        let labels = span.odds.labels_from(MIN_CANDIDATE_ODDS).filter(is_kin);
        labels.map(|label| span.odds.confidence_in(label)).sum()
    }

    /// Returns the meaning that a fragment stands for in this conversation, and the odds that the line is one.
    fn heir(self, reading: &Reading, whole: &Span, evidence: Evidence) -> Option<(usize, f32)> {
        let (expectation, line) = (evidence.expectation?, &reading.line);
        let odds = |name| self.odds(reading, whole, self.catalogue.find(name));
        let is_hinted = |about: &[SmolStr]| self.lexicon.hints.of(line, about).next().is_some();
        let names =
            |about: &[SmolStr]| line.names_any(about) || (evidence.has_asked && is_hinted(about));
        // Unless the bot has asked something, a bare name is a new question, as "fishing" is after a level.
        let may_answer =
            !whole.is_question && (evidence.has_asked || line.things().next().is_none());
        let answer = may_answer.then(|| expectation.answer_in(names, self.intents));
        let (name, odds) = match answer.flatten() {
            Some(name) => (name, odds(FOLLOW_UP) + odds(OTHER) + whole.odds.doubt()),
            None => {
                let name = expectation.follow_up_in(line, self.intents)?;
                // "no i meant fishing" asks the last question again, about another thing.
                let is_corrected = reading.correction.is_some() && line.things().next().is_some();
                let corrected = is_corrected.then(|| 1.0 - self.request_odds(whole, None));
                (name, corrected.unwrap_or(odds(FOLLOW_UP)))
            }
        };
        Some((self.catalogue.find(name)?, odds)).filter(|_| odds >= MIN_CANDIDATE_ODDS)
    }

    /// After a yes/no question, "oh yes we do, most days" is a yes, unless it names something or makes a new
    /// request.
    fn opening_answer(
        self,
        reading: &Reading,
        whole: &Span,
        evidence: Evidence,
    ) -> Option<(usize, f32)> {
        let (line, entries) = (&reading.line, self.catalogue.entries());
        let expectation = evidence.expectation.filter(|it| it.question.is_some())?;
        let lead_in_end = self
            .lexicon
            .grammar
            .lead_in_end(&line.tokens, whole.tokens.clone());
        let start = whole.tokens.start;
        let words = (start..lead_in_end.clamp(start + 1, start + 2))
            .filter(|_| line.things().next().is_none());
        let mut predictions = words.map(|index| self.predict(reading, index..index + 1));
        let (index, odds) =
            predictions.find(|(index, _)| [AFFIRM, DENY].contains(&&*entries[*index].name))?;
        let requests = whole.odds.labels_from(MIN_CANDIDATE_ODDS).filter(|label| {
            let entry = &entries[*label];
            is_specific(&entry.intent)
                && !entry.traits.aside
                && expectation.last_meanings.first() != Some(&entry.name)
        });
        let request: f32 = requests.map(|label| whole.odds.confidence_in(label)).sum();
        Some((index, odds * (1.0 - request)))
    }

    /// The model's confidence that a span has a meaning that stands by itself, other than `except`.
    pub(super) fn request_odds(self, span: &Span, except: Option<usize>) -> f32 {
        let stands = |label: &usize| {
            let Entry { name, traits, .. } = &self.catalogue.entries()[*label];
            let leans = traits.aside || traits.reactive || name == FOLLOW_UP;
            is_specific(name) && !leans && Some(*label) != except
        };
        let labels = span.odds.labels_from(MIN_CANDIDATE_ODDS).filter(stands);
        labels.map(|label| span.odds.confidence_in(label)).sum()
    }

    pub(super) fn predict(self, reading: &Reading, tokens: Range<usize>) -> (usize, f32) {
        // Hearers share a reading, so it cannot lend working space.
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        let (model, words) = (&self.catalogue.model, reading.line.tagged(tokens));
        let best = SCRATCH.with_borrow_mut(|scratch| model.predict(words, scratch));
        (best.label, best.confidence)
    }
}
