//! Lines that were not understood. They are kept in memory only, and never shown with who typed them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::hash::{BuildHasher, RandomState};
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
/// A line that more players than this have typed tells nothing about any one of them.
const MAX_SPEAKER_COUNT: usize = 32;

pub(crate) struct Unknowns {
    kept: Mutex<Kept>,
    keeps_whispers: bool,
    hasher: RandomState,
}

#[derive(Default)]
struct Kept {
    /// By normalised text.
    lines: BTreeMap<String, Line>,
    /// The hashes of the lines that the owner has dismissed, the oldest first.
    dismissed: VecDeque<u64>,
}

#[derive(Clone, Serialize)]
struct Line {
    text: String,
    count: u64,
    /// How often each player has typed it, by a hash of the world and the id, so that `forget` can find it.
    #[serde(skip)]
    speakers: BTreeMap<u64, u64>,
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
    pub fn new(keeps_whispers: bool) -> Self {
        Self {
            kept: Mutex::default(),
            keeps_whispers,
            hasher: RandomState::new(),
        }
    }

    /// Takes the lines that a world's engine has not understood.
    pub fn collect(&self, world: &str, engine: &mut Engine) {
        for line in engine.take_unknown_lines() {
            if self.keeps_whispers || !line.is_whisper {
                let speaker = self.hasher.hash_one((world, &*line.player));
                self.add(line.text, speaker, engine.content());
            }
        }
    }

    /// Erases what a player has typed. A line that others have typed too stays, with their count.
    pub fn forget(&self, world: &str, player: &str) {
        let speaker = self.hasher.hash_one((world, player));
        self.kept.lock().lines.retain(|_, line| {
            line.count -= line.speakers.remove(&speaker).unwrap_or(0);
            line.count > 0
        });
    }

    /// Counts a line. When `MAX_LINE_COUNT` lines are kept, the rarest is dropped to make room for a new one.
    fn add(&self, text: String, speaker: u64, content: &Arc<Content>) {
        let mut utterance = Utterance::default();
        content.understand(&text, &mut utterance);
        let normalised = normalised_text(&utterance);
        let Kept { lines, dismissed } = &mut *self.kept.lock();
        if normalised.is_empty() || dismissed.contains(&self.hasher.hash_one(&normalised)) {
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
            speakers: BTreeMap::new(),
            missed_by: Weak::new(),
        });
        line.count += 1;
        if line.speakers.len() < MAX_SPEAKER_COUNT || line.speakers.contains_key(&speaker) {
            *line.speakers.entry(speaker).or_default() += 1;
        }
        line.missed_by = Arc::downgrade(content);
    }

    /// Drops these lines, and keeps them out when they are said again. Returns how many were dropped.
    pub fn dismiss(&self, texts: &HashSet<String>) -> usize {
        let Kept { lines, dismissed } = &mut *self.kept.lock();
        let count_before = lines.len();
        let gone = lines.extract_if(.., |_, line| texts.contains(&line.text));
        dismissed.extend(gone.map(|(normalised, _)| self.hasher.hash_one(normalised)));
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
        let mut lines = Vec::from_iter(self.kept.lock().lines.clone());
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
