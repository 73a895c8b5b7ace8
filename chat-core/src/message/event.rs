//! What goes into the engine.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{
    ActorUpdate, Chat, Fact, Grant, Interact, Moves, NpcUpdate, QuickChat, ResetCase, Speak,
};

/// Something that happened in the game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// Says what the host can do, and how its world is set up.
    Host(Host),
    /// Adds or updates a bot.
    Bot(ActorUpdate),
    /// Adds or updates a player.
    Player(ActorUpdate),
    /// Someone typed a line.
    Chat(Chat),
    /// Someone picked a Quick Chat phrase.
    QuickChat(QuickChat),
    /// Something happened to a player or a bot, which bots may remark on.
    GameEvent(GameEvent),
    /// The host could not do what a bot asked for.
    ActionFailed(ActionFailed),
    /// Puts a scripted NPC somewhere.
    Npc(NpcUpdate),
    /// A player clicked on an NPC.
    Interact(Interact),
    /// Sets flags and reveals clues.
    Grant(Grant),
    /// Lets a player start a case again.
    ResetCase(ResetCase),
    /// An actor left. Long-term memory is kept.
    Leave(ActorId),
    /// Erases everything about a player, who also leaves.
    Forget(ActorId),
    /// Empties the roster.
    Reset,
    /// Time passes.
    Tick(Tick),
    /// Has a bot say a line of the host's.
    Speak(Speak),
    /// The host has credited these trades and rewards.
    Ack(Ack),
    /// Many actors have moved.
    Moves(Moves),
    /// A bot's errand or group is over.
    ActionEnded(ActionEnded),
}

impl Event {
    /// A player or bot leaves.
    pub fn leave(id: impl Into<String>) -> Self {
        Self::Leave(ActorId { id: id.into() })
    }

    /// Everything about a player is erased.
    pub fn forget(id: impl Into<String>) -> Self {
        Self::Forget(ActorId { id: id.into() })
    }

    /// The host has credited the trades and rewards with these keys.
    pub fn ack(keys: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::Ack(Ack {
            keys: keys.into_iter().map(Into::into).collect(),
        })
    }

    /// Who speaks or acts in it, if it is something that may be answered.
    pub fn player(&self) -> Option<&str> {
        match self {
            Self::Chat(Chat { from, .. }) | Self::QuickChat(QuickChat { from, .. }) => Some(from),
            Self::Interact(click) => Some(&click.from),
            Self::Grant(grant) => grant.player.as_deref(),
            Self::ResetCase(reset) => Some(&reset.player),
            Self::GameEvent(event) => Some(&event.actor),
            Self::ActionFailed(failure) => Some(&failure.to),
            Self::Speak(speak) => speak.to.as_deref(),
            _ => None,
        }
    }
}

/// Names one actor.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ActorId {
    /// The actor's id.
    pub id: String,
}

/// Acknowledges trades and rewards, so that they do not come again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ack {
    /// The `key` of each. One that is not owed is ignored.
    pub keys: Vec<String>,
}

/// What the host can do, and how its world is set up. Only the fields that it carries change.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Host {
    /// The actions that the host carries out. Bots promise no others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actions: Option<Vec<String>>,
    /// The places that bots can lead to; any, unless set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub places: Option<Vec<String>>,
    /// Settings to change, by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<Map<String, Value>>,
    /// Restarts the world's random numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The host acknowledges trades and rewards, which come again until it has. Without it, NPCs decline them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub acks: Option<bool>,
    /// Goes into the key of each new trade and reward. An embedded engine needs one that no
    /// other world or run has had. The service sets its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key_scope: Option<String>,
    /// What items are worth, in the smallest coin. Each joins the earlier ones and overrides the packs' price, and
    /// `null` removes it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub prices: BTreeMap<String, Option<u64>>,
}

impl Host {
    /// Sets what an item is worth, in the smallest coin.
    pub fn price(mut self, item: &str, price: u64) -> Self {
        self.prices.insert(item.into(), Some(price));
        self
    }

    /// Declares that the host acknowledges trades and rewards.
    pub fn acks(self) -> Self {
        Self {
            acks: Some(true),
            ..self
        }
    }

    /// Sets the text that keeps this run's payment keys apart from those of every other world and run.
    pub fn key_scope(self, scope: impl Into<String>) -> Self {
        Self {
            key_scope: Some(scope.into()),
            ..self
        }
    }

    /// Declares the actions that the host carries out.
    pub fn with_actions(actions: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            actions: Some(actions.into_iter().map(Into::into).collect()),
            ..Self::default()
        }
    }
}

/// Something that happened to an actor. Rules and scripts react with `on = "event:NAME"`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GameEvent {
    /// The event's name, such as `level_up` or `death`.
    pub event: String,
    /// The player or bot that it happened to.
    pub actor: String,
    /// Details for rules, such as `skill` and `level`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub args: BTreeMap<String, Fact>,
    /// Exactly who sees it, instead of working that out from rooms and tiles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heard_by: Option<Vec<String>>,
    /// The channel whose members learn of it, and on which they answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    /// Asks for a `trace` output that explains what came of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub trace: bool,
}

impl GameEvent {
    /// An event without details.
    pub fn new(event: impl Into<String>, actor: impl Into<String>) -> Self {
        Self {
            event: event.into(),
            actor: actor.into(),
            ..Self::default()
        }
    }

    /// Adds a detail.
    pub fn arg(mut self, key: &str, value: impl Into<Fact>) -> Self {
        self.args.insert(key.into(), value.into());
        self
    }
}

/// Sends back an `action` output that the host could not carry out, so that the bot apologises.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ActionFailed {
    /// The bot that asked.
    pub from: String,
    /// The player that it was for.
    pub to: String,
    /// The action's name.
    #[serde(default)]
    pub action: String,
    /// Details for rules.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub args: BTreeMap<String, Fact>,
    /// The channel for the apology.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
}

impl ActionFailed {
    /// The action that a bot asked for on a player's behalf has failed.
    pub fn new(
        bot: impl Into<String>,
        player: impl Into<String>,
        action: impl Into<String>,
    ) -> Self {
        Self {
            from: bot.into(),
            to: player.into(),
            action: action.into(),
            args: BTreeMap::new(),
            channel: None,
        }
    }
}

/// Says that a bot's errand or group is over, so that the bot knows it and says so.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ActionEnded {
    /// The bot. The event is ignored if the bot has no such errand or group.
    pub from: String,
    /// The action that started it, such as `follow` or `join_group`.
    pub action: String,
    /// Why, for rules: `arrived`, `done`, `gave_up`, `lost`, `left`, `removed` or a word of your own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The channel for the bot's line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
}

impl ActionEnded {
    /// What a bot started with this action is over.
    pub fn new(bot: impl Into<String>, action: impl Into<String>) -> Self {
        Self {
            from: bot.into(),
            action: action.into(),
            reason: None,
            channel: None,
        }
    }

    /// Says why.
    pub fn reason(self, reason: impl Into<String>) -> Self {
        Self {
            reason: Some(reason.into()),
            ..self
        }
    }
}

/// Time passes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tick {
    /// Equals this many single ticks.
    pub count: u64,
    /// The date and time in RFC 3339 form. It is only the calendar, and may jump either way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
}

impl Default for Tick {
    fn default() -> Self {
        Self::new(1)
    }
}

impl Tick {
    /// The most ticks in one event.
    pub const MAX_COUNT: u64 = 1_000_000;

    /// This many ticks.
    pub fn new(count: u64) -> Self {
        Self { count, now: None }
    }

    /// Also sets the calendar, as in `2026-03-02T12:00:00+01:00`.
    pub fn at(self, now: impl Into<String>) -> Self {
        Self {
            now: Some(now.into()),
            ..self
        }
    }
}

macro_rules! event_from {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Event {
            fn from(event: $kind) -> Self {
                Self::$kind(event)
            }
        }
    )*};
}

event_from!(
    Host,
    Chat,
    QuickChat,
    GameEvent,
    ActionFailed,
    ActionEnded,
    Interact,
    Grant,
    Moves,
    ResetCase,
    Speak,
    Tick
);

impl From<NpcUpdate> for Event {
    fn from(update: NpcUpdate) -> Self {
        Self::Npc(update)
    }
}
