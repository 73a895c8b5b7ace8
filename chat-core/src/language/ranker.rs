//! Decides what a line means. Every entry of the catalogue is a candidate, and the conversation is evidence.

use std::ops::Range;

use botchat_model::Scratch;
use smol_str::SmolStr;

use super::catalogue::{Catalogue, Entry};
use super::expectation::Expectation;
use super::intent::{AFFIRM, DENY, FOLLOW_UP, INSULT, Intents, OTHER, UNKNOWN, is_specific};
use super::lexicon::Lexicon;
use super::reading::{Reading, Span};
use super::screen::Screening;
use super::signs::{Signs, WrittenSigns};

/// The model's least confidence in a meaning that the conversation does not suggest, for it to be a candidate.
const MIN_CANDIDATE_ODDS: f32 = 0.04;
/// The model's confidence at which some words have a meaning by themselves.
const CLEAR_ODDS: f32 = 0.5;
/// The confidence that a meaning needs on a line that is not surely harmless.
const SCREENED_CONFIDENCE: f32 = 0.7;
/// The confidence that a line is abusive at which no other meaning is considered.
const MIN_RUDENESS: f32 = 0.5;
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

#[derive(Debug, Clone, Default)]
pub(crate) struct Meaning {
    /// The entry's name, intent and theme.
    pub name: SmolStr,
    pub intent: SmolStr,
    pub theme: SmolStr,
    /// The chance that the meaning is right.
    pub confidence: f32,
    /// The part of the line that has the meaning.
    pub tokens: Range<usize>,
    pub is_negated: bool,
    pub screening: Screening,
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

impl Meaning {
    /// A meaning that needs no ranking, such as that of a game event.
    pub fn given(intent: &str, confidence: f32, reading: &Reading) -> Self {
        Self {
            name: intent.into(),
            intent: intent.into(),
            confidence,
            tokens: reading.line.whole(),
            screening: reading.mood.screening,
            ..Self::default()
        }
    }

    /// The intent, or `unknown` if the confidence is under the threshold.
    pub fn intent(&self, threshold: f32) -> &str {
        if self.confidence < threshold {
            UNKNOWN
        } else {
            &self.intent
        }
    }

    pub fn is_understood(&self, threshold: f32) -> bool {
        self.confidence >= threshold && is_specific(&self.name)
    }
}

impl<'a> Ranker<'a> {
    pub fn rank(self, reading: &Reading, evidence: Evidence) -> Meaning {
        self.rank_among(reading, reading.spans(), evidence)
    }

    /// Ranks the meanings of `spans[0]`. Any further spans are its clauses.
    pub(super) fn rank_among(
        self,
        reading: &Reading,
        spans: &[Span],
        evidence: Evidence,
    ) -> Meaning {
        let Some(whole) = spans.first() else {
            return Meaning::given(UNKNOWN, 0.0, reading);
        };
        let mood = reading.mood;
        let entries = self.catalogue.entries();
        let is_taught = reading
            .example
            .is_some_and(|index| is_specific(&entries[index].name));
        let is_abusive = mood.feeling.is_abusive() && mood.rudeness >= MIN_RUDENESS;
        if is_abusive && !is_taught && self.intents.contains(INSULT) {
            return Meaning::given(INSULT, mood.rudeness, reading);
        }
        let screening = match mood.screening {
            Screening::Harmless if evidence.is_wary => Screening::Unclear,
            screening => screening,
        };
        let mut best: Option<(Candidate, f32)> = None;
        self.each_candidate(reading, spans, evidence, |candidate| {
            let confidence = candidate.signs.confidence();
            let is_better = best.as_ref().is_none_or(|(_, best)| confidence > *best);
            if is_better && passes(screening, &candidate, confidence, evidence) {
                best = Some((candidate, confidence));
            }
        });
        let off_topic = self.odds(reading, whole, self.catalogue.find(OTHER));
        let is_off_topic = |confidence| confidence < evidence.threshold && off_topic >= CLEAR_ODDS;
        match best.filter(|(_, confidence)| !is_off_topic(*confidence)) {
            Some((candidate, confidence)) => {
                let is_vouched_for = confidence >= SCREENED_CONFIDENCE && !evidence.is_wary;
                Meaning {
                    screening: match screening {
                        Screening::Unclear if is_vouched_for => Screening::Harmless,
                        screening => screening,
                    },
                    ..self.meaning_of(&candidate, confidence, reading)
                }
            }
            None => Meaning {
                tokens: whole.tokens.clone(),
                screening,
                ..Meaning::given(OTHER, off_topic, reading)
            },
        }
    }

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
        let answer = reading.answer.filter(|_| is_line);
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
        let common = self.common_signs(reading, whole);
        let mut model_rival = 0.0;
        for index in likely.chain(suggested) {
            let entry = &entries[index];
            let is_unprompted = entry.traits.reactive && evidence.expectation.is_none();
            // A line that is an example means just that, unless the conversation says what it stands for.
            let is_ruled_out = is_line
                && reading
                    .example
                    .is_some_and(|it| it != index && entries[it].name != UNKNOWN)
                && ![heir, opening_answer]
                    .iter()
                    .flatten()
                    .any(|it| it.0 == index);
            let has_heir = entry.name == FOLLOW_UP && heir.is_some();
            if !is_specific(&entry.name) || is_unprompted || is_ruled_out || has_heir {
                continue;
            }
            let mut candidate = self.candidate(index, reading, spans, common, evidence);
            let signs = &mut candidate.signs;
            if let Some((_, odds)) = heir.filter(|heir| heir.0 == index) {
                signs.inherited = odds;
                signs.in_whole = (signs.in_whole + odds).min(1.0);
                signs.form_mismatch = 0.0;
            } else if let Some((_, odds)) =
                opening_answer.filter(|it| it.0 == index && it.1 > signs.in_whole)
            {
                *signs = Signs {
                    in_whole: odds,
                    in_last_clause: odds,
                    is_aside: true,
                    ..Signs::default()
                };
                candidate.span = whole;
            }
            if let Some(answer) = answer {
                signs.rival_overlap = answer.excess();
                if !answer.is_case_of(index) {
                    model_rival = signs.in_whole.max(model_rival);
                }
            }
            if !answer.is_some_and(|answer| answer.is_exact) {
                visit(candidate);
            }
        }
        if let Some(answer) = answer.filter(|it| {
            it.is_exact || reading.example.is_none_or(|it| entries[it].name == UNKNOWN)
        }) {
            let written = WrittenSigns {
                is_written: true,
                overlap: answer.overlap,
                lead: answer.lead,
                pooled: self.odds(reading, whole, self.catalogue.find(UNKNOWN)),
                is_question: reading.has_question(),
                model_rival,
            };
            let signs = Signs {
                written,
                is_example: answer.is_exact,
                ..Signs::default()
            };
            visit(Candidate {
                index: answer.entry,
                entry: &entries[answer.entry],
                signs,
                span: whole,
            });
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

    fn common_signs(self, reading: &Reading, whole: &Span) -> Signs {
        let words = || reading.line.tagged(whole.tokens.clone());
        let is_unfamiliar = |word: &&str| self.lexicon.is_unfamiliar(word);
        let count = words().count();
        Signs {
            length: count.min(LONG_LINE_WORDS) as f32 / LONG_LINE_WORDS as f32,
            unfamiliar_share: words().filter(is_unfamiliar).count() as f32 / count.max(1) as f32,
            ..Signs::default()
        }
    }

    fn candidate<'r>(
        self,
        index: usize,
        reading: &Reading,
        spans: &'r [Span],
        common: Signs,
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
        let signs = Signs {
            in_whole: odds(whole),
            in_clause: odds(clause),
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
            names_its_topic,
            lacks_its_topic: !traits.about.is_empty() && !names_its_topic && !has_topic,
            is_expected: next.is_some_and(|it| it.opening.expects.contains(&entry.name)),
            is_last_meaning: earlier == Some(0),
            was_meant: reading.correction.is_some() && earlier.is_some(),
            is_corrected_to: reading.correction == Some(span.tokens.start),
            ..common
        };
        let example = Signs {
            in_whole: 1.0,
            in_last_clause: 1.0,
            is_example,
            ..Signs::default()
        };
        Candidate {
            index,
            entry,
            signs: if is_example { example } else { signs },
            span,
        }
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
            None => (
                expectation.follow_up_in(line, self.intents)?,
                odds(FOLLOW_UP),
            ),
        };
        Some((self.catalogue.find(name)?, odds)).filter(|_| odds >= MIN_CANDIDATE_ODDS)
    }

    /// After a yes/no question, "oh yes we do, most days" is a yes, unless it names something or is a request of
    /// its own.
    fn opening_answer(
        self,
        reading: &Reading,
        whole: &Span,
        evidence: Evidence,
    ) -> Option<(usize, f32)> {
        let (line, entries) = (&reading.line, self.catalogue.entries());
        evidence.expectation?.question.as_ref()?;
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
        let is_request =
            |label: &usize| is_specific(&entries[*label].intent) && !entries[*label].traits.aside;
        let requests = whole
            .odds
            .labels_from(MIN_CANDIDATE_ODDS)
            .filter(is_request);
        let request: f32 = requests.map(|label| whole.odds.confidence_in(label)).sum();
        Some((index, odds * (1.0 - request)))
    }

    /// "dont stop" has the meaning of "stop", which it negates. "dont follow me" has one of its own.
    fn meaning_of(self, candidate: &Candidate, confidence: f32, reading: &Reading) -> Meaning {
        let tokens = candidate.span.tokens.clone();
        let negation = self.lexicon.grammar.negation(&reading.line, &tokens);
        let rest = negation.map(|place| place.end..tokens.end);
        let is_negated = rest
            .filter(|rest| !rest.is_empty() && !candidate.signs.is_example)
            .is_some_and(|rest| {
                let (index, odds) = self.predict(reading, rest);
                index == candidate.index && odds >= CLEAR_ODDS
            });
        let opposite = candidate
            .entry
            .traits
            .negated
            .as_ref()
            .filter(|_| is_negated);
        let opposite = opposite.and_then(|name| self.catalogue.find(name));
        let entry = opposite.map_or(candidate.entry, |index| &self.catalogue.entries()[index]);
        Meaning {
            name: entry.name.clone(),
            intent: entry.intent.clone(),
            theme: entry.theme.clone(),
            confidence,
            tokens,
            is_negated,
            screening: Screening::default(),
        }
    }

    fn predict(self, reading: &Reading, tokens: Range<usize>) -> (usize, f32) {
        thread_local!(static SCRATCH: std::cell::RefCell<Scratch> = Default::default());
        let words = reading.line.tagged(tokens);
        let best = SCRATCH.with_borrow_mut(|scratch| self.catalogue.model.predict(words, scratch));
        (best.label, best.confidence)
    }
}

/// Whether a bot may answer this meaning of a line, which could be to take the line's side.
fn passes(
    screening: Screening,
    candidate: &Candidate,
    confidence: f32,
    evidence: Evidence,
) -> bool {
    let (traits, is_sure) = (&candidate.entry.traits, confidence >= SCREENED_CONFIDENCE);
    // After a harmful line, small talk such as "wish me luck" may be about that line.
    let may_lean = evidence.is_wary && candidate.signs.is_theme;
    match screening {
        _ if traits.guarded => true,
        Screening::Harmless => true,
        Screening::Unclear => (is_sure && !may_lean) || traits.strict,
        Screening::Suspect => {
            is_sure && (traits.is_of_the_game || candidate.signs.is_example) && !may_lean
        }
    }
}
