//! Works out whether a line is meant for an NPC, and what the player wants of it. It changes nothing.

use std::cell::OnceCell;

use super::paraphrase::Paraphrase;
use super::requests::{Request, Wish};
use super::{Encounter, Npc};
use crate::language::aims::Aim;
use crate::language::matching::Words;
use crate::message::Verb;
use crate::routing::{NpcListener, OfferedLine};
use crate::world::npc_state::{Spot, Talk};

/// Within this many steps, an NPC that is hailed from out of reach tells the player to come closer.
const HAILING_REACH: u32 = 12;

/// One line, as the NPCs that hear it read it.
pub(super) struct Reading<'r, 'a> {
    pub encounter: &'r Encounter<'a>,
    pub offered: &'r OfferedLine<'r>,
    pub line: Words,
    /// The NPCs that are near and hear the line.
    pub near: Vec<&'a Npc>,
    /// The NPC that the player is talking to, if it hears the line.
    pub current: Option<&'a Npc>,
    /// The talk with `current` was already open, and is not only starting with this line.
    pub is_talk_open: bool,
    pub paraphrase: OnceCell<Paraphrase<'a>>,
}

impl<'a> NpcListener for Encounter<'a> {
    type Request = Request<'a>;

    fn claim(&self, offered: &OfferedLine) -> Option<Request<'a>> {
        let hears = |npc: &&Npc| hears(npc, offered, self);
        let addressee = match offered.envelope.to {
            Some(id) => Some(self.script.npc(id).filter(hears)?),
            None => None,
        };
        if let Some(npc) = addressee.filter(|npc| !self.is_near(npc)) {
            return Some(Request {
                addressee: None,
                wish: Wish::Absent(npc),
            });
        }
        let mut near =
            self.script
                .npcs_near(self.player, self.world.settings.npc_reach, &self.world.npcs);
        near.retain(hears);
        if offered.envelope.heard_by.is_some() && near.is_empty() {
            return None;
        }
        // A player with no position cannot walk away, so for them a long silence ends the talk.
        let is_current =
            |talk: &Talk| talk.is_lively(self.world) || Spot::of(self.player).is_some();
        let has_talk = self.talk.as_ref().is_some_and(is_current);
        let open = self.talk_npc().filter(|npc| has_talk && hears(npc));
        let current = addressee.or(open);
        let reading = Reading {
            encounter: self,
            offered,
            line: self.matcher.words(offered.text),
            near,
            current,
            is_talk_open: open
                .zip(current)
                .is_some_and(|(open, current)| open.key == current.key),
            paraphrase: OnceCell::new(),
        };
        Some(Request {
            addressee,
            wish: reading.wish()?,
        })
    }
}

pub(super) fn hears(npc: &Npc, offered: &OfferedLine, encounter: &Encounter) -> bool {
    let is_it = |id: &String| {
        encounter.world.roster.slot(id).is_none()
            && encounter
                .script
                .npc(id)
                .is_some_and(|listed| listed.key == npc.key)
    };
    offered
        .envelope
        .heard_by
        .is_none_or(|ids| ids.iter().any(is_it))
}

impl<'a> Reading<'_, 'a> {
    fn wish(&self) -> Option<Wish<'a>> {
        let explicit = self
            .answer_to_proposal()
            .or_else(|| self.answer_to_accusation())
            .or_else(|| self.exact_question())
            .or_else(|| self.command())
            .or_else(|| self.glance())
            .or_else(|| self.plain_retry())
            .or_else(|| self.look_at_clues());
        let calls_another = self.offered.called_name.is_some() && self.current.is_some();
        if explicit.is_some() || calls_another {
            return explicit;
        }
        self.paraphrased_wish()
            .or_else(|| self.line_of_interview())
            .or_else(|| self.call_by_name())
            .or_else(|| self.hail())
            .or_else(|| self.line_of_talk())
    }

    pub fn is_interviewing(&self) -> bool {
        self.is_talk_open && self.encounter.is_interviewing()
    }

    /// Whether the NPC takes even a line that it does not understand.
    pub fn takes_any_line(&self) -> bool {
        self.offered.is_npc_partner || self.offered.envelope.to.is_some()
    }

    fn plain_retry(&self) -> Option<Wish<'a>> {
        let is_asked =
            !self.near.is_empty() && self.encounter.matcher.is_command(&self.line, "retry");
        is_asked.then(|| self.retry())?
    }

    /// A player can read their clues anywhere.
    fn look_at_clues(&self) -> Option<Wish<'a>> {
        let encounter = self.encounter;
        let is_asked = !encounter.progress.clues.is_empty()
            && encounter.matcher.is_command(&self.line, "clues");
        is_asked.then_some(Wish::ReadClues)
    }

    /// Matches a line that is exactly one of a question's wordings. This takes precedence over any command
    /// that the wording resembles.
    fn exact_question(&self) -> Option<Wish<'a>> {
        let (npc, node) = self
            .encounter
            .interview_position()
            .filter(|_| self.is_talk_open)?;
        let matcher = self.encounter.matcher;
        let mut questions = self.encounter.visible(npc, &node);
        questions.retain(|question| {
            question
                .wordings
                .iter()
                .any(|wording| matcher.is_same(&self.line, wording))
        });
        let [question] = questions[..] else {
            return None;
        };
        Some(Wish::Choose {
            npc,
            node,
            question,
        })
    }

    fn line_of_interview(&self) -> Option<Wish<'a>> {
        let is_for_it = self.is_interviewing()
            && (self.takes_any_line() || self.encounter.picks_from_menu(&self.line));
        is_for_it.then(|| Wish::GoOnWithInterview {
            text: self.offered.text.into(),
            line: self.line.clone(),
        })
    }

    /// Reads a line that calls a nearby NPC by name, such as "hi wizard" or "wizard, what about the cave".
    fn call_by_name(&self) -> Option<Wish<'a>> {
        let (npc, rest) = self.called_among(&self.near)?;
        let value = if rest.is_empty() || self.encounter.matcher.is_command(rest, "hello") {
            Vec::new()
        } else {
            self.encounter.topic_in(npc, rest).map(|_| rest.to_vec())?
        };
        Some(Wish::Do {
            npc,
            verb: Verb::Talk,
            value,
        })
    }

    /// Like `call_by_name`, for an NPC that is a few steps too far away. The name must not be an everyday
    /// word, so "hey man" does not hail an NPC named Man.
    fn hail(&self) -> Option<Wish<'a>> {
        let Encounter {
            script,
            matcher,
            world,
            player,
            ..
        } = self.encounter;
        let is_a_name =
            |word: &String| script.is_in_an_npcs_name(word) && !matcher.lexicon.is_everyday(word);
        // Said to the player's partner, a bare name is a topic rather than a call to another NPC.
        let greets = matcher
            .after(&self.line, matcher.command("hello"))
            .is_some();
        let is_for_another = self.offered.mentions_a_hearer || (self.takes_any_line() && !greets);
        if is_for_another || !self.line.iter().any(is_a_name) {
            return None;
        }
        let mut around = script.npcs_near(player, HAILING_REACH, &world.npcs);
        around
            .retain(|npc| hears(npc, self.offered, self.encounter) && !self.encounter.is_near(npc));
        let (npc, rest) = self.called_among(&around)?;
        let is_a_greeting = rest.is_empty() || matcher.is_command(rest, "hello");
        (is_a_greeting || self.encounter.topic_in(npc, rest).is_some()).then_some(Wish::Beckon(npc))
    }

    /// Returns the NPC whose name opens the line, perhaps after a greeting, and the words after the name.
    fn called_among(&self, npcs: &[&'a Npc]) -> Option<(&'a Npc, &[String])> {
        let matcher = self.encounter.matcher;
        let greeted = matcher.after(&self.line, matcher.command("hello"));
        let line = matcher.after_filler(greeted.unwrap_or(&self.line));
        // After a greeting, the NPC's id or one rare word of its name is enough.
        let after_short_name = |npc: &Npc| {
            let (first, rest) = line.split_first().filter(|_| greeted.is_some())?;
            let is_part = !matcher.lexicon.is_everyday(first)
                && npc.names.spoken.iter().flatten().any(|word| word == first);
            matcher
                .after(line, std::slice::from_ref(&npc.names.id))
                .or(is_part.then_some(rest))
        };
        let after_name = |npc: &Npc| {
            matcher
                .after(line, &npc.names.spoken)
                .or_else(|| after_short_name(npc))
        };
        let talkers = npcs.iter().filter(|npc| !npc.is_creature);
        let calls = talkers.filter_map(|npc| Some((*npc, after_name(npc)?)));
        calls.min_by_key(|(_, rest)| rest.len())
    }

    /// Reads a line in an open talk. The NPC takes even a line that it does not understand, unless it also
    /// missed the previous one and this one is likely meant for other players.
    fn line_of_talk(&self) -> Option<Wish<'a>> {
        let npc = self.current?;
        let encounter = self.encounter;
        let has_missed = encounter.talk.as_ref().is_some_and(|talk| talk.has_missed);
        let is_for_others = || has_missed && self.paraphrase().is_likely(Aim::Crowd);
        let is_for_it = if self.offered.envelope.to.is_some() {
            true
        } else if self.offered.is_npc_partner {
            !encounter.asks_about_nothing(npc, &self.line)
                || encounter.matcher.is_command(&self.line, "goodbye")
                || (encounter.render(&npc.default).is_some() && !is_for_others())
        } else {
            encounter.topic_in(npc, &self.line).is_some()
        };
        is_for_it.then(|| Wish::GoOnWithTopics {
            npc,
            line: self.line.clone(),
        })
    }
}
