//! An exact-match table, which makes sure that a training example always gets its own label.
//!
//! The model weighs each intent alike, so it may misclassify one of the thousands of examples of `other`. A
//! pack author who has listed that very line under an intent expects it to get that intent.

use ahash::AHashMap;
use botchat_model::{Example, Model};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// From the hash of an example's tokens to its label in the model.
pub(crate) struct Taught(AHashMap<u64, usize>);

/// The hashes of the examples, in runs that share a label.
#[derive(Serialize, Deserialize)]
pub(crate) struct ExampleHashes(Vec<(String, Vec<u64>)>);

impl ExampleHashes {
    pub fn of(examples: &[Example]) -> Self {
        let hashes = |run: &[Example]| {
            let hashes = run.iter().map(|example| hash(example.tokens.split(' ')));
            (run[0].label.clone(), hashes.collect())
        };
        Self(
            examples
                .chunk_by(|a, b| a.label == b.label)
                .map(hashes)
                .collect(),
        )
    }
}

impl Taught {
    pub fn new(ExampleHashes(runs): &ExampleHashes, model: &Model) -> Self {
        let example_count = runs.iter().map(|(_, hashes)| hashes.len()).sum();
        let mut labels = AHashMap::with_capacity(example_count);
        for (name, hashes) in runs {
            if let Ok(label) = model.labels().binary_search(name) {
                labels.extend(hashes.iter().map(|hash| (*hash, label)));
            }
        }
        Self(labels)
    }

    pub fn label<'a>(&self, tokens: impl Iterator<Item = &'a str>) -> Option<usize> {
        self.0.get(&hash(tokens)).copied()
    }
}

fn hash<'a>(tokens: impl Iterator<Item = &'a str>) -> u64 {
    tokens.fold(0, |hash, token| xxh3_64_with_seed(token.as_bytes(), hash))
}
