//! Which questions a player can ask in an interview, and how they are shown.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::script::Question;
use super::{Encounter, Npc};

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

    /// The positions of a node's questions that are not yet asked, or under which a gate has opened since.
    pub(super) fn open_questions(&self, npc: &'a Npc, node: &SmolStr) -> Vec<usize> {
        let is_open = |question: &Question| {
            !self.has_asked(npc, question) || self.hides_news(npc, node, question)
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

    /// A page that no longer exists becomes the last.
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
                self.offer(key, self.message(&format!("{key}_label"), &[]), false);
            }
        }
    }

    fn has_asked(&self, npc: &Npc, question: &Question) -> bool {
        self.dealings(npc)
            .is_some_and(|past| question.marks().any(|mark| past.asked.contains(mark)))
    }

    fn hides_news(&self, npc: &'a Npc, from: &SmolStr, question: &Question) -> bool {
        // A tree may loop back, and what lies above does not count.
        let above = self.talk.iter().flat_map(|talk| talk.path.iter().cloned());
        let mut seen: BTreeSet<_> = above.chain([from.clone()]).collect();
        let mut nodes: Vec<_> = question.next.iter().cloned().collect();
        while let Some(node) = nodes.pop() {
            if !seen.insert(node.clone()) {
                continue;
            }
            for question in self.visible(npc, &node) {
                if !question.lock.conditions.is_empty() && !self.has_asked(npc, question) {
                    return true;
                }
                nodes.extend(question.next.iter().cloned());
            }
        }
        false
    }
}
