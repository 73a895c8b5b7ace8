//! The options that every command takes, and the content and settings that follow from them.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use botchat_core::{Content, ContentBuilder, Faults, Pack, Settings};
use botchat_server::ServiceSettings;

use crate::layers::{Layers, builtin_names};
use crate::progress;

const DEMO_CHATTER: f32 = 0.5;

#[derive(clap::Args)]
#[command(next_help_heading = "Content and settings")]
pub struct Options {
    /// Stack this pack on the built-in ones; repeat it for more
    #[arg(long = "pack", value_name = "DIR", global = true)]
    packs: Vec<PathBuf>,
    /// The built-in packs to load: base, base,runescape or none [default: what your packs build on]
    #[arg(long, value_name = "LIST", global = true)]
    builtin: Option<String>,
    /// Read settings from this TOML file
    #[arg(long, value_name = "FILE", global = true, env = "BOTCHAT_CONFIG")]
    config: Option<PathBuf>,
    /// Change one setting; so does a variable such as BOTCHAT_TICK_MS
    #[arg(long, value_name = "NAME=VALUE", global = true)]
    set: Vec<String>,
    /// Keep trained models here, instead of in your cache folder
    #[arg(long, value_name = "DIR", global = true)]
    model_cache: Option<PathBuf>,
}

/// The resolved configuration. Flags override the environment, which overrides the settings file, which
/// overrides the packs' settings.
#[derive(Clone)]
pub struct Setup {
    pub builtin: Option<Vec<String>>,
    /// The built-in pack `demo` is loaded too.
    pub has_demo: bool,
    pub folders: Vec<PathBuf>,
    pub settings: Settings,
    pub service: ServiceSettings,
    /// The settings as the packs alone had them at the start.
    pub packs_settings: Settings,
    model_cache: Option<PathBuf>,
    /// The owner has set `chatter`, even if only to 0.
    has_chatter: bool,
}

impl Setup {
    /// `more_packs` go on top of those in the options.
    pub fn read(options: Options, more_packs: &[PathBuf]) -> Result<Self> {
        let mut layers = Layers::default();
        if let Some(path) = &options.config {
            layers.add_file(path)?;
        }
        layers.add_variables()?;
        layers.add_flags(&options.set)?;
        let config = layers.extract()?;
        ensure!(
            !config.world.has_llm() || !config.world.llm_model.trim().is_empty(),
            "llm_url needs llm_model, which names one of that server's models"
        );
        let usual_cache = || Some(dirs::cache_dir()?.join("botchat"));
        let folders = [&config.packs, &options.packs, more_packs].concat();
        // A pack that cannot be opened is reported by the command that needs it.
        let packs: Vec<_> = folders.iter().flat_map(Pack::open).collect();
        let packs_settings = Pack::settings_of(&packs);
        Ok(Self {
            builtin: options
                .builtin
                .as_deref()
                .map(builtin_names)
                .or(config.builtin),
            has_demo: false,
            folders,
            settings: layers.world_over(&packs_settings)?,
            service: config.service,
            model_cache: options
                .model_cache
                .or(config.model_cache)
                .or_else(usual_cache),
            has_chatter: layers.has("chatter") || packs_settings.chatter > 0.0,
            packs_settings,
        })
    }

    /// Returns the settings for `botchat chat` and the playground, where bots speak first unless the owner
    /// has set `chatter`.
    pub fn demo_settings(&self) -> Settings {
        let mut settings = self.settings.clone();
        if !self.has_chatter {
            settings.chatter = DEMO_CHATTER;
        }
        settings
    }

    /// Every pack, in the order in which they stack.
    pub fn packs(&self) -> Result<Vec<Pack>, Faults> {
        let mut packs = Pack::stack(self.builtin.as_deref(), &self.folders)?;
        if self.has_demo {
            packs.insert(packs.len() - self.folders.len(), Pack::builtin("demo")?);
        }
        Ok(packs)
    }

    /// Returns a note for an owner whose packs get RuneScape without asking for it.
    pub fn note_on_foundations(&self) -> Option<String> {
        let folder = self.folders.first().filter(|_| self.builtin.is_none())?;
        let mut packs = self.folders.iter().flat_map(Pack::open);
        let note = format!(
            "note: bots will talk of RuneScape, as {} has no `builds_on`. Put builds_on = [\"base\"] in it for any other \
             game, or builds_on = [\"runescape\"] to keep it so.",
            folder.join("pack.toml").display()
        );
        (folder.is_dir() && !packs.any(|pack| pack.names_its_foundations())).then_some(note)
    }

    pub fn builder(&self, packs: &[Pack]) -> ContentBuilder {
        let builder = packs
            .iter()
            .cloned()
            .fold(Content::builder(), ContentBuilder::pack);
        match &self.model_cache {
            Some(folder) => builder.model_cache(folder),
            None => builder,
        }
    }

    /// Builds the content, and prints its warnings.
    pub fn content(&self) -> Result<Arc<Content>> {
        let content = self.build()?;
        print_warnings(&content);
        Ok(content)
    }

    pub fn build(&self) -> Result<Arc<Content>, Faults> {
        Ok(self
            .builder(&self.packs()?)
            .build_with_progress(&mut progress::training())?
            .into())
    }
}

pub fn print_warnings(content: &Content) {
    const SHOWN_WARNING_COUNT: usize = 5;
    for warning in content.warnings().iter().take(SHOWN_WARNING_COUNT) {
        eprintln!("{warning}");
    }
    if content.warnings().len() > SHOWN_WARNING_COUNT {
        eprintln!(
            "`botchat check` lists all {} warnings",
            content.warnings().len()
        );
    }
}
