//! Reads a player's answer to a question that an NPC has asked: "Who do you accuse?" or "Are you sure?"

use super::reading::Reading;
use super::requests::Wish;
use crate::language::aims::Aim;
use crate::world::npc_state::Proposal;

impl<'a> Reading<'_, 'a> {
    /// Whether the line can be the answer to what the NPC has just asked.
    fn may_answer(&self) -> bool {
        self.is_talk_open
            && (self.takes_any_line() || !self.offered.has_other_partner)
            && self.offered.called_name.is_none()
    }

    pub fn answer_to_proposal(&self) -> Option<Wish<'a>> {
        let talk = self.encounter.talk.as_ref().filter(|_| self.may_answer())?;
        let proposal = talk.proposal.clone()?;
        let matcher = self.encounter.matcher;
        let says = |command| matcher.is_command(&self.line, command);
        let line = self.paraphrase();
        let is_refused = says("no") || line.is_likely(Aim::No) || line.is_likely(Aim::Keep);
        let named = line.suspect().map(|suspect| &suspect.id);
        let proposed = match &proposal {
            Proposal::Accuse { suspect } => Some(suspect),
            Proposal::Give { .. } | Proposal::Ask { .. } => None,
        };
        let is_doubtful = line.is_question || (named.is_some() && named != proposed);
        // Repeating the accusation counts as a yes.
        let repeats_it = named.is_some() && line.is_surely(Aim::Accuse);
        let agrees = says("yes") || line.is_surely(Aim::Yes) || repeats_it;
        let is_confirmed = agrees && !is_refused && !is_doubtful;
        (is_confirmed || is_refused).then_some(Wish::Settle {
            npc: self.current?,
            proposal,
            is_confirmed,
        })
    }

    /// Reads the answer to "Who do you accuse?". A number or a bare name is a final accusation, but "tell me
    /// about osric" and "osric?" are not.
    pub fn answer_to_accusation(&self) -> Option<Wish<'a>> {
        let encounter = self.encounter;
        let case = encounter.awaited_case().filter(|_| self.may_answer())?;
        let matcher = encounter.matcher;
        if matcher.is_pause(&self.line) {
            return Some(Wish::Accuse {
                npc: self.current,
                suspect: Vec::new(),
            });
        }
        let suspect = encounter.suspect_in(case, &self.line)?;
        let is_name = |word| matcher.names_only(std::slice::from_ref(word), &suspect.wordings);
        // Among other words, "one" and "second" need not be numbers.
        let is_number = matcher
            .number(&self.line, case.suspects().count())
            .is_some()
            && (self.line.len() == 1 || self.line.iter().any(|word| word.parse::<u8>().is_ok()));
        let is_bare =
            is_number || suspect.wordings.contains(&self.line) || self.line.iter().all(is_name);
        let line = self.paraphrase();
        if (is_bare || line.is_surely(Aim::Accuse)) && !line.is_question {
            return Some(Wish::Accuse {
                npc: self.current,
                suspect: self.line.clone(),
            });
        }
        let is_a_question = matcher.split(&self.line, "about").is_some();
        let suspect = suspect.id.clone();
        (!is_a_question).then_some(Wish::Propose {
            npc: self.current?,
            proposal: Proposal::Accuse { suspect },
        })
    }
}
