//! Mysteries: guidance, confrontation and the accusation.

use super::script::{Case, Character, Clue, Part};
use super::{Encounter, Npc};
use crate::message::MilestoneKind;

/// The keys of the options that a case adds to a menu.
pub(super) const ACCUSE: &str = "accuse";
pub(super) const RETRY: &str = "retry";

impl<'a> Encounter<'a> {
    pub(super) fn give_guidance(&mut self, npc: &Npc) {
        if let Some(case) = self
            .script
            .case_of(npc)
            .filter(|case| !self.is_closed(case))
        {
            self.tell_clue_count(case);
        }
    }

    pub(super) fn confront(&mut self, npc: &'a Npc, line: &[String]) {
        self.answer_as(Some(npc), "confront");
        let known = self
            .script
            .case_of(npc)
            .map(|case| self.known_clues(case))
            .unwrap_or_default();
        if known.is_empty() {
            return self.tell_of("confront_no_clues", npc);
        }
        let candidates = known.iter().map(|clue| (*clue, &clue.wordings[..]));
        let [clue] = self.matcher.best(line, candidates)[..] else {
            let names: Vec<_> = known
                .iter()
                .map(|clue| self.script.clue_name(&clue.id))
                .collect();
            return self.tell(
                "confront_with",
                &[("npc", &npc.name), ("clues", &names.join(", "))],
            );
        };
        let character = self.script.character_of(npc);
        let is_culprit = character.is_some_and(|character| character.part == Part::Culprit);
        let is_related = clue
            .points_at
            .as_ref()
            .is_some_and(|id| *id == npc.key || character.is_some_and(|own| own.id == *id));
        let reaction = match (is_culprit, is_related) {
            (true, true) => "confront_guilty_related",
            (true, false) => "confront_guilty",
            (false, true) => "confront_related",
            (false, false) => "confront_innocent",
        };
        if let Some(main_trait) = character.and_then(|character| character.main_trait.as_ref()) {
            self.tell("confront_trait", &[("trait", main_trait)]);
        }
        self.tell(
            reaction,
            &[
                ("npc", &npc.name),
                ("clue", &self.script.clue_name(&clue.id)),
            ],
        );
    }

    /// Returns the NPC's case, or else an open case in which the player has clues.
    pub(super) fn case_for_accusation(&self, npc: Option<&Npc>) -> Option<&'a Case> {
        let is_in_hand =
            |case: &&'a Case| !self.is_closed(case) && !self.known_clues(case).is_empty();
        npc.and_then(|npc| self.script.case_of(npc))
            .or_else(|| self.script.cases.values().find(is_in_hand))
    }

    pub(super) fn accuse(&mut self, npc: Option<&'a Npc>, line: &[String]) {
        if let Some((case, judge)) = self.hear_accusation(npc) {
            self.conclude(case, self.suspect_in(case, line), judge);
        }
    }

    /// Returns the case of an accusation and the NPC who judges it. If the player cannot accuse just now, it
    /// tells them why and returns `None`.
    pub(super) fn hear_accusation(
        &mut self,
        npc: Option<&'a Npc>,
    ) -> Option<(&'a Case, Option<&'a Npc>)> {
        self.answer_as(npc, "accuse");
        let Some(case) = self.case_for_accusation(npc) else {
            self.tell_of("no_dialogue", npc?);
            return None;
        };
        let giver = self.script.quest_giver(case);
        if self.is_closed(case) {
            self.tell("case_closed", &[]);
            self.hint_at_retry(case, giver.or(npc));
        } else if self.known_clues(case).len() < case.clues_needed {
            self.tell_clue_count(case);
        } else if let Some(giver) = giver.filter(|giver| !self.is_near(giver)) {
            self.tell_of("accuse_elsewhere", giver);
        } else {
            let judge = giver.or(npc);
            self.answer_as(judge, "accuse");
            return Some((case, judge));
        }
        None
    }

    pub(super) fn conclude(
        &mut self,
        case: &Case,
        suspect: Option<&Character>,
        judge: Option<&Npc>,
    ) {
        self.end_talk();
        match suspect {
            Some(suspect) => self.close_case(case, suspect, judge),
            None => self.ask_whom(case, judge),
        }
    }

    /// The case whose suspects were listed just before this line.
    pub(super) fn awaited_case(&self) -> Option<&'a Case> {
        self.script
            .cases
            .get(self.talk.as_ref()?.accusing.as_ref()?)
    }

    /// Returns the key of the menu option that this NPC offers for its case, if any: `ACCUSE` or `RETRY`.
    pub(super) fn case_option(&self, npc: &Npc) -> Option<&'static str> {
        let case = self.script.case_of(npc)?;
        let giver = self.script.quest_giver(case);
        if giver.is_some_and(|giver| giver.key != npc.key) {
            None
        } else if self.is_closed(case) {
            self.may_retry(case).then_some(RETRY)
        } else {
            (self.known_clues(case).len() >= case.clues_needed).then_some(ACCUSE)
        }
    }

    pub(super) fn retry(&mut self, npc: &'a Npc) {
        let Some(case) = self.script.case_of(npc) else {
            return;
        };
        self.reset_case(case);
        self.turn_to(npc);
        self.answer_as(Some(npc), "retry");
        self.tell("case_restarted", &[]);
        self.reach(MilestoneKind::CaseRestarted, &case.id);
    }

    fn may_retry(&self, case: &Case) -> bool {
        case.allows_retry && self.progress.failed_cases.contains(&case.id)
    }

    fn hint_at_retry(&mut self, case: &Case, judge: Option<&Npc>) {
        if let Some(judge) = judge.filter(|judge| self.may_retry(case) && self.is_near(judge)) {
            self.turn_to(judge);
            self.line.prompt.push(self.message("retry", &[]));
        }
    }

    /// Clears the player's progress in a case. Trades and rewards are kept, so that nothing is paid twice.
    pub(super) fn reset_case(&mut self, case: &Case) {
        let script = self.script;
        let is_in_case = |npc: &Npc| npc.case.as_ref() == Some(&case.id);
        if self.talk_npc().is_some_and(is_in_case) {
            self.talk = None;
        }
        let progress = self.progress.to_mut();
        progress.closed_cases.remove(&case.id);
        progress.failed_cases.remove(&case.id);
        for clue in &case.clues {
            progress.clues.remove(&clue.id);
        }
        for (npc, past) in &mut progress.npcs {
            if script.npc(npc).is_some_and(is_in_case) {
                past.asked.clear();
                past.has_greeted = false;
                past.is_interviewed = false;
            }
        }
    }

    pub(super) fn ask_whom(&mut self, case: &Case, judge: Option<&Npc>) {
        self.tell("accuse_whom", &[]);
        for (number, suspect) in (1..).zip(case.suspects()) {
            self.line
                .prompt
                .push(self.numbered(number, &suspect.name) + ".");
            self.offer(number, &suspect.name, false).portrait = suspect.portrait.clone();
        }
        if let Some(npc) = judge {
            self.turn_to(npc);
        }
        if let Some(talk) = &mut self.talk {
            talk.accusing = Some(case.id.clone());
        }
    }

    fn close_case(&mut self, case: &Case, suspect: &Character, judge: Option<&Npc>) {
        self.progress.to_mut().closed_cases.insert(case.id.clone());
        let arguments = [("suspect", suspect.name.as_str())];
        if suspect.part == Part::Culprit {
            self.tell("case_solved", &arguments);
            self.narrate(&case.solved_text);
            self.reach(MilestoneKind::CaseSolved, &case.id);
            if let Some(reward) = &case.reward {
                self.pay_once(judge, format!("case/{}", case.id), reward);
            }
        } else {
            self.tell("case_failed", &arguments);
            self.narrate(&case.failed_text);
            self.reach(MilestoneKind::CaseFailed, &case.id);
            self.progress.to_mut().failed_cases.insert(case.id.clone());
            self.hint_at_retry(case, judge);
        }
    }

    fn tell_clue_count(&mut self, case: &Case) {
        let count = self.known_clues(case).len();
        let key = if count < case.clues_needed {
            "few_clues"
        } else {
            "enough_clues"
        };
        self.tell(
            key,
            &[
                ("count", &count.to_string()),
                ("needed", &case.clues_needed.to_string()),
            ],
        );
    }

    fn is_closed(&self, case: &Case) -> bool {
        self.progress.closed_cases.contains(&case.id)
    }

    pub(super) fn known_clues<'c>(&self, case: &'c Case) -> Vec<&'c Clue> {
        case.clues
            .iter()
            .filter(|clue| self.progress.clues.contains(&clue.id))
            .collect()
    }

    pub(super) fn suspect_in<'c>(&self, case: &'c Case, line: &[String]) -> Option<&'c Character> {
        if let Some(number) = self.matcher.number(line, case.suspects().count()) {
            return case.suspects().nth(number.checked_sub(1)?);
        }
        let named = case
            .suspects()
            .filter(|suspect| self.matcher.names_only(line, &suspect.wordings));
        match self
            .matcher
            .best(line, named.map(|suspect| (suspect, &suspect.wordings[..])))[..]
        {
            [suspect] => Some(suspect),
            _ => None,
        }
    }
}
