//! Decides what a line means. Every entry of the catalogue is a candidate, and the conversation is evidence.

use std::ops::Range;

use smol_str::SmolStr;

use super::candidates::{CLEAR_ODDS, Candidate, Evidence, Ranker};
use super::intent::{INSULT, OTHER, UNKNOWN, is_specific};
use super::reading::{Reading, Span};
use super::screen::Screening;

/// The confidence that a meaning needs on a line that is not surely harmless.
const SCREENED_CONFIDENCE: f32 = 0.7;
/// The confidence that a line is abusive at which no other meaning is considered.
const MIN_RUDENESS: f32 = 0.5;
/// The confidence at which a written answer beats every other meaning.
const FITTING_CONFIDENCE: f32 = 0.5;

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

impl Ranker<'_> {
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
        let is_taught = reading.example.is_some();
        let is_abusive = mood.feeling.is_abusive() && mood.rudeness >= MIN_RUDENESS;
        if is_abusive && !is_taught && self.intents.contains(INSULT) {
            return Meaning::given(INSULT, mood.rudeness, reading);
        }
        let screening = match mood.screening {
            screening if evidence.is_wary => screening.max(Screening::Unclear),
            screening => screening,
        };
        let mut best: Option<(Candidate, f32)> = None;
        self.each_candidate(reading, spans, evidence, |candidate| {
            let confidence = candidate.signs.confidence();
            // The owner knows the server better than a built-in intent does, however sure that is.
            let rank = |candidate: &Candidate, confidence: f32| {
                let written = &candidate.signs.written;
                let fits =
                    written.is_written && !written.is_thin && confidence >= FITTING_CONFIDENCE;
                (fits, confidence)
            };
            let is_better = (best.as_ref())
                .is_none_or(|(best, its)| rank(&candidate, confidence) > rank(best, *its));
            if is_better && passes(screening, &candidate, confidence, evidence) {
                best = Some((candidate, confidence));
            }
        });
        let off_topic = self.odds(reading, whole, self.catalogue.find(OTHER));
        // Any two of these three signs show that the line has no meaning.
        let is_off_topic = |(candidate, confidence): &(Candidate, f32)| {
            let is_outweighed = *confidence < candidate.signs.off_topic;
            let signs = [
                is_outweighed,
                *confidence < evidence.threshold,
                off_topic >= CLEAR_ODDS,
            ];
            signs.into_iter().filter(|sign| *sign).count() >= 2
        };
        match best.filter(|best| !is_off_topic(best)) {
            Some((candidate, confidence)) => {
                let is_vouched_for = confidence >= SCREENED_CONFIDENCE && !evidence.is_wary;
                Meaning {
                    screening: match screening {
                        Screening::LikelyHarmless | Screening::Unclear if is_vouched_for => {
                            Screening::Harmless
                        }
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
}

/// Whether a bot may answer this meaning of a line, which could be to take the line's side.
fn passes(
    screening: Screening,
    candidate: &Candidate,
    confidence: f32,
    evidence: Evidence,
) -> bool {
    let (traits, is_likely) = (&candidate.entry.traits, confidence >= SCREENED_CONFIDENCE);
    // After a harmful line, small talk such as "wish me luck" may be about that line. A request is no small talk.
    let may_lean = evidence.is_wary && candidate.signs.is_theme && traits.calls_for.is_empty();
    match screening {
        _ if traits.guarded => true,
        Screening::Harmless => true,
        Screening::LikelyHarmless => is_likely || !candidate.signs.is_theme,
        Screening::Unclear => {
            let is_about_the_game = traits.is_of_the_game || candidate.signs.names_its_topic;
            (is_likely && !may_lean) || (is_about_the_game && !evidence.is_wary) || traits.strict
        }
        Screening::Suspect => {
            is_likely && (traits.is_of_the_game || candidate.signs.is_example) && !may_lean
        }
    }
}
