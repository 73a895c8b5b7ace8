//! Reads a line that starts with a verb, perhaps after filler: "can i talk to the wizard about the cave".

use super::Npc;
use super::cases::RETRY;
use super::reading::{Reading, hears};
use super::requests::Wish;
use super::script::Part;
use crate::language::names::{NameFit, TypedName};
use crate::message::Verb;
use crate::world::npc_state::Proposal;

/// With more NPCs near than this, a name is compared only with a shortlist.
const MAX_COMPARED_COUNT: usize = 50;

const VERBS: [(&str, Verb); 5] = [
    ("talk", Verb::Talk),
    ("examine", Verb::Examine),
    ("give", Verb::Give),
    ("confront", Verb::Confront),
    ("accuse", Verb::Accuse),
];

/// A command, cut into its parts.
struct Command<'l> {
    verb: Verb,
    /// The words after the verb.
    rest: &'l [String],
    /// The words where the NPC's name should be. If `value` is `None`, they may hold a value after the name.
    name: &'l [String],
    /// The item, topic or clue, if a word such as "to" or "about" sets it off.
    value: Option<&'l [String]>,
}

/// The NPCs that a name fits best.
struct Found<'a> {
    npcs: Vec<&'a Npc>,
    fit: NameFit,
    is_near: bool,
}

impl<'a> Reading<'_, 'a> {
    pub fn command(&self) -> Option<Wish<'a>> {
        let command = self.parse()?;
        if command.verb == Verb::Accuse {
            return self.accusation(command.rest);
        }
        let named = self.named_npcs(&command);
        let is_surely_an_npc = named
            .as_ref()
            .is_some_and(|(found, _)| found.is_near && found.fit <= NameFit::Id);
        if self.is_aimed_at_an_actor(command.name) && !is_surely_an_npc {
            return None;
        }
        let Some((found, value)) = named else {
            return self.without_a_name(&command);
        };
        Some(match found.npcs[..] {
            [npc] if !self.encounter.is_near(npc) => Wish::Absent(npc),
            // The NPC is within reach, but the host has left it out of the hearers.
            [_] if !found.is_near => return None,
            [npc] if command.verb == Verb::Give => return self.gift(npc, value),
            [npc] => Wish::Do {
                npc,
                verb: command.verb,
                value: value.to_vec(),
            },
            _ => Wish::Ambiguous(found.npcs),
        })
    }

    /// Reads a short form of "examine", such as "x barkeep". Much ordinary chat starts with these words too,
    /// so the whole rest of the line must name an NPC that is near.
    pub fn glance(&self) -> Option<Wish<'a>> {
        let matcher = self.encounter.matcher;
        let name = matcher.after(&self.line, matcher.command("glance"))?;
        let found = self.find(matcher.after_filler(name))?;
        match found.npcs[..] {
            _ if !found.is_near => None,
            [npc] => Some(Wish::bare(Verb::Examine, npc)),
            _ => Some(Wish::Ambiguous(found.npcs)),
        }
    }

    fn parse(&self) -> Option<Command<'_>> {
        let matcher = self.encounter.matcher;
        let line = &self.line;
        let filler_count = line.len() - matcher.after_filler(line).len();
        let verb_at = |start: usize| {
            let after_verb = |name| matcher.after(&line[start..], matcher.command(name));
            VERBS
                .iter()
                .find_map(|(name, verb)| Some((*verb, after_verb(name)?)))
        };
        let (verb, rest) = (0..=filler_count).find_map(verb_at)?;
        let name_and_value = match verb {
            Verb::Give => matcher.split(rest, "to").map(|(item, name)| (name, item)),
            Verb::Confront => matcher.split(rest, "to").or(matcher.split(rest, "about")),
            _ => matcher.split(rest, "about"),
        };
        let (name, value) = name_and_value.unzip();
        Some(Command {
            verb,
            rest,
            name: matcher.after_filler(name.unwrap_or(rest)),
            value,
        })
    }

    /// Returns the NPCs that the command names, and the command's value.
    fn named_npcs<'l>(&self, command: &Command<'l>) -> Option<(Found<'a>, &'l [String])> {
        let name = command.name;
        match command.value {
            Some(value) => Some((self.find(name)?, value)),
            // With no word such as "about" to separate them, the name is the longest prefix that names an
            // NPC, and the rest is the value.
            None => (1..=name.len())
                .rev()
                .find_map(|length| Some((self.find(&name[..length])?, &name[length..]))),
        }
    }

    /// Finds the NPCs that a name fits best. Nearby NPCs are tried first, so that an absent NPC never shadows
    /// one that is present.
    fn find(&self, name: &[String]) -> Option<Found<'a>> {
        let typed = TypedName::new(name, self.encounter.matcher)?;
        let with_fit = |npc: &'a Npc| Some((typed.fit(&npc.names)?, npc));
        let shortlist = || self.encounter.script.npcs_named_like(name).into_iter();
        let near: Vec<_> = if self.near.len() <= MAX_COMPARED_COUNT {
            self.near.iter().copied().filter_map(with_fit).collect()
        } else {
            let is_near = |npc: &&Npc| {
                self.encounter.is_near(npc) && hears(npc, self.offered, self.encounter)
            };
            shortlist().filter(is_near).filter_map(with_fit).collect()
        };
        if let Some(best) = near.iter().map(|(fit, _)| *fit).min() {
            let npcs = near
                .iter()
                .filter(|(fit, _)| *fit == best)
                .map(|(_, npc)| *npc);
            return Some(Found {
                npcs: npcs.collect(),
                fit: best,
                is_near: true,
            });
        }
        let anywhere = shortlist().filter_map(with_fit);
        let believable = anywhere.filter(|(fit, _)| typed.is_rare || *fit <= NameFit::Id);
        let (fit, npc) = believable.min_by_key(|(fit, _)| *fit)?;
        Some(Found {
            npcs: vec![npc],
            fit,
            is_near: false,
        })
    }

    /// Whether the command is aimed at a bot or a player, as in "ask ivy about mining" and "give 5k to ivy".
    fn is_aimed_at_an_actor(&self, name: &[String]) -> bool {
        let matcher = self.encounter.matcher;
        let called = self.offered.called_name.map(|called| matcher.words(called));
        called.is_some_and(|called| !called.is_empty() && name.starts_with(&called))
    }

    /// A command that names no NPC may be for the one that the player is talking to, or be ordinary chat.
    fn without_a_name(&self, command: &Command) -> Option<Wish<'a>> {
        let Command {
            verb,
            rest,
            name,
            value,
        } = *command;
        let matcher = self.encounter.matcher;
        let is_bare_gift = verb == Verb::Give && value.is_none();
        if let Some(npc) = self.current {
            // "give the hammer to you" names nobody, as "you" is filler.
            if is_bare_gift || (verb == Verb::Give && name.is_empty()) {
                return self.gift(npc, value.unwrap_or(name));
            } else if verb == Verb::Confront && name.is_empty() {
                return Some(Wish::Do {
                    npc,
                    verb,
                    value: value.unwrap_or(name).to_vec(),
                });
            }
            let has_no_to = value.is_none() && matcher.after(rest, matcher.command("to")).is_none();
            if verb == Verb::Talk && !rest.is_empty() && (name.is_empty() || has_no_to) {
                return None;
            }
        }
        if verb == Verb::Talk && name.is_empty() {
            return self.talk_to_whoever(command);
        }
        // "talk to u later" is ordinary chat.
        let is_ordinary = name.iter().all(|word| matcher.lexicon.is_everyday(word))
            || self.is_interviewing()
            || self.near.is_empty()
            || is_bare_gift
            || self.offered.mentions_a_hearer;
        (!is_ordinary).then_some(Wish::NoSuchNpc)
    }

    /// Reads a "talk" or an "ask about the cave" that names no NPC.
    fn talk_to_whoever(&self, command: &Command) -> Option<Wish<'a>> {
        let encounter = self.encounter;
        let topic = command.value;
        if topic.is_none() && !command.rest.is_empty() {
            return None;
        }
        let mut here = encounter
            .script
            .npcs_near(encounter.player, 0, &encounter.world.npcs);
        here.retain(|npc| !npc.is_creature && hears(npc, self.offered, encounter));
        match (self.current, &here[..]) {
            (Some(npc), _) | (None, &[npc]) => Some(Wish::Do {
                npc,
                verb: Verb::Talk,
                value: topic.unwrap_or_default().to_vec(),
            }),
            (None, []) => topic.is_none().then_some(Wish::NobodyHere),
            (None, _) => Some(Wish::Ambiguous(here)),
        }
    }

    /// Returns a nearby NPC that is part of a case: the quest giver, or else the player's partner, or else
    /// any.
    pub fn npc_of_a_case(&self) -> Option<&'a Npc> {
        let is_giver = |npc: &Npc| {
            let character = self.encounter.script.character_of(npc);
            character.is_some_and(|character| character.part == Part::QuestGiver)
        };
        let is_partner = |npc: &Npc| self.current.is_some_and(|current| current.key == npc.key);
        let in_a_case = self.near.iter().copied().filter(|npc| npc.case.is_some());
        in_a_case.min_by_key(|npc| (!is_giver(npc), !is_partner(npc)))
    }

    pub fn retry(&self) -> Option<Wish<'a>> {
        let offers_it = |npc: &&Npc| self.encounter.case_option(npc) == Some(RETRY);
        self.near.iter().copied().find(offers_it).map(Wish::Retry)
    }

    /// Reads an accusation. It applies to the case of a nearby NPC, or else to a case in which the player has
    /// clues.
    fn accusation(&self, suspect: &[String]) -> Option<Wish<'a>> {
        let encounter = self.encounter;
        let script = encounter.script;
        let npc = self.npc_of_a_case();
        let case = encounter.case_for_accusation(npc)?;
        let judge = script
            .quest_giver(case)
            .filter(|giver| encounter.is_near(giver));
        let is_heard = match judge {
            Some(judge) => hears(judge, self.offered, encounter),
            None => npc.is_some() || self.offered.envelope.heard_by.is_none(),
        };
        if !is_heard {
            return None;
        }
        // Only a plain statement that names nobody but the suspect is final.
        let (line, named) = (self.paraphrase(), encounter.suspect_in(case, suspect));
        if named.is_some() && !line.is_question {
            let suspect = suspect.to_vec();
            return Some(Wish::Accuse { npc, suspect });
        }
        Some(match npc.zip(named.or(line.suspect())) {
            Some((npc, named)) => Wish::Propose {
                npc,
                proposal: Proposal::Accuse {
                    suspect: named.id.clone(),
                },
            },
            None => Wish::Accuse {
                npc,
                suspect: Vec::new(),
            },
        })
    }
}
