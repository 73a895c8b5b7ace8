//! Finds how a line feels, and whether a bot may take a side on it. Every line goes through here.
//!
//! No classifier catches every harmful line, so a line must be shown to be harmless, and not the reverse.

use std::ops::Range;

use botchat_model::{Model, Scratch};

use super::feeling::Feeling;
use super::lexicon::Lexicon;
use super::line::TaggedLine;

// These were chosen on `tests/harm/tuning.tsv`.
/// A line is surely harmless if the harmful feelings have less than the first confidence between them, and likely
/// harmless under the second.
const HARMLESS_CONFIDENCES: (f32, f32) = (0.06, 0.15);
/// Either way, the ordinary feelings must have this confidence between them.
const ORDINARY_CONFIDENCE: f32 = 0.5;
/// A line is suspect if the harmful feelings have this confidence between them.
const SUSPECT_CONFIDENCE: f32 = 0.3;
/// The feelings that the model may find, the most urgent first. Each needs the first confidence for itself, and
/// the second for all harmful feelings, as the model is often surer that a line is harmful than of how.
const NEEDED_CONFIDENCES: [(Feeling, f32, f32); 9] = [
    (Feeling::Despair, 0.3, 0.53),
    (Feeling::Danger, 0.38, 0.6),
    (Feeling::Menacing, 0.75, 0.0),
    (Feeling::Hostile, 0.3, 0.0),
    (Feeling::Grave, 0.45, 0.0),
    (Feeling::Risky, 0.35, 0.5),
    (Feeling::Delicate, 0.5, 0.0),
    (Feeling::Bad, 0.4, 0.0),
    // Cheering at bad news does more harm than sympathy at good news.
    (Feeling::Good, 0.5, 0.0),
];
/// The cap on the confidence in `hostile` if the line has laughter. It is under the usual `rude_threshold`, so
/// teasing gives no offence.
const TEASING_CONFIDENCE: f32 = 0.5;
/// The confidence of a feeling that comes from a cue. It is just short of 1, so that a `rude_threshold` of 1
/// still means that nothing gives offence.
const CUE_CONFIDENCE: f32 = 0.99;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Screening {
    #[default]
    Harmless,
    LikelyHarmless,
    /// Nothing shows that the line is harmful, nor that it is not.
    Unclear,
    Suspect,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Mood {
    pub feeling: Feeling,
    pub screening: Screening,
    /// The confidence that the line is abusive.
    pub rudeness: f32,
}

/// Without examples of feelings there is no model, and only cues count.
#[derive(Default)]
pub(crate) struct Screen(Option<(Model, Vec<Feeling>)>);

impl Screen {
    pub fn new(model: Option<Model>) -> Self {
        Self(model.map(|model| {
            let labels = model.labels().iter();
            let feelings = labels
                .map(|name| Feeling::named(name).unwrap_or_default())
                .collect();
            (model, feelings)
        }))
    }

    pub fn mood(&self, line: &TaggedLine, lexicon: &Lexicon, scratch: &mut Scratch) -> Mood {
        let odds = self.odds(line, scratch);
        let total = |is_counted: fn(Feeling) -> bool| -> f32 {
            let counted = Feeling::ALL.into_iter().filter(|it| is_counted(*it));
            counted.map(|feeling| odds[feeling as usize]).sum()
        };
        let harmful = total(Feeling::is_harmful);
        let mut needs = NEEDED_CONFIDENCES.into_iter();
        let found =
            needs.find(|(feeling, own, all)| odds[*feeling as usize] >= *own && harmful >= *all);
        // In gibberish the model has only letters to go by.
        let found = found.filter(|_| line.words().any(|word| lexicon.tagger.knows(word)));
        let cued = strongest_cue(line, lexicon);
        let feeling = cued
            .max(found.map(|(feeling, ..)| feeling))
            .unwrap_or_default();
        let (surely, likely) = HARMLESS_CONFIDENCES;
        let is_suspect = feeling == Feeling::Delicate || feeling.is_harmful();
        let screening = if is_suspect || harmful >= SUSPECT_CONFIDENCE {
            Screening::Suspect
        } else if harmful >= likely || total(Feeling::is_ordinary) < ORDINARY_CONFIDENCE {
            Screening::Unclear
        } else if harmful >= surely {
            Screening::LikelyHarmless
        } else {
            Screening::Harmless
        };
        let rudeness = match feeling {
            _ if cued.is_some_and(Feeling::is_abusive) => CUE_CONFIDENCE,
            Feeling::Menacing => CUE_CONFIDENCE,
            Feeling::Hostile if lexicon.grammar.has_laughter(&line.tokens) => TEASING_CONFIDENCE,
            // Few examples are abusive, which makes the model slow to call a line so.
            _ => total(Feeling::is_abusive).sqrt(),
        };
        Mood {
            feeling,
            screening,
            rudeness,
        }
    }

    fn odds(&self, line: &TaggedLine, scratch: &mut Scratch) -> [f32; Feeling::ALL.len()] {
        let mut odds = [0.0; _];
        match self.0.as_ref().filter(|_| !line.tokens.is_empty()) {
            Some((model, feelings)) => {
                model.predict(line.with_bias(line.whole()), scratch);
                for (label, feeling) in feelings.iter().enumerate() {
                    odds[*feeling as usize] = scratch.confidence_in(label);
                }
            }
            None => odds[Feeling::Plain as usize] = 1.0,
        }
        odds
    }
}

/// Returns the strongest feeling among the line's cues. A cue inside a `plain` cue does not count, such as
/// "shut up" in "wont shut up about it". Nor does one inside the name of a thing, such as "Vodka".
fn strongest_cue(line: &TaggedLine, lexicon: &Lexicon) -> Option<Feeling> {
    let cues = || lexicon.cues.find(&line.tokens);
    let is_shielded = |place: &Range<usize>| {
        let covers = |outer: &Range<usize>| outer.start <= place.start && place.end <= outer.end;
        line.things().any(|tag| covers(&tag.tokens))
            || cues().any(|(plain, it)| *it == Feeling::Plain && plain.contains(&place.start))
    };
    let counted = cues().filter(|(place, _)| !is_shielded(place));
    counted.map(|(_, feeling)| *feeling).max()
}
