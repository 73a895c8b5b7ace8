//! Works out whether a line is meant for an NPC, and what the player wants of it. It changes nothing.

use super::requests::{Request, Wish};
use super::{Encounter, Npc};
use crate::language::matching::Words;
use crate::message::Verb;
use crate::routing::{NpcListener, OfferedLine};

/// One line, as the NPCs that hear it read it.
pub(super) struct Reading<'r, 'a> {
    pub encounter: &'r Encounter<'a>,
    pub offered: &'r OfferedLine<'r>,
    pub line: Words,
    /// Those that are near and hear it.
    pub near: Vec<&'a Npc>,
    /// The one that the player is talking to, if it hears the line.
    pub current: Option<&'a Npc>,
    /// The talk with `current` was already open, and is not only starting with this line.
    pub is_talk_open: bool,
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
        let open = self.talk_npc().filter(hears);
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
            .answer_to_accusation()
            .or_else(|| self.exact_question())
            .or_else(|| self.command())
            .or_else(|| self.glance());
        let calls_another = self.offered.called_name.is_some() && self.current.is_some();
        if explicit.is_some() || calls_another {
            return explicit;
        }
        self.line_of_interview()
            .or_else(|| self.call_by_name())
            .or_else(|| self.line_of_talk())
    }

    pub fn is_interviewing(&self) -> bool {
        self.is_talk_open && self.encounter.is_interviewing()
    }

    /// Whether the NPC takes even a line that it does not understand.
    fn takes_any_line(&self) -> bool {
        self.offered.is_npc_partner || self.offered.envelope.to.is_some()
    }

    fn answer_to_accusation(&self) -> Option<Wish<'a>> {
        let is_answer = self.is_talk_open && self.encounter.names_awaited_suspect(&self.line);
        is_answer.then(|| Wish::Accuse {
            npc: self.current,
            suspect: self.line.clone(),
        })
    }

    /// A question's own words come before any command that they resemble.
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

    /// "hi wizard", or "wizard, what about the cave", to one that is near.
    fn call_by_name(&self) -> Option<Wish<'a>> {
        let matcher = self.encounter.matcher;
        let greeted = matcher.after(&self.line, matcher.command("hello"));
        let line = matcher.after_filler(greeted.unwrap_or(&self.line));
        // After a greeting, its id or one rare word of its name is enough.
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
        let talkers = self.near.iter().filter(|npc| !npc.is_creature);
        let calls = talkers.filter_map(|npc| Some((*npc, after_name(npc)?)));
        let (npc, rest) = calls.min_by_key(|(_, rest)| rest.len())?;
        let value = if rest.is_empty() || matcher.is_command(rest, "hello") {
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

    /// After two lines running that ask about nothing, the player is taken to have turned to someone else.
    fn line_of_talk(&self) -> Option<Wish<'a>> {
        let npc = self.current?;
        let encounter = self.encounter;
        let has_missed = encounter.talk.as_ref().is_some_and(|talk| talk.has_missed);
        let is_for_it = if self.offered.envelope.to.is_some() {
            true
        } else if self.offered.is_npc_partner {
            !encounter.asks_about_nothing(npc, &self.line)
                || encounter.matcher.is_command(&self.line, "goodbye")
                || (!has_missed && encounter.render(&npc.default).is_some())
        } else {
            encounter.topic_in(npc, &self.line).is_some()
        };
        is_for_it.then(|| Wish::GoOnWithTopics {
            npc,
            line: self.line.clone(),
        })
    }
}
