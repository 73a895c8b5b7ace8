//! Finds the shape of a line, such as a "why" question, so that even a line with no meaning gets a fitting reply.

use std::collections::BTreeSet;

use botchat_model::{Model, Scratch};
use smol_str::SmolStr;

use super::lexicon::Lexicon;
use super::line::TaggedLine;

const FOREIGN: &str = "foreign";
const FOREIGN_EVIDENCE: f32 = 0.75;
const MIN_CONFIDENCE: f32 = 0.45;
/// The confidence at which a bot answers an `open` form without being spoken to.
const OPEN_CONFIDENCE: f32 = 0.75;

#[derive(Default)]
pub(crate) struct Forms {
    /// Missing if the packs have no examples of forms.
    pub model: Option<Model>,
    pub questions: BTreeSet<SmolStr>,
    pub open: BTreeSet<SmolStr>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Form {
    /// Empty if the form is unclear.
    pub name: SmolStr,
    pub is_question: bool,
    pub is_open: bool,
}

impl Forms {
    pub fn of(&self, line: &TaggedLine, lexicon: &Lexicon, scratch: &mut Scratch) -> Form {
        let (mut name, mut confidence) = ("", 0.0);
        if let Some(model) = self.model.as_ref().filter(|_| !line.tokens.is_empty()) {
            let prediction = model.predict(Self::features(line, lexicon), scratch);
            let foreign = model.labels().iter().position(|label| label == FOREIGN);
            if foreign.is_some_and(|label| is_foreign(line, scratch.confidence_in(label), lexicon))
            {
                name = FOREIGN;
            } else if prediction.confidence >= MIN_CONFIDENCE && Some(prediction.label) != foreign {
                (name, confidence) = (&model.labels()[prediction.label], prediction.confidence);
            }
        }
        Form {
            name: name.into(),
            is_question: line.tokens.last() == Some("?") || self.questions.contains(name),
            is_open: confidence >= OPEN_CONFIDENCE && self.open.contains(name),
        }
    }

    /// The first word tells most about a form, so a lead-in such as "lol ok" is left out.
    pub fn features<'a>(
        line: &'a TaggedLine,
        lexicon: &Lexicon,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        let start = lexicon.grammar.lead_in_end(&line.tokens, line.whole());
        line.with_bias(start..line.tokens.len())
    }
}

/// Whether a line is in a language that the packs lack. The model goes by its letters, and the share of words
/// that no pack has adds to that. A word in another alphabet counts double.
fn is_foreign(line: &TaggedLine, confidence: f32, lexicon: &Lexicon) -> bool {
    let unknown = line.words().filter(|word| lexicon.is_unfamiliar(word));
    let weight: usize = unknown
        .map(|word| if word.is_ascii() { 1 } else { 2 })
        .sum();
    // One strange word by itself is more often a name or a typo.
    let share = weight as f32 / line.words().count().max(2) as f32;
    weight > 0 && confidence + share >= FOREIGN_EVIDENCE
}
