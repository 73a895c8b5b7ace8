//! Classifies a line three more ways: by its form, its feeling and its theme.
//!
//! These let a bot give a fitting reply to a line that has no clear intent.

use std::collections::BTreeSet;
use std::ops::Range;

use botchat_model::Model;
use smol_str::{SmolStr, SmolStrBuilder};

use super::feeling::Feeling;
use super::intent::OTHER;
use super::screening::Odds;
use super::utterance::tagged;
use super::{Lexicon, Utterance};

/// The confidence needed to accept a form, or the feeling `bad`.
const MILD_CONFIDENCE: f32 = 0.5;
/// The confidence needed to accept grief or good news.
const STRONG_CONFIDENCE: f32 = 0.6;
/// The lowest confidence at which a line is `hostile`, and the cap on that confidence if the line has
/// laughter. It is under the usual `rude_threshold`, so teasing gives no offence.
const TEASING_CONFIDENCE: f32 = 0.5;
const CIVIL_CONFIDENCE: f32 = 0.95;
/// The confidence of a feeling that comes from a cue (a listed phrase). It is just short of 1, so that a
/// `rude_threshold` of 1 still means that nothing gives offence.
const CUE_CONFIDENCE: f32 = 0.99;
/// The confidence needed to accept a theme. Replies to themes are specific, and a wrong specific reply is
/// worse than a vague one.
const THEME_CONFIDENCE: f32 = 0.6;
/// The confidence that a theme needs to be answered in place of an intent.
const RIVALLED_THEME_CONFIDENCE: f32 = 0.85;
/// The confidence in a form or a theme at which a bot answers without being spoken to.
const OPEN_CONFIDENCE: f32 = 0.85;
/// `marked_opening` cuts words to this length, so that they fit in a `SmolStr` without allocating.
const MAX_MARKED_BYTES: usize = 20;

#[derive(Default)]
pub(crate) struct Manner {
    pub forms: Sorter,
    pub feelings: Sorter,
    pub themes: Sorter,
}

/// One of the smaller classifiers, with what the packs say about its labels.
#[derive(Default)]
pub(crate) struct Sorter {
    /// Missing if the packs have no examples for it.
    model: Option<Model>,
    /// The model's labels, in a form that a line can take without allocating.
    labels: Vec<SmolStr>,
    pub questions: BTreeSet<SmolStr>,
    /// The labels of lines that a bot may answer without being spoken to.
    pub open: BTreeSet<SmolStr>,
}

/// How sure the reading of a line's feeling is.
pub(crate) struct Sureness {
    pub confidence: f32,
    /// The model predicted an abusive feeling, whether or not the prediction was accepted.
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

    /// Sets the line's feeling. `civil_confidence` is how sure the intent model is that the line is an
    /// ordinary one.
    pub fn read_feeling(
        &self,
        utterance: &mut Utterance,
        lexicon: &Lexicon,
        civil_confidence: f32,
    ) -> Sureness {
        let cued = strongest_cue(utterance, lexicon);
        let (name, confidence) = self.feelings.predict(utterance, lexicon);
        let guess = Feeling::named(&name).unwrap_or_default();
        let mut odds = self.odds(utterance);
        odds.is_civil = civil_confidence >= CIVIL_CONFIDENCE;
        // A hostile line with laughter is probably teasing, so it gives offence only if it also has a cue.
        let is_teasing =
            guess == Feeling::Hostile && lexicon.grammar.has_laughter(&utterance.tokens);
        let confidence = if is_teasing {
            confidence.min(TEASING_CONFIDENCE)
        } else {
            confidence
        };
        // In gibberish the model has only letter n-grams to go by, so it needs a higher confidence.
        let has_known_word = utterance.tokens().any(|word| lexicon.tagger.knows(word));
        let believed = if has_known_word || confidence >= STRONG_CONFIDENCE {
            believe(guess, confidence, civil_confidence)
        } else {
            Feeling::Plain
        };
        let harm = odds.harm().filter(|_| has_known_word);
        utterance.feeling = believed.max(cued.max(harm).unwrap_or_default());
        utterance.screening = odds.screening(utterance.feeling);
        let is_cued = cued == Some(utterance.feeling);
        Sureness {
            confidence: if is_cued { CUE_CONFIDENCE } else { confidence },
            leans_to_abuse: guess.is_abusive(),
        }
    }

    /// Returns the last prediction's confidence in each feeling.
    fn odds(&self, utterance: &Utterance) -> Odds {
        if self.feelings.model.is_none() || utterance.tokens.is_empty() {
            return Odds::new([(Feeling::Plain, 1.0)]);
        }
        let labels = self.feelings.labels.iter().enumerate();
        Odds::new(labels.filter_map(|(label, name)| {
            Some((
                Feeling::named(name)?,
                utterance.scratch.confidence_in(label),
            ))
        }))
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

    /// Returns the best label and its confidence. The confidence is 0 if there is no model or the line is
    /// empty.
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

/// Returns the first two words after any lead-in such as "lol ok", each marked with its position. The models
/// get these as extra tokens, since a bag of words cannot otherwise tell "are you" at the start of a line
/// from "are you" in the middle.
pub(crate) fn marked_opening(utterance: &Utterance, lexicon: &Lexicon) -> [SmolStr; 2] {
    let start = lexicon.grammar.lead_in_length(&utterance.tokens);
    let rest = start..utterance.tokens.len();
    let mut words = tagged(&utterance.tokens, &utterance.tags, rest);
    ["1^", "2^"].map(|mark| {
        let word = words.next().unwrap_or_default();
        let mut marked = SmolStrBuilder::new();
        marked.push_str(mark);
        marked.push_str(&word[..word.floor_char_boundary(MAX_MARKED_BYTES)]);
        marked.finish()
    })
}

/// Returns the strongest feeling among the line's cues. A cue inside a `plain` cue does not count, such as
/// "shut up" in "wont shut up about it". Nor does one inside the name of a thing, such as "Vodka".
fn strongest_cue(utterance: &Utterance, lexicon: &Lexicon) -> Option<Feeling> {
    let cues = || lexicon.cues.find(&utterance.tokens);
    let is_shielded = |start: usize| {
        cues().any(|(place, feeling)| *feeling == Feeling::Plain && place.contains(&start))
    };
    let is_in_a_name = |place: &Range<usize>| {
        let mut things = utterance.things();
        things.any(|tag| tag.tokens.start <= place.start && place.end <= tag.tokens.end)
    };
    let counted = cues().filter(|(place, _)| !is_shielded(place.start) && !is_in_a_name(place));
    counted.map(|(_, feeling)| *feeling).max()
}

/// Returns the feeling to act on, given the model's guess. A guess with low confidence becomes a milder
/// feeling.
fn believe(guess: Feeling, confidence: f32, civil_confidence: f32) -> Feeling {
    let is_sure = confidence >= STRONG_CONFIDENCE;
    match guess {
        _ if confidence < MILD_CONFIDENCE => Feeling::Plain,
        Feeling::Plain | Feeling::Bad => guess,
        // `Good` needs more confidence than `Bad`: cheering at bad news does more harm than sympathy at good
        // news.
        Feeling::Good if is_sure => guess,
        Feeling::Good => Feeling::Plain,
        // The feeling model takes some ordinary lines for grief or abuse, so a more confident intent model
        // overrules it.
        _ if confidence <= civil_confidence => Feeling::Plain,
        _ if is_sure && guess != Feeling::Hostile => guess,
        // Below `rude_threshold`, `Hostile` gives no offence, so it needs less confidence than a feeling that
        // raises an alert.
        Feeling::Hostile | Feeling::Menacing if confidence >= TEASING_CONFIDENCE => {
            Feeling::Hostile
        }
        _ => Feeling::Bad,
    }
}
