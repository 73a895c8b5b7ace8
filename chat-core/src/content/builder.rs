//! Gathers the packs and handlers that content is built from.

use std::panic::Location;
use std::path::PathBuf;
use std::sync::Arc;

use super::compile::Plan;
use super::corpus::Corpus;
use super::digest::Digest;
use super::sources::Sources;
use super::{Content, entities, everyday_names, intents, words};
use crate::bots::{Context, Handler};
use crate::language::Lexicon;
use crate::pack::{Faults, Origin, Pack};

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
        let cache = self.model_cache.as_deref();
        let digest_path = cache.map(|cache| Digest::path(&self.packs, cache));
        let plan = Plan {
            packs: &self.packs,
            handlers: &self.handlers,
            cache,
        };
        let digest = digest_path.as_deref().and_then(Digest::load);
        match digest.and_then(|digest| plan.compile_from_digest(digest)) {
            Some(result) => result,
            None => plan.compile_from_examples(digest_path.as_deref(), progress),
        }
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
        let entities = entities::compile(&mut sources);
        let declared = intents::compile(&mut sources, &entities);
        let everyday_names = everyday_names::find(&mut sources, &tables, &entities, &declared);
        let entities = Arc::new(entities.with_everyday_names(&everyday_names));
        let (_, prepared) = Lexicon::new(&tables, &entities, &declared.examples);
        let examples = intents::keep(
            &intents::distinct(&mut sources, &prepared, &declared),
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
