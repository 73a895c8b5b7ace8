//! What the packs tell a language model, and the words by which its answers are checked.

use schemars::JsonSchema;
use serde::Deserialize;
use smol_str::SmolStr;

use crate::bots::reply::ActionTemplate;
use crate::language::runs::Runs;
use crate::message::settings::LlmMode;
use crate::rules::{Condition, Template};

pub(crate) struct Brief {
    /// The constant parts come first, so that a server can cache them.
    pub parts: Vec<BriefPart>,
    pub checks: Checks,
}

/// One paragraph of a brief. It is left out if a condition fails, a value is missing or its list is empty.
pub(crate) struct BriefPart {
    pub conditions: Vec<Condition>,
    /// The part holds instructions for one mode only.
    pub mode: Option<LlmMode>,
    pub text: Template,
    pub list: Option<List>,
    /// An action that the part offers.
    pub action: Option<ActionTemplate>,
}

/// What the engine can list after a part's text.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum List {
    Levels,
    Items,
    Activity,
    Facts,
    Notes,
    InHand,
    Things,
    Answers,
    Replies,
}

/// The `[checks]` table. `docs/briefs.md` explains each list.
pub(crate) struct Checks {
    pub withheld: Runs,
    pub dictation: Runs,
    /// Each run, with the reason why it is barred.
    pub barred: Runs<SmolStr>,
    pub sides: Runs,
    pub cheers: Runs,
    pub yeses: Runs,
    /// Each run, with its digits.
    pub numbers: Runs<SmolStr>,
    pub selves: Runs,
    pub others: Runs,
    pub hedges: Runs,
    pub doing: Runs,
    pub having: Runs,
    pub figures: Runs,
    pub pledges: Runs,
    /// Each run, with the action that makes it true.
    pub deeds: Runs<SmolStr>,
    pub promises: Runs<SmolStr>,
}

impl BriefPart {
    pub fn is_constant(&self) -> bool {
        let is_plain = self.list.is_none() && self.action.is_none();
        is_plain && self.conditions.is_empty() && self.text.is_literal()
    }
}
