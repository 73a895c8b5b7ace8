//! The options that every command takes, and the content and settings that follow from them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use botchat_core::{Content, ContentBuilder, Fault, Pack, Settings, read_text};
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;

use crate::progress;

#[derive(clap::Args)]
#[command(next_help_heading = "Content and settings")]
pub struct Options {
    /// Stack this pack on the built-in ones; repeat it for more
    #[arg(long = "pack", value_name = "DIR", global = true)]
    packs: Vec<PathBuf>,
    /// The built-in packs to load: base,runescape (the default), base or none
    #[arg(long, value_name = "LIST", global = true, env = "BOTCHAT_BUILTIN")]
    builtin: Option<String>,
    /// Read settings from this TOML file
    #[arg(long, value_name = "FILE", global = true, env = "BOTCHAT_CONFIG")]
    config: Option<PathBuf>,
    /// Keep trained models here, instead of in your cache folder
    #[arg(long, value_name = "DIR", global = true, env = "BOTCHAT_MODEL_CACHE")]
    model_cache: Option<PathBuf>,
}

/// Flags and the environment over the settings file over the defaults.
#[derive(Clone, Default)]
pub struct Setup {
    pub builtin: Vec<String>,
    pub folders: Vec<PathBuf>,
    pub settings: Settings,
    model_cache: Option<PathBuf>,
}

impl Setup {
    pub fn read(options: Options) -> Result<Self> {
        let model_cache = dirs::cache_dir().map(|folder| folder.join("botchat"));
        let mut setup = Self { builtin: builtin_names("base,runescape"), model_cache, ..Self::default() };
        if let Some(path) = &options.config {
            setup.read_file(path)?;
        }
        setup.builtin = options.builtin.as_deref().map_or(setup.builtin, builtin_names);
        setup.folders.extend(options.packs);
        setup.model_cache = options.model_cache.or(setup.model_cache);
        Ok(setup)
    }

    /// Every pack, in the order in which they stack.
    pub fn packs(&self) -> Result<Vec<Pack>> {
        let builtin = self.builtin.iter().map(|name| Pack::builtin(name));
        Ok(builtin.chain(self.folders.iter().map(Pack::open)).collect::<Result<_, _>>()?)
    }

    pub fn builder(&self, packs: &[Pack]) -> ContentBuilder {
        let builder = packs.iter().cloned().fold(Content::builder(), ContentBuilder::pack);
        self.model_cache.iter().fold(builder, ContentBuilder::model_cache)
    }

    /// Builds the content, and prints its warnings.
    pub fn content(&self) -> Result<Arc<Content>> {
        const SHOWN_WARNING_COUNT: usize = 5;
        let content = self.builder(&self.packs()?).build_with_progress(&mut progress::training())?;
        content.warnings().iter().take(SHOWN_WARNING_COUNT).for_each(|warning| eprintln!("{warning}"));
        if content.warnings().len() > SHOWN_WARNING_COUNT {
            eprintln!("`botchat check` lists all {} warnings", content.warnings().len());
        }
        Ok(content.into())
    }

    fn read_file(&mut self, path: &Path) -> Result<()> {
        let (name, text) = (path.display().to_string(), read_text(path)?);
        let fault = |offset: usize, cause: &str| {
            Fault::at_line(&name, text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1, cause)
        };
        let entries: std::collections::BTreeMap<Spanned<String>, Value> = toml::from_str(&text)
            .map_err(|error| fault(error.span().map_or(0, |span| span.start), error.message()))?;
        for (key, value) in entries {
            let set =
                self.set(key.get_ref().trim().to_lowercase(), value, path.parent().unwrap_or(Path::new("")));
            set.map_err(|error| fault(key.span().start, &error.to_string()))?;
        }
        Ok(())
    }

    /// Paths are taken from the folder of the settings file.
    fn set(&mut self, key: String, value: Value, folder: &Path) -> Result<()> {
        let wrong = |error| anyhow!("{key}: {error}");
        match key.as_str() {
            "builtin" => match value {
                Value::String(list) => self.builtin = builtin_names(&list),
                list => {
                    self.builtin = builtin_names(&Vec::<String>::deserialize(list).map_err(wrong)?.join(","))
                }
            },
            "packs" => {
                self.folders = Vec::<PathBuf>::deserialize(value)
                    .map_err(wrong)?
                    .iter()
                    .map(|pack| folder.join(pack))
                    .collect()
            }
            "model_cache" => {
                self.model_cache = Some(folder.join(PathBuf::deserialize(value).map_err(wrong)?))
            }
            _ if value.is_object() => bail!("unknown table `{key}`; settings stand at the top of the file"),
            _ => self.settings = self.settings.with_changes(&[(key, value)].into_iter().collect())?,
        }
        Ok(())
    }
}

fn builtin_names(list: &str) -> Vec<String> {
    let names = list.split(',').map(|name| name.trim().to_lowercase());
    names.filter(|name| !name.is_empty() && name != "none").collect()
}
