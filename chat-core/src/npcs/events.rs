//! The host's events that concern NPCs: each opens an encounter, and writes what it changed into the world.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::encounter::Changes;
use super::{Encounter, Npc, Npcs};
use crate::message::{
    ErrorCode, EventError, Grant, Interact, Milestone, MilestoneKind, NpcUpdate, Output, ResetCase,
};
use crate::routing::{Envelope, Stimulus};
use crate::text::slug;
use crate::world::WorldState;
use crate::world::long_term::WORLD_RECORD;
use crate::world::npc_state::Spot;
use crate::world::outbox::Outbox;
use crate::world::roster::Actor;
use crate::world::venue::Forum;

const MAX_GRANTED_COUNT: usize = 10_000;
/// The most payments that one player may be owed, so that a host that acknowledges nothing cannot fill the
/// store.
const MAX_OWED_COUNT: usize = 1000;

/// Where a player was before an update.
pub(crate) struct StartingPoint {
    player: SmolStr,
    spot: Option<Spot>,
    is_joining: bool,
}

impl<'a> Npcs<'a> {
    /// Whether a line could be for an NPC: it is typed, and the host has not addressed it to a bot or a
    /// player.
    pub fn may_be_for_one(
        self,
        envelope: Envelope,
        stimulus: Stimulus,
        world: &WorldState,
    ) -> bool {
        let is_npc = |id| world.roster.get(id).is_none() && self.script.npc(id).is_some();
        !self.is_empty() && matches!(stimulus, Stimulus::Typed(_)) && envelope.to.is_none_or(is_npc)
    }

    /// Opens the encounter in which NPCs hear a line. Returns `None` if the speaker is a bot or the world is
    /// muted.
    pub fn listen(
        self,
        speaker: &'a Actor,
        channel: Option<&'a str>,
        world: &'a WorldState,
    ) -> Option<Encounter<'a>> {
        if world.settings.muted || speaker.is_bot() {
            return None;
        }
        Some(Encounter::new(self, world, speaker, channel))
    }

    /// Writes an encounter's changes into the world. It fails if the NPC declined to pay, but the NPC's line is
    /// still said.
    pub fn commit(self, changes: Changes, world: &mut WorldState) -> Result<(), EventError> {
        let player = changes.player;
        for payment in changes.outputs.iter().filter_map(Output::payment) {
            world.owe(payment);
        }
        world.outbox.immediate.extend(changes.outputs);
        if changes.is_partner && world.memory.attention(&player, &Forum::Nearby).is_some() {
            world
                .memory
                .attention_mut(&player, &Forum::Nearby)
                .turn_away();
        }
        match changes.talk {
            Some(talk) => world.npcs.talks.insert(player.clone(), talk),
            None => world.npcs.talks.remove(&player),
        };
        if let Some(progress) = changes.progress {
            *world.memory.long_term.progress_mut(&player) = progress;
        }
        if let Some(flags) = changes.world_flags {
            *world.memory.long_term.world_flags_mut() = flags;
            self.pull_triggers(world);
        }
        changes.refusal.map_or(Ok(()), Err)
    }

    pub fn click(self, click: &Interact, world: &mut WorldState) -> Result<(), EventError> {
        check_player(&click.from, world)?;
        self.require(&click.to)?;
        if !world.settings.muted {
            self.run(&click.from, world, |encounter| encounter.click(click))?;
        }
        self.count_action(&click.from, world);
        Ok(())
    }

    pub fn put(self, update: NpcUpdate, world: &mut WorldState) -> Result<(), EventError> {
        let place = self
            .script
            .place(update.room.map(SmolStr::from), update.tile);
        self.script
            .put(self.require(&update.id)?, place, &mut world.npcs);
        Ok(())
    }

    pub fn grant(self, grant: &Grant, world: &mut WorldState) -> Result<(), EventError> {
        let ids = |names: &[String]| names.iter().map(|name| slug(name)).collect::<Vec<_>>();
        let (flags, clues, cleared) = (
            ids(&grant.flags),
            ids(&grant.clues),
            ids(&grant.clear_flags),
        );
        let long_term = &world.memory.long_term;
        let held_count = match grant
            .player
            .as_ref()
            .map(|player| long_term.progress(player))
        {
            Some(progress) => progress.flags.len() + progress.clues.len(),
            None => long_term.world_flags().len(),
        };
        if held_count + flags.len() + clues.len() > MAX_GRANTED_COUNT {
            let message = format!("a player has at most {MAX_GRANTED_COUNT} flags and clues");
            return Err(EventError::new(ErrorCode::Limit, message));
        }
        let Some(player) = &grant.player else {
            world.check_record_is_loaded(WORLD_RECORD)?;
            let personal_flag = flags
                .iter()
                .find(|flag| !self.script.is_world_flag(flag, &world.settings));
            if let Some(name) = personal_flag.or(clues.first()) {
                let message = format!("`{name}` is not a world-wide flag, so it needs a `player`");
                return Err(EventError::new(ErrorCode::Invalid, message));
            }
            self.change_world_flags(flags, cleared.into_iter().collect(), world);
            return Ok(());
        };
        check_player(player, world)?;
        self.run(player, world, |encounter| {
            for flag in &cleared {
                encounter.clear_flag(flag);
            }
            for flag in &flags {
                encounter.set_flag(flag);
            }
            for clue in &clues {
                encounter.reveal(clue);
            }
        })
    }

    pub fn reset_case(self, reset: &ResetCase, world: &mut WorldState) -> Result<(), EventError> {
        check_player(&reset.player, world)?;
        let case = self
            .script
            .cases
            .get(&slug(&reset.case))
            .ok_or_else(|| unknown("case", &reset.case))?;
        self.run(&reset.player, world, |encounter| encounter.reset_case(case))
    }

    pub fn starting_point(self, player: &str, world: &WorldState) -> StartingPoint {
        let actor = world.roster.get(player);
        StartingPoint {
            player: player.into(),
            spot: actor.and_then(Spot::of),
            is_joining: actor.is_none(),
        }
    }

    pub fn notice_move(self, start: StartingPoint, world: &mut WorldState) {
        let spot = world.roster.get(&start.player).and_then(Spot::of);
        if spot.is_some() && spot != start.spot && !world.outbox.is_full() {
            let meets_an_npc = spot
                .as_ref()
                .is_some_and(|spot| self.script.is_occupied(spot, &world.npcs));
            let has_room = matches!(spot, Some(Spot::Room(_)));
            if meets_an_npc || has_room || world.npcs.talks.contains_key(&start.player) {
                // Arriving earns nothing, so it is never refused.
                let _ = self.run(&start.player, world, |encounter| encounter.arrive());
            }
            if has_room && !start.is_joining {
                self.count_action(&start.player, world);
            }
        }
    }

    /// Refuses an id that an NPC has.
    pub fn check_id_is_free(self, id: &str, world: &WorldState) -> Result<(), EventError> {
        if world.roster.get(id).is_none() && self.script.npc(id).is_some_and(|npc| npc.id == id) {
            return Err(EventError::new(
                ErrorCode::Invalid,
                format!("`{id}` is the id of an NPC"),
            ));
        }
        Ok(())
    }

    fn change_world_flags(
        self,
        flags: Vec<SmolStr>,
        cleared: BTreeSet<SmolStr>,
        world: &mut WorldState,
    ) {
        let tick = world.next_tick();
        let held = world.memory.long_term.world_flags_mut();
        held.retain(|flag| !cleared.contains(flag));
        for flag in flags {
            let is_new = held.insert(flag.clone());
            if is_new && !world.outbox.is_full() {
                let milestone = Milestone {
                    tick,
                    player: None,
                    kind: MilestoneKind::Flag,
                    name: flag.into(),
                };
                world.outbox.immediate.push(Output::Progress(milestone));
            }
        }
        self.pull_triggers(world);
    }

    fn run(
        self,
        player: &str,
        world: &mut WorldState,
        work: impl FnOnce(&mut Encounter),
    ) -> Result<(), EventError> {
        if let Some(player) = world.roster.get(player).filter(|actor| !actor.is_bot()) {
            let mut encounter = Encounter::new(self, world, player, None);
            work(&mut encounter);
            self.commit(encounter.finish(), world)?;
        }
        Ok(())
    }

    fn require(self, id: &str) -> Result<&'a Npc, EventError> {
        self.script.npc(id).ok_or_else(|| unknown("NPC", id))
    }
}

/// Refuses a player who cannot deal with NPCs just now.
pub(crate) fn check_player(player: &str, world: &WorldState) -> Result<(), EventError> {
    world.roster.require(player)?;
    world.check_record_is_loaded(player)?;
    if world.memory.long_term.ledger.of(player).count() >= MAX_OWED_COUNT {
        let message =
            format!("{MAX_OWED_COUNT} of the player's trades and rewards are not acknowledged");
        return Err(EventError::new(ErrorCode::Limit, message));
    }
    if world.outbox.is_full() {
        let message = format!(
            "{} outputs are waiting for a tick",
            Outbox::MAX_IMMEDIATE_COUNT
        );
        return Err(EventError::new(ErrorCode::Limit, message));
    }
    Ok(())
}

fn unknown(kind: &str, id: &str) -> EventError {
    EventError::new(ErrorCode::Invalid, format!("no pack has the {kind} `{id}`"))
}
