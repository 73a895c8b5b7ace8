//! Patrols, and moves that a flag sets off.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::{Npc, Place, Script, Stage};
use crate::message::{Action, NpcLine, Output, Say};
use crate::pack::npc_files::{Movement, MovementType};
use crate::roster::{Actor, Roster};
use crate::settings::Settings;

/// What a move needs to know of the world. Its outputs are due on `tick`.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub script: &'a Script,
    pub roster: &'a Roster,
    pub settings: &'a Settings,
    pub tick: u64,
}

impl Stage {
    pub const MAX_DUE_COUNT: usize = 50_000;

    /// Lets one turn pass for every patrol.
    pub fn take_turn(&mut self, world: Surroundings) {
        for npc in world
            .script
            .movers
            .iter()
            .map(|index| &world.script.npcs[*index])
        {
            let Some(patrol) = npc
                .movement(MovementType::Patrol)
                .filter(|patrol| !patrol.schedule.is_empty())
            else {
                continue;
            };
            let (index, turns) = self.patrols.entry(npc.key.clone()).or_default();
            // A reload may have shortened the schedule.
            let current = *index % patrol.schedule.len();
            let next = (current + 1) % patrol.schedule.len();
            let step = &patrol.schedule[next];
            let is_occupied = |room: &SmolStr| {
                !world
                    .players_at(&world.script.place(Some(room.clone()), None))
                    .is_empty()
            };
            *turns = turns.saturating_add(1);
            if *turns > patrol.schedule[current].duration
                && !step.blocked_while_player_in.iter().any(is_occupied)
            {
                *index = next;
                *turns = 1;
                self.walk(npc, patrol, &step.room, world);
            }
        }
    }

    pub fn pull_triggers(&mut self, flags: &BTreeSet<SmolStr>, world: Surroundings) {
        for npc in world
            .script
            .movers
            .iter()
            .map(|index| &world.script.npcs[*index])
        {
            if let Some(
                movement @ Movement {
                    trigger_flag: Some(flag),
                    destination: Some(room),
                    ..
                },
            ) = npc.movement(MovementType::Triggered)
                && flags.contains(&flag.0)
                && self.triggered.insert(npc.key.clone())
            {
                self.walk(npc, movement, room, world);
            }
        }
    }

    fn walk(&mut self, npc: &Npc, movement: &Movement, room: &SmolStr, world: Surroundings) {
        let from = self.place(npc, world.script);
        let to = world.script.place(Some(room.clone()), None);
        if from == to {
            return;
        }
        let left = world.players_at(&from);
        let joined = world.players_at(&to);
        self.put(npc, to);
        if self.is_full() {
            return;
        }
        let tick = world.tick;
        let args = [("room".into(), room.as_str().into())].into();
        self.due.push(Output::Action(Action {
            tick,
            from: npc.id.to_string(),
            to: String::new(),
            action: "move".into(),
            args,
            key: None,
        }));
        if world.settings.muted {
            return;
        }
        for (players, text, intent) in [
            (left, &movement.depart_msg, "departs"),
            (joined, &movement.arrive_msg, "arrives"),
        ] {
            let text = text
                .clone()
                .unwrap_or_else(|| world.script.message(intent, &[("npc", npc.name())]));
            for player in players {
                let line = NpcLine {
                    speech: text.clone(),
                    ..NpcLine::default()
                };
                self.due.push(Output::Say(Say::by_npc(
                    tick,
                    &npc.id,
                    &player.id,
                    intent,
                    text.clone(),
                    line,
                )));
            }
        }
    }

    /// A host that never ticks, or skips a week at once, must not fill the memory.
    pub fn is_full(&self) -> bool {
        self.due.len() >= Self::MAX_DUE_COUNT
    }
}

impl<'a> Surroundings<'a> {
    /// The players in a place's room, and those with no room who are about its tile; by id.
    fn players_at(&self, place: &Place) -> Vec<&'a Actor> {
        let mut players = self.roster.players_at(
            place.room.as_ref(),
            place.tile,
            self.settings.join_in_distance,
        );
        players.sort_by_key(|player| &player.id);
        players
    }
}
