//! Which questions a player can ask, and how they are shown.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::script::Question;
use super::{Encounter, Npc};
use crate::world::npc_state::Talk;

pub(super) const PAGE_LENGTH: usize = 3;

/// The part of an interview that is on show.
pub(super) struct Page {
    node: SmolStr,
    number: usize,
    has_node_above: bool,
}

impl<'a> Encounter<'a> {
    /// A node's questions that are not locked.
    pub(super) fn visible(&self, npc: &'a Npc, node: &SmolStr) -> Vec<&'a Question> {
        let questions = npc
            .nodes
            .get(node)
            .into_iter()
            .flat_map(|node| &node.questions);
        questions
            .filter(|question| self.holds(&question.lock.conditions))
            .collect()
    }

    /// Fills in the line's menu, so that every line of an open talk lists all that the player can choose
    /// next.
    pub(super) fn complete_menu(&mut self, npc: &'a Npc) {
        let awaits_answer = |talk: &Talk| talk.accusing.is_some() || talk.proposal.is_some();
        if self.talk.as_ref().is_some_and(awaits_answer) {
            return;
        }
        if self.line.options.is_empty() && self.is_interviewing() {
            self.offer_page(npc, &[]);
        } else if self.line.options.is_empty() && !npc.is_creature {
            self.offer_topics(npc);
        }
        if let Some(key) = self.case_option(npc).filter(|key| npc.topic(key).is_none()) {
            self.offer_labelled(key);
        }
    }

    /// Returns the positions of a node's open questions: those not yet asked, and those that lead to an
    /// unasked question with a lock, a clue or a reward. With `counts_small_talk`, leading to any unasked
    /// question is enough.
    pub(super) fn open_questions(
        &self,
        npc: &'a Npc,
        node: &SmolStr,
        counts_small_talk: bool,
    ) -> Vec<usize> {
        let counts = |question: &Question| {
            let is_gated = !question.lock.conditions.is_empty();
            let is_news = is_gated || question.reveals.is_some() || question.reward.is_some();
            is_news || (counts_small_talk && !question.is_farewell)
        };
        let is_open = |question: &Question| {
            !self.has_asked(npc, question) || self.leads_to_unasked(npc, node, question, counts)
        };
        let questions = self.visible(npc, node).into_iter().enumerate();
        questions
            .filter(|(_, question)| !question.is_farewell && is_open(question))
            .map(|(index, _)| index)
            .collect()
    }

    /// Lists the current page by number.
    pub(super) fn show_page(&mut self, npc: &'a Npc) {
        let Some(Page {
            node,
            number: page,
            has_node_above,
        }) = self.clamp_page(npc)
        else {
            return;
        };
        let questions = self.visible(npc, &node);
        for (number, question) in (1..)
            .zip(&questions)
            .skip(page * PAGE_LENGTH)
            .take(PAGE_LENGTH)
        {
            let entry = self.numbered(number, &question.text);
            self.line.prompt.push(if entry.ends_with(['.', '?', '!']) {
                entry
            } else {
                entry + "."
            });
        }
        let hints = [
            ("more", (page + 1) * PAGE_LENGTH < questions.len()),
            ("previous", page > 0),
            ("back", has_node_above),
        ];
        for (key, is_hinted) in hints {
            if is_hinted {
                self.line.prompt.push(self.message(key, &[]));
            }
        }
        self.offer_page(npc, &[]);
    }

    /// Names the questions not yet asked, and turns to the page of the first.
    pub(super) fn show_open(&mut self, npc: &'a Npc, node: &SmolStr, open: &[usize]) {
        let questions = self.visible(npc, node);
        let named = &open[..open.len().min(PAGE_LENGTH)];
        let texts: Vec<_> = named
            .iter()
            .map(|index| questions[*index].text.as_str())
            .collect();
        self.line
            .prompt
            .push(self.message("unasked", &[("questions", &texts.join(", "))]));
        if let Some(talk) = &mut self.talk {
            talk.page = named.first().map_or(0, |index| index / PAGE_LENGTH);
        }
        self.offer_page(npc, named);
    }

    /// Returns the current page, first moving to the last page if the current one no longer exists.
    pub(super) fn clamp_page(&mut self, npc: &'a Npc) -> Option<Page> {
        let node = self.talk.as_ref()?.path.last()?.clone();
        let last_page = self.visible(npc, &node).len().saturating_sub(1) / PAGE_LENGTH;
        let talk = self.talk.as_mut()?;
        talk.page = talk.page.min(last_page);
        Some(Page {
            node,
            number: talk.page,
            has_node_above: talk.path.len() > 1,
        })
    }

    fn offer_page(&mut self, npc: &'a Npc, also: &[usize]) {
        let Some(Page {
            node,
            number: page,
            has_node_above,
        }) = self.clamp_page(npc)
        else {
            return;
        };
        let questions = self.visible(npc, &node);
        let mut has_farewell = false;
        for (index, question) in questions
            .iter()
            .enumerate()
            .filter(|(index, _)| index / PAGE_LENGTH == page || also.contains(index))
        {
            has_farewell |= question.is_farewell;
            self.offer(index + 1, &question.text, self.has_asked(npc, question));
        }
        let has_more = (page + 1) * PAGE_LENGTH < questions.len();
        for (key, is_offered) in [
            ("more", has_more),
            ("previous", page > 0),
            ("back", has_node_above),
            ("goodbye", !has_farewell),
        ] {
            if is_offered {
                self.offer_labelled(key);
            }
        }
    }

    pub(super) fn has_asked(&self, npc: &Npc, question: &Question) -> bool {
        self.dealings(npc)
            .is_some_and(|past| question.marks().any(|mark| past.asked.contains(mark)))
    }

    fn leads_to_unasked(
        &self,
        npc: &'a Npc,
        from: &SmolStr,
        question: &Question,
        counts: impl Fn(&Question) -> bool,
    ) -> bool {
        // A tree may loop back on itself, and the nodes already on the path do not count.
        let above = self.talk.iter().flat_map(|talk| talk.path.iter().cloned());
        let mut seen: BTreeSet<_> = above.chain([from.clone()]).collect();
        let mut nodes: Vec<_> = question.next.iter().cloned().collect();
        while let Some(node) = nodes.pop() {
            if !seen.insert(node.clone()) {
                continue;
            }
            for question in self.visible(npc, &node) {
                if counts(question) && !self.has_asked(npc, question) {
                    return true;
                }
                nodes.extend(question.next.clone().filter(|_| !question.is_farewell));
            }
        }
        false
    }
}
