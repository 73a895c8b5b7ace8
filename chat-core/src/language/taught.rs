//! Makes sure that an example means what it is filed under.
//!
//! The model weighs each intent alike, so it may get one of the thousands of examples of `other` wrong.
//! An owner who has put that very line there expects it to hold.

use ahash::AHashMap;
use botchat_model::{Example, Model};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// From the hash of an example's tokens to its label in the model.
pub(crate) struct Taught(AHashMap<u64, usize>);

impl Taught {
    pub fn new(examples: &[Example], model: &Model) -> Self {
        let entry = |example: &Example| {
            let label = model.labels().binary_search(&example.label).ok()?;
            Some((hash(example.tokens.split(' ')), label))
        };
        Self(examples.iter().filter_map(entry).collect())
    }

    pub fn label<'a>(&self, tokens: impl Iterator<Item = &'a str>) -> Option<usize> {
        self.0.get(&hash(tokens)).copied()
    }
}

fn hash<'a>(tokens: impl Iterator<Item = &'a str>) -> u64 {
    tokens.fold(0, |hash, token| xxh3_64_with_seed(token.as_bytes(), hash))
}
