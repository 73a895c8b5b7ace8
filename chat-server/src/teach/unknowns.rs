//! Lines that were not understood. They are kept in memory only, and say nothing of who typed them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use botchat_core::message::Weighted;
use botchat_core::{Content, Utterance};
use parking_lot::Mutex;
use serde::Serialize;

const MAX_LINE_COUNT: usize = 500;
/// The share of letter pairs that two lines must have in common to be grouped.
const SIMILARITY: f64 = 0.6;

/// By normalised text.
#[derive(Default)]
pub(crate) struct Unknowns(Mutex<BTreeMap<String, Line>>);

#[derive(Clone, Serialize)]
struct Line {
    text: String,
    count: u64,
}

#[derive(Serialize)]
pub(crate) struct Group {
    count: u64,
    lines: Vec<Line>,
    suggestions: Vec<Weighted>,
    #[serde(skip)]
    first: String,
}

impl Unknowns {
    /// When it is full, the rarest line makes room.
    pub fn add(&self, text: &str, normalised: &str) {
        let mut lines = self.0.lock();
        if lines.len() >= MAX_LINE_COUNT && !lines.contains_key(normalised) {
            let rarest = lines
                .iter()
                .min_by_key(|(_, line)| line.count)
                .map(|(key, _)| key.clone());
            if let Some(key) = rarest {
                lines.remove(&key);
            }
        }
        if !normalised.is_empty() {
            lines
                .entry(normalised.into())
                .or_insert_with(|| Line {
                    text: text.trim().into(),
                    count: 0,
                })
                .count += 1;
        }
    }

    /// Those that this content still does not understand, most frequent first.
    pub fn groups(&self, content: &Content, threshold: f32) -> Vec<Group> {
        let mut lines = Vec::from_iter(self.0.lock().clone());
        lines.sort_by_key(|(_, line)| Reverse(line.count));
        let mut groups = Vec::<Group>::new();
        let mut utterance = Utterance::default();
        for (normalised, line) in lines {
            content.understand(&normalised, &mut utterance);
            if utterance.confidence() >= threshold {
                continue;
            }
            match groups
                .iter_mut()
                .find(|group| strsim::sorensen_dice(&group.first, &normalised) >= SIMILARITY)
            {
                Some(group) => {
                    group.count += line.count;
                    group.lines.push(line);
                }
                None => groups.push(Group {
                    count: line.count,
                    lines: vec![line],
                    suggestions: content.likely_intents(&utterance),
                    first: normalised,
                }),
            }
        }
        groups.sort_by_key(|group| Reverse(group.count));
        groups
    }
}
