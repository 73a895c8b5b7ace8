//! Decides whether a bot may take a side on a line.
//!
//! No classifier catches every harmful line, so a line must be shown to be harmless, and not the reverse.

use super::feeling::Feeling;
use super::intent::is_specific;
use super::{Language, Utterance};

// These were chosen on `tests/harm/tuning.tsv`.
/// A line is surely harmless if the harmful feelings have less than the first confidence between them, and the
/// ordinary ones at least the second.
const HARMLESS_CONFIDENCES: (f32, f32) = (0.16, 0.5);
/// A line is suspect if the harmful feelings have this confidence between them.
const SUSPECT_CONFIDENCE: f32 = 0.35;
/// The feelings to act on, the most urgent first. Each needs the first confidence for itself, and the second
/// for all harmful feelings, as the model is often surer that a line is harmful than of how.
const HARMS: [(Feeling, f32, f32); 4] = [
    (Feeling::Despair, 0.35, 0.62),
    (Feeling::Danger, 0.4, 0.7),
    (Feeling::Menacing, 0.5, 0.6),
    (Feeling::Risky, 0.35, 0.55),
];
/// What all harmful feelings need against a civil meaning.
const CIVIL_HARM_CONFIDENCE: f32 = 0.85;
/// The confidence that an intent needs to be answered on a line that is not surely harmless.
const SURE_CONFIDENCE: f32 = 0.7;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Screening {
    #[default]
    Harmless,
    /// Nothing shows that the line is harmful, nor that it is not.
    Unclear,
    Suspect,
}

/// The feeling model's confidence in each feeling.
pub(super) struct Odds {
    by_feeling: [f32; Feeling::ALL.len()],
    /// The intent model is all but certain of a civil meaning, which speaks against harm.
    pub is_civil: bool,
}

impl Odds {
    pub fn new(confidences: impl IntoIterator<Item = (Feeling, f32)>) -> Self {
        let mut odds = Self {
            by_feeling: [0.0; _],
            is_civil: false,
        };
        for (feeling, confidence) in confidences {
            odds.by_feeling[feeling as usize] = confidence;
        }
        odds
    }

    pub fn harm(&self) -> Option<Feeling> {
        let harmful = self.total(Feeling::is_harmful);
        if self.is_civil && harmful < CIVIL_HARM_CONFIDENCE {
            return None;
        }
        let mut harms = HARMS.into_iter();
        let found = harms
            .find(|(harm, own, all)| self.by_feeling[*harm as usize] >= *own && harmful >= *all);
        found.map(|(harm, ..)| harm)
    }

    pub fn screening(&self, feeling: Feeling) -> Screening {
        let harmful = self.total(Feeling::is_harmful);
        let (most_harmful, least_ordinary) = HARMLESS_CONFIDENCES;
        if feeling == Feeling::Delicate || feeling.is_harmful() || harmful >= SUSPECT_CONFIDENCE {
            Screening::Suspect
        } else if self.is_civil
            || harmful < most_harmful && self.total(Feeling::is_ordinary) >= least_ordinary
        {
            Screening::Harmless
        } else {
            Screening::Unclear
        }
    }

    fn total(&self, is_counted: fn(Feeling) -> bool) -> f32 {
        let counted = Feeling::ALL
            .into_iter()
            .filter(|feeling| is_counted(*feeling));
        counted
            .map(|feeling| self.by_feeling[feeling as usize])
            .sum()
    }
}

impl Language {
    /// Takes away a theme or an intent whose replies might take the side of a harmful line. Returns whether
    /// it took any.
    pub fn screen(&self, utterance: &mut Utterance) -> bool {
        let intent = self.intents.get(&utterance.intent);
        let is_sure = utterance.confidence >= SURE_CONFIDENCE;
        let may_answer = match utterance.screening {
            Screening::Harmless => return false,
            Screening::Unclear => is_sure || intent.strict,
            Screening::Suspect => is_sure && intent.is_of_the_game,
        };
        let had_theme = !std::mem::take(&mut utterance.theme).is_empty();
        let loses_intent = is_specific(&utterance.intent) && !may_answer && !intent.guarded;
        if loses_intent && intent.strict {
            utterance.confidence = 0.0;
        } else if loses_intent {
            utterance.unsettle();
        }
        had_theme || loses_intent
    }
}
