//! A visitor's notebook: their clues, each with the words that gave it away.

use botchat_core::message::{Milestone, MilestoneKind, Say};
use serde_json::{Value, json};

use super::Game;

impl Game {
    /// A clue comes straight after the line that reveals it.
    pub(super) fn note_clue(&mut self, milestone: &Milestone) {
        let player = milestone.player.as_ref();
        if let Some(visitor) = player.and_then(|id| self.visitors.get_mut(id))
            && milestone.kind == MilestoneKind::Clue
            && let Some(told) = visitor.last_told.clone()
        {
            visitor.testimony.insert(milestone.name.clone(), told);
        }
    }

    pub(super) fn note_testimony(&mut self, say: &Say) {
        if let Some((visitor, line)) = self.visitors.get_mut(&say.to).zip(say.npc.as_ref()) {
            visitor.last_told = Some(json!({ "from": say.from, "text": line.speech }));
        }
    }

    pub(super) fn describe_clues(&self, id: &str) -> Vec<Value> {
        let describe = |(name, label): (&str, String)| {
            let told = self.visitors.get(id).and_then(|it| it.testimony.get(name));
            json!({ "name": name, "label": label, "told": told })
        };
        self.engine.clues(id).into_iter().map(describe).collect()
    }
}
