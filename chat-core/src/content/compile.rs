//! Runs the compile steps in order.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ahash::AHashMap;
use botchat_model::{Model, Training};
use smol_str::SmolStr;

use super::digest::{Digest, SMALLER_MODELS};
use super::manner::{AIMS, training};
use super::model_cache::{CachedModel, load_or_train};
use super::recalls::Recalls;
use super::sources::Sources;
use super::{
    Content, brief, entities, knowledge, npcs, patterns, phrases, rules, scenes, traits, words,
};
use crate::bots::{Brief, Handler, Scripts, Triggers};
use crate::language::aims::Aims;
use crate::language::answers::{Answers, Wordings};
use crate::language::catalogue::Catalogue;
use crate::language::screen::Screen;
use crate::language::tables::WordTables;
use crate::language::{Labelled, Language, Lexicon};
use crate::message::settings::Settings;
use crate::npcs::script::{Npc, Script};
use crate::pack::{Fault, Faults, Origin, Pack};
use crate::quick_chat::PhraseBook;
use crate::rules::{Knowledge, Traits, Vocabulary};

/// What to build content from.
pub(super) struct Plan<'a> {
    pub packs: &'a [Pack],
    pub handlers: &'a [(String, Origin, Handler)],
    pub cache: Option<&'a Path>,
}

/// All of the content that is not learnt from examples.
struct Rules {
    book: PhraseBook,
    phrase_intents: AHashMap<u16, SmolStr>,
    knowledge: Knowledge,
    traits: Traits,
    triggers: Triggers,
    chatter: Scripts,
    brief: Brief,
    scenes: scenes::Scenes,
    script: Script,
    settings: Settings,
    warnings: Vec<Fault>,
}

struct Models {
    intents: Model,
    intents_file: Option<PathBuf>,
    /// In the order of `SMALLER_MODELS`.
    smaller: [Option<Model>; 3],
}

impl Plan<'_> {
    /// The quick way, which reads no examples. Returns `None` if a model is not in the cache.
    pub fn compile_from_digest(&self, digest: Digest) -> Option<Result<Content, Faults>> {
        let cache = self.cache?;
        let intents = CachedModel::start_loading(cache, digest.fingerprint);
        let mut cached = self.start_loading_smaller_models(&digest);
        let mut sources = Sources::open(self.packs);
        let (tables, compass) = words::compile(&mut sources);
        let entities = entities::compile(&mut sources);
        let lexicon = digest.lexicon(&tables, entities);
        let rules = match self.compile_rules(sources, &digest, &lexicon, compass) {
            Ok(rules) => rules,
            Err(faults) => return Some(Err(faults)),
        };
        let mut smaller = [const { None }; 3];
        for index in needed_models(&digest, &rules.script) {
            let cached = cached[index]
                .take()
                .or_else(|| self.start_loading(index, &digest));
            smaller[index] = Some(cached?.into_loaded()?.0);
        }
        let (intents, intents_file) = intents.into_loaded()?;
        let models = Models {
            intents,
            intents_file,
            smaller,
        };
        Some(Ok(assemble(digest, lexicon, &tables, rules, models)))
    }

    pub fn compile_from_examples(
        &self,
        digest_path: Option<&Path>,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Content, Faults> {
        let mut sources = Sources::open(self.packs);
        let (tables, compass) = words::compile(&mut sources);
        let entities = entities::compile(&mut sources);
        let earlier_fault_count = sources.faults.len();
        let (digest, lexicon, sets) = Digest::read(&mut sources, &tables, entities);
        // A digest holds no faults, so examples that have any must be read every time.
        if let Some(path) = digest_path.filter(|_| sources.faults.len() == earlier_fault_count) {
            // If the cache cannot be written, saving a model warns of it.
            let _ = digest.save(path);
        }
        let cached = self
            .cache
            .map(|cache| CachedModel::start_loading(cache, digest.fingerprint));
        let mut rules = self.compile_rules(sources, &digest, &lexicon, compass)?;
        let (intents, intents_file) = load_or_train(
            &sets.intents,
            &Training::default(),
            cached,
            &mut rules.warnings,
            progress,
        )?;
        let mut smaller = [const { None }; 3];
        for index in needed_models(&digest, &rules.script) {
            let (examples, cached) = (
                &sets.smaller_models[index],
                self.start_loading(index, &digest),
            );
            let (model, _) = load_or_train(
                examples,
                &training(SMALLER_MODELS[index]),
                cached,
                &mut rules.warnings,
                &mut |_, _| {},
            )?;
            smaller[index] = Some(model);
        }
        let models = Models {
            intents,
            intents_file,
            smaller,
        };
        Ok(assemble(digest, lexicon, &tables, rules, models))
    }

    fn compile_rules(
        &self,
        mut sources: Sources,
        digest: &Digest,
        lexicon: &Lexicon,
        compass: Vec<String>,
    ) -> Result<Rules, Faults> {
        let [(forms, _), ..] = &digest.smaller_models;
        let settings = sources.settings.clone();
        let book = phrases::compile(&mut sources, lexicon);
        let knowledge = knowledge::compile(&mut sources, lexicon, &book, compass);
        let phrase_intents = patterns::compile(&mut sources, &digest.patterns, &book);
        let vocabulary = Vocabulary {
            entities: &lexicon.entities,
            knowledge: &knowledge,
            intents: &digest.intents,
            forms: &forms.names,
            traits: &Traits::new(),
            is_out_of_reach: false,
            is_for_npc: false,
        };
        let recalls = Recalls::default();
        let compiler = rules::Compiler {
            vocabulary,
            book: &book,
            lexicon,
            settings: &settings,
            disabled_intents: &digest.disabled_intents,
            recalls: &recalls,
        };
        let traits = traits::compile(&mut sources, compiler);
        let vocabulary = Vocabulary {
            traits: &traits,
            ..vocabulary
        };
        let compiler = rules::Compiler {
            vocabulary,
            ..compiler
        };
        let (triggers, chatter) = compiler.compile(&mut sources, self.handlers);
        let brief = brief::compile(&mut sources, compiler);
        let script = npcs::compile(&mut sources, lexicon, vocabulary, &recalls);
        let scenes = scenes::compile(&mut sources);
        recalls.check(&mut sources.faults);
        Ok(Rules {
            warnings: sources.finish()?,
            book,
            phrase_intents,
            knowledge,
            traits,
            triggers,
            chatter,
            brief,
            scenes,
            script,
            settings,
        })
    }

    /// It is not yet known whether there are NPCs, so their model waits.
    fn start_loading_smaller_models(&self, digest: &Digest) -> [Option<CachedModel>; 3] {
        std::array::from_fn(|index| {
            let is_always_needed = SMALLER_MODELS[index] != AIMS;
            is_always_needed.then(|| self.start_loading(index, digest))?
        })
    }

    /// Each smaller model has a folder of its own, where it outlasts any number of edits to the intents.
    fn start_loading(&self, index: usize, digest: &Digest) -> Option<CachedModel> {
        let (_, fingerprint) = digest.smaller_models[index];
        let folder = self.cache?.join(SMALLER_MODELS[index]);
        Some(CachedModel::start_loading(&folder, fingerprint?))
    }
}

/// The positions of the smaller models that have examples and a use.
fn needed_models(digest: &Digest, script: &Script) -> Vec<usize> {
    let is_needed = |index: &usize| {
        let (_, fingerprint) = digest.smaller_models[*index];
        fingerprint.is_some() && (SMALLER_MODELS[*index] != AIMS || !script.npcs.is_empty())
    };
    (0..SMALLER_MODELS.len()).filter(is_needed).collect()
}

fn assemble(
    digest: Digest,
    lexicon: Lexicon,
    tables: &WordTables,
    mut rules: Rules,
    models: Models,
) -> Content {
    let [(forms, _), _, (aims, _)] = digest.smaller_models;
    let [forms_model, feelings_model, aims_model] = models.smaller;
    let aims = aims_model.map(|model| {
        (
            Catalogue::new(model, &aims.intents, &Default::default()),
            aims.intents,
        )
    });
    rules.script.aims = Aims(aims);
    let npcs = || rules.script.npcs.iter();
    let wordings = npcs().flat_map(Npc::wordings);
    let answers = npcs().flat_map(Npc::answers);
    rules.script.wordings = Wordings::new(wordings, answers, &tables.questions, &lexicon);
    let questions = digest.questions.into_iter();
    let questions: Vec<_> = questions
        .map(|(intent, text)| Labelled { intent, text })
        .collect();
    let catalogue = Catalogue::new(models.intents, &digest.intents, &digest.example_hashes);
    let language = Language {
        answers: Answers::new(
            &questions,
            &digest.surroundings,
            &tables.questions,
            &lexicon,
            &catalogue,
        ),
        lexicon,
        screen: Screen::new(feelings_model),
        catalogue,
        forms: forms.into_forms(forms_model),
        intents: Arc::new(digest.intents),
    };
    Content {
        intent_names: language.intent_names(),
        language,
        book: rules.book,
        phrase_intents: rules.phrase_intents,
        knowledge: rules.knowledge,
        traits: rules.traits,
        triggers: rules.triggers,
        chatter: rules.chatter,
        brief: rules.brief,
        scenes: rules.scenes,
        script: rules.script,
        example_count: digest.example_count,
        model_file: models.intents_file,
        settings: rules.settings,
        warnings: rules.warnings,
    }
}
