//! Finds which question of an interview a player's own words ask.

use std::collections::{BTreeSet, VecDeque};

use smol_str::SmolStr;

use super::menu::PAGE_LENGTH;
use super::script::{Question, START};
use super::{Encounter, Npc};
use crate::language::matching::Words;
use crate::world::npc_state::Proposal;

/// A guess at a question must account for this share of a line.
const MIN_COVERAGE: f32 = 0.25;
/// The share for a question that earns a clue or a reward.
const EARNING_COVERAGE: f32 = 0.6;

/// The nodes from `start` to one that the player can ask from.
type Route = Vec<SmolStr>;

/// A question that the player could ask.
#[derive(Clone, Copy)]
struct Candidate<'r, 'a> {
    route: &'r Route,
    /// The question's position among its node's visible questions.
    index: usize,
    question: &'a Question,
}

impl<'a> Encounter<'a> {
    /// Asks the question that best fits the line, or lets the player choose if several tie. Returns whether
    /// any fitted.
    pub(super) fn choose_by_words(&mut self, npc: &'a Npc, line: &[String]) -> bool {
        let routes = self.routes(npc);
        let candidates = self.candidates(npc, &routes, line);
        let best = self.best_questions(&candidates, line);
        self.choose_among(npc, best, &routes, line)
    }

    /// Answers a question in the player's own words: one that fits, or else a request for an alibi, or else
    /// one that only shares a word or two with the line. Returns whether the line was any of these.
    pub(super) fn answer_own_words(&mut self, npc: &'a Npc, line: &[String]) -> bool {
        let routes = self.routes(npc);
        let mut candidates = self.candidates(npc, &routes, line);
        let best = self.best_questions(&candidates, line);
        if self.choose_among(npc, best, &routes, line) || self.ask_for_alibi(npc, line) {
            return true;
        }
        candidates.retain(|candidate| !candidate.question.is_farewell);
        let guessed = self.guess_questions(npc, &candidates, line, MIN_COVERAGE);
        self.choose_among(npc, guessed, &routes, line)
    }

    fn guess_questions<'r>(
        &self,
        npc: &Npc,
        candidates: &[Candidate<'r, 'a>],
        line: &[String],
        min_coverage: f32,
    ) -> Vec<Candidate<'r, 'a>> {
        let with_texts = candidates.iter().map(|candidate| {
            let Question { next, wordings, .. } = candidate.question;
            let node = next.as_ref().and_then(|next| npc.nodes.get(next));
            let answer = node.and_then(|node| self.render(&node.text));
            (*candidate, &wordings[..], answer.unwrap_or_default())
        });
        let wordings = &self.script.wordings;
        wordings.guess(line, with_texts, min_coverage, self.matcher.lexicon)
    }

    /// Whether a question may be asked without checking with the player. One shared word, as in "how tall is
    /// the tower", must not earn the clue of "the view from the tower".
    fn is_beyond_doubt(&self, npc: &Npc, candidate: Candidate<'_, 'a>, line: &[String]) -> bool {
        let (question, gist) = (candidate.question, self.matcher.gist(line));
        let shares_words = |wording: &Words| {
            let is_shared = |word: &String| wording.contains(word);
            gist.iter().filter(|word| is_shared(word)).count() >= 2 || line.iter().all(is_shared)
        };
        let is_covered = || {
            !self
                .guess_questions(npc, &[candidate], line, EARNING_COVERAGE)
                .is_empty()
        };
        (question.reveals.is_none() && question.reward.is_none())
            || self.holds_a_wording(line, &question.wordings)
            || (question.wordings.iter().any(shares_words) && is_covered())
    }

    fn holds_a_wording(&self, line: &[String], wordings: &[Words]) -> bool {
        let mut wordings = wordings.iter();
        wordings.any(|wording| self.matcher.position(line, wording).is_some())
    }

    fn choose_among(
        &mut self,
        npc: &'a Npc,
        mut best: Vec<Candidate<'_, 'a>>,
        routes: &[Route],
        line: &[String],
    ) -> bool {
        self.keep_nearest(&mut best, routes);
        let Some((route, node)) = best
            .first()
            .and_then(|first| Some((first.route, first.route.last()?)))
        else {
            return false;
        };
        if let Some(talk) = &mut self.talk {
            talk.path = route.clone();
        }
        match best[..] {
            [only] if self.is_beyond_doubt(npc, only, line) => {
                self.choose(npc, node, only.question)
            }
            [only] => {
                let mark = only.question.mark.clone();
                self.propose(npc, Proposal::Ask { mark })
            }
            _ => self.ask_which_question(&best),
        }
        true
    }

    pub(super) fn has_question_like(&self, line: &[String]) -> bool {
        self.talk_npc().is_some_and(|npc| {
            let routes = self.routes(npc);
            let candidates = self.candidates(npc, &routes, line);
            !self.best_questions(&candidates, line).is_empty()
        })
    }

    /// Whether the line matches a question of this node. This is stricter than `has_question_like`, for a
    /// line that could also be meant for a bot.
    pub(super) fn shares_words_with_a_question(
        &self,
        npc: &'a Npc,
        node: &SmolStr,
        line: &[String],
    ) -> bool {
        let questions = self.visible(npc, node).into_iter();
        let wordings = questions.map(|question| ((), &question.wordings[..]));
        !self.matcher.best(line, wordings).is_empty()
    }

    /// Returns the routes to the nodes that the player can ask from: the current node, then its ancestors,
    /// then the other nodes that the player has visited.
    fn routes(&self, npc: &'a Npc) -> Vec<Route> {
        let path = self.path();
        let lengths = (1..=path.len()).rev();
        let mut routes: Vec<Route> = lengths.map(|length| path[..length].to_vec()).collect();
        let mut seen = BTreeSet::from_iter(path.iter().cloned().chain([START]));
        let mut waiting = VecDeque::from(routes.clone());
        while let Some(route) = waiting.pop_front() {
            let questions = route
                .last()
                .into_iter()
                .flat_map(|node| self.visible(npc, node));
            let asked =
                questions.filter(|question| !question.is_farewell && self.has_asked(npc, question));
            for next in asked.filter_map(|question| question.next.clone()) {
                if seen.insert(next.clone()) {
                    let longer = [&route[..], &[next]].concat();
                    routes.push(longer.clone());
                    waiting.push_back(longer);
                }
            }
        }
        routes
    }

    /// Returns the questions that fit the line best. A line that holds a whole wording is the best match, and
    /// then one that is like one in its stems and synonyms.
    fn best_questions<'r>(
        &self,
        candidates: &[Candidate<'r, 'a>],
        line: &[String],
    ) -> Vec<Candidate<'r, 'a>> {
        let with_wordings = candidates
            .iter()
            .map(|candidate| (*candidate, &candidate.question.wordings[..]));
        let holds_one =
            |(_, wordings): &(Candidate, &[Words])| self.holds_a_wording(line, wordings);
        let held = self
            .matcher
            .best(line, with_wordings.clone().filter(holds_one));
        if held.is_empty() {
            self.script
                .wordings
                .best(line, with_wordings, self.matcher.lexicon)
        } else {
            held
        }
    }

    /// Of several questions, keeps those of the nearest node, and of its page on show if any are there.
    fn keep_nearest(&self, best: &mut Vec<Candidate>, routes: &[Route]) {
        let nearest_route = best.first().map(|first| first.route);
        best.retain(|candidate| Some(candidate.route) == nearest_route);
        let page = self.talk.as_ref().map_or(0, |talk| talk.page);
        let is_on_show = |candidate: &Candidate| {
            nearest_route == routes.first() && candidate.index / PAGE_LENGTH == page
        };
        if best.iter().any(is_on_show) {
            best.retain(is_on_show);
        }
    }

    /// Returns the visible questions on the routes. A negated line such as "not the red key" can only match a
    /// question that has a negation too.
    fn candidates<'r>(
        &self,
        npc: &'a Npc,
        routes: &'r [Route],
        line: &[String],
    ) -> Vec<Candidate<'r, 'a>> {
        let matcher = self.matcher;
        let is_negated = matcher.has_negation(line);
        let mut candidates = Vec::new();
        for route in routes {
            let questions = route
                .last()
                .into_iter()
                .flat_map(|node| self.visible(npc, node));
            for (index, question) in questions.enumerate() {
                if !is_negated
                    || question
                        .wordings
                        .iter()
                        .any(|wording| matcher.has_negation(wording))
                {
                    candidates.push(Candidate {
                        route,
                        index,
                        question,
                    });
                }
            }
        }
        candidates
    }

    fn ask_which_question(&mut self, candidates: &[Candidate]) {
        let entries = candidates
            .iter()
            .map(|candidate| self.numbered(candidate.index + 1, &candidate.question.text));
        self.tell("which_option", &[("choices", &self.either(entries))]);
        for candidate in candidates {
            self.offer(candidate.index + 1, &candidate.question.text, false);
        }
    }

    /// Gives the NPC's alibi if the line asks for it. Returns whether it did ask.
    fn ask_for_alibi(&mut self, npc: &'a Npc, line: &[String]) -> bool {
        let matcher = self.matcher;
        if matcher.split(line, "alibi").is_none() {
            return false;
        }
        let is_about_alibi = |question: &Question| {
            let mut wordings = question.wordings.iter();
            !question.is_farewell
                && wordings.any(|wording| matcher.split(wording, "alibi_options").is_some())
        };
        let path = self.path();
        let nodes = path.iter().rev().take(2).chain(path.first());
        if let Some((node, question)) = self.find_question(npc, nodes, is_about_alibi) {
            self.choose(npc, node, question);
            return true;
        }
        let character = self.script.character_of(npc);
        match character.and_then(|character| self.render(&character.alibi)) {
            Some(alibi) => self.tell("alibi", &[("npc", &npc.name), ("alibi", &alibi)]),
            None => self.tell_of("no_alibi", npc),
        }
        self.show_page(npc);
        true
    }
}
