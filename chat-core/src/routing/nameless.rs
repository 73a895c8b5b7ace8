//! Takes names out of a line, so that it can become an example.

use super::Turn;
use crate::language::Lexicon;
use crate::language::line::TaggedLine;
use crate::language::names::NameFit;
use crate::text::{fold, words};
use crate::world::roster::{Actor, Roster};

const MAX_NAME_WORDS: usize = 8;

pub(crate) struct NameRemover<'a> {
    pub lexicon: &'a Lexicon,
    pub roster: &'a Roster,
    /// The NPCs' names and nicknames, folded and without spaces.
    pub npc_names: Vec<String>,
}

impl Turn<'_> {
    /// The name by which the line calls somebody, folded.
    pub fn called_name(&self) -> Option<&str> {
        self.naming.call.as_ref().map(|call| call.name.as_str())
    }
}

impl NameRemover<'_> {
    /// Returns the text without names: folded if it had a name, and otherwise only trimmed. `called`, the
    /// name that the line addresses, is removed even if it is also an ordinary word.
    pub fn remove(&self, text: &str, mut called: Option<&str>) -> String {
        let mut read = TaggedLine::default();
        self.lexicon.read(text, &mut read);
        let line = fold(text);
        let words: Vec<_> = words(&line).collect();
        let start_of = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
        let span = |run: &[&str]| {
            let last = run[run.len() - 1];
            start_of(run[0])..start_of(last) + last.len()
        };
        let mut kept = Vec::new();
        let mut kept_from = 0;
        let mut rest = &words[..];
        while !rest.is_empty() {
            let mut runs = (1..=rest.len().min(MAX_NAME_WORDS)).map(|count| &rest[..count]);
            let name = runs.rfind(|run| {
                let is_called = called.take_if(|name| **name == line[span(run)]).is_some();
                let is_set_off =
                    rest.len() == words.len() && line[span(run).end..].starts_with([',', ':']);
                // In "shark, ttfn", a bot's name counts although it is also a word.
                let is_address = is_set_off && self.is_a_bots(&run.concat(), NameFit::Whole);
                is_called || is_address || self.is_name(run, &read)
            });
            if let Some(bytes) = name.map(span) {
                kept.push(line[kept_from..bytes.start].trim_end_matches('@'));
                kept_from = bytes.end + usize::from(line[bytes.end..].starts_with([',', ':']));
            }
            rest = &rest[name.map_or(1, <[_]>::len)..];
        }
        if kept.is_empty() {
            return text.trim().into();
        }
        kept.push(&line[kept_from..]);
        let pieces: Vec<_> = kept.into_iter().flat_map(str::split_whitespace).collect();
        pieces.join(" ").trim_matches([',', ' ']).into()
    }

    fn is_a_bots(&self, name: &str, fit: NameFit) -> bool {
        let slots = self.roster.named(name, fit);
        slots
            .filter_map(|slot| self.roster.at(slot))
            .any(Actor::is_bot)
    }

    /// Whether a run of words is somebody's name. Ordinary words never count, although players do have names
    /// such as "Hello" and "Shark".
    fn is_name(&self, run: &[&str], line: &TaggedLine) -> bool {
        let tagger = &self.lexicon.tagger;
        let is_entity = |word: &&str| {
            tagger.is_in_a_name(word) && !line.tagged(line.whole()).any(|bare| bare == *word)
        };
        let joined = run.concat();
        let is_ordinary = run.iter().all(is_entity)
            || joined.bytes().all(|byte| byte.is_ascii_digit())
            || matches!(run, [word] if self.lexicon.is_everyday(word));
        let is_somebodys = |key: &str| {
            let is_on_roster = |fit| self.roster.named(key, fit).next().is_some();
            // A player called Vote King must not take "vote" out of every line.
            let is_part = if tagger.knows(key) {
                self.is_a_bots(key, NameFit::Part)
            } else {
                is_on_roster(NameFit::Part)
            };
            is_on_roster(NameFit::Whole)
                || (run.len() == 1 && is_part)
                || self.npc_names.iter().any(|name| name == key)
        };
        // Folding turns "Ivy's" into "ivys", so the name is also tried without a final "s".
        let owner = joined
            .strip_suffix('s')
            .filter(|_| !run.iter().all(|word| tagger.knows(word)));
        !is_ordinary && (is_somebodys(&joined) || owner.is_some_and(is_somebodys))
    }
}
