//! Compiles `*.forms.toml` and `*.feelings.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use botchat_model::{Example, Model};
use smol_str::SmolStr;

use super::intents::MAX_EXAMPLE_BYTES;
use super::model_cache::{CachedModel, load_or_train};
use super::sources::Sources;
use crate::language::feeling::Feeling;
use crate::language::{Lexicon, Utterance};
use crate::pack::Fault;
use crate::pack::files::MannerEntry;

/// What one of the two models will learn from.
pub(super) struct MannerExamples {
    pub labels: Vec<SmolStr>,
    examples: Vec<Example>,
    cached: Option<CachedModel>,
}

impl MannerExamples {
    pub fn of_forms(sources: &mut Sources, lexicon: &Lexicon, cache: Option<&Path>) -> Self {
        Self::read("forms", None, sources, lexicon, cache)
    }

    pub fn of_feelings(sources: &mut Sources, lexicon: &Lexicon, cache: Option<&Path>) -> Self {
        let names = Feeling::ALL.map(Feeling::name);
        Self::read("feelings", Some(&names), sources, lexicon, cache)
    }

    /// `None` unless there are two labels to tell apart.
    pub fn into_model(self, warnings: &mut Vec<Fault>) -> Result<Option<Model>, Fault> {
        if self.labels.len() < 2 {
            return Ok(None);
        }
        let (model, _) = load_or_train(&self.examples, self.cached, warnings, &mut |_, _| {})?;
        Ok(Some(model))
    }

    fn read(
        kind: &str,
        allowed_labels: Option<&[&str]>,
        sources: &mut Sources,
        lexicon: &Lexicon,
        cache: Option<&Path>,
    ) -> Self {
        let mut by_label = BTreeMap::<SmolStr, Vec<Example>>::new();
        let mut utterance = Utterance::default();
        sources.each_entry(kind, |_, reader, entry| {
            let label = entry.id();
            if let Some(allowed) = allowed_labels
                && !allowed.contains(&label.as_str())
            {
                return reader.report_unknown_key(&entry, allowed);
            } else if label.is_empty() {
                return reader.report(entry.origin.error("a form needs a name"));
            }
            let written: MannerEntry = reader.read(&entry).unwrap_or_default();
            let examples = by_label.entry(label.clone()).or_default();
            if written.replace {
                examples.clear();
            }
            for text in written.examples {
                if text.get_ref().len() > MAX_EXAMPLE_BYTES {
                    let message = format!("an example may have {MAX_EXAMPLE_BYTES} bytes at most");
                    reader.report(reader.origin(text.span()).error(message));
                    continue;
                }
                lexicon.read_example(text.get_ref(), false, &mut utterance);
                let tokens: Vec<_> = utterance.tagged().collect();
                if !tokens.is_empty() {
                    examples.push(Example::new(label.as_str(), tokens.join(" ")));
                }
            }
        });
        by_label.retain(|_, examples| !examples.is_empty());
        let labels = by_label.keys().cloned().collect();
        let examples: Vec<_> = by_label.into_values().flatten().collect();
        // In a folder of its own, the model outlasts any number of edits to the intents.
        let cached = cache.map(|folder| CachedModel::start_loading(&folder.join(kind), &examples));
        Self {
            labels,
            examples,
            cached,
        }
    }
}
