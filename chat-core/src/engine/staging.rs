//! Hands players' lines, clicks and steps to the scripted NPCs.

use smol_str::SmolStr;

use super::{Engine, World};
use crate::message::{
    Chat, ErrorCode, EventError, Grant, Interact, Milestone, MilestoneKind, NpcUpdate, Output,
    ResetCase,
};
use crate::npc::{Encounter, Matcher, Outcome, Script, Spot, Stage, Surroundings, WORLD};
use crate::roster::Actor;
use crate::text::slug;

const MAX_GRANTED_COUNT: usize = 10_000;

impl Engine {
    /// Says whether the line was meant for an NPC.
    pub(super) fn hear_as_npc(&mut self, chat: &Chat) -> Result<bool, EventError> {
        let content = self.content.clone();
        let to = chat
            .to
            .as_deref()
            .filter(|id| self.actor(id).is_none())
            .and_then(|id| content.script.npc(id));
        if content.script.npcs.is_empty() || (chat.to.is_some() && to.is_none()) {
            return Ok(false);
        }
        self.check_stage(&chat.from)?;
        if self.world.settings.muted || self.actor(&chat.from).is_some_and(Actor::is_bot) {
            return Ok(to.is_some());
        }
        let is_for_another = to.is_none()
            && self.world.stage.talks.contains_key(chat.from.as_str())
            && self.names_an_actor(chat);
        let is_taken = self.world.encounter(
            content.matcher(),
            &chat.from,
            chat.channel.as_deref(),
            |encounter| encounter.hear(&chat.text, to, is_for_another),
        );
        let is_taken = is_taken == Some(true);
        if is_taken && chat.trace {
            self.trace_line_for_npc(chat);
        }
        Ok(is_taken)
    }

    pub(super) fn interact(&mut self, click: &Interact) -> Result<(), EventError> {
        self.check_stage(&click.from)?;
        let npc = self
            .content
            .script
            .npc(&click.to)
            .ok_or_else(|| unknown("NPC", &click.to))?;
        if !self.world.settings.muted {
            self.world
                .encounter(self.content.matcher(), &click.from, None, |encounter| {
                    encounter.click(npc, click.verb, &click.value);
                });
        }
        self.count_action(&click.from);
        Ok(())
    }

    pub(super) fn place_npc(&mut self, update: NpcUpdate) -> Result<(), EventError> {
        let script = &self.content.script;
        let npc = script
            .npc(&update.id)
            .ok_or_else(|| unknown("NPC", &update.id))?;
        self.world.stage.put(
            npc,
            script.place(update.room.map(SmolStr::from), update.tile),
        );
        Ok(())
    }

    pub(super) fn grant(&mut self, grant: &Grant) -> Result<(), EventError> {
        let ids = |names: &[String]| names.iter().map(|name| slug(name)).collect::<Vec<_>>();
        let flags = ids(&grant.flags);
        let clues = ids(&grant.clues);
        let cleared = ids(&grant.clear_flags);
        let held = self
            .world
            .memory
            .progress(grant.player.as_deref().unwrap_or(WORLD));
        if held.map_or(0, |held| held.flags.len() + held.clues.len()) + flags.len() + clues.len()
            > MAX_GRANTED_COUNT
        {
            return Err(EventError::new(
                ErrorCode::Limit,
                format!("a player has at most {MAX_GRANTED_COUNT} flags and clues"),
            ));
        }
        let script = &self.content.script;
        let world = &mut self.world;
        if let Some(player) = &grant.player {
            self.check_stage(player)?;
            self.world
                .encounter(self.content.matcher(), player, None, |encounter| {
                    for flag in &cleared {
                        encounter.clear_flag(flag);
                    }
                    for flag in &flags {
                        encounter.set_flag(flag);
                    }
                    for clue in &clues {
                        encounter.reveal(clue);
                    }
                });
        } else if let Some(name) = flags
            .iter()
            .find(|flag| !script.is_world_flag(flag, &world.settings))
            .or(clues.first())
        {
            return Err(EventError::new(
                ErrorCode::Invalid,
                format!("`{name}` is not a world-wide flag, so it needs a `player`"),
            ));
        } else {
            let held = &mut world.memory.progress_mut(WORLD, &world.settings).flags;
            held.retain(|flag| !cleared.contains(flag));
            for flag in flags
                .into_iter()
                .filter(|flag| held.insert(flag.clone()) && !world.stage.is_full())
                .collect::<Vec<_>>()
            {
                let tick = world.tick.saturating_add(1);
                world.stage.due.push(Output::Progress(Milestone {
                    tick,
                    player: None,
                    kind: MilestoneKind::Flag,
                    name: flag.into(),
                }));
            }
            world.pull_triggers(script);
        }
        Ok(())
    }

    pub(super) fn reset_case(&mut self, reset: &ResetCase) -> Result<(), EventError> {
        self.check_stage(&reset.player)?;
        let (id, _) = self
            .content
            .script
            .cases
            .get_key_value(&slug(&reset.case))
            .ok_or_else(|| unknown("case", &reset.case))?;
        self.world
            .encounter(self.content.matcher(), &reset.player, None, |encounter| {
                encounter.reset_case(id)
            });
        Ok(())
    }

    /// `before` is where the player was until this update.
    pub(super) fn notice_move(&mut self, player: &str, before: Option<Option<Spot>>) {
        let now = self.actor(player).and_then(Spot::of);
        if now.is_some() && before.as_ref() != Some(&now) && !self.world.stage.is_full() {
            self.world
                .encounter(self.content.matcher(), player, None, |encounter| {
                    encounter.arrive()
                });
            if before.is_some() && matches!(now, Some(Spot::Room(_))) {
                self.count_action(player);
            }
        }
    }

    /// Refuses an id that an NPC has.
    pub(super) fn check_id_is_free(&self, id: &str) -> Result<(), EventError> {
        if self.actor(id).is_none() && self.content.script.npc(id).is_some_and(|npc| npc.id == id) {
            return Err(EventError::new(
                ErrorCode::Invalid,
                format!("`{id}` is the id of an NPC"),
            ));
        }
        Ok(())
    }

    /// Unless turns go by the clock, whatever a player does is one.
    pub(super) fn count_action(&mut self, player: &str) {
        let World {
            stage,
            roster,
            settings,
            tick,
            ..
        } = &mut self.world;
        let script = &self.content.script;
        if !script.movers.is_empty()
            && settings.patrol_turn_ms == 0
            && roster.get(player).is_some_and(|actor| !actor.is_bot())
        {
            stage.take_turn(Surroundings {
                script,
                roster,
                settings,
                tick: tick.saturating_add(1),
            });
        }
    }

    fn check_stage(&self, player: &str) -> Result<(), EventError> {
        self.world.roster.require(player)?;
        if self.world.stage.is_full() {
            return Err(EventError::new(
                ErrorCode::Limit,
                format!("{} outputs are waiting for a tick", Stage::MAX_DUE_COUNT),
            ));
        }
        Ok(())
    }
}

impl World {
    pub(super) fn pull_triggers(&mut self, script: &Script) {
        let Self {
            stage,
            roster,
            settings,
            memory,
            tick,
            ..
        } = self;
        if let Some(world) = memory.progress(WORLD) {
            stage.pull_triggers(
                &world.flags,
                Surroundings {
                    script,
                    roster,
                    settings,
                    tick: tick.saturating_add(1),
                },
            );
        }
    }

    /// Runs one encounter, and writes back what it changed.
    fn encounter<'c, T>(
        &mut self,
        matcher: Matcher<'c>,
        id: &str,
        channel: Option<&str>,
        work: impl FnOnce(&mut Encounter<'c, '_>) -> T,
    ) -> Option<T> {
        let player = self.roster.get(id).filter(|actor| !actor.is_bot())?;
        let progress = [id, WORLD].map(|holder| self.memory.progress(holder));
        let mut encounter = Encounter::new(
            matcher,
            &self.settings,
            &mut self.stage,
            player,
            progress,
            self.tick,
        );
        let result = work(&mut encounter);
        let Outcome {
            progress,
            world,
            taken_item,
        } = encounter.finish(channel);
        if let Some(item) = taken_item {
            self.roster.take_item(id, &item);
        }
        if let Some(progress) = progress {
            *self.memory.progress_mut(id, &self.settings) = progress;
        }
        if let Some(world) = world {
            *self.memory.progress_mut(WORLD, &self.settings) = world;
            self.pull_triggers(matcher.script);
        }
        Some(result)
    }
}

fn unknown(kind: &str, id: &str) -> EventError {
    EventError::new(ErrorCode::Invalid, format!("no pack has the {kind} `{id}`"))
}
