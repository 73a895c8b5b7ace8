//! A text that is worded by the situation.

use super::{Condition, Situation, Template};

/// The first alternative that can be used is the text.
#[derive(Default)]
pub(crate) struct Alternatives(pub Vec<Alternative>);

pub(crate) struct Alternative {
    pub conditions: Vec<Condition>,
    pub template: Template,
}

impl Alternatives {
    /// `None` if each has a condition that fails or a value that is missing.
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
