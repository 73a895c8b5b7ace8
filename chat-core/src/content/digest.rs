//! Reads the packs' examples, and keeps a digest of them in the model cache.
//!
//! Parsing and tagging the examples is most of the work of a build. The digest holds all that the rest of
//! the build needs from them, so while they stay the same, they need not be read again.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use botchat_model::{Example, Training};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::everyday_names;
use super::intents::{self, Declared, Written};
use super::lessons::keep_words_rare;
use super::manner::{AIMS, FEELINGS, FORMS, Labels, add_meanings, training};
use super::model_cache::remove_old_files;
use super::sources::Sources;
use crate::language::answers::{Surroundings, pool};
use crate::language::catalogue::ExampleHashes;
use crate::language::entities::{Entities, EverydayName};
use crate::language::intent::Intents;
use crate::language::line::hash_of;
use crate::language::normaliser::Spellings;
use crate::language::tables::WordTables;
use crate::language::tagger::Usage;
use crate::language::{Lexicon, spellings};
use crate::pack::Pack;

/// The kinds of file that have a smaller model each.
pub(super) const SMALLER_MODELS: [&str; 3] = [FORMS, FEELINGS, AIMS];
/// The other kinds of file that a digest depends on.
const SOURCE_KINDS: [&str; 5] = ["intents", "themes", "answers", "words", "entities"];
const SUFFIX: &str = ".digest";

#[derive(Serialize, Deserialize)]
pub(super) struct Digest {
    pub intents: Intents,
    pub disabled_intents: BTreeSet<SmolStr>,
    pub patterns: Vec<(SmolStr, Written)>,
    /// The examples of strict intents, each with its intent.
    pub questions: Vec<(SmolStr, String)>,
    pub surroundings: Surroundings,
    pub example_count: usize,
    pub example_hashes: ExampleHashes,
    /// This names the model of intents in the cache.
    pub fingerprint: u64,
    /// For each of the smaller models: its labels, and its fingerprint if it has any examples.
    pub smaller_models: [(Labels, Option<u64>); 3],
    everyday_names: Vec<EverydayName>,
    spellings: Spellings,
    usages: Vec<(SmolStr, Usage)>,
}

/// What the models learn from, if they are not in the cache.
#[derive(Default)]
pub(super) struct TrainingSets {
    pub intents: Vec<Example>,
    pub smaller_models: [Vec<Example>; 3],
}

impl Digest {
    pub fn read(
        sources: &mut Sources,
        tables: &WordTables,
        entities: Entities,
    ) -> (Self, Lexicon, TrainingSets) {
        let mut declared = intents::compile(sources, &entities);
        let everyday_names = everyday_names::find(sources, tables, &entities, &declared);
        let entities = &Arc::new(entities.with_everyday_names(&everyday_names));
        let spellings = spellings(entities, &declared.examples);
        let mut lexicon = Lexicon::before_examples(tables, entities, &spellings);
        let examples = lexicon.learn_words(&declared.examples);
        keep_words_rare(&mut lexicon, &examples, &declared.origins);
        let surroundings = Surroundings {
            answers: sources.answer_texts(),
            firm_examples: firm_examples(&examples, &declared),
        };
        let kept = intents::distinct(sources, &examples, &declared);
        let examples = intents::keep(&kept, examples);
        intents::count_questions(&examples, &lexicon, &mut declared.intents);
        let mut sets = TrainingSets {
            intents: pool(examples, &declared.intents),
            ..TrainingSets::default()
        };
        let smaller_models = std::array::from_fn(|index| {
            let kind = SMALLER_MODELS[index];
            let (labels, mut examples) = Labels::read(kind, sources, &lexicon);
            if kind == FEELINGS {
                add_meanings(&declared, &mut examples, &lexicon);
            }
            let fingerprint = (!examples.is_empty()).then(|| training(kind).fingerprint(&examples));
            sets.smaller_models[index] = examples;
            (labels, fingerprint)
        });
        let written = intents::keep(&kept, declared.examples);
        let example_count = written.len();
        let questions = written
            .into_iter()
            .filter(|example| declared.intents.get(&example.intent).strict);
        let digest = Self {
            questions: questions
                .map(|question| (question.intent, question.text))
                .collect(),
            surroundings,
            intents: declared.intents,
            disabled_intents: declared.disabled,
            patterns: declared.patterns,
            example_count,
            example_hashes: ExampleHashes::of(&sets.intents),
            fingerprint: Training::default().fingerprint(&sets.intents),
            smaller_models,
            everyday_names,
            spellings,
            usages: lexicon.tagger.usages(),
        };
        (digest, lexicon, sets)
    }

    /// The same lexicon as [`read`](Self::read) gave.
    pub fn lexicon(&self, tables: &WordTables, entities: Entities) -> Lexicon {
        let entities = &Arc::new(entities.with_everyday_names(&self.everyday_names));
        let mut lexicon = Lexicon::before_examples(tables, entities, &self.spellings);
        lexicon.tagger.restore_usages(&self.usages);
        lexicon
    }

    /// Its name changes with any file that it depends on, and with the code that reads them.
    pub fn path(packs: &[Pack], cache: &Path) -> PathBuf {
        let mut hasher = Xxh3::new();
        hasher.update(env!("BOTCHAT_SOURCE_HASH").as_bytes());
        hasher.update(&Training::default().fingerprint(&[]).to_le_bytes());
        for pack in packs {
            hasher.update(&[u8::from(pack.is_builtin)]);
            for file in &pack.files {
                let kind = file.kind.as_str();
                if SOURCE_KINDS.contains(&kind) || SMALLER_MODELS.contains(&kind) {
                    for text in [kind, &file.path, &file.text] {
                        hasher.update(text.as_bytes());
                        // No UTF-8 text holds this byte.
                        hasher.update(&[0xff]);
                    }
                }
            }
        }
        cache.join(format!("digests/{:016x}{SUFFIX}", hasher.digest()))
    }

    /// The file is a checksum, and then JSON. One that is missing or damaged is made again.
    pub fn load(path: &Path) -> Option<Self> {
        let bytes = fs::read(path).ok()?;
        let (checksum, json) = bytes.split_first_chunk()?;
        let is_whole = u64::from_le_bytes(*checksum) == xxh3_64(json);
        is_whole.then(|| serde_json::from_slice(json).ok())?
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let json = serde_json::to_vec(self)?;
        let mut file = fs::File::create(path)?;
        file.write_all(&xxh3_64(&json).to_le_bytes())?;
        file.write_all(&json)?;
        remove_old_files(folder, SUFFIX)
    }
}

fn firm_examples(examples: &[Example], declared: &Declared) -> Vec<u64> {
    let is_strict = |example: &Example| declared.intents.get(&example.label).strict;
    let with_packs = || examples.iter().zip(declared.origins.iter().map(|it| it.0));
    let questions = with_packs().filter(|(example, _)| is_strict(example));
    let first_pack = questions.map(|(_, pack)| pack).min().unwrap_or(usize::MAX);
    let firm = with_packs().filter(|(example, pack)| *pack >= first_pack && !is_strict(example));
    firm.map(|(example, _)| hash_of(example.tokens.split(' ')))
        .collect()
}
