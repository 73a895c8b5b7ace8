//! Takes what the host says about its world and who is in it.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use smol_str::SmolStr;

use super::{Engine, World};
use crate::message::{ActorUpdate, ErrorCode, Event, EventError, Host};
use crate::npc::Spot;
use crate::outbox::Outbox;
use crate::roster::{Role, Roster, place_ids};

impl Engine {
    pub(super) fn configure(&mut self, host: Host) -> Result<(), EventError> {
        let world = &mut self.world;
        if let Some(changes) = &host.settings {
            let settings = world
                .settings
                .with_changes(changes)
                .and_then(|settings| settings.within(&self.ceiling));
            world.settings = settings.map_err(|error| {
                EventError::new(ErrorCode::Invalid, format!("settings: {error}"))
            })?;
        }
        if world.settings.muted {
            self.stats.dropped += world.outbox.retain(|_| false) as u64;
        }
        if let Some(actions) = host.actions {
            world.host.actions = actions;
        }
        if let Some(places) = host.places {
            world.host.places = Some(place_ids(places, &self.content.book.entities));
        }
        if let Some(seed) = host.seed {
            world.random = ChaCha8Rng::seed_from_u64(seed);
        }
        Ok(())
    }

    /// The short way for most events: a known actor has moved, and no NPC could notice. Says whether it
    /// was one.
    pub(super) fn take_step(&mut self, event: &Event) -> bool {
        let (role, update) = match event {
            Event::Bot(update) => (Role::Bot, update),
            Event::Player(update) if self.content.script.npcs.is_empty() => (Role::Player, update),
            _ => return false,
        };
        update.as_step().is_some_and(|tile| {
            tile.is_in_range() && self.world.roster.step(role, &update.id, tile)
        })
    }

    pub(super) fn update(&mut self, role: Role, update: ActorUpdate) -> Result<(), EventError> {
        let has_npcs = !self.content.script.npcs.is_empty();
        if has_npcs {
            self.check_id_is_free(&update.id)?;
        }
        let mover = (has_npcs && role == Role::Player).then(|| {
            (
                SmolStr::from(&update.id),
                self.actor(&update.id).map(Spot::of),
            )
        });
        let World {
            roster,
            visit_count,
            settings,
            ..
        } = &mut self.world;
        let count_before = roster.len();
        if !update
            .as_step()
            .is_some_and(|tile| roster.step(role, &update.id, tile))
        {
            roster.update(
                role,
                update,
                &self.content.book.entities,
                *visit_count,
                settings.max_actors,
            )?;
        }
        *visit_count = visit_count.wrapping_add((roster.len() - count_before) as u64);
        if let Some((player, before)) = mover {
            self.notice_move(&player, before);
        }
        Ok(())
    }

    pub(super) fn leave(&mut self, id: &str) {
        self.world.roster.remove(id);
        self.world.memory.leave(id);
        self.world.outbox.leave(id);
        self.world.stage.talks.remove(id);
    }

    pub(super) fn forget(&mut self, id: &str) {
        self.leave(id);
        self.world.memory.forget(id);
        self.world
            .stage
            .due
            .retain(|output| output.player() != Some(id));
        self.world.roster.remove_from_ignore_lists(id);
        self.world
            .traces
            .retain(|output| output.player() != Some(id));
        self.stats.dropped += self.world.outbox.retain(|reply| reply.player.0 != id) as u64;
    }

    pub(super) fn reset(&mut self) {
        self.stats.dropped += self.world.outbox.retain(|_| false) as u64;
        self.world.roster = Roster::default();
        self.world.outbox = Outbox::default();
        self.world.memory.leave_all();
        self.world.stage.talks.clear();
    }
}
