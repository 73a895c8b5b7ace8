//! Checks that a model's answer states no number, level or item that is not so, and promises nothing that the
//! bot will not do.

use std::ops::Range;

use ahash::AHashSet;

use super::brief::Checks;
use crate::language::Lexicon;
use crate::language::entities::{ITEM, SKILL};
use crate::language::line::TaggedLine;
use crate::language::tagger::Tag;
use crate::text::{fold, words};
use crate::world::roster::Actor;

/// The most tokens between two words that belong together, as in "my mining is only 45" or "i will just give".
const MAX_GAP: usize = 3;

pub(super) struct Claims<'a> {
    pub answer: &'a TaggedLine,
    pub bot: &'a Actor,
    pub checks: &'a Checks,
    pub lexicon: &'a Lexicon,
    /// The facts in the brief.
    pub facts: &'a TaggedLine,
    /// The player's lines, the latest last.
    pub heard: &'a [TaggedLine],
}

impl Claims<'_> {
    /// Returns a number that is neither in the facts nor in the player's lines.
    pub fn unfounded_number(&self) -> Option<&str> {
        let sources = self.heard.iter().chain([self.facts]);
        let known: AHashSet<_> = sources.flat_map(|line| self.numbers_in(line)).collect();
        self.numbers_in(self.answer)
            .find(|number| !known.contains(number))
    }

    fn numbers_in<'l>(&'l self, line: &'l TaggedLine) -> impl Iterator<Item = &'l str> {
        let in_digits = line
            .tokens
            .iter()
            .filter(|it| it.contains(char::is_numeric));
        in_digits.chain(
            self.checks
                .numbers
                .find(&line.tokens)
                .map(|(_, it)| it.as_str()),
        )
    }

    /// Whether the bot says of itself that it has a level or an item that it does not have.
    pub fn has_false_boast(&self) -> bool {
        let tokens = &self.answer.tokens;
        self.plain_clauses().any(|clause| {
            let is_within = |place: &Range<usize>| clause.contains(&place.start);
            let mut hedges = self.checks.hedges.places(tokens);
            let is_of_itself = self.checks.selves.places(tokens).any(|it| is_within(&it));
            let mut having = self.checks.having.places(tokens).filter(is_within);
            is_of_itself
                && !hedges.any(|it| is_within(&it))
                && (self.has_false_count(&clause) || having.any(|it| !self.has(it.end..clause.end)))
        })
    }

    /// Whether the answer promises, or agrees to, a deed other than those that the bot is doing.
    pub fn has_empty_promise(&self, actions: &[&str]) -> bool {
        let (checks, tokens) = (self.checks, &self.answer.tokens);
        let is_idle = |action: &str| !actions.contains(&action);
        let is_pledged = |deed: &Range<usize>, clause: &Range<usize>| {
            let mut pledges = checks.pledges.places(tokens);
            pledges.any(|it| {
                clause.contains(&it.start) && (it.end..it.end + MAX_GAP).contains(&deed.start)
            })
        };
        let promises = self.plain_clauses().any(|clause| {
            let deeds = checks
                .deeds
                .find(tokens)
                .filter(|(deed, _)| is_pledged(deed, &clause));
            let mut all = deeds.chain(checks.promises.find(tokens));
            all.any(|(place, action)| clause.contains(&place.start) && is_idle(action))
        });
        let grammar = &self.lexicon.grammar;
        let agrees = checks.yeses.end_from(tokens, 0).is_some()
            && grammar
                .negation(self.answer, &self.answer.whole())
                .is_none();
        let is_asked = self.heard.last().is_some_and(|line| {
            let start = grammar.lead_in_end(&line.tokens, line.whole());
            let is_request =
                |deed: &Range<usize>| deed.start == start || grammar.has_request(&line.tokens);
            let mut deeds = checks.deeds.find(&line.tokens);
            deeds.any(|(deed, action)| is_request(&deed) && is_idle(action))
        });
        promises || (agrees && is_asked && actions.is_empty())
    }

    /// The clauses that negate nothing.
    fn plain_clauses(&self) -> impl Iterator<Item = Range<usize>> {
        let tokens = &self.answer.tokens;
        let follows_mark = |index: &usize| tokens.get(index - 1) == Some("?");
        let is_start =
            |index: &usize| follows_mark(index) || tokens.pauses().any(|it| it == *index);
        let ends = (1..tokens.len()).filter(is_start).chain([tokens.len()]);
        let clauses: Vec<_> = ends
            .scan(0, |start, end| Some(std::mem::replace(start, end)..end))
            .collect();
        let grammar = &self.lexicon.grammar;
        clauses
            .into_iter()
            .filter(|clause| grammar.negation(self.answer, clause).is_none())
    }

    /// Whether a number in a clause about the bot is not one of its own, or stands by the wrong skill or item.
    fn has_false_count(&self, clause: &Range<usize>) -> bool {
        let tags = || {
            self.answer
                .tags
                .iter()
                .filter(|tag| clause.contains(&tag.tokens.start))
        };
        let is_wrong = |thing: &Tag| {
            let is_near = |number: &&Tag| match thing.kind() {
                SKILL => number.tokens.start.abs_diff(thing.tokens.start) <= MAX_GAP,
                kind => kind == ITEM && number.tokens.end == thing.tokens.start,
            };
            let mut near = tags().filter(is_near).filter_map(Tag::number).peekable();
            let count = || self.own(thing.id()).map(|(_, count)| count);
            let truth = self.bot.level(thing.id()).or_else(count).map(f64::from);
            near.peek().is_some() && !near.any(|number| Some(number) == truth)
        };
        let is_known = |number: &Tag| self.facts.tokens.iter().any(|it| it == number.id());
        tags().any(|tag| {
            if tag.is_thing() {
                is_wrong(tag)
            } else {
                !is_known(tag)
            }
        })
    }

    /// Whether the words after an "i have" name what the bot has, what the facts speak of, or no real thing.
    fn has(&self, after: Range<usize>) -> bool {
        let (tokens, near) = (
            &self.answer.tokens,
            after.start..after.end.min(after.start + MAX_GAP + 1),
        );
        let mut items = self.answer.things().filter(|tag| tag.kind == ITEM);
        if let Some(item) = items.find(|tag| near.contains(&tag.tokens.start)) {
            // "pickaxe" may be tagged as one kind, and mean the bot's own.
            let said: Vec<_> = item
                .tokens
                .clone()
                .filter_map(|it| tokens.get(it))
                .collect();
            return self.own(item.id()).or(self.own(&said.join(" "))).is_some();
        }
        let is_in_facts = |word: &str| {
            let plurals = &self.lexicon.tagger.plurals;
            word.len() > MAX_GAP && self.facts.words().any(|it| plurals.are_one_word(word, it))
        };
        let mut figures = self.checks.figures.places(tokens);
        near.is_empty()
            || figures.any(|figure| near.contains(&figure.start))
            || near.filter_map(|index| tokens.get(index)).any(is_in_facts)
    }

    /// Returns the belonging that has every word of a name, as "rune pickaxe" has of "pickaxe".
    fn own(&self, name: &str) -> Option<(&str, u32)> {
        let product = self.bot.activity("product").map(|product| (product, 0));
        let mut belongings = self.bot.belongings().chain(product);
        belongings.find(|(id, _)| words(name).all(|word| words(&fold(id)).any(|it| it == word)))
    }
}
