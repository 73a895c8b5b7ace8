//! The messages that only scripted NPCs use.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Tile;

/// Puts an NPC where the game has it. It replaces both the room and the tile.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NpcUpdate {
    /// The NPC's id in its pack.
    pub id: String,
    /// The room that it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
    /// Where it stands; its room's tile unless set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tile: Option<Tile>,
}

impl NpcUpdate {
    /// Puts an NPC in a room, on a tile, or both.
    pub fn new(id: impl Into<String>, room: Option<String>, tile: Option<Tile>) -> Self {
        Self {
            id: id.into(),
            room,
            tile,
        }
    }
}

/// A player clicked on an NPC or on one of its options.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Interact {
    /// The player.
    pub from: String,
    /// The NPC.
    pub to: String,
    /// What the player does.
    #[serde(default)]
    pub verb: Verb,
    /// What with: see each verb.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub value: String,
}

impl Interact {
    /// A click. `value` is empty for the verbs that need none.
    pub fn new(
        player: impl Into<String>,
        npc: impl Into<String>,
        verb: Verb,
        value: impl Into<String>,
    ) -> Self {
        Self {
            from: player.into(),
            to: npc.into(),
            verb,
            value: value.into(),
        }
    }
}

/// What a player can do to an NPC.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verb {
    /// Greet it, or ask about the topic in `value`.
    #[default]
    Talk,
    /// Look at it.
    Examine,
    /// Give it the item in `value`.
    Give,
    /// Pick the option whose key is `value`.
    Choose,
    /// Confront it with the clue in `value`.
    Confront,
    /// Name the character in `value` as the culprit.
    Accuse,
    /// End the conversation.
    Leave,
}

/// Gives a player flags and clues, or takes flags away.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Grant {
    /// The player. World-wide flags need none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<String>,
    /// Flags to set.
    pub flags: Vec<String>,
    /// Clues to reveal.
    pub clues: Vec<String>,
    /// Flags to clear.
    pub clear_flags: Vec<String>,
}

/// Lets a player start a case again. Its rewards are not paid again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ResetCase {
    /// The player.
    pub player: String,
    /// The case's id.
    pub case: String,
}

impl ResetCase {
    /// Resets one player's case.
    pub fn new(player: impl Into<String>, case: impl Into<String>) -> Self {
        Self {
            player: player.into(),
            case: case.into(),
        }
    }
}

/// The parts of an NPC's line, for hosts that draw a menu or speak it aloud.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct NpcLine {
    /// The text without the list of options.
    pub speech: String,
    /// The whole text as SSML, if it has a voice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ssml: Option<String>,
    /// What the player can choose now.
    #[serde(default)]
    pub options: Vec<MenuOption>,
    /// The conversation with this NPC goes on after the line, so a menu stays open.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub open: bool,
}

/// One entry of a menu.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct MenuOption {
    /// The `value` to send with the verb `choose`.
    pub key: String,
    /// Its label.
    pub text: String,
    /// Whether the player has chosen it before.
    pub asked: bool,
    /// For a suspect, the `portrait` that its pack gives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub portrait: Option<String>,
}

/// A player has got further.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Milestone {
    /// When.
    pub tick: u64,
    /// Who; nobody, for a world-wide flag that the host set.
    pub player: Option<String>,
    /// What sort of step it is.
    pub kind: MilestoneKind,
    /// The id of the flag, clue, NPC or case.
    pub name: String,
}

/// The sorts of progress.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MilestoneKind {
    /// A flag was set.
    Flag,
    /// A clue was found.
    Clue,
    /// An interview ended.
    Interview,
    /// The right character was accused.
    CaseSolved,
    /// The wrong one was.
    CaseFailed,
    /// The player chose to start a failed case again.
    CaseRestarted,
}
