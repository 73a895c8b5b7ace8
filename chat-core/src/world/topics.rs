//! What a conversation is about.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::language::entities::{FIRST_NAME, NUMBER};

/// A topic is dropped at this age. Another question about the game adds 1, and any other talk 2.
const MAX_AGE: u8 = 4;

/// An entity's type and id.
pub(crate) type Topic = (SmolStr, SmolStr);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Topics {
    /// The last entity of each type, the latest last.
    #[serde(rename = "topic")]
    all: Vec<Topic>,
    /// How many of the topics in `all` came from the last line that named a thing.
    #[serde(default)]
    fresh_count: usize,
    /// The age of each type whose topic the talk has turned from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ages: Vec<(SmolStr, u8)>,
    /// The player's last line was about nothing in the game.
    #[serde(default)]
    has_drifted: bool,
}

impl Topics {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Topic> {
        self.all.iter()
    }

    /// Returns the topic that "it" would mean, among the types in `kinds`. It prefers a topic from the last
    /// line that named a thing, trying the types in order, and otherwise takes the latest topic.
    pub fn likeliest<'a>(&self, kinds: impl Iterator<Item = &'a str> + Clone) -> Option<&Topic> {
        let kinds = kinds.filter(|kind| ![NUMBER, FIRST_NAME].contains(kind));
        let fresh = &self.all[self.all.len().saturating_sub(self.fresh_count)..];
        let fresh_of = |kind| fresh.iter().find(|topic| topic.0 == kind);
        let is_wanted = |topic: &&Topic| kinds.clone().any(|kind| topic.0 == kind);
        kinds
            .clone()
            .find_map(fresh_of)
            .or_else(|| self.all.iter().rfind(is_wanted))
    }

    /// Makes the entities that one line names the latest topics. `named` has at most one entity of each type.
    pub fn update(&mut self, named: Vec<Topic>) {
        let is_replaced = |topic: &Topic| named.iter().any(|(kind, _)| *kind == topic.0);
        self.all.retain(|topic| !is_replaced(topic));
        self.ages
            .retain(|(aged, _)| named.iter().all(|(kind, _)| kind != aged));
        self.all.reserve_exact(named.len());
        for topic in &named {
            // "it" never means a number, so a number is stored as the oldest topic.
            let index = if topic.0 == NUMBER { 0 } else { self.all.len() };
            self.all.insert(index, topic.clone());
        }
        let thing_count = named.iter().filter(|(kind, _)| kind != NUMBER).count();
        if thing_count > 0 {
            self.fresh_count = thing_count;
        }
    }

    /// Counts a line that is about these types of thing, and drops the topics that the talk has left.
    pub fn age(&mut self, about: &[SmolStr], is_small_talk: bool) {
        self.has_drifted = is_small_talk;
        let earlier = std::mem::take(&mut self.ages);
        self.all.retain(|(kind, _)| {
            let age = earlier.iter().find(|it| it.0 == *kind).map_or(0, |it| it.1);
            let age = age.saturating_add(1 + u8::from(is_small_talk));
            let is_left = !about.contains(kind);
            self.ages
                .extend((is_left && age < MAX_AGE).then(|| (kind.clone(), age)));
            !is_left || age < MAX_AGE
        });
    }

    pub fn has_drifted(&self) -> bool {
        self.has_drifted
    }

    pub fn drop_types(&mut self, kinds: &[SmolStr]) {
        self.all.retain(|(kind, _)| !kinds.contains(kind));
    }
}
