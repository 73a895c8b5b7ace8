//! Works out whether a line is meant for an NPC, which one, and what the player wants of it.

use super::words::Words;
use super::{Encounter, Npc};
use crate::message::Verb;

/// An NPC, or the several that a name fits equally.
enum Found<'a> {
    One(&'a Npc),
    Several(Vec<&'a Npc>),
}

const VERBS: [(&str, Verb); 5] = [
    ("talk", Verb::Talk),
    ("examine", Verb::Examine),
    ("give", Verb::Give),
    ("confront", Verb::Confront),
    ("accuse", Verb::Accuse),
];

impl<'a> Encounter<'a, '_> {
    /// Says whether the line was for an NPC. `to` is the NPC that the host addressed it to.
    pub fn hear(&mut self, text: &str, to: Option<&'a Npc>, names_an_actor: bool) -> bool {
        let line = self.matcher.words(text);
        if let Some(npc) = to.filter(|npc| !self.is_near(npc)) {
            return self.refuse_absent(npc);
        }
        if let Some(npc) = to {
            self.turn_to(npc);
        }
        let near = self
            .stage
            .near(self.player, self.settings.npc_reach, self.script);
        self.continue_accusing(&line)
            || self.choose_exactly(&line)
            || self.obey(&line, &near)
            || (!names_an_actor
                && (self.continue_interview(text, &line)
                    || self.answer_call(&line, &near)
                    || self.continue_topics(&line, to.is_some())))
    }

    pub fn click(&mut self, npc: &'a Npc, verb: Verb, value: &str) {
        let value = self.matcher.words(value);
        if self.is_near(npc) {
            self.perform(npc, verb, &value);
        } else {
            self.refuse_absent(npc);
        }
    }

    /// The player has joined, or is on another square or in another room.
    pub fn arrive(&mut self) {
        if self.is_interviewing() {
            self.end_talk();
        }
        for npc in self.stage.near(self.player, 0, self.script) {
            let place = self.stage.place(npc, self.script);
            if npc.has_interview() && (place.room.is_some() || place.tile.is_some()) {
                self.answer_as(Some(npc), "presence");
                self.tell_of(
                    if self.dealings(npc).is_some_and(|past| past.is_interviewed) {
                        "presence"
                    } else {
                        "first_presence"
                    },
                    npc,
                );
                self.flush(None);
            }
        }
    }

    fn perform(&mut self, npc: &'a Npc, verb: Verb, value: &[String]) {
        match verb {
            Verb::Talk if npc.has_interview() && !npc.creature => self.interview(npc, value),
            Verb::Talk => self.talk_about(npc, value),
            Verb::Examine => self.examine(npc),
            Verb::Give => self.give(npc, value),
            Verb::Confront => self.confront(npc, value),
            Verb::Accuse => self.accuse(Some(npc), value),
            Verb::Choose => {
                self.turn_to(npc);
                let _ = self.continue_accusing(value)
                    || self.press(value)
                    || self.continue_topics(value, true);
            }
            Verb::Leave => self.take_leave(),
        }
    }

    /// A line that starts with a verb, perhaps after filler: "can i talk to the wizard about the cave".
    fn obey(&mut self, line: &[String], near: &[&'a Npc]) -> bool {
        let matcher = self.matcher;
        let starts =
            (0..line.len()).take_while(|start| *start == 0 || matcher.is_filler(&line[start - 1]));
        let verb_at = |start: usize| {
            VERBS.iter().find_map(|(name, verb)| {
                Some((*verb, matcher.after(&line[start..], matcher.command(name))?))
            })
        };
        let Some((verb, rest)) = starts.into_iter().find_map(verb_at) else {
            return false;
        };
        if verb == Verb::Accuse {
            return self.accuse_nearby(near, rest);
        }
        let (name, value) = match verb {
            Verb::Give => matcher
                .split(rest, "to")
                .map_or((rest, None), |(item, name)| (name, Some(item))),
            Verb::Confront => matcher
                .split(rest, "to")
                .or(matcher.split(rest, "about"))
                .map_or((rest, None), |(name, clue)| (name, Some(clue))),
            _ => matcher
                .split(rest, "about")
                .map_or((rest, None), |(name, topic)| (name, Some(topic))),
        };
        let name = &name[name
            .iter()
            .take_while(|word| matcher.is_filler(word))
            .count()..];
        // With no word between them, the name is the longest start of the line that is one.
        let lengths = if value.is_some() {
            name.len()..=name.len()
        } else {
            1..=name.len()
        };
        let named = lengths.rev().find_map(|length| {
            Some((
                self.find(&name[..length], near)?,
                value.unwrap_or(&name[length..]),
            ))
        });
        match (named, self.partner()) {
            (Some((Found::One(npc), _)), _) if !self.is_near(npc) => {
                return self.refuse_absent(npc);
            }
            (Some((Found::One(npc), value)), _) => self.perform(npc, verb, value),
            (Some((Found::Several(npcs), _)), _) => self.ask_which(&npcs),
            (None, Some(npc))
                if (verb == Verb::Give && value.is_none())
                    || (verb == Verb::Confront && name.is_empty()) =>
            {
                self.perform(npc, verb, value.unwrap_or(name));
            }
            (None, Some(_))
                if verb == Verb::Talk
                    && (name.is_empty()
                        || (value.is_none()
                            && matcher.after(rest, matcher.command("to")).is_none()))
                    && !rest.is_empty() =>
            {
                return false;
            }
            (None, _) if verb == Verb::Talk && name.is_empty() => {
                return self.talk_to_whoever(rest, value);
            }
            // "talk to u later" is ordinary chat.
            (None, _)
                if self.is_interviewing()
                    || name.iter().all(|word| matcher.lexicon.is_everyday(word)) =>
            {
                return false;
            }
            (None, _) if near.is_empty() || (verb == Verb::Give && value.is_none()) => {
                return false;
            }
            (None, _) => {
                self.answer_as(None, "talk");
                self.tell("no_such_npc", &[]);
            }
        }
        true
    }

    /// "talk" or "ask about the cave", with no name.
    fn talk_to_whoever(&mut self, rest: &[String], topic: Option<&[String]>) -> bool {
        let mut here = self.stage.near(self.player, 0, self.script);
        here.retain(|npc| !npc.creature);
        match (self.partner(), &here[..]) {
            _ if topic.is_none() && !rest.is_empty() => return false,
            (Some(npc), _) | (None, &[npc]) => {
                self.perform(npc, Verb::Talk, topic.unwrap_or_default())
            }
            (None, []) if topic.is_some() => return false,
            (None, []) => {
                self.answer_as(None, "talk");
                self.tell("nobody_here", &[]);
            }
            (None, _) => self.ask_which(&here),
        }
        true
    }

    /// "hi wizard", or "wizard, what about the cave", to one that is near.
    fn answer_call(&mut self, line: &[String], near: &[&'a Npc]) -> bool {
        let matcher = self.matcher;
        let greeted = matcher.after(line, matcher.command("hello"));
        let line = greeted.unwrap_or(line);
        let line = &line[line
            .iter()
            .take_while(|word| matcher.is_filler(word))
            .count()..];
        // After a greeting, its id or one rare word of its name is enough.
        let after_short_name = |npc: &Npc| {
            let (first, rest) = line.split_first().filter(|_| greeted.is_some())?;
            let is_part = !matcher.lexicon.is_everyday(first)
                && npc.names.iter().flatten().any(|word| word == first);
            matcher
                .after(line, std::slice::from_ref(&npc.id_words))
                .or(is_part.then_some(rest))
        };
        let calls = near.iter().filter(|npc| !npc.creature).filter_map(|npc| {
            Some((
                matcher
                    .after(line, &npc.names)
                    .or_else(|| after_short_name(npc))?,
                *npc,
            ))
        });
        match calls.min_by_key(|(rest, _)| rest.len()) {
            Some((rest, npc)) if rest.is_empty() || matcher.is_command(rest, "hello") => {
                self.perform(npc, Verb::Talk, &[]);
            }
            Some((rest, npc)) if self.topic_in(npc, rest).is_some() => {
                self.perform(npc, Verb::Talk, rest)
            }
            _ => return false,
        }
        true
    }

    /// Those near come first, so that an absent NPC never shadows one that is present.
    fn find(&self, name: &[String], near: &[&'a Npc]) -> Option<Found<'a>> {
        let matcher = self.matcher;
        let query = name.join(" ");
        let joined = |words: &Words| words.join(" ");
        // "me" is not the start of "merchant".
        let is_rare =
            query.len() >= 2 && !name.iter().all(|word| matcher.lexicon.is_everyday(word));
        let passes: [&dyn Fn(&Npc) -> bool; 5] = [
            &|npc| npc.names.iter().any(|known| known == name),
            &|npc| npc.id_words == name,
            &|npc| {
                is_rare
                    && npc
                        .names
                        .iter()
                        .any(|known| joined(known).starts_with(&query))
            },
            &|npc| {
                is_rare
                    && npc
                        .names
                        .iter()
                        .chain([&npc.id_words])
                        .any(|known| joined(known).contains(&query))
            },
            &|npc| {
                npc.names.iter().any(|known| {
                    known
                        .windows(name.len())
                        .any(|part| matcher.is_same(name, part))
                })
            },
        ];
        let among = |npcs: &mut dyn Iterator<Item = &'a Npc>, pass: &dyn Fn(&Npc) -> bool| {
            let found: Vec<_> = npcs.filter(|npc| pass(npc)).collect();
            if found.len() > 1 {
                Some(Found::Several(found))
            } else {
                found.first().copied().map(Found::One)
            }
        };
        name.first()?;
        let present = passes
            .iter()
            .find_map(|pass| among(&mut near.iter().copied(), pass));
        let absent = || {
            passes[..if is_rare { 5 } else { 2 }]
                .iter()
                .find_map(|pass| self.script.npcs.iter().find(|npc| pass(npc)))
        };
        present.or_else(|| absent().map(Found::One))
    }

    fn ask_which(&mut self, npcs: &[&Npc]) {
        const MAX_NAMED_COUNT: usize = 5;
        self.answer_as(None, "talk");
        self.tell(
            "which_npc",
            &[(
                "choices",
                &self.either(npcs.iter().take(MAX_NAMED_COUNT).map(|npc| npc.name())),
            )],
        );
    }

    fn refuse_absent(&mut self, npc: &'a Npc) -> bool {
        self.answer_as(Some(npc), "not_nearby");
        self.tell_of("not_nearby", npc);
        true
    }
}
