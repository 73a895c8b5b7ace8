//! Checks that a model's answer states no number, level or item that is not so, and promises nothing that the
//! bot will not do.

use std::ops::Range;

use ahash::AHashSet;

use super::brief::Checks;
use crate::bots::own_things;
use crate::language::Lexicon;
use crate::language::entities::{ITEM, NUMBER, SKILL};
use crate::language::line::TaggedLine;
use crate::language::runs::Runs;
use crate::language::tagger::Tag;
use crate::text::{fold, slug, words};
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

    /// Whether the bot says that it has a level or an item, or is doing something, and that is not so.
    pub fn has_false_boast(&self) -> bool {
        let (checks, tokens) = (self.checks, &self.answer.tokens);
        self.plain_clauses().any(|clause| {
            let ends_of = |runs| {
                Runs::places(runs, tokens)
                    .filter(|it| clause.contains(&it.start))
                    .map(|it| it.end)
            };
            let has = |runs| ends_of(runs).next().is_some();
            // "just hit 60 mining" is about the bot too, as it names nobody else.
            if has(&checks.hedges) || (!has(&checks.selves) && has(&checks.others)) {
                return false;
            }
            let mut tags = self
                .answer
                .tags
                .iter()
                .filter(|tag| clause.contains(&tag.tokens.start));
            let follows = |runs, tag: &Tag| ends_of(runs).any(|end| end == tag.tokens.start);
            let is_false = |tag: &Tag| match tag.kind() {
                NUMBER if follows(&checks.doing, tag) => !self.is_a_level(tag),
                NUMBER => {
                    has(&checks.selves)
                        && !has(&checks.others)
                        && !self.facts.tokens.iter().any(|it| it == tag.id())
                }
                SKILL if follows(&checks.doing, tag) => !self.is_doing(tag),
                ITEM if follows(&checks.selves, tag) => self.own(tag).is_none(),
                _ => self.has_false_count(tag, &clause, has(&checks.selves)),
            };
            tags.any(is_false) || ends_of(&checks.having).any(|end| !self.has(end..clause.end))
        })
    }

    /// Whether the answer promises, or agrees to, a deed other than those that the bot is doing.
    pub fn has_empty_promise(&self, actions: &[&str]) -> bool {
        let (checks, tokens) = (self.checks, &self.answer.tokens);
        let is_idle = |action: &str| !actions.contains(&action);
        let is_pledged = |deed: &Range<usize>, clause: &Range<usize>| {
            let is_figure = checks.figures.end_from(tokens, deed.start).is_some();
            let mut pledges = checks.pledges.places(tokens);
            !is_figure
                && pledges.any(|it| {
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
            && !checks.hedges.occur_in(tokens)
            && !self.is_negated();
        let is_asked = self.heard.last().is_some_and(|line| {
            let start = grammar.lead_in_end(&line.tokens, line.whole());
            let is_request =
                |deed: &Range<usize>| deed.start == start || grammar.has_request(&line.tokens);
            let mut deeds = checks.deeds.find(&line.tokens);
            deeds.any(|(deed, action)| is_request(&deed) && is_idle(action))
        });
        promises || (agrees && is_asked && actions.is_empty())
    }

    pub fn is_negated(&self) -> bool {
        let negation = self
            .lexicon
            .grammar
            .negation(self.answer, &self.answer.whole());
        negation.is_some()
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

    fn is_a_level(&self, number: &Tag) -> bool {
        let mut levels = self.bot.levels.values().chain(&self.bot.combat_level);
        levels.any(|level| number.number() == Some((*level).into()))
    }

    fn is_doing(&self, skill: &Tag) -> bool {
        own_things::in_hand(self.bot, self.lexicon).any(|(_, id)| id == skill.id)
    }

    /// Whether a skill or an item has numbers beside it, and none is the bot's. A clause that is not plainly about
    /// the bot may also have the number that the player gave for it.
    fn has_false_count(&self, thing: &Tag, clause: &Range<usize>, is_of_itself: bool) -> bool {
        let is_near = |number: &&Tag| match thing.kind() {
            _ if number.is_thing() || !clause.contains(&number.tokens.start) => false,
            SKILL => number.tokens.start.abs_diff(thing.tokens.start) <= MAX_GAP,
            kind => kind == ITEM && is_of_itself && number.tokens.end == thing.tokens.start,
        };
        let count = || self.own(thing).map(|(_, count)| count);
        let truth = self.bot.level(thing.id()).or_else(count).map(f64::from);
        let is_the_players = |number: &Tag| {
            let has_both = |line: &TaggedLine| {
                line.tags.iter().any(|tag| tag.id == number.id)
                    && line.first(SKILL).is_none_or(|tag| tag.id == thing.id)
            };
            !is_of_itself && self.heard.iter().any(has_both)
        };
        let mut near = self.answer.tags.iter().filter(is_near).peekable();
        near.peek().is_some() && !near.any(|it| it.number() == truth || is_the_players(it))
    }

    /// Whether the words after an "i have" name what the bot has, what the facts speak of, or no real thing.
    fn has(&self, after: Range<usize>) -> bool {
        let (tokens, near) = (
            &self.answer.tokens,
            after.start..after.end.min(after.start + MAX_GAP + 1),
        );
        let mut items = self.answer.things().filter(|tag| tag.kind == ITEM);
        if let Some(item) = items.find(|tag| near.contains(&tag.tokens.start)) {
            return self.own(item).is_some();
        }
        let is_in_facts = |word: &str| {
            let plurals = &self.lexicon.tagger.plurals;
            word.len() > MAX_GAP && self.facts.words().any(|it| plurals.are_one_word(word, it))
        };
        let mut figures = self.checks.figures.places(tokens);
        near.is_empty()
            || figures.any(|figure| near.contains(&figure.start))
            || tokens.get(near.start).is_some_and(is_in_facts)
    }

    /// Returns the belonging that an item's tag or its words name, as "pickaxe" names a rune pickaxe.
    fn own(&self, item: &Tag) -> Option<(&str, u32)> {
        let said = || {
            item.tokens
                .clone()
                .filter_map(|index| self.answer.tokens.get(index))
        };
        let product = self.bot.activity("product").map(|product| (product, 0));
        let mut belongings = self.bot.belongings().chain(product);
        belongings.find(|(id, _)| {
            slug(id) == item.id || said().all(|word| words(&fold(id)).any(|it| it == word))
        })
    }
}
