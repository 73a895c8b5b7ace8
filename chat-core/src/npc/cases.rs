//! Mysteries: guidance, confrontation and the accusation.

use smol_str::SmolStr;

use super::{Encounter, Npc};
use crate::message::MilestoneKind;
use crate::pack::npc_files::{Case, Character, CharacterRole, Id};

const DEFAULT_CLUES_NEEDED: usize = 3;

impl<'a> Encounter<'a, '_> {
    pub(super) fn give_guidance(&mut self, npc: &Npc) {
        if let Some((_, case)) = self
            .script
            .case_of(npc)
            .filter(|(id, _)| !self.progress.closed_cases.contains(*id))
        {
            self.count_clues(case, true);
        }
    }

    pub(super) fn confront(&mut self, npc: &'a Npc, line: &[String]) {
        self.answer_as(Some(npc), "confront");
        let Some((_, case)) = self
            .script
            .case_of(npc)
            .filter(|(_, case)| self.known_clues(case).next().is_some())
        else {
            return self.tell_of("confront_no_clues", npc);
        };
        let wordings = |clue: &'a Id| {
            (
                clue,
                vec![
                    self.matcher.words(clue),
                    self.matcher.words(&self.script.clue_name(clue)),
                ],
            )
        };
        let [clue] = self
            .matcher
            .best(line, self.known_clues(case).map(wordings))[..]
        else {
            let names: Vec<_> = self
                .known_clues(case)
                .map(|clue| self.script.clue_name(clue))
                .collect();
            return self.tell(
                "confront_with",
                &[("npc", npc.name()), ("clues", &names.join(", "))],
            );
        };
        let character = self.script.character_of(npc);
        let points_at = case
            .clues
            .get(clue)
            .and_then(|clue| clue.get_ref().points_at.as_ref());
        let is_related = points_at
            .is_some_and(|id| id.0 == npc.key || character.is_some_and(|(own, _)| own == id));
        let reaction = match (
            character.is_some_and(|(_, character)| character.role == CharacterRole::Murderer),
            is_related,
        ) {
            (true, true) => "confront_guilty_related",
            (true, false) => "confront_guilty",
            (false, true) => "confront_related",
            (false, false) => "confront_innocent",
        };
        if let Some(first_trait) = character.and_then(|(_, character)| character.traits.0.first()) {
            self.tell("confront_trait", &[("trait", &first_trait.to_lowercase())]);
        }
        self.tell(
            reaction,
            &[("npc", npc.name()), ("clue", &self.script.clue_name(clue))],
        );
    }

    /// A typed accusation is for the case of an NPC that is near, or else one that the player has clues in.
    pub(super) fn accuse_nearby(&mut self, near: &[&'a Npc], line: &[String]) -> bool {
        let is_giver = |npc: &Npc| {
            self.script
                .character_of(npc)
                .is_some_and(|(_, character)| character.role == CharacterRole::QuestGiver)
        };
        match near
            .iter()
            .filter(|npc| self.script.case_of(npc).is_some())
            .min_by_key(|npc| !is_giver(npc))
        {
            Some(npc) => self.accuse(Some(npc), line),
            None if self.case_in_hand().is_some() => self.accuse(None, line),
            None => return false,
        }
        true
    }

    pub(super) fn accuse(&mut self, npc: Option<&'a Npc>, line: &[String]) {
        self.answer_as(npc, "accuse");
        let Some((id, case)) = npc
            .and_then(|npc| self.script.case_of(npc))
            .or_else(|| self.case_in_hand())
        else {
            if let Some(npc) = npc {
                self.tell_of("no_dialogue", npc);
            }
            return;
        };
        let giver =
            characters(case).find(|(_, character)| character.role == CharacterRole::QuestGiver);
        let giver = giver.and_then(|(_, character)| self.script.npc(character.npc.as_ref()?));
        if self.progress.closed_cases.contains(id) {
            return self.tell("case_closed", &[]);
        } else if !self.count_clues(case, false) {
            return;
        } else if let Some(giver) = giver.filter(|giver| !self.is_near(giver)) {
            return self.tell_of("accuse_elsewhere", giver);
        }
        let hearer = giver.or(npc);
        self.answer_as(hearer, "accuse");
        self.end_talk();
        let Some(suspect) = self.suspect_in(case, line) else {
            self.tell("accuse_whom", &[]);
            for (number, (_, suspect)) in (1..).zip(suspects(case)) {
                self.prompt.push(
                    self.script.message(
                        "option",
                        &[
                            ("number", &usize::to_string(&number)),
                            ("option", &suspect.name),
                        ],
                    ) + ".",
                );
                self.offer_suspect(number, suspect);
            }
            if let Some(npc) = hearer {
                self.turn_to(npc);
            }
            if let Some(talk) = &mut self.talk {
                talk.accusing = Some(id.clone());
            }
            return;
        };
        let is_right = suspect.role == CharacterRole::Murderer;
        self.progress.to_mut().closed_cases.insert(id.clone());
        self.tell(
            if is_right {
                "case_solved"
            } else {
                "case_failed"
            },
            &[("suspect", &suspect.name)],
        );
        let verdict = if is_right {
            &case.solved_text
        } else {
            &case.failed_text
        };
        if let Some(text) = verdict {
            self.say(text);
        }
        self.reach(
            if is_right {
                MilestoneKind::CaseSolved
            } else {
                MilestoneKind::CaseFailed
            },
            id,
        );
        if is_right && let Some(reward) = &case.reward {
            self.pay_once(hearer, format!("case/{id}"), reward);
        }
    }

    /// Takes the line as the answer to "Who do you accuse?", if it is one.
    pub(super) fn continue_accusing(&mut self, line: &[String]) -> bool {
        let case = self
            .talk
            .as_mut()
            .and_then(|talk| talk.accusing.take())
            .and_then(|id| self.script.cases.get(&id));
        let is_answer = case.is_some_and(|case| self.suspect_in(case, line).is_some());
        if is_answer {
            self.accuse(self.partner(), line);
        }
        is_answer
    }

    /// Trades and rewards are kept, so that nothing is paid twice.
    pub fn reset_case(&mut self, id: &SmolStr) {
        let script = self.script;
        let is_in_case = |npc: &Npc| script.case_of(npc).is_some_and(|(case, _)| case == id);
        if self.partner().is_some_and(is_in_case) {
            self.talk = None;
        }
        let progress = self.progress.to_mut();
        progress.closed_cases.remove(id);
        progress.clues.retain(|clue| {
            !script
                .cases
                .get(id)
                .is_some_and(|case| case.clues.contains_key(clue))
        });
        for (_, past) in progress
            .npcs
            .iter_mut()
            .filter(|(npc, _)| script.npc(npc).is_some_and(is_in_case))
        {
            past.asked.clear();
            past.has_greeted = false;
            past.is_interviewed = false;
        }
    }

    /// Says whether there are enough to accuse, and tells the player if there are not or if `always`.
    fn count_clues(&mut self, case: &'a Case, always: bool) -> bool {
        let count = self.known_clues(case).count();
        let needed = case.clues_needed.unwrap_or(DEFAULT_CLUES_NEEDED);
        if always || count < needed {
            let key = if count < needed {
                "few_clues"
            } else {
                "enough_clues"
            };
            self.tell(
                key,
                &[
                    ("count", &count.to_string()),
                    ("needed", &needed.to_string()),
                ],
            );
        }
        count >= needed
    }

    fn known_clues(&self, case: &'a Case) -> impl Iterator<Item = &'a Id> {
        case.clues
            .keys()
            .filter(|clue| self.progress.clues.contains(&clue.0))
    }

    fn case_in_hand(&self) -> Option<(&'a SmolStr, &'a Case)> {
        self.script.cases.iter().find(|(id, case)| {
            !self.progress.closed_cases.contains(*id) && self.known_clues(case).next().is_some()
        })
    }

    fn suspect_in(&self, case: &'a Case, line: &[String]) -> Option<&'a Character> {
        if let Some(number) = self.matcher.number(line, suspects(case).count()) {
            return suspects(case)
                .nth(number.checked_sub(1)?)
                .map(|(_, suspect)| suspect);
        }
        let wordings = |(id, suspect): (&'a Id, &'a Character)| {
            let names = [id.as_str(), &suspect.name]
                .into_iter()
                .chain(suspect.title.as_deref())
                .map(|name| self.matcher.words(name));
            let keywords = suspect
                .npc
                .iter()
                .filter_map(|npc| self.script.npc(npc))
                .flat_map(|npc| npc.names.clone());
            (suspect, names.chain(keywords).collect())
        };
        let named = suspects(case)
            .map(wordings)
            .filter(|(_, wordings): &(_, Vec<_>)| self.matcher.names_only(line, wordings));
        let [suspect] = self.matcher.best(line, named)[..] else {
            return None;
        };
        Some(suspect)
    }

    fn offer_suspect(&mut self, number: usize, suspect: &Character) {
        self.offer(number, &suspect.name, false);
        if let Some(option) = self.options.last_mut() {
            option.portrait.clone_from(&suspect.portrait);
        }
    }
}

fn characters(case: &Case) -> impl Iterator<Item = (&Id, &Character)> {
    case.characters
        .iter()
        .map(|(id, character)| (id, character.get_ref()))
}

fn suspects(case: &Case) -> impl Iterator<Item = (&Id, &Character)> {
    characters(case).filter(|(_, character)| {
        matches!(
            character.role,
            CharacterRole::Suspect | CharacterRole::Murderer
        )
    })
}
