//! Asks the player to confirm an action that cannot be undone, when they did not ask for it explicitly.

use smol_str::SmolStr;

use super::script::Question;
use super::{Encounter, Npc};
use crate::world::npc_state::Proposal;

/// The keys of the two options.
pub(super) const YES: &str = "yes";
pub(super) const NO: &str = "no";

impl<'a> Encounter<'a> {
    pub(super) fn propose(&mut self, npc: &'a Npc, proposal: Proposal) {
        match &proposal {
            Proposal::Give { item } => {
                self.turn_to(npc);
                self.answer_as(Some(npc), "confirm");
                let item = self.gift_name(npc, item);
                self.tell("confirm_gift", &[("npc", &npc.name), ("item", &item)]);
            }
            Proposal::Ask { mark } => {
                let Some((_, question)) = self.marked_question(mark) else {
                    return;
                };
                self.answer_as(Some(npc), "confirm");
                self.tell("confirm_question", &[("question", &question.text)]);
            }
            Proposal::Accuse { suspect } => {
                let Some((case, judge)) = self.hear_accusation(Some(npc)) else {
                    return;
                };
                let Some(suspect) = case.suspect(suspect) else {
                    return self.ask_whom(case, judge);
                };
                let judge = judge.unwrap_or(npc);
                self.turn_to(judge);
                self.answer_as(Some(judge), "confirm");
                self.tell("confirm_accusation", &[("suspect", &suspect.name)]);
            }
        }
        self.line.prompt.push(self.message("confirm", &[]));
        for key in [YES, NO] {
            self.offer_labelled(key);
        }
        if let Some(talk) = &mut self.talk {
            talk.proposal = Some(proposal);
        }
    }

    pub(super) fn settle(&mut self, npc: &'a Npc, proposal: Proposal, is_confirmed: bool) {
        if !is_confirmed {
            self.answer_as(Some(npc), "confirm");
            return self.tell("withdrawn", &[]);
        }
        match proposal {
            Proposal::Give { item } => self.hand_over(npc, &item),
            Proposal::Ask { mark } => {
                if let Some((node, question)) = self.marked_question(&mark) {
                    self.ask(npc, &node, question);
                }
            }
            Proposal::Accuse { suspect } => {
                let Some((case, judge)) = self.hear_accusation(Some(npc)) else {
                    return;
                };
                self.conclude(case, case.suspect(&suspect), judge);
            }
        }
    }

    fn marked_question(&self, mark: &str) -> Option<(SmolStr, &'a Question)> {
        let (npc, node) = self.interview_position()?;
        let mut questions = self.visible(npc, &node).into_iter();
        Some((node, questions.find(|question| question.mark == mark)?))
    }
}
