//! All that changes as a world runs, as plain data that names content by id.

pub(crate) mod acquaintance;
mod area_log;
pub(crate) mod attention;
pub(crate) mod calendar;
pub(crate) mod conversation;
mod conversations;
pub(crate) mod ears;
pub(crate) mod errands;
pub(crate) mod floor;
pub(crate) mod ledger;
pub(crate) mod long_term;
pub(crate) mod memory;
pub(crate) mod npc_state;
pub(crate) mod outbox;
pub(crate) mod pacing;
mod payments;
pub(crate) mod performance;
pub(crate) mod persona;
pub(crate) mod progress;
pub(crate) mod roster;
pub(crate) mod shares;
pub(crate) mod topics;
pub(crate) mod trades;
pub(crate) mod transcripts;
pub(crate) mod venue;

use std::collections::BTreeMap;

use ahash::AHashSet;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::language::entities::{Entities, ITEM};
use crate::language::markup::as_seen;
use crate::message::settings::Settings;
use crate::message::{ActorUpdate, ErrorCode, EventError, Host, check_name};
use calendar::Date;
use ears::Ears;
use memory::Memory;
use npc_state::NpcState;
use outbox::Outbox;
use pacing::NearbyLines;
use performance::Performances;
use roster::{Actor, Role, Roster, place_ids};
use shares::Share;
use transcripts::Transcripts;
use venue::Venue;

const MAX_PRICE_COUNT: usize = 200_000;

#[derive(Default)]
pub(crate) struct WorldState {
    pub tick: u64,
    pub date: Option<Date>,
    pub settings: Settings,
    pub host: Abilities,
    /// How many actors have ever joined.
    pub visit_count: u64,
    pub roster: Roster,
    pub memory: Memory,
    pub outbox: Outbox,
    pub transcripts: Transcripts,
    pub npcs: NpcState,
    pub chatter: ChatterState,
    /// The players whose `forget` may be sent again, which would erase anything that they were owed.
    pub unpayable: AHashSet<SmolStr>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ChatterState {
    pub ears: Ears,
    pub performances: Performances,
}

/// What the host has declared that it can do.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Abilities {
    pub actions: Vec<String>,
    pub places: Option<Vec<String>>,
    #[serde(default)]
    pub acks: bool,
    #[serde(default)]
    pub key_scope: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub prices: BTreeMap<SmolStr, u64>,
}

impl WorldState {
    /// Returns the tick on which outputs with no delay go out.
    pub fn next_tick(&self) -> u64 {
        self.tick.saturating_add(1)
    }

    /// Returns what bots have said around the venue in the last minute, counting at most `limit` lines.
    pub fn lines_near(&self, venue: &Venue, limit: usize) -> NearbyLines {
        let pacing = &self.outbox.pacing;
        pacing.lines_near(venue, limit, self.tick, &self.settings)
    }

    /// Returns the player's recent share of bots' replies, for deciding whether `bot` may answer a line with
    /// this fingerprint.
    pub fn share_of(&self, player: &str, bot: &str, fingerprint: u32) -> Share {
        let shares = &self.outbox.pacing.shares;
        shares.of(player, bot, fingerprint, self.tick, &self.settings)
    }

    /// Sets the time, and forgets what has expired by then.
    pub fn move_to(&mut self, tick: u64) {
        self.tick = tick;
        self.memory.expire(tick, &self.settings);
        self.outbox.pacing.expire(tick, &self.settings);
        self.transcripts.expire(tick, &self.settings);
        self.chatter.ears.expire(tick, &self.settings);
    }

    /// Applies everything in a `host` event but its seed. Returns the number of waiting replies that were
    /// dropped.
    pub fn configure(
        &mut self,
        host: Host,
        ceiling: &Settings,
        entities: &Entities,
    ) -> Result<usize, EventError> {
        let is_new = |(item, price): &(&String, &Option<u64>)| {
            price.is_some() && !self.host.prices.contains_key(&entities.id_for(ITEM, item))
        };
        if self.host.prices.len() + host.prices.iter().filter(is_new).count() > MAX_PRICE_COUNT {
            let message = format!("a world may have {MAX_PRICE_COUNT} prices at most");
            return Err(EventError::new(ErrorCode::Limit, message));
        }
        if let Some(changes) = &host.settings {
            let settings = self
                .settings
                .with_changes(changes)
                .and_then(|settings| settings.within(ceiling));
            let settings = settings.map_err(|error| {
                EventError::new(ErrorCode::Invalid, format!("settings: {error}"))
            })?;
            if settings.chatter != self.settings.chatter || settings.muted {
                self.chatter.ears.end_pauses();
                self.chatter.performances = Performances::default();
            }
            if settings.markup != self.settings.markup {
                self.roster
                    .rename_all(|name| as_seen(name, settings.markup, entities).trim().into());
            }
            self.settings = settings;
        }
        if let Some(actions) = host.actions {
            self.host.actions = actions;
        }
        if let Some(acks) = host.acks {
            self.host.acks = acks;
            self.memory.long_term.ledger.hurry(None);
        }
        if let Some(scope) = host.key_scope {
            self.host.key_scope = scope;
        }
        for (item, price) in host.prices {
            let item = entities.id_for(ITEM, &item);
            match price {
                Some(price) => self.host.prices.insert(item, price),
                None => self.host.prices.remove(&item),
            };
        }
        if let Some(places) = host.places {
            self.host.places = Some(place_ids(places, entities));
        }
        Ok(if self.settings.muted {
            self.outbox.drop_replies(|_| true)
        } else {
            0
        })
    }

    /// Adds an actor, or changes one.
    pub fn update_actor(
        &mut self,
        role: Role,
        mut update: ActorUpdate,
        entities: &Entities,
    ) -> Result<(), EventError> {
        if let Some(tile) = update.as_step()
            && self.roster.step(role, &update.id, tile)
        {
            return Ok(());
        }
        if let Some(Some(name)) = &mut update.name {
            *name = as_seen(name, self.settings.markup, entities).into();
            check_name(name)?;
        }
        let count_before = self.roster.len();
        let id = SmolStr::from(&update.id);
        let is_owed = self.memory.long_term.ledger.of(&id).next().is_some();
        let counts = update.items.iter().flatten().filter(|_| is_owed).flatten();
        let recounted: Vec<_> = counts
            .map(|(item, _)| entities.id_for(ITEM, item))
            .collect();
        self.roster.update(
            role,
            update,
            entities,
            self.visit_count,
            self.settings.max_actors,
        )?;
        for item in recounted {
            self.memory.long_term.ledger.note_recount(&id, &item);
        }
        if let Some(actor) = self.roster.get(&id) {
            self.memory.trades.note_counts(actor);
        }
        if self.roster.len() > count_before {
            self.visit_count = self.visit_count.wrapping_add(1);
            self.memory.long_term.ledger.hurry(Some(&id));
        }
        Ok(())
    }

    /// Fails unless both the player's record and the world's are loaded. Without them, the engine cannot tell
    /// what has already been earned.
    pub fn check_record_is_loaded(&self, player: &str) -> Result<(), EventError> {
        let long_term = &self.memory.long_term;
        if long_term.is_awaited(player) || long_term.is_awaited(long_term::WORLD_RECORD) {
            let message =
                "it needs a record that cannot be read from the store; see the service's log";
            return Err(EventError::new(ErrorCode::Unavailable, message));
        }
        Ok(())
    }

    pub fn leave(&mut self, id: &str) {
        self.roster.remove(id);
        self.memory.leave(id);
        self.outbox.pacing.leave(id);
        self.transcripts.leave(id);
        self.npcs.talks.remove(id);
        self.chatter.ears.leave(id);
    }

    /// Cancels all that a bot was about to say, as when it has died. Returns the number of replies dropped.
    pub fn silence(&mut self, bot: &str) -> usize {
        self.chatter.performances.stop_for(bot);
        self.outbox.pacing.cancel(bot, self.tick);
        self.outbox.drop_replies(|reply| reply.bot.id == bot)
    }

    /// Erases all that is known of a player. Returns the number of waiting replies that were dropped.
    pub fn forget(&mut self, player: &str) -> usize {
        self.leave(player);
        self.memory.forget(player);
        self.roster.remove_from_ignore_lists(player);
        self.chatter.performances.stop_for(player);
        self.outbox.forget(player)
    }

    /// Removes every actor. Returns the number of waiting replies that were dropped.
    pub fn empty_roster(&mut self) -> usize {
        self.roster = Roster::default();
        self.memory.leave_all();
        self.transcripts = Transcripts::default();
        self.npcs.talks.clear();
        self.outbox.pacing = Default::default();
        self.chatter = ChatterState::default();
        self.outbox.drop_replies(|_| true)
    }
}

impl Abilities {
    pub fn allow(&self, bot: &Actor, action: &str) -> bool {
        let lists = |actions: &Vec<String>| actions.iter().any(|declared| declared == action);
        lists(&self.actions) && bot.actions.as_ref().is_none_or(lists)
    }

    pub fn can_reach(&self, bot: &Actor, place: &String) -> bool {
        let mut lists = [&self.places, &bot.places].into_iter().flatten();
        lists.all(|places| places.contains(place))
    }
}
