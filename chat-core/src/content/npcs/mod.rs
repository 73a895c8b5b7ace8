//! Compiles `*.npcs.toml`: `draft` gathers the files, `checks` finds their faults, `compiler` makes the
//! script that runs, and `dead_ends` makes sure that its cases can be solved.

mod checks;
mod compiler;
mod dead_ends;
mod draft;
mod steps;

use super::recalls::Recalls;
use super::sources::Sources;
use crate::language::Lexicon;
use crate::npcs::script::Script;
use crate::rules::Vocabulary;

pub(super) fn compile(
    sources: &mut Sources,
    lexicon: &Lexicon,
    vocabulary: Vocabulary,
    recalls: &Recalls,
) -> Script {
    let draft = draft::Draft::read(sources);
    checks::check(&draft, &lexicon.entities, recalls, &mut sources.faults);
    let vocabulary = Vocabulary {
        is_for_npc: true,
        ..vocabulary
    };
    let script = compiler::compile(&draft, lexicon, vocabulary, recalls, &mut sources.faults);
    dead_ends::check(&draft, &script, &mut sources.faults);
    script
}
