//! Patrols, and moves that a flag sets off.

use smol_str::SmolStr;

use super::script::{Course, Movement, PatrolStep};
use super::{Npc, Npcs};
use crate::message::{Action, NpcLine, Output, Say};
use crate::rules::{Alternatives, Situation};
use crate::world::WorldState;
use crate::world::npc_state::{Place, Talk};
use crate::world::roster::Actor;

/// One NPC's move to a room, whose outputs are due on `tick`.
struct Move<'a> {
    npc: &'a Npc,
    movement: &'a Movement,
    room: &'a SmolStr,
    tick: u64,
}

impl<'a> Npcs<'a> {
    /// Counts a player's action as one turn of the patrols, unless their turns are timed by `patrol_turn_ms`.
    pub fn count_action(self, player: &str, world: &mut WorldState) {
        if !self.script.movers.is_empty()
            && world.settings.patrol_turn_ms == 0
            && world
                .roster
                .get(player)
                .is_some_and(|actor| !actor.is_bot())
        {
            self.move_patrols(world.next_tick(), world);
        }
    }

    /// The tick of the patrols' next turn, if turns go by the clock.
    pub fn next_timed_turn(self, world: &WorldState) -> Option<u64> {
        let length = world.settings.ticks(world.settings.patrol_turn_ms);
        let has_timed_turns = length > 0 && !self.script.movers.is_empty();
        has_timed_turns.then(|| (world.tick - world.tick % length).saturating_add(length))
    }

    /// Lets one turn pass for every patrol.
    pub fn move_patrols(self, tick: u64, world: &mut WorldState) {
        for (npc, movement) in self.movers() {
            if let Course::Patrol(steps) = &movement.course
                && let Some(room) = self.advance_patrol(npc, steps, world)
            {
                self.walk(
                    Move {
                        npc,
                        movement,
                        room,
                        tick,
                    },
                    world,
                );
            }
        }
    }

    pub fn pull_triggers(self, world: &mut WorldState) {
        let tick = world.next_tick();
        for (npc, movement) in self.movers() {
            if let Course::Triggered {
                flag,
                destination: room,
            } = &movement.course
                && world.memory.long_term.world_flags().contains(flag)
                && !world.npcs.triggered.contains(&npc.key)
            {
                world.npcs.triggered.insert(npc.key.clone());
                self.walk(
                    Move {
                        npc,
                        movement,
                        room,
                        tick,
                    },
                    world,
                );
            }
        }
    }

    fn movers(self) -> impl Iterator<Item = (&'a Npc, &'a Movement)> {
        let npcs = self
            .script
            .movers
            .iter()
            .map(|index| &self.script.npcs[*index]);
        npcs.filter_map(|npc| Some((npc, npc.movement.as_ref()?)))
    }

    /// Counts one turn of an NPC's patrol. Returns the next room if it is time to move on, and no player is
    /// talking with it.
    fn advance_patrol(
        self,
        npc: &Npc,
        steps: &'a [PatrolStep],
        world: &mut WorldState,
    ) -> Option<&'a SmolStr> {
        let (index, turns) = world
            .npcs
            .patrols
            .get(&npc.key)
            .copied()
            .unwrap_or_default();
        let turns = turns.saturating_add(1);
        // A reload may have shortened the schedule.
        let current = index % steps.len();
        let next = (current + 1) % steps.len();
        let is_occupied = |room: &SmolStr| {
            !players_at(&self.script.place(Some(room.clone()), None), world).is_empty()
        };
        let keeps_it = |talk: &Talk| talk.npc == npc.key && talk.is_lively(world);
        let goes_on = turns > steps[current].duration
            && !steps[next].blocking_rooms.iter().any(is_occupied)
            && (npc.is_creature || !world.npcs.talks.values().any(keeps_it));
        let progress = if goes_on { (next, 1) } else { (index, turns) };
        world.npcs.patrols.insert(npc.key.clone(), progress);
        goes_on.then_some(&steps[next].room)
    }

    fn walk(self, step: Move, world: &mut WorldState) {
        let from = step.npc.place(&world.npcs).clone();
        let to = self.script.place(Some(step.room.clone()), None);
        if from == to {
            return;
        }
        self.script.put(step.npc, to.clone(), &mut world.npcs);
        if world.outbox.is_full() {
            return;
        }
        let mut outputs = vec![Output::Action(Action {
            tick: step.tick,
            from: step.npc.id.to_string(),
            to: String::new(),
            action: "move".into(),
            args: [("room".into(), step.room.as_str().into())].into(),
            key: None,
        })];
        if !world.settings.muted {
            for player in players_at(&from, world) {
                outputs.push(self.announce(
                    &step,
                    "departs",
                    &step.movement.departure,
                    player,
                    world,
                ));
            }
            for player in players_at(&to, world) {
                outputs.push(self.announce(
                    &step,
                    "arrives",
                    &step.movement.arrival,
                    player,
                    world,
                ));
            }
        }
        world.outbox.immediate.extend(outputs);
    }

    /// Returns the line that tells a player of an NPC's arrival or departure. If `text` has nothing to show,
    /// the system message named `intent` is used.
    fn announce(
        self,
        step: &Move,
        intent: &str,
        text: &Alternatives,
        player: &Actor,
        world: &WorldState,
    ) -> Output {
        let situation = Situation {
            stranger: self.script.stranger(),
            ..Situation::new(self.reference, world, player)
        };
        let message = || {
            self.script
                .message(intent, &[("npc", &step.npc.name)], &situation)
        };
        let text = text.render(&situation, &[]).unwrap_or_else(message);
        let line = NpcLine {
            speech: text.clone(),
            ..NpcLine::default()
        };
        Output::Say(Say::by_npc(
            step.tick,
            &step.npc.id,
            &player.id,
            intent,
            text,
            line,
        ))
    }
}

/// Returns the players in a place's room, and those with no room who are near its tile, sorted by id.
fn players_at<'a>(place: &Place, world: &'a WorldState) -> Vec<&'a Actor> {
    let distance = world.settings.join_in_distance;
    let mut players = world
        .roster
        .players_at(place.room.as_ref(), place.tile, distance);
    players.sort_by_key(|player| &player.id);
    players
}
