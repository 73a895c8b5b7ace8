//! Wires the parts together: events in, outputs out. The `turns` module follows a line from event to reply.

mod dispatch;
mod outcomes;
mod records;
mod snapshot;
mod stats;
mod teaching;
mod time;
mod tracing;
mod turns;

use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub use snapshot::SnapshotError;
pub use stats::Stats;
pub use teaching::{Heard, HeardLine, Verdict};

use crate::content::Content;
use crate::message::settings::{Settings, SettingsError};
use crate::message::{Event, EventError, Output, QuickChat, Tile};
use crate::routing::Buffers;
use crate::world::WorldState;
use crate::world::conversation::Conversation;
use crate::world::outbox::Waiting;
use crate::world::roster::Actor;

/// One world's chat. Pass it [`Event`]s as they happen, and call [`tick`](Self::tick) once a game tick.
///
/// It has no clock and never changes the game. Equal content, settings, seed and events give equal
/// outputs, on every machine.
pub struct Engine {
    content: Arc<Content>,
    world: WorldState,
    random: ChaCha8Rng,
    /// The settings that the engine started with. A `host` event cannot raise their limits on memory.
    ceiling: Settings,
    stats: Stats,
    buffers: Buffers,
    /// The lines that bots have heard, or `None` unless the service has asked for them to be kept.
    heard_lines: Option<Vec<HeardLine>>,
}

impl Engine {
    /// An empty world with the settings of its packs.
    pub fn new(content: Arc<Content>, seed: u64) -> Self {
        let world = WorldState {
            settings: content.settings().clone(),
            ..WorldState::default()
        };
        Self::around(content, world, ChaCha8Rng::seed_from_u64(seed))
    }

    /// An empty world with these settings.
    pub fn with_settings(
        content: Arc<Content>,
        seed: u64,
        settings: Settings,
    ) -> Result<Self, SettingsError> {
        settings.validate()?;
        let world = WorldState {
            settings,
            ..WorldState::default()
        };
        Ok(Self::around(
            content,
            world,
            ChaCha8Rng::seed_from_u64(seed),
        ))
    }

    /// Takes one event. Only a tick has outputs. An event that is refused changes nothing, except
    /// that [`Moves`](crate::Moves) with an unknown id still moves the other actors, and that an NPC who
    /// declines a trade or a reward says so.
    pub fn handle(&mut self, event: impl Into<Event>) -> Result<Vec<Output>, EventError> {
        let event = event.into();
        if dispatch::take_step(self, &event) {
            return Ok(Vec::new());
        }
        dispatch::handle(self, event)
    }

    /// Lets one tick pass, and returns the outputs that are due.
    pub fn tick(&mut self) -> Vec<Output> {
        time::advance(self, 1)
    }

    /// Whether no reply is waiting for its tick, and no chatter is under way.
    pub fn is_idle(&self) -> bool {
        self.world.outbox.is_empty() && self.world.chatter.performances.is_empty()
    }

    /// Whether a bot is still waiting for the answer to the [`Unanswered`](crate::message::Unanswered) with this
    /// `id`. Once it is not, you can cancel the request.
    pub fn awaits_answer(&self, id: &str) -> bool {
        let is_on = |visit| self.world.roster.still_on(visit).is_some();
        let reply = self.world.outbox.held(id);
        reply.is_some_and(|reply| is_on(&reply.bot) && reply.addressee.iter().all(is_on))
    }

    /// How many ticks have passed.
    pub fn tick_count(&self) -> u64 {
        self.world.tick
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.world.settings
    }

    /// The content in use.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// Swaps the content. Conversations are kept, and only replies that refer to something vanished are
    /// dropped.
    pub fn set_content(&mut self, content: Arc<Content>) {
        self.content = content;
        self.world.npcs.index.take();
        let book = &self.content.book;
        let is_unsayable =
            |reply: &Waiting| !book.can_decode(reply.answer.line.quick_chat.as_ref());
        self.stats
            .count_dropped(self.world.outbox.drop_replies(is_unsayable));
    }

    /// Returns a player's phrase as others see it, filled in with the player's levels and facts as far as the
    /// engine knows them.
    pub fn shown_text(&self, chat: &QuickChat) -> Result<String, EventError> {
        turns::read_phrase(self, chat).map(|(text, _)| text)
    }

    /// An actor on the roster.
    pub fn actor(&self, id: &str) -> Option<&Actor> {
        self.world.roster.get(id)
    }

    /// The room and tile of a scripted NPC, as far as it has them.
    pub fn npc_place(&self, id: &str) -> Option<(Option<String>, Option<Tile>)> {
        let place = self.content.script.npc(id)?.place(&self.world.npcs).clone();
        Some((place.room.map(String::from), place.tile))
    }

    /// The ids of the scripted NPCs that a player is near enough to talk to.
    pub fn npcs_near(&self, player: &str) -> Vec<&str> {
        let Some(player) = self.actor(player) else {
            return Vec::new();
        };
        let reach = self.world.settings.npc_reach;
        let near = self
            .content
            .script
            .npcs_near(player, reach, &self.world.npcs);
        near.into_iter().map(|npc| npc.id.as_str()).collect()
    }

    /// The id and the name of each clue that a player has.
    pub fn clues(&self, player: &str) -> Vec<(&str, String)> {
        let clues = &self.world.memory.long_term.progress(player).clues;
        let script = &self.content.script;
        let named = clues
            .iter()
            .map(|clue| (clue.as_str(), script.clue_name(clue)));
        named.collect()
    }

    /// How many actors are on the roster.
    pub fn actor_count(&self) -> usize {
        self.world.roster.len()
    }

    /// What a bot remembers of its latest talk with a player, whether nearby, on a channel or in whispers.
    pub fn conversation(&self, bot: &str, player: &str) -> Option<&Conversation> {
        let conversations = &self.world.memory.conversations;
        conversations.latest(&bot.into(), &player.into())
    }

    /// How many conversations are live.
    pub fn conversation_count(&self) -> usize {
        self.world.memory.conversations.len()
    }

    /// What has been counted since the last call.
    pub fn take_stats(&mut self) -> Stats {
        std::mem::take(&mut self.stats)
    }

    /// Starts a script of chatter at once, for a conversation test.
    pub(crate) fn play_script(
        &mut self,
        name: &str,
        listener: &str,
        channel: Option<&str>,
    ) -> Result<(), String> {
        let bots = self.content.bots();
        bots.play_script(name, listener, channel, &mut self.world, &mut self.random)
    }

    fn around(content: Arc<Content>, world: WorldState, random: ChaCha8Rng) -> Self {
        Self {
            content,
            ceiling: world.settings.clone(),
            world,
            random,
            stats: Stats::default(),
            buffers: Buffers::default(),
            heard_lines: None,
        }
    }
}
