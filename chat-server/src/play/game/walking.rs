//! Where visitors walk, and what they do when they get there.

use botchat_core::{ActorUpdate, Event, Tile};
use serde_json::json;

use super::Game;
use super::numbering::Heard;
use crate::play::map::in_front_of;
use crate::play::walker::step;

/// The most lines that wait for a visitor to reach an NPC.
const MAX_DEED_COUNT: usize = 8;

pub(super) enum Course {
    To(Tile),
    /// Taps of the keys, which add up however far ahead of the visitor they get.
    Steps(Tile),
    /// Up to a bot or a player, who may be on the move.
    Meet(String),
    Call {
        npc: String,
        deeds: Vec<Deed>,
    },
}

/// A click or a line, for the engine to hear once its NPC is in reach.
pub(super) struct Deed {
    pub event: Event,
    pub line: Option<Heard>,
}

impl Game {
    /// Sends a visitor to the NPC that their line was for, to say it again there. Returns `None` if it cannot.
    pub(super) fn walk_over(&mut self, id: &str, npc: &str, number: u64) -> Option<()> {
        self.engine.npc_place(npc)?.1?;
        let line = self.fresh_lines.remove(&number)?;
        let deed = Deed {
            event: line.event,
            line: Some(line.heard),
        };
        match &mut self.visitors.get_mut(id)?.course {
            Course::Call { npc: called, deeds } if called == npc => {
                (deeds.len() < MAX_DEED_COUNT).then(|| deeds.push(deed))?;
            }
            course => {
                let (npc, deeds) = (npc.into(), vec![deed]);
                *course = Course::Call { npc, deeds };
            }
        }
        self.show(Some(id), &json!({ "type": "walking_over", "to": npc }));
        Some(())
    }

    pub(super) fn move_visitors(&mut self) {
        for id in self.visitors.keys().cloned().collect::<Vec<_>>() {
            // Players run, at two tiles a tick.
            for _ in 0..2 {
                self.take_step(&id);
            }
            self.arrive(&id);
        }
    }

    fn take_step(&mut self, id: &str) -> Option<()> {
        let visitor = self.visitors.get(id)?;
        let goal = match &visitor.course {
            Course::To(goal) | Course::Steps(goal) => *goal,
            Course::Meet(other) => self.tile_of(other).filter(|_| !self.is_beside(id, other))?,
            Course::Call { npc, .. } if self.can_reach(id, npc) => return None,
            Course::Call { npc, .. } => in_front_of(self.engine.npc_place(npc)?.1?),
        };
        let tile = step(visitor.tile, goal);
        self.visitors.get_mut(id)?.tile = tile;
        Some(())
    }

    /// Tells the engine where a visitor is, and ends their course if they have reached somebody.
    fn arrive(&mut self, id: &str) -> Option<()> {
        let tile = self.visitors.get(id)?.tile;
        self.report(Event::Player(ActorUpdate::new(id).tile(tile)));
        let has_arrived = match &self.visitors.get(id)?.course {
            Course::To(_) | Course::Steps(_) => false,
            Course::Meet(other) => self.is_beside(id, other),
            Course::Call { npc, .. } => self.can_reach(id, npc),
        };
        let visitor = self.visitors.get_mut(id).filter(|_| has_arrived)?;
        let course = std::mem::replace(&mut visitor.course, Course::To(tile));
        if let Course::Call { deeds, .. } = course {
            for Deed { event, line } in deeds {
                match self.engine.handle(event) {
                    Ok(_) => self.numbering.await_trace(line),
                    Err(error) => self.show_error(id, &error.to_string()),
                }
            }
        }
        Some(())
    }

    /// The tile of a bot or a visitor.
    pub(super) fn tile_of(&self, id: &str) -> Option<Tile> {
        let bot = self.bots.get(id).map(|bot| bot.tile);
        bot.or_else(|| Some(self.visitors.get(id)?.tile))
    }

    fn is_beside(&self, id: &str, other: &str) -> bool {
        let tiles = self.tile_of(id).zip(self.tile_of(other));
        tiles.is_some_and(|(a, b)| a.distance(b) <= 1.0)
    }

    fn can_reach(&self, id: &str, npc: &str) -> bool {
        let near = self.engine.npcs_near(id);
        near.iter().any(|it| it.eq_ignore_ascii_case(npc))
    }
}
