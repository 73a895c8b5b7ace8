//! Tells a player what their clues are, and what a new one is good for.

use smol_str::SmolStr;

use super::script::{Question, START};
use super::{Encounter, Npc};
use crate::rules::StoryTest;

impl<'a> Encounter<'a> {
    pub(super) fn read_clues(&mut self) {
        self.answer_as(self.talk_npc(), "clues");
        let clues = self.progress.clues.iter();
        let names: Vec<_> = clues.map(|clue| self.script.clue_name(clue)).collect();
        self.tell("clue_list", &[("clues", &names.join(", "))]);
    }

    /// Names the others in the NPC's case for whom the clue has unlocked a question.
    pub(super) fn name_who_can_be_asked(&mut self, npc: &Npc, clue: &SmolStr) {
        let script = self.script;
        let characters = script
            .case_of(npc)
            .into_iter()
            .flat_map(|case| &case.characters);
        let others = characters.filter_map(|character| script.npc(character.npc.as_ref()?));
        let names: Vec<_> = others
            .filter(|other| other.key != npc.key && self.has_question_about(other, clue))
            .map(|other| other.name.as_str())
            .collect();
        if !names.is_empty() {
            self.tell("question_opened", &[("npcs", &names.join(", "))]);
        }
    }

    /// Whether a question that needs the clue is now on show at a node that the player has been to.
    fn has_question_about(&self, npc: &'a Npc, clue: &SmolStr) -> bool {
        let need = Some(StoryTest::Clue {
            name: clue,
            is_wanted: true,
        });
        let needs_it = |question: &Question| {
            let mut conditions = question.lock.conditions.iter();
            conditions.any(|condition| condition.story_test() == need)
        };
        let questions = npc.nodes.values().flat_map(|node| &node.questions);
        let asked = questions.filter(|question| self.has_asked(npc, question));
        let mut visited = asked
            .filter_map(|question| question.next.clone())
            .chain([START]);
        visited.any(|node| self.visible(npc, &node).into_iter().any(needs_it))
    }
}
