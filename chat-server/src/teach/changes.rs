//! Finds the packs' examples that are classified differently after retraining.

use std::collections::HashSet;

use botchat_core::tooling::Labelled;
use botchat_core::{Content, Utterance};
use serde::Serialize;

const MAX_SHOWN_COUNT: usize = 50;

#[derive(Serialize)]
pub(super) struct Comparison {
    /// The changed examples that share a word with the lesson.
    changes: Changes,
    /// The other changed examples. Any retraining flips a few borderline ones, whatever the lesson.
    unrelated_changes: Changes,
}

#[derive(Serialize)]
struct Changes {
    count: usize,
    /// The changes to show. Examples that were classified correctly before come first.
    shown: Vec<Change>,
}

#[derive(Serialize)]
struct Change {
    text: String,
    /// The intent that it is an example of.
    intent: String,
    before: String,
    after: String,
}

impl Comparison {
    pub fn of<'a>(
        taught: &str,
        examples: impl Iterator<Item = &'a Labelled>,
        before: &Content,
        after: &Content,
        threshold: f32,
    ) -> Self {
        let mut lesson = Utterance::default();
        after.read_example(taught, &mut lesson);
        let taught_words: HashSet<_> = lesson.tagged().filter(|word| *word != "?").collect();
        let (mut old, mut new) = (Utterance::default(), Utterance::default());
        let (mut related, mut unrelated) = (Vec::new(), Vec::new());
        let mut seen = HashSet::from([taught]);
        for example in examples.filter(|example| seen.insert(&example.text)) {
            before.understand_example(&example.text, &mut old);
            after.understand_example(&example.text, &mut new);
            let old_intent = old.intent(threshold);
            let new_intent = new.intent(threshold);
            if old_intent == new_intent {
                continue;
            }
            let change = Change {
                text: example.text.clone(),
                intent: example.intent.to_string(),
                before: old_intent.into(),
                after: new_intent.into(),
            };
            if new.tagged().any(|word| taught_words.contains(word)) {
                related.push(change);
            } else {
                unrelated.push(change);
            }
        }
        Self {
            changes: related.into(),
            unrelated_changes: unrelated.into(),
        }
    }
}

impl From<Vec<Change>> for Changes {
    fn from(mut shown: Vec<Change>) -> Self {
        let count = shown.len();
        shown.sort_by_key(|change| change.before != change.intent);
        shown.truncate(MAX_SHOWN_COUNT);
        Self { count, shown }
    }
}
