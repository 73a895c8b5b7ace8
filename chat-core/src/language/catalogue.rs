//! Every meaning that a line can have, and the model that has learnt their examples.

use ahash::AHashMap;
use botchat_model::{Example, Model};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::intent::{Intent, Intents, THEME_PREFIX};
use super::line::{TaggedLine, hash_of};

pub(crate) struct Catalogue {
    pub model: Model,
    /// The model's labels in their order, and then the meanings that it has not learnt.
    entries: Vec<Entry>,
    by_name: AHashMap<SmolStr, usize>,
    /// The entry of each example, by the hash of its tokens.
    examples: AHashMap<u64, usize>,
}

/// An intent, a theme or a written answer.
pub(crate) struct Entry {
    pub name: SmolStr,
    /// The entry's own name, or for a theme the intent that it falls under.
    pub intent: SmolStr,
    /// Empty unless the entry is a theme.
    pub theme: SmolStr,
    pub traits: Intent,
}

/// The hashes of the examples, in runs that share a label.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ExampleHashes(Vec<(String, Vec<u64>)>);

impl ExampleHashes {
    pub fn of(examples: &[Example]) -> Self {
        let hashes = |run: &[Example]| {
            let hashes = run.iter().map(|example| hash_of(example.tokens.split(' ')));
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

impl Catalogue {
    pub fn new(model: Model, intents: &Intents, ExampleHashes(runs): &ExampleHashes) -> Self {
        let labels = model.labels();
        let is_learnt = |name: &&str| labels.binary_search_by(|it| it.as_str().cmp(name)).is_ok();
        let mut unlearnt: Vec<_> = intents.names().filter(|name| !is_learnt(name)).collect();
        unlearnt.sort_unstable();
        unlearnt.dedup();
        let entry = |name: &str| Entry {
            name: name.into(),
            intent: intents.reported(name).into(),
            theme: name.strip_prefix(THEME_PREFIX).unwrap_or_default().into(),
            traits: intents.get(name).clone(),
        };
        let names = labels.iter().map(String::as_str).chain(unlearnt);
        let entries: Vec<_> = names.map(entry).collect();
        let by_name: AHashMap<_, _> = entries.iter().map(|it| it.name.clone()).zip(0..).collect();
        let mut examples = AHashMap::with_capacity(runs.iter().map(|run| run.1.len()).sum());
        for (name, hashes) in runs {
            if let Some(&index) = by_name.get(name.as_str()) {
                examples.extend(hashes.iter().map(|hash| (*hash, index)));
            }
        }
        Self {
            model,
            entries,
            by_name,
            examples,
        }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// The entry that has this very line as an example.
    pub fn with_example(&self, line: &TaggedLine) -> Option<usize> {
        self.examples
            .get(&hash_of(line.tagged(line.whole())))
            .copied()
    }
}
