//! A text with several wordings, of which the situation picks one.

use super::{Condition, Situation, Template};

/// The wordings of a text, in order. The first one that can be used is shown.
#[derive(Default)]
pub(crate) struct Alternatives(pub Vec<Alternative>);

pub(crate) struct Alternative {
    pub conditions: Vec<Condition>,
    pub template: Template,
}

impl Alternatives {
    /// Renders the first usable alternative. Returns `None` if each has a failing condition or a missing
    /// value.
    pub fn render(&self, situation: &Situation, arguments: &[(&str, &str)]) -> Option<String> {
        let allowed =
            |alternative: &&Alternative| Condition::all_hold(&alternative.conditions, situation);
        let mut texts = self.0.iter().filter(allowed);
        texts.find_map(|text| {
            Some(
                text.template
                    .render_with(situation, arguments)?
                    .into_owned(),
            )
        })
    }

    /// The last alternative as written, for a diagram.
    pub fn usual_text(&self) -> &str {
        self.0.last().map_or("", |last| &last.template.text)
    }
}
