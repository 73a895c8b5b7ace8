//! Compiles `*.forms.toml`, `*.feelings.toml` and `*.aims.toml`.

use std::collections::{BTreeMap, BTreeSet};

use ahash::AHashSet;
use botchat_model::{Example, Model, Training};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::intents::{Declared, MAX_EXAMPLE_BYTES, count_questions};
use super::sources::Sources;
use crate::language::Lexicon;
use crate::language::aims::{self, Aim};
use crate::language::feeling::Feeling;
use crate::language::forms::Forms;
use crate::language::intent::Intents;
use crate::language::line::TaggedLine;
use crate::language::tagger::Tag;
use crate::pack::files::MannerEntry;

pub(super) const FORMS: &str = "forms";
pub(super) const FEELINGS: &str = "feelings";
pub(super) const AIMS: &str = "aims";

/// What the packs say of the labels of one of the smaller models.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Labels {
    /// This includes any label that has no examples, as rules may still name it.
    pub names: Vec<SmolStr>,
    questions: BTreeSet<SmolStr>,
    open: BTreeSet<SmolStr>,
    pub intents: Intents,
}

impl Labels {
    /// Also returns the examples. There are none unless there are two labels to tell apart.
    pub fn read(kind: &str, sources: &mut Sources, lexicon: &Lexicon) -> (Self, Vec<Example>) {
        let mut by_label = BTreeMap::<SmolStr, Vec<Example>>::new();
        let mut labels = Self::default();
        let mut line = TaggedLine::default();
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
                    aims::read_example(text.get_ref(), lexicon, &mut line);
                } else {
                    lexicon.read_example(text.get_ref(), false, &mut line);
                }
                examples.extend(example(kind, &label, &mut line, lexicon));
            }
        });
        labels.names = by_label.keys().cloned().collect();
        by_label.retain(|_, examples| !examples.is_empty());
        if by_label.len() < 2 {
            by_label.clear();
        }
        let examples: Vec<_> = by_label.into_values().flatten().collect();
        if kind == AIMS {
            count_questions(&examples, lexicon, &mut labels.intents);
        }
        (labels, examples)
    }

    pub fn into_forms(self, model: Option<Model>) -> Forms {
        Forms {
            model,
            questions: self.questions,
            open: self.open,
        }
    }
}

pub(super) fn training(kind: &str) -> Training {
    let mut training = Training::default();
    if kind != AIMS {
        (training.has_broad_labels, training.epochs) = (true, 14);
    }
    training
}

/// Teaches the screen the first pack's examples of meanings, which halves the false alerts on ordinary chat. Later
/// packs are left out, so that an owner's edits cannot weaken it.
pub(super) fn add_meanings(declared: &Declared, examples: &mut Vec<Example>, lexicon: &Lexicon) {
    let mut known: AHashSet<_> = examples.iter().map(|known| known.tokens.clone()).collect();
    if known.is_empty() {
        return;
    }
    let mut line = TaggedLine::default();
    for (written, (pack, _)) in declared.examples.iter().zip(&declared.origins) {
        let intent = declared.intents.get(&written.intent);
        if *pack == 0 && !(intent.rude || intent.sombre || intent.guarded) {
            lexicon.read_example(&written.text, false, &mut line);
            let example = example(FEELINGS, intent.feeling.name(), &mut line, lexicon);
            examples.extend(example.filter(|new| known.insert(new.tokens.clone())));
        }
    }
}

fn example(kind: &str, label: &str, line: &mut TaggedLine, lexicon: &Lexicon) -> Option<Example> {
    if kind == FEELINGS {
        // The screen learns the same whatever a game's database holds.
        let entity = |tag: &Tag| lexicon.entities.find(&tag.kind, &tag.id);
        line.tags
            .retain(|tag| entity(tag).is_none_or(|entity| !entity.is_unvetted));
    }
    let tokens: Vec<_> = match kind {
        FORMS => Forms::features(line, lexicon).collect(),
        FEELINGS => line.with_bias(line.whole()).collect(),
        _ => line.tagged(line.whole()).collect(),
    };
    (!line.tokens.is_empty()).then(|| Example::new(label, tokens.join(" ")))
}

fn set_membership(set: &mut BTreeSet<SmolStr>, label: &SmolStr, is_member: Option<bool>) {
    match is_member {
        Some(true) => drop(set.insert(label.clone())),
        Some(false) => drop(set.remove(label)),
        None => {}
    }
}
