//! How often the examples use each word, which tells everyday words from names and typos.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::Tagger;
use crate::text::one_typo_apart;

/// How often the examples must use a word for it to count as such.
const EVERYDAY_COUNT: u32 = 3;
const VERY_COMMON_COUNT: u32 = 25;

/// How the examples use a word, other than in a name.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(from = "(u32, u32, u128)", into = "(u32, u32, u128)")]
pub(crate) struct Usage {
    example_count: u32,
    /// How many of those uses do not make it an everyday word, such as those in lessons.
    uncounted: u32,
    /// A bit for each intent whose examples use it.
    intents: u128,
}

impl From<(u32, u32, u128)> for Usage {
    fn from((example_count, uncounted, intents): (u32, u32, u128)) -> Self {
        Self {
            example_count,
            uncounted,
            intents,
        }
    }
}

impl From<Usage> for (u32, u32, u128) {
    fn from(usage: Usage) -> Self {
        (usage.example_count, usage.uncounted, usage.intents)
    }
}

impl Tagger {
    /// Notes a word that an example uses outside a name. It is never taken for a typo.
    pub fn count_example_word(&mut self, text: &str, intent_bit: u128) {
        let word = match self.words.get_mut(text) {
            Some(word) => word,
            None => self.words.entry(text.into()).or_default(),
        };
        word.usage.example_count += 1;
        word.usage.intents |= intent_bit;
    }

    /// Notes that one use of a word was in a lesson, which does not make it an everyday one.
    pub fn count_lesson_word(&mut self, text: &str) {
        if let Some(word) = self.words.get_mut(text) {
            word.usage.uncounted += 1;
        }
    }

    /// However often the examples use it, it is no everyday word.
    pub fn keep_rare(&mut self, text: &str) {
        if let Some(word) = self.words.get_mut(text) {
            word.usage.uncounted = word.usage.example_count;
        }
    }

    /// All that it has noted of the examples' words.
    pub fn usages(&self) -> Vec<(SmolStr, Usage)> {
        let used = self
            .words
            .iter()
            .filter(|(_, word)| word.usage.example_count > 0);
        used.map(|(text, word)| (text.clone(), word.usage))
            .collect()
    }

    pub fn restore_usages(&mut self, usages: &[(SmolStr, Usage)]) {
        self.words.reserve(usages.len());
        for (text, usage) in usages {
            self.words.entry(text.clone()).or_default().usage = *usage;
        }
    }

    pub fn is_everyday(&self, word: &str) -> bool {
        self.words.get(word).is_some_and(|word| {
            word.is_stop_word || word.usage.example_count >= EVERYDAY_COUNT + word.usage.uncounted
        })
    }

    /// Whether the word is an everyday one in the examples of this intent, or a very common one in any.
    pub fn is_usual_in(&self, word: &str, intent_bit: u128) -> bool {
        self.words.get(word).is_some_and(|word| {
            let needed = if word.usage.intents & intent_bit == 0 {
                VERY_COMMON_COUNT
            } else {
                EVERYDAY_COUNT
            };
            word.usage.example_count >= needed
        })
    }

    pub fn is_in_a_name(&self, word: &str) -> bool {
        let is_named = |word: &str| {
            self.words
                .get(word)
                .is_some_and(|word| word.number.is_some())
        };
        is_named(word)
            || self
                .plurals
                .singulars(word)
                .any(|singular| is_named(singular.stem))
    }

    pub fn knows(&self, word: &str) -> bool {
        self.words.contains_key(word)
    }

    /// Whether it could be a slip for a word that the examples often use.
    pub fn is_near_everyday(&self, text: &str) -> bool {
        self.words.iter().any(|(known, word)| {
            word.usage.example_count >= EVERYDAY_COUNT
                && known.len().abs_diff(text.len()) <= 1
                && one_typo_apart(known, text)
        })
    }
}
