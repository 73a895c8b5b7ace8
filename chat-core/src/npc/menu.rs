//! Which questions a player can ask in an interview, and how they are shown.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::{Encounter, Npc};
use crate::message::Fact;
use crate::pack::npc_files::Question;
use crate::text::slug;

pub(super) const PAGE_LENGTH: usize = 3;

/// What records that a question was asked. It survives the questions being reordered.
pub(super) fn mark(node: &str, question: &Question) -> String {
    format!("{node}/{}", slug(&question.text))
}

impl<'a> Encounter<'a, '_> {
    /// A node's questions that the player has the clues and the level for.
    pub(super) fn visible(&self, npc: &'a Npc, node: &SmolStr) -> Vec<&'a Question> {
        let level = match self.player.fact(&slug(&self.settings.level_fact)) {
            Some(Fact::Integer(level)) => *level as f64,
            Some(Fact::Number(level)) => *level,
            _ => 0.0,
        };
        let questions = npc
            .node(node)
            .into_iter()
            .flat_map(|node| &node.options)
            .map(|question| question.get_ref());
        let has_clues = |question: &Question| {
            question
                .requires
                .iter()
                .all(|clue| self.progress.clues.contains(&clue.0))
        };
        questions
            .filter(|question| {
                has_clues(question)
                    && question
                        .level
                        .is_none_or(|needed| level >= f64::from(needed))
            })
            .collect()
    }

    pub(super) fn is_farewell(&self, question: &Question) -> bool {
        question.farewell.unwrap_or_else(|| {
            self.matcher
                .is_command(&self.matcher.words(&question.text), "goodbye")
        })
    }

    /// The positions of a node's questions that are not yet asked, or under which a gate has opened since.
    pub(super) fn open_questions(&self, npc: &'a Npc, node: &SmolStr) -> Vec<usize> {
        let is_open = |question: &Question| {
            !self.has_asked(npc, node, question) || self.hides_news(npc, node, question)
        };
        let questions = self.visible(npc, node).into_iter().enumerate();
        questions
            .filter(|(_, question)| !self.is_farewell(question) && is_open(question))
            .map(|(index, _)| index)
            .collect()
    }

    /// Lists the current page by number.
    pub(super) fn show_page(&mut self, npc: &'a Npc) {
        let Some((node, page, depth)) = self.clamp_page(npc) else {
            return;
        };
        let questions = self.visible(npc, &node);
        for (number, question) in (1..)
            .zip(&questions)
            .skip(page * PAGE_LENGTH)
            .take(PAGE_LENGTH)
        {
            let entry = self.script.message(
                "option",
                &[
                    ("number", &usize::to_string(&number)),
                    ("option", &question.text),
                ],
            );
            self.prompt.push(if entry.ends_with(['.', '?', '!']) {
                entry
            } else {
                entry + "."
            });
        }
        let hints = [
            ("more", (page + 1) * PAGE_LENGTH < questions.len()),
            ("previous", page > 0),
            ("back", depth > 1),
        ];
        self.prompt.extend(
            hints
                .iter()
                .filter(|hint| hint.1)
                .map(|hint| self.script.message(hint.0, &[])),
        );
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
        self.prompt.push(
            self.script
                .message("unasked", &[("questions", &texts.join(", "))]),
        );
        if let Some(talk) = &mut self.talk {
            talk.page = named.first().map_or(0, |index| index / PAGE_LENGTH);
        }
        self.offer_page(npc, named);
    }

    /// The current node, the page, and how long the path is. A page that no longer exists becomes the last.
    pub(super) fn clamp_page(&mut self, npc: &'a Npc) -> Option<(SmolStr, usize, usize)> {
        let node = self.talk.as_ref()?.path.last()?.clone();
        let last_page = self.visible(npc, &node).len().saturating_sub(1) / PAGE_LENGTH;
        let talk = self.talk.as_mut()?;
        talk.page = talk.page.min(last_page);
        Some((node, talk.page, talk.path.len()))
    }

    fn offer_page(&mut self, npc: &'a Npc, also: &[usize]) {
        let Some((node, page, depth)) = self.clamp_page(npc) else {
            return;
        };
        let questions = self.visible(npc, &node);
        let mut has_farewell = false;
        for (index, question) in questions
            .iter()
            .enumerate()
            .filter(|(index, _)| index / PAGE_LENGTH == page || also.contains(index))
        {
            has_farewell |= self.is_farewell(question);
            self.offer(
                index + 1,
                &question.text,
                self.has_asked(npc, &node, question),
            );
        }
        let has_more = (page + 1) * PAGE_LENGTH < questions.len();
        for (key, is_offered) in [
            ("more", has_more),
            ("previous", page > 0),
            ("back", depth > 1),
            ("goodbye", !has_farewell),
        ] {
            if is_offered {
                self.offer(
                    key,
                    self.script.message(&format!("{key}_label"), &[]),
                    false,
                );
            }
        }
    }

    fn has_asked(&self, npc: &Npc, node: &str, question: &Question) -> bool {
        self.dealings(npc)
            .is_some_and(|past| past.asked.contains(&mark(node, question)))
    }

    fn hides_news(&self, npc: &'a Npc, from: &SmolStr, question: &Question) -> bool {
        // A tree may loop back, and what lies above does not count.
        let above = self.talk.iter().flat_map(|talk| talk.path.iter().cloned());
        let mut seen: BTreeSet<_> = above.chain([from.clone()]).collect();
        let mut nodes: Vec<_> = question.next.iter().map(|next| next.0.clone()).collect();
        while let Some(node) = nodes.pop() {
            if !seen.insert(node.clone()) {
                continue;
            }
            for question in self.visible(npc, &node) {
                if (!question.requires.is_empty() || question.level.is_some())
                    && !self.has_asked(npc, &node, question)
                {
                    return true;
                }
                nodes.extend(question.next.iter().map(|next| next.0.clone()));
            }
        }
        false
    }
}
