//! What an owner can tune for a world.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::json::make_whole_floats_integers;
use crate::strays::first_stray;
use crate::text::{excerpt, slug, suggestion};

/// The default of `threshold`. It also holds for lines that are understood outside any world.
pub(crate) const USUAL_THRESHOLD: f32 = 0.4;
const USUAL_LLM_WAIT_MS: u32 = 10_000;

/// The settings of one world. Durations are in milliseconds, and are counted in whole ticks.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The length of a tick.
    pub tick_ms: u32,
    /// Silences every bot, and drops the replies that are waiting.
    pub muted: bool,
    /// Whether bots use Quick Chat, typing or both.
    pub speech: Speech,
    /// The most characters in a chat line, from a player or a bot.
    pub max_chat_length: usize,
    /// The most bytes in a bot's line as it is sent, for a game that counts bytes. 0 means no such limit.
    pub max_chat_bytes: usize,
    /// The codes for colours and links that lines and names may hold. Changing it by name also sets the game's
    /// limits on a line, unless those have been changed.
    pub markup: Markup,
    /// No typed reply starts with any of these characters.
    pub command_prefixes: String,
    /// Under this confidence a message is `unknown`.
    pub threshold: f32,
    /// The confidence that a bot needs to join in unaddressed.
    pub unaddressed_threshold: f32,
    /// The confidence that a bot needs to take offence.
    pub rude_threshold: f32,
    /// The confidence that a bot needs to ask the host for an action, other than to stop.
    pub action_threshold: f32,
    /// Whether a bot that is asked says that it is one.
    pub admit_bot: bool,
    /// Whether bots buy and sell, where the host has declared `offer`. Without it they only give.
    pub trading: bool,
    /// The most that one bot gives away in a day, and that one player is given, in the smallest coin.
    pub daily_gift_value: u64,
    /// How much bots speak first, from 0 to 1.
    pub chatter: f32,
    /// Gives each line of chatter a `trace` output.
    pub trace_chatter: bool,
    /// Turns on the output `unanswered`.
    pub report_unanswered: bool,
    /// The base URL of an OpenAI-compatible server, such as `http://127.0.0.1:11434/v1`. Empty means none.
    pub llm_url: String,
    /// The name of that server's language model.
    pub llm_model: String,
    /// How long a bot waits for a model. 0 means ten seconds with `llm_url`, and otherwise no longer than the
    /// bot takes to type its own reply.
    pub llm_timeout_ms: u32,
    /// A line with less confidence than this goes to the model.
    pub llm_threshold: f32,
    /// Whether the model writes its own lines, or chooses among written ones.
    pub llm_mode: LlmMode,
    /// The most requests that `llm_url` gets at once.
    pub llm_max_requests: usize,
    /// The most requests that it gets in a minute.
    pub llm_requests_per_minute: usize,
    /// How far chat carries, in tiles.
    pub earshot: f32,
    /// How close a bot must be to join in unaddressed, in tiles.
    pub join_in_distance: f32,
    /// Within this many tiles of a place, an actor is there.
    pub at_place_distance: f32,
    /// Beyond this many tiles from every place, a bot cannot say where it is.
    pub near_place_distance: f32,
    /// How long a bot stays a player's partner.
    pub partner_ms: u32,
    /// How long a bot stands back after "not you".
    pub not_you_ms: u32,
    /// How long a yes/no question waits for its answer.
    pub question_ms: u32,
    /// A gap this long starts a new session.
    pub session_gap_ms: u32,
    /// A conversation idle for this long is dropped.
    pub idle_ms: u32,
    /// A bot forgets one rude message in this time.
    pub annoyance_fade_ms: u32,
    /// A reply takes one or two beats, and more for its length.
    pub beat_ms: u32,
    /// How many characters a bot types in a beat.
    pub typed_per_beat: usize,
    /// How many characters of Quick Chat it picks in a beat.
    pub quick_chat_per_beat: usize,
    /// A reply that would wait longer than this behind the bot's others is dropped.
    pub max_backlog_ms: u32,
    /// The most lines that one bot says in a minute.
    pub bot_lines_per_minute: usize,
    /// The most lines that all bots in earshot, in one room or on one channel say in a minute.
    pub area_lines_per_minute: usize,
    /// How many steps north, south, east or west a player may be from an NPC to deal with it.
    pub npc_reach: u32,
    /// The length of a patrol's turn; with 0, whatever a player does is a turn.
    pub patrol_turn_ms: u32,
    /// NPCs' flags that hold for every player once set, as trigger flags do.
    pub world_flags: Vec<String>,
    /// The player's fact that an interview's `level` is compared with.
    pub level_fact: String,
    /// The most actors on the roster.
    pub max_actors: usize,
    /// The most live conversations; past it the idlest is dropped.
    pub max_conversations: usize,
    /// The most players that bots remember; past it the one met longest ago is forgotten. Progress with NPCs stays.
    pub max_remembered_players: usize,
}

/// How bots may speak.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Speech {
    /// Both ways, by persona.
    Mixed,
    /// Quick Chat only.
    QuickChat,
    /// Typed lines only.
    Typed,
}

/// How much freedom a language model has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LlmMode {
    /// It writes a line of its own.
    Write,
    /// It chooses among the packs' replies.
    Choose,
}

/// A game's codes for colours, effects and links. Lines and names are read as a player sees them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Markup {
    /// Text is taken as it is.
    None,
    /// Tags such as `<col=ff0000>` and `@red@`, and effects such as `red:wave:`.
    Runescape,
    /// Codes that start with `|`, links among them, and raid icons.
    Wow,
    /// Codes that start with `§`.
    Minecraft,
}

impl Markup {
    /// The game's `max_chat_length` and `max_chat_bytes`.
    fn line_limits(self) -> (usize, usize) {
        match self {
            Self::None | Self::Runescape => (80, 0),
            Self::Wow => (255, 255),
            Self::Minecraft => (256, 0),
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        let (max_chat_length, max_chat_bytes) = Markup::None.line_limits();
        Self {
            tick_ms: 600,
            muted: false,
            speech: Speech::Mixed,
            max_chat_length,
            max_chat_bytes,
            markup: Markup::None,
            command_prefixes: "/!:;.~#@$%\\".into(),
            threshold: USUAL_THRESHOLD,
            unaddressed_threshold: 0.7,
            rude_threshold: 0.7,
            action_threshold: 0.7,
            admit_bot: true,
            trading: true,
            daily_gift_value: 0,
            chatter: 0.0,
            trace_chatter: false,
            report_unanswered: false,
            llm_url: String::new(),
            llm_model: String::new(),
            llm_timeout_ms: 0,
            llm_threshold: 0.9,
            llm_mode: LlmMode::Write,
            llm_max_requests: 4,
            llm_requests_per_minute: 120,
            earshot: 15.0,
            join_in_distance: 6.0,
            at_place_distance: 10.0,
            near_place_distance: 250.0,
            partner_ms: 30_000,
            not_you_ms: 60_000,
            question_ms: 60_000,
            session_gap_ms: 300_000,
            idle_ms: 3_600_000,
            annoyance_fade_ms: 120_000,
            beat_ms: 600,
            typed_per_beat: 10,
            quick_chat_per_beat: 25,
            max_backlog_ms: 9_000,
            bot_lines_per_minute: 20,
            area_lines_per_minute: 40,
            npc_reach: 1,
            patrol_turn_ms: 0,
            world_flags: Vec::new(),
            level_fact: "level".into(),
            max_actors: 200_000,
            max_conversations: 100_000,
            max_remembered_players: 100_000,
        }
    }
}

/// A setting that is unknown or out of range.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(String);

impl Settings {
    /// Checks that every setting is in its range.
    pub fn validate(&self) -> Result<(), SettingsError> {
        let ranges = [
            ("tick_ms", f64::from(self.tick_ms), 1.0, 60_000.0),
            ("max_chat_length", self.max_chat_length as f64, 1.0, 1000.0),
            (
                "the length of command_prefixes",
                self.command_prefixes.len() as f64,
                0.0,
                100.0,
            ),
            ("threshold", self.threshold.into(), 0.0, 1.0),
            (
                "unaddressed_threshold",
                self.unaddressed_threshold.into(),
                0.0,
                1.0,
            ),
            ("rude_threshold", self.rude_threshold.into(), 0.0, 1.0),
            ("action_threshold", self.action_threshold.into(), 0.0, 1.0),
            ("chatter", self.chatter.into(), 0.0, 1.0),
            (
                "the length of llm_url",
                self.llm_url.len() as f64,
                0.0,
                2000.0,
            ),
            (
                "the length of llm_model",
                self.llm_model.len() as f64,
                0.0,
                200.0,
            ),
            ("llm_timeout_ms", self.llm_timeout_ms.into(), 0.0, 120_000.0),
            ("llm_threshold", self.llm_threshold.into(), 0.0, 1.0),
            (
                "llm_max_requests",
                self.llm_max_requests as f64,
                1.0,
                1000.0,
            ),
            (
                "llm_requests_per_minute",
                self.llm_requests_per_minute as f64,
                1.0,
                100_000.0,
            ),
            ("earshot", self.earshot.into(), 0.0, 100_000.0),
            (
                "join_in_distance",
                self.join_in_distance.into(),
                0.0,
                100_000.0,
            ),
            (
                "at_place_distance",
                self.at_place_distance.into(),
                0.0,
                100_000.0,
            ),
            (
                "near_place_distance",
                self.near_place_distance.into(),
                0.0,
                100_000.0,
            ),
            ("beat_ms", self.beat_ms.into(), 0.0, 60_000.0),
            ("typed_per_beat", self.typed_per_beat as f64, 1.0, 1000.0),
            (
                "quick_chat_per_beat",
                self.quick_chat_per_beat as f64,
                1.0,
                1000.0,
            ),
            ("max_backlog_ms", self.max_backlog_ms.into(), 0.0, 600_000.0),
            (
                "bot_lines_per_minute",
                self.bot_lines_per_minute as f64,
                0.0,
                10_000.0,
            ),
            (
                "area_lines_per_minute",
                self.area_lines_per_minute as f64,
                0.0,
                10_000.0,
            ),
            ("npc_reach", self.npc_reach.into(), 0.0, 15.0),
            (
                "the length of world_flags",
                self.world_flags.len() as f64,
                0.0,
                2000.0,
            ),
            ("max_actors", self.max_actors as f64, 1.0, 1e7),
            ("max_conversations", self.max_conversations as f64, 1.0, 1e7),
            (
                "max_remembered_players",
                self.max_remembered_players as f64,
                1.0,
                1e7,
            ),
        ];
        match ranges
            .into_iter()
            .find(|&(_, value, low, high)| !(low..=high).contains(&value))
        {
            Some((name, value, low, high)) => Err(SettingsError(format!(
                "{name} is {value}, and must be from {low} to {high}"
            ))),
            None => self.validate_llm_url(),
        }
    }

    fn validate_llm_url(&self) -> Result<(), SettingsError> {
        let url = self.llm_url.trim().to_lowercase();
        let cause = if url.is_empty() {
            return Ok(());
        } else if !url.starts_with("http://") && !url.starts_with("https://") {
            "llm_url must start with http:// or https://, as in http://127.0.0.1:11434/v1"
        } else if url.contains(['@', '?']) {
            // Settings show in snapshots and messages, where no secret belongs.
            "llm_url may have no password or query; put the key in BOTCHAT_LLM_KEY"
        } else {
            return Ok(());
        };
        Err(SettingsError(cause.into()))
    }

    /// Whether `llm_url` is set.
    pub fn has_llm(&self) -> bool {
        !self.llm_url.trim().is_empty()
    }

    /// How long a bot waits for a language model, with the default of `llm_timeout_ms` worked out.
    pub fn llm_wait_ms(&self) -> u32 {
        match self.llm_timeout_ms {
            0 if self.has_llm() => USUAL_LLM_WAIT_MS,
            milliseconds => milliseconds,
        }
    }

    /// Whether lines that the packs are unsure of are put out as `unanswered`.
    pub(crate) fn refers_lines(&self) -> bool {
        self.report_unanswered || self.has_llm()
    }

    /// These settings, with some changed by name.
    pub fn with_changes(
        &self,
        changes: &serde_json::Map<String, serde_json::Value>,
    ) -> Result<Self, SettingsError> {
        let Ok(serde_json::Value::Object(mut merged)) = serde_json::to_value(self) else {
            return Err(SettingsError("the settings cannot be read".into()));
        };
        if let Some(name) = changes.keys().find(|name| !merged.contains_key(*name)) {
            let hint = suggestion(name, merged.keys().map(String::as_str));
            return Err(SettingsError(format!(
                "unknown setting `{}`{hint}",
                excerpt(name)
            )));
        }
        merged.extend(changes.clone());
        merged.values_mut().for_each(make_whole_floats_integers);
        for name in ["speech", "markup", "llm_mode"] {
            if let Some(serde_json::Value::String(choice)) = merged.get_mut(name) {
                *choice = slug(choice).into();
            }
        }
        let merged = serde_json::Value::Object(merged);
        let mut changed: Self = serde_path_to_error::deserialize(&merged).map_err(|error| {
            SettingsError(first_stray::<Self>(&merged).unwrap_or(error.to_string()))
        })?;
        let (old, new) = (self.markup.line_limits(), changed.markup.line_limits());
        if !changes.contains_key("max_chat_length") && self.max_chat_length == old.0 {
            changed.max_chat_length = new.0;
        }
        if !changes.contains_key("max_chat_bytes") && self.max_chat_bytes == old.1 {
            changed.max_chat_bytes = new.1;
        }
        changed.validate().map(|()| changed)
    }

    /// Refuses limits on memory that are above the ceiling's.
    pub(crate) fn within(self, ceiling: &Self) -> Result<Self, SettingsError> {
        let limits = [
            ("max_actors", self.max_actors, ceiling.max_actors),
            (
                "max_conversations",
                self.max_conversations,
                ceiling.max_conversations,
            ),
            (
                "max_remembered_players",
                self.max_remembered_players,
                ceiling.max_remembered_players,
            ),
        ];
        match limits
            .into_iter()
            .find(|(_, wanted, allowed)| wanted > allowed)
        {
            Some((name, _, allowed)) => Err(SettingsError(format!(
                "only the owner's settings can raise {name} above {allowed}"
            ))),
            None => Ok(self),
        }
    }

    pub(crate) fn is_command_or_empty(&self, text: &str) -> bool {
        let first = text.chars().next();
        first.is_none_or(|first| self.command_prefixes.contains(first))
    }

    /// Half of an area's lines are kept for players who address a bot.
    pub(crate) fn unaddressed_line_limit(&self) -> usize {
        self.area_lines_per_minute.div_ceil(2)
    }

    /// A pause that lasts this long at `chatter = 1`, and longer at less.
    pub(crate) fn chatter_ticks(&self, milliseconds: f32) -> u64 {
        self.ticks((milliseconds / self.chatter) as u32)
    }

    pub(crate) fn ticks(&self, milliseconds: u32) -> u64 {
        milliseconds.div_ceil(self.tick_ms).into()
    }
}
