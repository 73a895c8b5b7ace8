//! Compiles `*.forms.toml`, `*.feelings.toml`, `*.themes.toml` and `*.aims.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use botchat_model::Example;
use smol_str::SmolStr;

use super::intents::MAX_EXAMPLE_BYTES;
use super::model_cache::{CachedModel, load_or_train};
use super::sources::Sources;
use crate::language::aims::{self, Aim};
use crate::language::feeling::Feeling;
use crate::language::manner::{Sorter, marked_opening};
use crate::language::{Lexicon, Utterance};
use crate::pack::Fault;
use crate::pack::files::MannerEntry;

pub(super) const FORMS: &str = "forms";
pub(super) const FEELINGS: &str = "feelings";
pub(super) const THEMES: &str = "themes";
pub(super) const AIMS: &str = "aims";

/// One of the smaller models, before it is trained.
pub(super) struct Untrained {
    /// Among them any that has no examples, as rules may still name it.
    pub labels: Vec<SmolStr>,
    examples: Vec<Example>,
    sorter: Sorter,
    cached: Option<CachedModel>,
}

impl Untrained {
    pub fn read(
        kind: &str,
        sources: &mut Sources,
        lexicon: &Lexicon,
        cache: Option<&Path>,
    ) -> Self {
        let mut by_label = BTreeMap::<SmolStr, Vec<Example>>::new();
        let mut sorter = Sorter::default();
        let mut utterance = Utterance::default();
        sources.each_entry(kind, |_, reader, entry| {
            let label = entry.id();
            if kind == FEELINGS && Feeling::named(&label).is_none() {
                return reader.report_unknown_key(&entry, &Feeling::ALL.map(Feeling::name));
            } else if kind == AIMS && Aim::named(&label).is_none() {
                return reader.report_unknown_key(&entry, &Aim::BY_NAME.map(|(name, _)| name));
            } else if label.is_empty() {
                return reader.report(entry.origin.error("a name needs a letter or a digit"));
            }
            let written: MannerEntry = reader.read(&entry).unwrap_or_default();
            set_membership(&mut sorter.questions, &label, written.question);
            set_membership(&mut sorter.open, &label, written.open);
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
                if kind == AIMS {
                    aims::read_example(text.get_ref(), lexicon, &mut utterance);
                } else {
                    lexicon.read_example(text.get_ref(), false, &mut utterance);
                }
                examples.extend(example(&label, &utterance, lexicon));
            }
        });
        let labels = by_label.keys().cloned().collect();
        let examples: Vec<_> = by_label.into_values().flatten().collect();
        // In a folder of its own, the model outlasts any number of edits to the intents.
        let cached = cache.map(|folder| CachedModel::start_loading(&folder.join(kind), &examples));
        Self {
            labels,
            examples,
            sorter,
            cached,
        }
    }

    /// There is no model unless there are two labels to tell apart.
    pub fn train(mut self, warnings: &mut Vec<Fault>) -> Result<Sorter, Fault> {
        let differ = |[a, b]: &[Example; 2]| a.label != b.label;
        if self.examples.array_windows().any(differ) {
            let (model, _) = load_or_train(&self.examples, self.cached, warnings, &mut |_, _| {})?;
            self.sorter.set_model(model);
        }
        Ok(self.sorter)
    }
}

fn example(label: &str, utterance: &Utterance, lexicon: &Lexicon) -> Option<Example> {
    let opening = marked_opening(utterance, lexicon);
    let marks = opening.iter().map(SmolStr::as_str);
    let tokens: Vec<_> = marks.chain(utterance.tagged()).collect();
    (!utterance.tokens.is_empty()).then(|| Example::new(label, tokens.join(" ")))
}

fn set_membership(set: &mut BTreeSet<SmolStr>, label: &SmolStr, is_member: Option<bool>) {
    match is_member {
        Some(true) => drop(set.insert(label.clone())),
        Some(false) => drop(set.remove(label)),
        None => {}
    }
}
