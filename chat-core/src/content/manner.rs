//! Compiles `*.forms.toml`, `*.feelings.toml`, `*.themes.toml` and `*.aims.toml`.

use std::collections::{BTreeMap, BTreeSet};

use ahash::AHashSet;
use botchat_model::{Example, Model, Training};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::intents::{Declared, MAX_EXAMPLE_BYTES};
use super::sources::Sources;
use crate::language::aims::{self, Aim};
use crate::language::feeling::Feeling;
use crate::language::manner::{Sorter, marked_opening};
use crate::language::{Lexicon, Utterance};
use crate::pack::files::MannerEntry;

pub(super) const FORMS: &str = "forms";
pub(super) const FEELINGS: &str = "feelings";
pub(super) const THEMES: &str = "themes";
pub(super) const AIMS: &str = "aims";

/// What the packs say of the labels of one of the smaller models.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Labels {
    /// This includes any label that has no examples, as rules may still name it.
    pub names: Vec<SmolStr>,
    questions: BTreeSet<SmolStr>,
    open: BTreeSet<SmolStr>,
}

impl Labels {
    /// Also returns the examples. There are none unless there are two labels to tell apart.
    pub fn read(kind: &str, sources: &mut Sources, lexicon: &Lexicon) -> (Self, Vec<Example>) {
        let mut by_label = BTreeMap::<SmolStr, Vec<Example>>::new();
        let mut labels = Self::default();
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
            set_membership(&mut labels.questions, &label, written.question);
            set_membership(&mut labels.open, &label, written.open);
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
        labels.names = by_label.keys().cloned().collect();
        by_label.retain(|_, examples| !examples.is_empty());
        if by_label.len() < 2 {
            by_label.clear();
        }
        (labels, by_label.into_values().flatten().collect())
    }

    pub fn into_sorter(self, model: Option<Model>) -> Sorter {
        let mut sorter = Sorter::default();
        (sorter.questions, sorter.open) = (self.questions, self.open);
        if let Some(model) = model {
            sorter.set_model(model);
        }
        sorter
    }
}

pub(super) fn training(kind: &str) -> Training {
    let mut training = Training::default();
    if kind == FEELINGS {
        (training.has_broad_labels, training.epochs) = (true, 10);
    }
    training
}

/// Returns the first pack's examples of intents that are neither rude, sombre nor guarded. Later packs are left
/// out, so that an owner's edits cannot weaken the screen.
pub(super) fn civil_lines(declared: &Declared) -> Vec<String> {
    let examples = declared.examples.iter().zip(&declared.origins);
    let civil = examples.filter(|(example, (pack, _))| {
        let intent = declared.intents.get(&example.intent);
        *pack == 0 && !(intent.rude || intent.sombre || intent.guarded)
    });
    civil.map(|(example, _)| example.text.clone()).collect()
}

/// Teaches the lines that have no feeling yet as `plain`, which halves the false alerts on ordinary chat.
pub(super) fn add_as_plain(lines: Vec<String>, examples: &mut Vec<Example>, lexicon: &Lexicon) {
    let mut known: AHashSet<_> = examples.iter().map(|known| known.tokens.clone()).collect();
    if known.is_empty() {
        return;
    }
    let mut utterance = Utterance::default();
    for line in lines {
        lexicon.read_example(&line, false, &mut utterance);
        let plain = example(Feeling::Plain.name(), &utterance, lexicon);
        examples.extend(plain.filter(|plain| known.insert(plain.tokens.clone())));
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
