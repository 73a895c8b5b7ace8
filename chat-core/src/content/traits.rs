//! Compiles `*.self.toml`.

use super::rules::Compiler;
use super::sources::Sources;
use crate::pack::Origin;
use crate::pack::files::{TraitEntry, TraitOptionEntry};
use crate::rules::{TraitOption, Traits};

/// Compiles the traits. The compiler knows of none yet, so no trait can depend on another or on itself.
pub(super) fn compile(sources: &mut Sources, compiler: Compiler) -> Traits {
    let mut traits = Traits::new();
    let compilers = compiler.for_each_pack(sources);
    sources.each_entry("self", |pack, reader, entry| {
        let written: TraitEntry = reader.read(&entry).unwrap_or_default();
        let options = traits.entry(entry.id()).or_default();
        if written.replace {
            options.clear();
        }
        for option in written.options {
            let origin = reader.origin(option.span());
            match compile_option(option.into_inner(), compilers[pack], &origin) {
                Ok(option) => options.push(option),
                Err(cause) => reader.report(origin.error(cause)),
            }
        }
    });
    traits
}

fn compile_option(
    written: TraitOptionEntry,
    compiler: Compiler,
    origin: &Origin,
) -> Result<TraitOption, String> {
    let template = |text: &str| compiler.template(text, origin);
    let conditions = written.when.0.iter();
    let conditions = conditions.map(|text| compiler.condition(text, origin));
    Ok(TraitOption {
        conditions: conditions.collect::<Result<_, _>>()?,
        text: template(&written.text.0)?,
        why: written.why.as_deref().map(template).transpose()?,
    })
}
