//! Compiles `*.self.toml`.

use super::sources::Sources;
use crate::language::Lexicon;
use crate::pack::files::{TraitEntry, TraitOptionEntry};
use crate::rules::{Condition, Template, TraitOption, Traits, Vocabulary};

const MAX_TEXT_BYTES: usize = 4000;

/// Compiles the traits. `vocabulary` has no traits yet, so no trait can depend on another or on itself.
pub(super) fn compile(sources: &mut Sources, lexicon: &Lexicon, vocabulary: Vocabulary) -> Traits {
    let mut traits = Traits::new();
    sources.each_entry("self", |_, reader, entry| {
        let written: TraitEntry = reader.read(&entry).unwrap_or_default();
        let options = traits.entry(entry.id()).or_default();
        if written.replace {
            options.clear();
        }
        for option in written.options {
            let origin = reader.origin(option.span());
            match compile_option(option.into_inner(), lexicon, vocabulary) {
                Ok(option) => options.push(option),
                Err(cause) => reader.report(origin.error(cause)),
            }
        }
    });
    traits
}

fn compile_option(
    written: TraitOptionEntry,
    lexicon: &Lexicon,
    vocabulary: Vocabulary,
) -> Result<TraitOption, String> {
    let template = |text: &str| match text.len() {
        0..=MAX_TEXT_BYTES => Template::parse(text.trim(), vocabulary),
        _ => Err(format!("a text may have {MAX_TEXT_BYTES} bytes at most")),
    };
    let conditions = written.when.0.iter();
    let conditions = conditions.map(|text| Condition::parse(text, vocabulary, &lexicon.normaliser));
    Ok(TraitOption {
        conditions: conditions.collect::<Result<_, _>>()?,
        text: template(&written.text.0)?,
        why: written.why.as_deref().map(template).transpose()?,
    })
}
