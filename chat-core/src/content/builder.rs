//! Runs the compile steps in order.

use std::panic::Location;
use std::path::PathBuf;
use std::sync::Arc;

use super::corpus::Corpus;
use super::manner::{AIMS, FEELINGS, FORMS, THEMES, Untrained};
use super::model_cache::{CachedModel, load_or_train};
use super::sources::Sources;
use super::{
    Content, entities, intents, knowledge, npcs, patterns, phrases, rules, scenes, traits, words,
};
use crate::bots::{Context, Handler};
use crate::language::answers::{Answers, pool};
use crate::language::likeness::Likeness;
use crate::language::taught::Taught;
use crate::language::{Language, Lexicon, Manner};
use crate::pack::{Faults, Origin, Pack};
use crate::rules::{Traits, Vocabulary};

/// Gathers packs and Rust handlers, and builds [`Content`] from them.
#[derive(Clone, Default)]
pub struct ContentBuilder {
    packs: Vec<Pack>,
    handlers: Vec<(String, Origin, Handler)>,
    model_cache: Option<PathBuf>,
}

impl ContentBuilder {
    /// Stacks a pack on those before it.
    pub fn pack(mut self, pack: Pack) -> Self {
        self.packs.push(pack);
        self
    }

    /// Adds a handler for an intent, or for `yes:QUESTION`, `no:QUESTION`, `event:NAME` or
    /// `phrase:ID`. Its replies join those of the rules and of other handlers.
    #[track_caller]
    pub fn handler(
        mut self,
        trigger: &str,
        handler: impl Fn(&mut Context) + Send + Sync + 'static,
    ) -> Self {
        self.handlers.push((
            trigger.into(),
            Origin::from(Location::caller()),
            Arc::new(handler),
        ));
        self
    }

    /// Keeps trained models in this folder, so that only a change to the examples costs a retrain.
    pub fn model_cache(mut self, folder: impl Into<PathBuf>) -> Self {
        self.model_cache = Some(folder.into());
        self
    }

    /// Checks the packs, and loads or trains the model.
    pub fn build(&self) -> Result<Content, Faults> {
        self.build_with_progress(&mut |_, _| {})
    }

    /// Like [`build`](Self::build). If it must train, `progress` hears how many passes are done, and of
    /// how many.
    pub fn build_with_progress(
        &self,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Content, Faults> {
        let mut sources = Sources::open(&self.packs);
        let (tables, compass) = words::compile(&mut sources);
        let entities = Arc::new(entities::compile(&mut sources));
        let declared = intents::compile(&mut sources, &entities);
        let (mut lexicon, examples) = Lexicon::new(&tables, &entities, &declared.examples);
        super::lessons::keep_words_rare(&mut lexicon, &examples, &declared.origins);
        let kept = intents::distinct(&mut sources, &examples, &declared);
        let written = keep(kept.clone(), declared.examples);
        let examples = pool(keep(kept, examples), &declared.intents);
        let cached = self
            .model_cache
            .as_deref()
            .map(|folder| CachedModel::start_loading(folder, &examples));
        let cache = self.model_cache.as_deref();
        let [forms, feelings, themes, aims] = [FORMS, FEELINGS, THEMES, AIMS]
            .map(|kind| Untrained::read(kind, &mut sources, &lexicon, cache));

        let book = phrases::compile(&mut sources, &lexicon);
        let knowledge = knowledge::compile(&mut sources, &book, compass);
        let phrase_intents = patterns::compile(&mut sources, &declared.patterns, &book);
        let vocabulary = Vocabulary {
            entities: &entities,
            knowledge: &knowledge,
            intents: &declared.intents,
            forms: &forms.labels,
            themes: &themes.labels,
            traits: &Traits::new(),
            is_out_of_reach: false,
            is_for_npc: false,
        };
        let traits = traits::compile(&mut sources, &lexicon, vocabulary);
        let vocabulary = Vocabulary {
            traits: &traits,
            ..vocabulary
        };
        let compiler = rules::Compiler {
            vocabulary,
            book: &book,
            lexicon: &lexicon,
            disabled_intents: &declared.disabled,
        };
        let (triggers, chatter) = compiler.compile(&mut sources, &self.handlers);
        let mut script = npcs::compile(&mut sources, &lexicon, vocabulary);
        let scenes = scenes::compile(&mut sources);
        let mut warnings = sources.finish()?;

        let (model, model_file) = load_or_train(&examples, cached, &mut warnings, progress)?;
        let manner = Manner {
            forms: forms.train(&mut warnings)?,
            feelings: feelings.train(&mut warnings)?,
            themes: themes.train(&mut warnings)?,
        };
        if !script.npcs.is_empty() {
            script.aims = aims.train(&mut warnings)?;
            script.likeness = Likeness::new(&tables.questions);
        }
        let language = Language {
            taught: Taught::new(&examples, &model),
            answers: Answers::new(
                &written,
                &declared.intents,
                &tables.questions,
                &lexicon,
                &model,
            ),
            lexicon,
            model,
            manner,
            intents: Arc::new(declared.intents),
        };
        let example_count = written.len();
        Ok(Content {
            intent_names: language.intent_names(),
            language,
            book,
            phrase_intents,
            knowledge,
            traits,
            triggers,
            chatter,
            scenes,
            script,
            example_count,
            model_file,
            warnings,
        })
    }

    pub(crate) fn ends_with_builtin_pack(&self) -> bool {
        self.packs.last().is_some_and(|pack| pack.is_builtin)
    }

    /// A builder for each earlier pack that has conversation tests, with only the packs up to it.
    pub(crate) fn earlier_tested_stacks(&self) -> impl Iterator<Item = Self> {
        let counts =
            (1..self.packs.len()).filter(|count| self.packs[count - 1].has_conversations());
        counts.map(|count| Self {
            packs: self.packs[..count].to_vec(),
            handlers: Vec::new(),
            model_cache: self.model_cache.clone(),
        })
    }

    /// Reads only what the classifier needs, to evaluate it.
    #[doc(hidden)]
    pub fn corpus(&self) -> Result<Corpus, Faults> {
        let mut sources = Sources::open(&self.packs);
        let (tables, _) = words::compile(&mut sources);
        let entities = Arc::new(entities::compile(&mut sources));
        let declared = intents::compile(&mut sources, &entities);
        let (_, prepared) = Lexicon::new(&tables, &entities, &declared.examples);
        let examples = keep(
            intents::distinct(&mut sources, &prepared, &declared),
            declared.examples,
        );
        sources.finish()?;
        Ok(Corpus {
            tables,
            entities,
            intents: Arc::new(declared.intents),
            examples,
        })
    }
}

fn keep<T>(kept: Vec<bool>, items: Vec<T>) -> Vec<T> {
    items
        .into_iter()
        .zip(kept)
        .filter_map(|(item, kept)| kept.then_some(item))
        .collect()
}
