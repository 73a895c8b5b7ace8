//! Wires the parts together: events in, outputs out.
//!
//! A line goes through `hearing`, `choosing`, `answering` and `sending`, unless `staging` finds that it
//! is for an NPC.

mod answering;
mod choosing;
mod hearing;
mod hosting;
mod sending;
mod snapshot;
mod staging;
mod stats;
mod storing;
mod tracing;

use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

pub use snapshot::SnapshotError;
pub use stats::Stats;

use crate::addressing::Buffers;
use crate::content::Content;
use crate::conversation::Conversation;
use crate::memory::Memory;
use crate::message::{ErrorCode, Event, EventError, Output, Tile};
use crate::npc::Stage;
use crate::outbox::{Hubbub, Outbox, Waiting};
use crate::replies::{Abilities, Date};
use crate::roster::{Actor, Role, Roster};
use crate::settings::{Settings, SettingsError};
use crate::understanding::Utterance;

/// One world's chat. Pass it [`Event`]s as they happen, and call [`tick`](Self::tick) once a game tick.
///
/// It has no clock and never changes the game. Equal content, settings, seed and events give equal
/// outputs, on every machine.
pub struct Engine {
    content: Arc<Content>,
    world: World,
    /// The settings that it started with. A `host` event cannot raise their limits on memory.
    ceiling: Settings,
    stats: Stats,
    buffers: Buffers,
    hubbub: Hubbub,
    utterance: Utterance,
}

/// All of the state, as plain data that names content by id.
#[derive(Serialize, Deserialize)]
struct World {
    tick: u64,
    date: Option<Date>,
    settings: Settings,
    host: Abilities,
    random: ChaCha8Rng,
    visit_count: u64,
    roster: Roster,
    memory: Memory,
    outbox: Outbox,
    stage: Stage,
    /// Outputs for the next tick. They quote players, so they are never stored.
    #[serde(skip)]
    traces: Vec<Output>,
}

impl Engine {
    /// An empty world with the default settings.
    pub fn new(content: Arc<Content>, seed: u64) -> Self {
        let world = World {
            tick: 0,
            date: None,
            settings: Settings::default(),
            host: Abilities::default(),
            random: ChaCha8Rng::seed_from_u64(seed),
            visit_count: 0,
            roster: Roster::default(),
            memory: Memory::default(),
            outbox: Outbox::default(),
            stage: Stage::default(),
            traces: Vec::new(),
        };
        Self::around(content, world)
    }

    /// An empty world with these settings.
    pub fn with_settings(
        content: Arc<Content>,
        seed: u64,
        settings: Settings,
    ) -> Result<Self, SettingsError> {
        settings.validate()?;
        let mut world = Self::new(content.clone(), seed).world;
        world.settings = settings;
        Ok(Self::around(content, world))
    }

    /// Takes one event. Only a tick has outputs. An event that is refused changes nothing.
    pub fn handle(&mut self, event: impl Into<Event>) -> Result<Vec<Output>, EventError> {
        let event = event.into();
        if self.take_step(&event) {
            return Ok(Vec::new());
        }
        self.handle_event(event)
    }

    /// Lets one tick pass, and hands back what is due.
    pub fn tick(&mut self) -> Vec<Output> {
        self.advance(1)
    }

    /// Whether no reply is waiting for its tick.
    pub fn is_idle(&self) -> bool {
        self.world.outbox.is_empty()
            && self.world.traces.is_empty()
            && self.world.stage.due.is_empty()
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
        self.world.stage.forget_content();
        let is_sayable = |reply: &Waiting| {
            self.content
                .book
                .can_decode(reply.answer.line.quick_chat.as_ref())
        };
        self.stats.dropped += self.world.outbox.retain(is_sayable) as u64;
    }

    /// An actor on the roster.
    pub fn actor(&self, id: &str) -> Option<&Actor> {
        self.world.roster.get(id)
    }

    /// The room and tile of a scripted NPC, as far as it has them.
    pub fn npc_place(&self, id: &str) -> Option<(Option<String>, Option<Tile>)> {
        let place = self
            .world
            .stage
            .place(self.content.script.npc(id)?, &self.content.script);
        Some((place.room.map(String::from), place.tile))
    }

    /// How many actors are on the roster.
    pub fn actor_count(&self) -> usize {
        self.world.roster.len()
    }

    /// What a bot remembers of its talk with a player.
    pub fn conversation(&self, bot: &str, player: &str) -> Option<&Conversation> {
        self.world.memory.conversation(&bot.into(), &player.into())
    }

    /// How many conversations are live.
    pub fn conversation_count(&self) -> usize {
        self.world.memory.conversation_count()
    }

    /// What has been counted since the last call.
    pub fn take_stats(&mut self) -> Stats {
        std::mem::take(&mut self.stats)
    }

    fn handle_event(&mut self, event: Event) -> Result<Vec<Output>, EventError> {
        event.validate()?;
        match event {
            Event::Host(host) => self.configure(host)?,
            Event::Bot(update) => self.update(Role::Bot, update)?,
            Event::Player(update) => self.update(Role::Player, update)?,
            Event::Chat(chat) => self.hear_chat(&chat)?,
            Event::QuickChat(chat) => self.hear_quick_chat(&chat)?,
            Event::GameEvent(event) => self.witness(&event)?,
            Event::ActionFailed(failure) => self.apologise(failure)?,
            Event::Npc(update) => self.place_npc(update)?,
            Event::Interact(click) => self.interact(&click)?,
            Event::Grant(grant) => self.grant(&grant)?,
            Event::ResetCase(reset) => self.reset_case(&reset)?,
            Event::Leave(actor) => self.leave(&actor.id),
            Event::Forget(player) => self.forget(&player.id),
            Event::Reset => self.reset(),
            Event::Tick(tick) => {
                let date = tick.now.as_deref().map(Date::parse).transpose();
                self.world.date = date
                    .map_err(|cause| EventError::new(ErrorCode::Invalid, cause))?
                    .or(self.world.date);
                return Ok(self.advance(tick.count));
            }
        }
        Ok(Vec::new())
    }

    fn around(content: Arc<Content>, world: World) -> Self {
        Self {
            content,
            ceiling: world.settings.clone(),
            world,
            stats: Stats::default(),
            buffers: Buffers::default(),
            hubbub: Hubbub::default(),
            utterance: Utterance::default(),
        }
    }
}
