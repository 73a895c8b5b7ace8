//! The lists of texts that a slot's values stand for.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use smol_str::SmolStr;

use crate::language::entities::{Entities, Kind};
use crate::language::plurals::Plurals;
use crate::text::{fold, slug, words};

/// The texts that a slot's values stand for.
#[derive(Debug, Clone, Default)]
pub struct OptionList {
    options: BTreeMap<u32, Label>,
    pub(crate) default: Option<String>,
    /// The type of entity that the options name. It is worked out when first needed.
    kind: OnceLock<Option<SmolStr>>,
}

#[derive(Debug, Clone)]
struct Label {
    text: String,
    words: Vec<SmolStr>,
}

impl OptionList {
    /// Every key and its text. A negative key fits only a slot of four bytes.
    pub fn iter(&self) -> impl Iterator<Item = (i32, &str)> {
        self.options
            .iter()
            .map(|(key, label)| (key.cast_signed(), label.text.as_str()))
    }

    pub(crate) fn text(&self, key: u32) -> Option<&str> {
        Some(&self.options.get(&key)?.text)
    }

    /// Returns the entity type that knows the most options, if it knows at least a third of them.
    pub(super) fn kind(&self, entities: &Entities) -> Option<&SmolStr> {
        let known_count = |kind: &Kind| {
            let labels = self.options.values();
            labels
                .filter(|label| kind.find(&label.text).is_some())
                .count()
        };
        let likeliest = || {
            let counted = entities.kinds.iter().map(|kind| (known_count(kind), kind));
            let (count, kind) = counted.rev().max_by_key(|(count, _)| *count)?;
            (count * 3 >= self.options.len()).then(|| kind.name.clone())
        };
        self.kind.get_or_init(likeliest).as_ref()
    }

    pub(crate) fn insert(&mut self, key: u32, text: String) {
        let words = folded_words(&text);
        self.options.insert(key, Label { text, words });
    }

    /// Returns the key of the option that matches one of these names, or else of the longest option whose
    /// words all occur in one of them.
    pub(super) fn key_for<'a>(
        &self,
        names: impl Iterator<Item = &'a str>,
        plurals: &Plurals,
    ) -> Option<u32> {
        let is_same = |a: &SmolStr, b: &SmolStr| {
            a.as_bytes().first() == b.as_bytes().first() && plurals.are_one_word(a, b)
        };
        let mut partial_key = None;
        let mut partial_length = 0;
        for name in names {
            let name_words = folded_words(name);
            let is_alike = |label: &Label| {
                label.words.len() == name_words.len()
                    && label
                        .words
                        .iter()
                        .zip(&name_words)
                        .all(|(a, b)| is_same(a, b))
            };
            let alike = self.options.iter().filter(|(_, label)| is_alike(label));
            if let Some((key, _)) = alike.min_by_key(|(_, label)| slug(&label.text) != slug(name)) {
                return Some(*key);
            }
            let is_in_name = |word| name_words.iter().any(|other| is_same(word, other));
            for (key, label) in &self.options {
                if label.words.len() > partial_length && label.words.iter().all(is_in_name) {
                    partial_key = Some(*key);
                    partial_length = label.words.len();
                }
            }
        }
        partial_key
    }
}

fn folded_words(text: &str) -> Vec<SmolStr> {
    words(&fold(text)).map(SmolStr::from).collect()
}
