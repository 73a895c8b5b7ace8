//! The options that every command takes, and the content and settings that follow from them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use botchat_core::tooling::{read_text, slug, suggestion, with_suggestion};
use botchat_core::{Content, ContentBuilder, Fault, Faults, Pack, Settings};
use botchat_server::ServiceSettings;
use serde::Deserialize;
use serde_json::{Value, json};
use toml::Spanned;

use crate::progress;

const DEMO_CHATTER: f32 = 0.5;

#[derive(clap::Args)]
#[command(next_help_heading = "Content and settings")]
pub struct Options {
    /// Stack this pack on the built-in ones; repeat it for more
    #[arg(long = "pack", value_name = "DIR", global = true)]
    packs: Vec<PathBuf>,
    /// The built-in packs to load: base,runescape (the default), base or none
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
/// overrides the defaults.
#[derive(Clone, Default)]
pub struct Setup {
    pub builtin: Vec<String>,
    pub folders: Vec<PathBuf>,
    pub settings: Settings,
    pub service: ServiceSettings,
    model_cache: Option<PathBuf>,
    /// The owner has set `chatter`, even if only to 0.
    has_chatter: bool,
}

impl Setup {
    pub fn read(options: Options) -> Result<Self> {
        let model_cache = dirs::cache_dir().map(|folder| folder.join("botchat"));
        let mut setup = Self {
            builtin: builtin_names("base,runescape"),
            model_cache,
            ..Self::default()
        };
        if let Some(path) = &options.config {
            setup.read_file(path)?;
        }
        for name in setup.names() {
            let variable = format!("BOTCHAT_{}", name.to_uppercase());
            if let Ok(text) = std::env::var(&variable) {
                setup.set_from_text(&name, &text).context(variable)?;
            }
        }
        for change in &options.set {
            let (name, text) = change.split_once('=').context("--set takes NAME=VALUE")?;
            setup
                .set_from_text(&slug(name), text.trim())
                .context("--set")?;
        }
        setup.builtin = options
            .builtin
            .as_deref()
            .map_or(setup.builtin, builtin_names);
        setup.folders.extend(options.packs);
        setup.model_cache = options.model_cache.or(setup.model_cache);
        Ok(setup)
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
        let builtin = self.builtin.iter().map(|name| Pack::builtin(name));
        builtin.chain(self.folders.iter().map(Pack::open)).collect()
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

    fn names(&self) -> Vec<String> {
        let tables = [json!(self.settings), json!(self.service)];
        let names = tables
            .iter()
            .filter_map(Value::as_object)
            .flat_map(|table| table.keys().cloned());
        names
            .chain(["builtin", "packs", "model_cache"].map(String::from))
            .collect()
    }

    fn read_file(&mut self, path: &Path) -> Result<()> {
        let name = path.display().to_string();
        let text = read_text(path)?;
        let fault = |offset: usize, cause: &str| {
            Fault::at_line(
                &name,
                text.bytes()
                    .take(offset)
                    .filter(|byte| *byte == b'\n')
                    .count()
                    + 1,
                cause,
            )
        };
        let entries: BTreeMap<Spanned<String>, Value> = toml::from_str(&text)
            .map_err(|error| fault(error.span().map_or(0, |span| span.start), error.message()))?;
        for (key, value) in entries {
            let set = self.set(
                &slug(key.get_ref()),
                value,
                path.parent().unwrap_or(Path::new("")),
            );
            set.map_err(|error| fault(key.span().start, &error.to_string()))?;
        }
        Ok(())
    }

    /// Sets a setting from a flag or a variable. A text value needs no quotes, and any other is written as in
    /// TOML.
    fn set_from_text(&mut self, name: &str, text: &str) -> Result<()> {
        let here = Path::new("");
        let as_toml = toml::de::ValueDeserializer::parse(text)
            .ok()
            .and_then(|value| Value::deserialize(value).ok());
        match as_toml {
            Some(value) => self
                .set(name, value, here)
                .or_else(|error| self.set(name, text.into(), here).map_err(|_| error)),
            None => self.set(name, text.into(), here),
        }
    }

    /// Sets one setting. Relative paths are resolved against `folder`.
    fn set(&mut self, name: &str, value: Value, folder: &Path) -> Result<()> {
        let wrong =
            |error: serde_json::Error| anyhow!("{name}: {}", with_suggestion(&error.to_string()));
        let path = |value| {
            PathBuf::deserialize(value)
                .map(|path| folder.join(path))
                .map_err(wrong)
        };
        let value = match (name, value) {
            ("speech" | "markup" | "log_format", Value::String(choice)) => {
                slug(&choice).as_str().into()
            }
            (_, value) => value,
        };
        self.has_chatter |= name == "chatter";
        let mut service = json!(self.service);
        match (name, value) {
            ("builtin", Value::String(list)) => self.builtin = builtin_names(&list),
            ("builtin", list) => {
                self.builtin =
                    builtin_names(&Vec::<String>::deserialize(list).map_err(wrong)?.join(","));
            }
            ("packs", Value::Array(packs)) => {
                self.folders = packs.into_iter().map(path).collect::<Result<_>>()?;
            }
            ("packs", pack) => self.folders = vec![path(pack)?],
            ("model_cache", value) => self.model_cache = Some(path(value)?),
            ("store", value) => self.service.store = Some(path(value)?),
            (_, Value::Object(_)) => {
                bail!("unknown table `{name}`; settings stand at the top of the file")
            }
            (_, value) if service.get(name).is_some() => {
                service[name] = value;
                self.service = ServiceSettings::deserialize(service).map_err(wrong)?;
            }
            (_, value) if self.names().iter().any(|known| known == name) => {
                self.settings = self
                    .settings
                    .with_changes(&[(name.into(), value)].into_iter().collect())?;
            }
            _ => {
                bail!(
                    "unknown setting `{name}`{}",
                    suggestion(name, self.names().iter().map(String::as_str))
                )
            }
        }
        Ok(())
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

fn builtin_names(list: &str) -> Vec<String> {
    let names = list.split(',').map(|name| name.trim().to_lowercase());
    names
        .filter(|name| !name.is_empty() && name != "none")
        .collect()
}
