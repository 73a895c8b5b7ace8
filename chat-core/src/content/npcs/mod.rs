//! Compiles `*.npcs.toml`: `draft` gathers the files, `checks` finds their faults, and `compiler` makes the
//! script that runs.

mod checks;
mod compiler;
mod draft;

use super::sources::Sources;
use crate::language::Lexicon;
use crate::npcs::script::Script;
use crate::rules::Vocabulary;

pub(super) fn compile(sources: &mut Sources, lexicon: &Lexicon, vocabulary: Vocabulary) -> Script {
    let draft = draft::Draft::read(sources);
    checks::check(&draft, &lexicon.entities, &mut sources.faults);
    let vocabulary = Vocabulary {
        is_for_npc: true,
        ..vocabulary
    };
    compiler::compile(&draft, lexicon, vocabulary, &mut sources.faults)
}
