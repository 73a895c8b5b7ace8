//! Classifies a line three more ways: by its form, its feeling and its theme.
//!
//! They give a fitting reply where there is no intent.

use std::collections::BTreeSet;

use botchat_model::Model;
use smol_str::{SmolStr, format_smolstr};

use super::feeling::Feeling;
use super::intent::OTHER;
use super::utterance::tagged;
use super::{Lexicon, Utterance};

/// How sure a model must be of a form, or that a line is `bad`.
const MILD_CONFIDENCE: f32 = 0.5;
/// How sure it must be of a feeling that has consequences, such as an alert.
const STRONG_CONFIDENCE: f32 = 0.7;
/// The least for a line to be `hostile`, and the most if it has a laugh. It is under the usual
/// `rude_threshold`.
const TEASING_CONFIDENCE: f32 = 0.6;
/// Just short of 1, so that a `rude_threshold` of 1 still means that nothing gives offence.
const CUE_CONFIDENCE: f32 = 0.99;
/// A theme's reply is a specific one, and a wrong one of those is worse than a vague one.
const THEME_CONFIDENCE: f32 = 0.6;
/// What a theme needs to be answered in place of an intent.
const RIVALLED_THEME_CONFIDENCE: f32 = 0.85;
/// How sure a model must be of a form or a theme, for a stranger to answer it.
const OPEN_CONFIDENCE: f32 = 0.85;
/// A marked word is cut to this, so that it needs no allocation.
const MAX_MARKED_BYTES: usize = 20;

#[derive(Default)]
pub(crate) struct Manner {
    pub forms: Sorter,
    pub feelings: Sorter,
    pub themes: Sorter,
}

/// One of the smaller models, and what the packs say of its labels.
#[derive(Default)]
pub(crate) struct Sorter {
    /// Missing if the packs have no examples for it.
    model: Option<Model>,
    /// The model's labels, in a form that a line can take without allocating.
    labels: Vec<SmolStr>,
    pub questions: BTreeSet<SmolStr>,
    /// The labels of lines that a stranger would answer.
    pub open: BTreeSet<SmolStr>,
}

/// How a line's feeling was arrived at.
pub(crate) struct Sureness {
    pub confidence: f32,
    /// The model's guess was abuse, whether or not that was believed.
    pub leans_to_abuse: bool,
}

impl Manner {
    pub fn read_form(&self, utterance: &mut Utterance, lexicon: &Lexicon) {
        let (form, confidence) = self.forms.predict(utterance, lexicon);
        if confidence >= MILD_CONFIDENCE {
            utterance.is_open |= confidence >= OPEN_CONFIDENCE && self.forms.open.contains(&form);
            utterance.form = form;
        }
    }

    pub fn read_theme(&self, utterance: &mut Utterance, lexicon: &Lexicon, has_rival: bool) {
        let (theme, confidence) = self.themes.predict(utterance, lexicon);
        let needed = if has_rival {
            RIVALLED_THEME_CONFIDENCE
        } else {
            THEME_CONFIDENCE
        };
        if confidence >= needed && theme != OTHER {
            utterance.is_open |= confidence >= OPEN_CONFIDENCE && self.themes.open.contains(&theme);
            utterance.theme = theme;
        }
    }

    /// `civil_confidence` is how sure the intent's model is that the line is an ordinary one.
    pub fn read_feeling(
        &self,
        utterance: &mut Utterance,
        lexicon: &Lexicon,
        civil_confidence: f32,
    ) -> Sureness {
        let cued = strongest_cue(utterance, lexicon);
        let (name, confidence) = self.feelings.predict(utterance, lexicon);
        let guess = Feeling::named(&name).unwrap_or_default();
        // Teasing comes with a laugh, so then only a cue gives offence.
        let is_teasing =
            guess == Feeling::Hostile && lexicon.grammar.has_laughter(&utterance.tokens);
        let confidence = if is_teasing {
            confidence.min(TEASING_CONFIDENCE)
        } else {
            confidence
        };
        // In gibberish, a few letters are all that a guess has to go by.
        let has_known_word = utterance.tokens().any(|word| lexicon.tagger.knows(word));
        let believed = if has_known_word || confidence >= STRONG_CONFIDENCE {
            believe(guess, confidence, civil_confidence)
        } else {
            Feeling::Plain
        };
        utterance.feeling = believed.max(cued.unwrap_or_default());
        let is_cued = cued == Some(utterance.feeling);
        Sureness {
            confidence: if is_cued { CUE_CONFIDENCE } else { confidence },
            leans_to_abuse: guess.is_abusive(),
        }
    }

    pub fn is_question(&self, utterance: &Utterance) -> bool {
        utterance.tokens.last() == Some("?") || self.forms.questions.contains(&utterance.form)
    }
}

impl Sorter {
    pub fn set_model(&mut self, model: Model) {
        self.labels = model.labels().iter().map(SmolStr::from).collect();
        self.model = Some(model);
    }

    /// The label and its confidence, which is 0 if there is nothing to go by.
    pub(super) fn predict(&self, utterance: &mut Utterance, lexicon: &Lexicon) -> (SmolStr, f32) {
        let Some(model) = self.model.as_ref().filter(|_| !utterance.tokens.is_empty()) else {
            return Default::default();
        };
        let opening = marked_opening(utterance, lexicon);
        let whole = 0..utterance.tokens.len();
        let words = tagged(&utterance.tokens, &utterance.tags, whole);
        let words = opening.iter().map(SmolStr::as_str).chain(words);
        let prediction = model.predict(words, &mut utterance.scratch);
        (self.labels[prediction.label].clone(), prediction.confidence)
    }
}

/// The first two words after any "lol ok", marked as such. These models see them before the line, as a
/// bag of words could not otherwise tell "are you" at the start from "are you" within.
pub(crate) fn marked_opening(utterance: &Utterance, lexicon: &Lexicon) -> [SmolStr; 2] {
    let start = lexicon.grammar.lead_in_length(&utterance.tokens);
    let rest = start..utterance.tokens.len();
    let mut words = tagged(&utterance.tokens, &utterance.tags, rest);
    [1, 2].map(|place| {
        let word = words.next().unwrap_or_default();
        format_smolstr!(
            "{place}^{}",
            &word[..word.floor_char_boundary(MAX_MARKED_BYTES)]
        )
    })
}

/// A cue within a `plain` one does not count: "shut up", in "wont shut up about it".
fn strongest_cue(utterance: &Utterance, lexicon: &Lexicon) -> Option<Feeling> {
    let cues = || lexicon.cues.find(&utterance.tokens);
    let is_shielded = |start: usize| {
        cues().any(|(place, feeling)| *feeling == Feeling::Plain && place.contains(&start))
    };
    let counted = cues().filter(|(place, _)| !is_shielded(place.start));
    counted.map(|(_, feeling)| *feeling).max()
}

/// What a guess comes to. A doubtful one is toned down.
fn believe(guess: Feeling, confidence: f32, civil_confidence: f32) -> Feeling {
    let is_sure = confidence >= STRONG_CONFIDENCE;
    match guess {
        _ if confidence < MILD_CONFIDENCE => Feeling::Plain,
        Feeling::Plain | Feeling::Bad => guess,
        // Cheer at bad news does more harm than sympathy at good.
        Feeling::Good if is_sure => guess,
        Feeling::Good => Feeling::Plain,
        // "goodbye" and "i want to finish my quest" look like despair to this model alone.
        _ if confidence <= civil_confidence => Feeling::Plain,
        Feeling::Grave | Feeling::Despair | Feeling::Menacing if is_sure => guess,
        // Under `rude_threshold` this gives no offence, so it needs less certainty than an alert.
        Feeling::Hostile | Feeling::Menacing if confidence >= TEASING_CONFIDENCE => {
            Feeling::Hostile
        }
        _ => Feeling::Bad,
    }
}
