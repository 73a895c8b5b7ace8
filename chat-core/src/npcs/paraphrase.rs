//! Reads a line that is not a command, using a classifier to find its aim: "here's your hammer" is a gift.

use smol_str::SmolStr;

use super::mentions::{Mention, Subject};
use super::reading::Reading;
use super::requests::Wish;
use super::script::{Character, Topic};
use super::{Encounter, Npc};
use crate::language::aims::{self, Aim, Guess, LIKELY_CONFIDENCE};
use crate::message::Verb;
use crate::world::npc_state::Proposal;

/// At this confidence an aim is accepted even if the line names nothing from the story.
const SURE_CONFIDENCE: f32 = 0.75;
/// At this confidence a gift needs no confirmation.
const CERTAIN_CONFIDENCE: f32 = 0.8;

/// The most NPCs whose names are looked for in a line. The limit matters for a player with no position, to
/// whom every NPC is near.
const MAX_NPC_COUNT: usize = 32;

/// A line with the story's names found in it, and its likeliest aim.
pub(super) struct Paraphrase<'a> {
    tokens: Vec<String>,
    mentions: Vec<Mention<'a>>,
    guess: Guess,
    /// A question is never a deed, though the player may be asked to confirm one.
    pub is_question: bool,
}

impl<'a> Paraphrase<'a> {
    pub fn is_likely(&self, aim: Aim) -> bool {
        self.guess.aim == aim && self.guess.confidence >= LIKELY_CONFIDENCE
    }

    pub fn is_surely(&self, aim: Aim) -> bool {
        self.guess.aim == aim && self.guess.confidence >= SURE_CONFIDENCE
    }

    /// Returns the suspect that the line names, or `None` if it names none or several.
    pub fn suspect(&self) -> Option<&'a Character> {
        let mut suspects = self.subjects().filter_map(|subject| match subject {
            Subject::Suspect(suspect) => Some(*suspect),
            _ => None,
        });
        let first = suspects.next()?;
        suspects.all(|other| other.id == first.id).then_some(first)
    }

    fn subjects(&self) -> impl Iterator<Item = &Subject<'a>> {
        self.mentions.iter().map(|mention| &mention.subject)
    }

    fn items(&self) -> impl Iterator<Item = (&SmolStr, &Mention<'a>)> {
        self.mentions
            .iter()
            .filter_map(|mention| match &mention.subject {
                Subject::Item(item) => Some((item, mention)),
                _ => None,
            })
    }

    fn names(&self, npc: &Npc) -> bool {
        self.subjects().any(|subject| is_npc(subject, npc))
    }
}

impl<'a> Reading<'_, 'a> {
    /// Returns the line's paraphrase. It is computed on first use, so the model runs at most once for a line.
    pub fn paraphrase(&self) -> &Paraphrase<'a> {
        self.paraphrase.get_or_init(|| {
            let encounter = self.encounter;
            let (text, matcher) = (self.offered.text, encounter.matcher);
            let tokens = matcher.tokens(text);
            let others = self.near.iter().copied().take(MAX_NPC_COUNT);
            let npcs: Vec<_> = self.current.into_iter().chain(others).collect();
            let mentions = encounter.mentions(&tokens, &npcs);
            let marks = mentions
                .iter()
                .map(|mention| (mention.tokens.clone(), mention.subject.mark()));
            let guess = encounter.script.aims.guess(text, marks, matcher.lexicon);
            Paraphrase {
                is_question: tokens.iter().any(|token| token == "?")
                    || matcher.split(&tokens, "asking").is_some(),
                tokens,
                mentions,
                guess,
            }
        })
    }

    /// What the line asks of an NPC that is near, going by its aim.
    pub fn paraphrased_wish(&self) -> Option<Wish<'a>> {
        if self.near.is_empty() || self.offered.called_name.is_some() {
            return None;
        }
        let line = self.paraphrase();
        let names_an_npc = self.near.iter().any(|npc| line.names(npc));
        if self.offered.has_other_partner && self.offered.envelope.to.is_none() && !names_an_npc {
            return None;
        }
        // A line that names nothing must be said to the NPC. It needs a confident aim, unless the worst
        // outcome is that the NPC talks of itself.
        let aim = line.guess.aim;
        let is_believed = match aim {
            _ if !line.mentions.is_empty() => line.is_likely(aim),
            Aim::Task | Aim::FollowUp | Aim::Challenge => {
                line.is_likely(aim) && self.takes_any_line()
            }
            _ => line.is_surely(aim) && self.takes_any_line(),
        };
        match aim {
            _ if !is_believed => None,
            Aim::Give => self.paraphrased_gift(self.recipient()?),
            Aim::Accuse => self.paraphrased_accusation(),
            Aim::Clues if !self.encounter.progress.clues.is_empty() => Some(Wish::ReadClues),
            _ if self.is_question_or_topic() => None,
            Aim::Task => self.topic_wish(Encounter::task_topic),
            Aim::FollowUp => self.topic_wish(Encounter::next_topic),
            Aim::Challenge => Some(Wish::React(
                self.current.filter(|npc| npc.case.is_some())?,
                "denial",
            )),
            Aim::Thanks => Some(Wish::React(self.current?, "thanked")),
            Aim::Confront => self.paraphrased_confrontation(),
            Aim::Examine => Some(Wish::bare(Verb::Examine, self.listener()?)),
            Aim::Goodbye => Some(Wish::bare(Verb::Leave, self.current?)),
            Aim::Hello if !self.is_interviewing() => Some(Wish::bare(Verb::Talk, self.current?)),
            Aim::Retry => self.retry(),
            _ => None,
        }
    }

    fn topic_wish(
        &self,
        pick: fn(&Encounter<'a>, &'a Npc) -> Option<&'a Topic>,
    ) -> Option<Wish<'a>> {
        let npc = self.current.or_else(|| self.listener())?;
        Some(Wish::Hear(npc, pick(self.encounter, npc)?))
    }

    /// Reads a line that starts with a verb such as "give". `value` is the words where the item should be.
    pub fn gift(&self, npc: &'a Npc, value: &[String]) -> Option<Wish<'a>> {
        let line = self.paraphrase();
        let matcher = self.encounter.matcher;
        // "give me the hammer" and "how do i give the hammer" hand nothing over.
        let other_aims = [Aim::Other, Aim::Keep, Aim::Task, Aim::FollowUp];
        if other_aims.into_iter().any(|aim| line.is_surely(aim)) {
            return None;
        }
        let as_typed = Wish::Do {
            npc,
            verb: Verb::Give,
            value: value.to_vec(),
        };
        let names_just_an_item = !self.encounter.carried_items_named(value).is_empty();
        if names_just_an_item && !line.is_question {
            return Some(as_typed);
        }
        let is_only_handing =
            |word: &String| matcher.is_filler(word) || matcher.lists("handing", word);
        let is_about_the_trade = match line.items().next() {
            // If a word other than filler follows the item's name, the line is about something else: a "gem
            // bag" is not a gem.
            Some((_, item)) => {
                let next_word = line.tokens.get(item.tokens.end);
                next_word.is_none_or(|word| word == "?" || is_only_handing(word))
            }
            None => !matcher.gist(value).is_empty() && value.iter().all(is_only_handing),
        };
        let paraphrased = is_about_the_trade.then(|| self.paraphrased_gift(npc));
        Some(paraphrased.flatten().unwrap_or(as_typed))
    }

    fn paraphrased_gift(&self, npc: &'a Npc) -> Option<Wish<'a>> {
        let encounter = self.encounter;
        let line = self.paraphrase();
        let wanted = encounter.wanted_item(npc);
        let is_wanted = |(item, _): &(&SmolStr, _)| Some(*item) == wanted.as_ref();
        let named = line.items().find(is_wanted).or(line.items().next());
        let item = match named {
            Some((item, _)) => item.clone(),
            None => wanted.filter(|item| encounter.would_trade(npc, item))?,
        };
        let is_beyond_doubt = named.is_some_and(|(_, mention)| mention.is_whole)
            && line.guess.aim == Aim::Give
            && line.guess.confidence >= CERTAIN_CONFIDENCE
            && !line.is_question
            && self.only_speaks_of_giving();
        Some(if is_beyond_doubt || !encounter.would_trade(npc, &item) {
            Wish::Give { npc, item }
        } else {
            Wish::Propose {
                npc,
                proposal: Proposal::Give { item },
            }
        })
    }

    /// Whether every word, apart from names and filler, is one that goes with giving. Any other may change
    /// the meaning, as in "there is writing on the hammer" and "return the hammer to tobrik".
    fn only_speaks_of_giving(&self) -> bool {
        let matcher = self.encounter.matcher;
        let line = self.paraphrase();
        let is_named = |index: usize| {
            line.mentions
                .iter()
                .any(|mention| mention.tokens.contains(&index))
        };
        let unnamed = line
            .tokens
            .iter()
            .enumerate()
            .filter(|(index, _)| !is_named(*index));
        let words: Vec<_> = unnamed.map(|(_, word)| word.clone()).collect();
        let gist = matcher.gist(&words);
        let is_of_giving =
            |word: &String| matcher.lists("give", word) || matcher.lists("handing", word);
        !gist.is_empty() && gist.iter().all(is_of_giving)
    }

    fn paraphrased_accusation(&self) -> Option<Wish<'a>> {
        let line = self.paraphrase();
        let npc = self.npc_of_a_case()?;
        let Some(suspect) = line.suspect() else {
            let names_several = line
                .subjects()
                .any(|subject| matches!(subject, Subject::Suspect(_)));
            let is_plain = line.is_surely(Aim::Accuse)
                && self.takes_any_line()
                && !self.is_question_or_topic();
            return (names_several || is_plain).then_some(Wish::Accuse {
                npc: Some(npc),
                suspect: Vec::new(),
            });
        };
        let suspect = suspect.id.clone();
        Some(Wish::Propose {
            npc,
            proposal: Proposal::Accuse { suspect },
        })
    }

    fn paraphrased_confrontation(&self) -> Option<Wish<'a>> {
        let clue = self
            .paraphrase()
            .subjects()
            .find_map(|subject| match subject {
                Subject::Clue(clue) => Some(*clue),
                _ => None,
            })?;
        Some(Wish::Do {
            npc: self.listener()?,
            verb: Verb::Confront,
            value: self.encounter.matcher.words(clue),
        })
    }

    /// Returns who gets a gift: the NPC that the line names, or else one that wants the item, or else the
    /// player's partner.
    fn recipient(&self) -> Option<&'a Npc> {
        let line = self.paraphrase();
        let wants_it = |npc: &&Npc| {
            let wanted = self.encounter.wanted_item(npc);
            line.items().any(|(item, _)| Some(item) == wanted.as_ref())
        };
        let partner = self.current.filter(|_| self.takes_any_line());
        let named = self.near.iter().copied().find(|npc| line.names(npc));
        named
            .or(partner.filter(wants_it))
            .or_else(|| self.near.iter().copied().find(wants_it))
            .or(partner)
    }

    /// Returns the NPC that the line names, or the player's partner if it names nobody.
    fn listener(&self) -> Option<&'a Npc> {
        let line = self.paraphrase();
        let names_somebody = line
            .subjects()
            .any(|subject| subject.mark() == aims::Mark::Person);
        let named = self.near.iter().copied().find(|npc| line.names(npc));
        named.or(self.current.filter(|_| !names_somebody))
    }

    /// Whether the line matches one of the NPC's topics or interview questions, which take precedence over a
    /// general aim.
    fn is_question_or_topic(&self) -> bool {
        let encounter = self.encounter;
        let has_topic = |npc| encounter.topic_in(npc, &self.line).is_some();
        // "see you later" is no way to ask "what did you see".
        let is_set_phrase = [Aim::Goodbye, Aim::Thanks].map(|aim| self.paraphrase().is_surely(aim));
        let may_ask = self.is_interviewing() && !is_set_phrase.contains(&true);
        self.current.is_some_and(has_topic) || (may_ask && encounter.has_question_like(&self.line))
    }
}

fn is_npc(subject: &Subject, npc: &Npc) -> bool {
    match subject {
        Subject::Npc(named) => named.key == npc.key,
        Subject::Suspect(suspect) => suspect.npc.as_ref() == Some(&npc.key),
        Subject::Item(_) | Subject::Clue(_) => false,
    }
}
