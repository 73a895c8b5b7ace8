//! Takes out of a line the names that do not belong in an example: that of the bot it calls, and players'.

use std::ops::Range;

use super::Turn;
use crate::language::Lexicon;
use crate::language::entities::FIRST_NAME;
use crate::language::line::TaggedLine;
use crate::language::names::NameFit;
use crate::text::{fold, words};
use crate::world::roster::{Actor, Roster};

/// Stands where a line had a player's name.
pub const PLAYER_MARK: &str = "[player]";
const MAX_NAME_WORDS: usize = 8;

pub(crate) struct NameRemover<'a> {
    pub lexicon: &'a Lexicon,
    pub roster: &'a Roster,
}

impl Turn<'_> {
    /// The name by which the line calls somebody, folded.
    pub fn called_name(&self) -> Option<&str> {
        self.naming.call.as_ref().map(|call| call.name.as_str())
    }
}

impl NameRemover<'_> {
    /// Removes a bot's name that opens the line, or that a comma sets off. Anywhere else it may be what the
    /// line is about, as in "is fennick a mod". `called` is the name that routing took for the address.
    pub fn without_address(&self, text: &str, called: Option<&str>) -> String {
        let (line, read) = (fold(text), self.read(text));
        let addresses = runs_where(&line, |run, bytes| {
            let (before, after) = (line[..bytes.start].trim_end(), &line[bytes.end..]);
            let is_first = words(before).next().is_none();
            let is_set_off = if words(after).next().is_some() {
                after.starts_with([',', ':']) && words(before).nth(1).is_none()
            } else {
                before.ends_with(',')
            };
            let is_bots = |fit| self.named(&run.concat(), fit).any(Actor::is_bot);
            let is_a_name = match called {
                Some(name) => name == &line[bytes.clone()],
                // In "shark, ttfn", a bot's name counts although it is also a word.
                None if is_set_off || !self.is_ordinary(run, &read) => {
                    is_bots(NameFit::Whole) || (run.len() == 1 && is_bots(NameFit::Part))
                }
                None => false,
            };
            is_a_name && (is_first || is_set_off)
        });
        let Some(name) = addresses.first() else {
            return text.trim().into();
        };
        let before = line[..name.start].trim_end_matches(['@', ',', ' ']);
        let after = line[name.end..].trim_start_matches([',', ':']);
        format!("{before}{after}").trim().into()
    }

    /// Puts `PLAYER_MARK` in place of players' names and of first names. The text is folded if it had any.
    pub fn without_players(&self, text: &str) -> String {
        let (mut line, read) = (fold(text), self.read(text));
        let names = runs_where(&line, |run, _| self.is_a_players(run, &read));
        if names.is_empty() {
            return text.into();
        }
        for name in names.into_iter().rev() {
            line.replace_range(name, PLAYER_MARK);
        }
        line
    }

    fn read(&self, text: &str) -> TaggedLine {
        let mut line = TaggedLine::default();
        self.lexicon.read(text, &mut line);
        line
    }

    fn named(&self, name: &str, fit: NameFit) -> impl Iterator<Item = &Actor> {
        let slots = self.roster.named(name, fit);
        slots.filter_map(|slot| self.roster.at(slot))
    }

    /// Ordinary words never count as a name, although players do have names such as "Hello" and "Shark".
    fn is_ordinary(&self, run: &[&str], line: &TaggedLine) -> bool {
        let is_entity = |word: &&str| {
            self.lexicon.tagger.is_in_a_name(word)
                && !line.tagged(line.whole()).any(|bare| bare == *word)
        };
        run.iter().all(is_entity)
            || run.concat().bytes().all(|byte| byte.is_ascii_digit())
            || matches!(run, [word] if self.lexicon.is_everyday(word))
    }

    fn is_a_players(&self, run: &[&str], line: &TaggedLine) -> bool {
        let tagger = &self.lexicon.tagger;
        let is_players = |key: &str| {
            let has = |fit, is_bot| self.named(key, fit).any(|it| it.is_bot() == is_bot);
            // A player called Vote King must not take "vote" out of every line.
            let is_part = !tagger.knows(key) && has(NameFit::Part, false);
            let is_first_name = self.lexicon.entities.find(FIRST_NAME, key).is_some()
                && !has(NameFit::Whole, true)
                && !has(NameFit::Part, true);
            has(NameFit::Whole, false) || (run.len() == 1 && (is_part || is_first_name))
        };
        // Folding turns "Wren's" into "wrens", so the name is also tried without a final "s".
        let joined = run.concat();
        let owner = joined
            .strip_suffix('s')
            .filter(|_| !run.iter().all(|word| tagger.knows(word)));
        !self.is_ordinary(run, line) && (is_players(&joined) || owner.is_some_and(is_players))
    }
}

/// Returns the places of the longest runs of words that are names, left to right.
fn runs_where(line: &str, is_name: impl Fn(&[&str], &Range<usize>) -> bool) -> Vec<Range<usize>> {
    let start_of = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
    let place = |run: &[&str]| {
        let last = run[run.len() - 1];
        start_of(run[0])..start_of(last) + last.len()
    };
    let words: Vec<_> = words(line).collect();
    let (mut rest, mut places) = (&words[..], Vec::new());
    while !rest.is_empty() {
        let mut runs = (1..=rest.len().min(MAX_NAME_WORDS)).map(|count| &rest[..count]);
        let name = runs.rfind(|run| is_name(run, &place(run)));
        places.extend(name.map(place));
        rest = &rest[name.map_or(1, <[_]>::len)..];
    }
    places
}
