//! Lines that were not understood. They are kept in memory only, and say nothing of who typed them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::{Arc, Weak};

use botchat_core::message::Weighted;
use botchat_core::{Content, Engine, Utterance};
use parking_lot::Mutex;
use serde::Serialize;

use super::Lesson;
use super::similar::Grouper;

const OTHER: &str = "other";
const MAX_LINE_COUNT: usize = 500;
const MAX_DISMISSED_COUNT: usize = 2000;

#[derive(Default)]
pub(crate) struct Unknowns(Mutex<Kept>);

/// Both `lines` and `dismissed` identify a line by its normalised text.
#[derive(Default)]
struct Kept {
    lines: BTreeMap<String, Line>,
    /// The lines that the owner has dismissed, the oldest first.
    dismissed: VecDeque<String>,
}

#[derive(Clone, Serialize)]
struct Line {
    text: String,
    count: u64,
    /// The content that last failed to understand it.
    #[serde(skip)]
    missed_by: Weak<Content>,
}

#[derive(Serialize)]
pub(crate) struct Group {
    count: u64,
    lines: Vec<Line>,
    suggestions: Vec<Weighted>,
}

impl Unknowns {
    /// Takes the lines that an engine has not understood.
    pub fn collect(&self, engine: &mut Engine) {
        for text in engine.take_unknown_lines() {
            self.add(text, engine.content());
        }
    }

    /// Counts a line. When `MAX_LINE_COUNT` lines are kept, the rarest is dropped to make room for a new one.
    fn add(&self, text: String, content: &Arc<Content>) {
        let mut utterance = Utterance::default();
        content.understand(&text, &mut utterance);
        let normalised = normalised_text(&utterance);
        let Kept { lines, dismissed } = &mut *self.0.lock();
        if normalised.is_empty() || dismissed.contains(&normalised) {
            return;
        }
        if lines.len() >= MAX_LINE_COUNT && !lines.contains_key(&normalised) {
            let rarest = lines
                .iter()
                .min_by_key(|(_, line)| line.count)
                .map(|(key, _)| key.clone());
            if let Some(key) = rarest {
                lines.remove(&key);
            }
        }
        let line = lines.entry(normalised).or_insert(Line {
            text,
            count: 0,
            missed_by: Weak::new(),
        });
        line.count += 1;
        line.missed_by = Arc::downgrade(content);
    }

    /// Drops these lines, and keeps them out when they are said again. Returns how many were dropped.
    pub fn dismiss(&self, texts: &HashSet<String>) -> usize {
        let Kept { lines, dismissed } = &mut *self.0.lock();
        let count_before = lines.len();
        let gone = lines.extract_if(.., |_, line| texts.contains(&line.text));
        dismissed.extend(gone.map(|(normalised, _)| normalised));
        dismissed.drain(..dismissed.len().saturating_sub(MAX_DISMISSED_COUNT));
        count_before - lines.len()
    }

    /// Returns groups of similar lines, the most frequent first. It leaves out lines that newer content
    /// understands, and lines that have been taught as `other`.
    pub fn groups(&self, content: &Arc<Content>, threshold: f32, lessons: &[Lesson]) -> Vec<Group> {
        let mut utterance = Utterance::default();
        let off_topic: HashSet<_> = lessons
            .iter()
            .filter(|lesson| lesson.intent == OTHER)
            .map(|lesson| {
                content.read_example(&lesson.text, &mut utterance);
                normalised_text(&utterance)
            })
            .collect();
        let mut lines = Vec::from_iter(self.0.lock().lines.clone());
        lines.sort_by_key(|(_, line)| Reverse(line.count));
        let mut grouper = Grouper::default();
        let mut groups = Vec::<Group>::new();
        for (normalised, line) in lines {
            content.understand(&line.text, &mut utterance);
            let is_newer = line.missed_by.as_ptr() != Arc::as_ptr(content);
            let has_meaning =
                utterance.confidence() >= threshold && utterance.intent(threshold) != OTHER;
            if (is_newer && has_meaning) || off_topic.contains(&normalised) {
                continue;
            }
            match groups.get_mut(grouper.group_of(&normalised)) {
                Some(group) => {
                    group.count += line.count;
                    group.lines.push(line);
                }
                None => groups.push(Group {
                    count: line.count,
                    lines: vec![line],
                    suggestions: content.likely_intents(&utterance),
                }),
            }
        }
        groups.sort_by_key(|group| Reverse(group.count));
        groups
    }
}

fn normalised_text(utterance: &Utterance) -> String {
    utterance.tokens().collect::<Vec<_>>().join(" ")
}
