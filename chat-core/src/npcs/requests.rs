//! The requests that a player can make of an NPC, and the dispatch of each to the code that answers it.

use super::cases::RETRY;
use super::confirming::{NO, YES};
use super::script::{Question, Topic};
use super::{Encounter, Npc};
use crate::language::matching::Words;
use crate::message::{Interact, Verb};
use crate::world::npc_state::Proposal;
use smol_str::SmolStr;

pub(crate) struct Request<'a> {
    /// The NPC that the host addressed the line to, which the player turns to first.
    pub(super) addressee: Option<&'a Npc>,
    pub(super) wish: Wish<'a>,
}

pub(super) enum Wish<'a> {
    Do {
        npc: &'a Npc,
        verb: Verb,
        value: Words,
    },
    /// If `npc` is `None`, the accusation is for a case in which the player has clues.
    Accuse {
        npc: Option<&'a Npc>,
        suspect: Words,
    },
    Give {
        npc: &'a Npc,
        item: SmolStr,
    },
    Propose {
        npc: &'a Npc,
        proposal: Proposal,
    },
    Settle {
        npc: &'a Npc,
        proposal: Proposal,
        is_confirmed: bool,
    },
    Retry(&'a Npc),
    Hear(&'a Npc, &'a Topic),
    /// The NPC answers with this system message, and nothing changes.
    React(&'a Npc, &'static str),
    ReadClues,
    Choose {
        npc: &'a Npc,
        node: SmolStr,
        question: &'a Question,
    },
    GoOnWithInterview {
        text: String,
        line: Words,
    },
    GoOnWithTopics {
        npc: &'a Npc,
        line: Words,
    },
    /// This wish and those below cannot be granted, and get a system message.
    Absent(&'a Npc),
    /// The NPC hears the player, but is out of reach.
    Beckon(&'a Npc),
    Ambiguous(Vec<&'a Npc>),
    NoSuchNpc,
    NobodyHere,
}

impl<'a> Wish<'a> {
    pub fn bare(verb: Verb, npc: &'a Npc) -> Self {
        let value = Vec::new();
        Self::Do { npc, verb, value }
    }
}

impl<'a> Encounter<'a> {
    pub fn answer(&mut self, request: Request<'a>) {
        self.is_addressed = true;
        if let Some(npc) = request.addressee {
            self.turn_to(npc);
        }
        // An NPC's question waits for only one line or click, so this request closes it.
        if let Some(talk) = &mut self.talk {
            talk.accusing = None;
            talk.proposal = None;
        }
        match request.wish {
            Wish::Do { npc, verb, value } => self.perform(npc, verb, &value),
            Wish::Accuse { npc, suspect } => self.accuse(npc, &suspect),
            Wish::Give { npc, item } => self.hand_over(npc, &item),
            Wish::Propose { npc, proposal } => self.propose(npc, proposal),
            Wish::Settle {
                npc,
                proposal,
                is_confirmed,
            } => self.settle(npc, proposal, is_confirmed),
            Wish::Retry(npc) => self.retry(npc),
            Wish::Hear(npc, topic) => self.speak_of(npc, topic),
            Wish::React(npc, message) => {
                self.answer_as(Some(npc), "react");
                self.tell_of(message, npc);
            }
            Wish::ReadClues => self.read_clues(),
            Wish::Choose {
                npc,
                node,
                question,
            } => self.ask(npc, &node, question),
            Wish::GoOnWithInterview { text, line } => self.go_on_with_interview(&text, &line),
            Wish::GoOnWithTopics { npc, line } => {
                self.go_on_with_topics(npc, &line, request.addressee.is_some())
            }
            Wish::Absent(npc) => self.answer_from_afar(npc, "not_nearby"),
            Wish::Beckon(npc) => self.answer_from_afar(npc, "come_closer"),
            Wish::Ambiguous(npcs) => self.ask_which(&npcs),
            Wish::NoSuchNpc => self.narrate_message("no_such_npc", &[]),
            Wish::NobodyHere => self.narrate_message("nobody_here", &[]),
        }
    }

    pub(super) fn click(&mut self, click: &Interact) {
        let Some(npc) = self.script.npc(&click.to) else {
            return;
        };
        let (verb, value) = (click.verb, self.matcher.words(&click.value));
        let wish = if !self.is_near(npc) {
            Wish::Absent(npc)
        } else if verb == Verb::Choose
            && let Some(wish) = self.special_option(npc, click.value.trim(), &value)
        {
            wish
        } else {
            Wish::Do { npc, verb, value }
        };
        self.answer(Request {
            addressee: None,
            wish,
        });
    }

    /// Handles a player who has just joined, or has moved to another square or room.
    pub(super) fn arrive(&mut self) {
        for npc in self.script.npcs_near(self.player, 0, &self.world.npcs) {
            let place = npc.place(&self.world.npcs);
            let is_placed = place.room.is_some() || place.tile.is_some();
            let is_partner = self.talk.as_ref().is_some_and(|talk| talk.npc == npc.key);
            if npc.has_interview() && is_placed && !is_partner {
                let has_met = self.dealings(npc).is_some_and(|past| past.is_interviewed);
                self.answer_as(Some(npc), "presence");
                self.tell_of(
                    if has_met {
                        "presence"
                    } else {
                        "first_presence"
                    },
                    npc,
                );
                self.flush();
            }
        }
    }

    fn perform(&mut self, npc: &'a Npc, verb: Verb, value: &[String]) {
        match verb {
            Verb::Talk if npc.has_interview() && !npc.is_creature => self.interview(npc, value),
            Verb::Talk => self.talk_about(npc, value),
            Verb::Examine => self.examine(npc),
            Verb::Give => self.give(npc, value),
            Verb::Confront => self.confront(npc, value),
            Verb::Accuse => self.accuse(Some(npc), value),
            Verb::Choose => self.pick_option(npc, value),
            Verb::Leave => self.take_leave(),
        }
    }

    /// Returns the wish behind a menu option that is neither a topic nor part of an interview.
    fn special_option(&self, npc: &'a Npc, key: &str, words: &[String]) -> Option<Wish<'a>> {
        let talk = self.talk.as_ref().filter(|talk| talk.npc == npc.key);
        let awaited_case = talk.and(self.awaited_case());
        let proposal = talk.and_then(|talk| talk.proposal.clone());
        let accusation = |suspect: &[String]| Wish::Accuse {
            npc: Some(npc),
            suspect: suspect.to_vec(),
        };
        match key {
            _ if awaited_case.is_some_and(|case| self.suspect_in(case, words).is_some()) => {
                Some(accusation(words))
            }
            YES | NO => Some(Wish::Settle {
                npc,
                proposal: proposal?,
                is_confirmed: key == YES,
            }),
            _ if self.case_option(npc) != Some(key) || npc.topic(key).is_some() => None,
            RETRY => Some(Wish::Retry(npc)),
            _ => Some(accusation(&[])),
        }
    }

    /// A click on a topic, or on an option of an interview.
    fn pick_option(&mut self, npc: &'a Npc, key: &[String]) {
        self.turn_to(npc);
        if self.is_interviewing() && npc.topic(&key.join("_")).is_none() {
            self.press(&key.join(" "));
        } else {
            self.go_on_with_topics(npc, key, true);
        }
    }

    fn answer_from_afar(&mut self, npc: &'a Npc, message: &str) {
        self.is_addressed = false;
        self.answer_as(Some(npc), "not_nearby");
        self.tell_of(message, npc);
    }

    fn ask_which(&mut self, npcs: &[&Npc]) {
        const MAX_NAMED_COUNT: usize = 5;
        let names = npcs
            .iter()
            .take(MAX_NAMED_COUNT)
            .map(|npc| npc.name.clone());
        self.narrate_message("which_npc", &[("choices", &self.either(names))]);
    }

    fn narrate_message(&mut self, key: &str, arguments: &[(&str, &str)]) {
        self.answer_as(None, "talk");
        self.tell(key, arguments);
    }
}
