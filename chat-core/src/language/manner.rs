//! Classifies a line a second and a third way: by its form, and by its feeling.
//!
//! Both carry over to subjects that no pack knows, so they give a fitting reply where there is no intent.

use botchat_model::Model;

use super::Utterance;
use super::feeling::Feeling;
use super::runs::Runs;
use super::utterance::tagged;

/// How sure the model must be of `good` or `bad`.
const MILD_CONFIDENCE: f32 = 0.5;
/// How sure it must be of a feeling that has consequences, such as an alert.
const STRONG_CONFIDENCE: f32 = 0.6;
/// Just short of 1, so that a `rude_threshold` of 1 still means that nothing gives offence.
const CUE_CONFIDENCE: f32 = 0.99;

/// A model is missing if the packs have no examples for it.
#[derive(Default)]
pub(crate) struct Manner {
    pub forms: Option<Model>,
    pub feelings: Option<Model>,
}

impl Manner {
    pub fn read_form(&self, utterance: &mut Utterance) {
        if let Some((form, _)) = predict(self.forms.as_ref(), utterance) {
            utterance.form = form.into();
        }
    }

    /// Says how sure it is. `civil_confidence` is how sure the intent's model is that the line is an
    /// ordinary one.
    pub fn read_feeling(
        &self,
        utterance: &mut Utterance,
        cues: &Runs<Feeling>,
        civil_confidence: f32,
    ) -> f32 {
        let cued = cues.find(&utterance.tokens).map(|(_, cue)| *cue).max();
        let (name, confidence) = predict(self.feelings.as_ref(), utterance).unwrap_or_default();
        let guess = Feeling::named(name).unwrap_or_default();
        let believed = believe(guess, confidence, civil_confidence);
        utterance.feeling = believed.max(cued.unwrap_or_default());
        if cued == Some(utterance.feeling) {
            CUE_CONFIDENCE
        } else {
            confidence
        }
    }
}

/// What a guess comes to. A doubtful one is toned down.
fn believe(guess: Feeling, confidence: f32, civil_confidence: f32) -> Feeling {
    let is_sure = confidence >= STRONG_CONFIDENCE;
    match guess {
        _ if confidence < MILD_CONFIDENCE => Feeling::Plain,
        Feeling::Plain | Feeling::Good | Feeling::Bad => guess,
        Feeling::Grave | Feeling::Despair if is_sure => guess,
        Feeling::Hostile | Feeling::Menacing if is_sure && confidence > civil_confidence => guess,
        _ => Feeling::Bad,
    }
}

fn predict<'a>(model: Option<&'a Model>, utterance: &mut Utterance) -> Option<(&'a str, f32)> {
    let model = model.filter(|_| !utterance.tokens.is_empty())?;
    let words = tagged(
        &utterance.tokens,
        &utterance.tags,
        0..utterance.tokens.len(),
    );
    let prediction = model.predict(words, &mut utterance.scratch);
    Some((&model.labels()[prediction.label], prediction.confidence))
}
