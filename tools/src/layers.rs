//! Lays the settings of a file, the environment and `--set` over each other.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use botchat_core::tooling::{read_text, slug, suggestion, unknown};
use botchat_core::{Fault, Settings};
use botchat_server::ServiceSettings;
use figment::Figment;
use figment::error::Kind;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toml::Spanned;

/// Every setting. Owners name one without its group, as in `tick_ms`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Config {
    pub builtin: Option<Vec<String>>,
    pub packs: Vec<PathBuf>,
    pub model_cache: Option<PathBuf>,
    pub world: Settings,
    pub service: ServiceSettings,
}

/// The settings that have been given. A later one overrides an earlier one.
pub struct Layers {
    given: Figment,
    /// By each setting's name, its path in [`Config`] and its default.
    known: BTreeMap<String, (String, Value)>,
}

impl Default for Layers {
    fn default() -> Self {
        let mut known = BTreeMap::new();
        for (key, value) in json!(Config::default()).as_object().into_iter().flatten() {
            match value.as_object() {
                Some(group) => known.extend(group.iter().map(|(name, default)| {
                    (name.clone(), (format!("{key}.{name}"), default.clone()))
                })),
                None => known.extend([(key.clone(), (key.clone(), value.clone()))]),
            }
        }
        let given = Figment::new();
        Self { given, known }
    }
}

impl Layers {
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let text = read_text(path)?;
        let fault = |offset: usize, cause: &str| {
            let before = text.bytes().take(offset);
            let line = before.filter(|byte| *byte == b'\n').count() + 1;
            Fault::at_line(&path.display().to_string(), line, cause)
        };
        let entries: BTreeMap<Spanned<String>, Value> = toml::from_str(&text)
            .map_err(|error| fault(error.span().map_or(0, |span| span.start), error.message()))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        for (key, value) in entries {
            self.add(&slug(key.get_ref()), value, folder)
                .map_err(|error| fault(key.span().start, &error.to_string()))?;
        }
        Ok(())
    }

    pub fn add_variables(&mut self) -> Result<()> {
        for name in Vec::from_iter(self.known.keys().cloned()) {
            let variable = format!("BOTCHAT_{}", name.to_uppercase());
            if let Ok(text) = std::env::var(&variable) {
                self.add_text(&name, &text).context(variable)?;
            }
        }
        Ok(())
    }

    pub fn add_flags(&mut self, changes: &[String]) -> Result<()> {
        for change in changes {
            let (name, text) = change.split_once('=').context("--set takes NAME=VALUE")?;
            self.add_text(&slug(name), text.trim()).context("--set")?;
        }
        Ok(())
    }

    pub fn has(&self, name: &str) -> bool {
        let known = self.known.get(name);
        known.is_some_and(|(path, _)| self.given.contains(path))
    }

    /// Lays the world's settings that have been given over some others.
    pub fn world_over(&self, others: &Settings) -> Result<Settings> {
        let given = self.given.extract_inner("world").unwrap_or_default();
        Ok(others.with_changes(&given)?)
    }

    pub fn extract(&self) -> Result<Config> {
        let config: Config = self.given.extract().map_err(|error| {
            let cause = match &error.kind {
                Kind::UnknownVariant(name, known) => unknown("choice", name, known),
                kind => kind.to_string(),
            };
            let name = error.path.iter().find(|it| self.known.contains_key(*it));
            anyhow!("{}: {cause}", name.map_or("settings", String::as_str))
        })?;
        config.world.validate()?;
        Ok(config)
    }

    /// A text needs no quotes, even if it is all digits. Any other value is written as in TOML.
    fn add_text(&mut self, name: &str, text: &str) -> Result<()> {
        let parsed = toml::de::ValueDeserializer::parse(text).and_then(Value::deserialize);
        let default = self.known.get(name).map(|(_, default)| default);
        let value = match (default, parsed) {
            (_, Ok(value @ Value::Array(_))) if name == "builtin" => value,
            (Some(Value::Bool(_) | Value::Number(_)), Ok(value))
            | (Some(Value::Array(_)), Ok(value @ Value::Array(_)))
            | (_, Ok(value @ Value::String(_))) => value,
            _ => text.into(),
        };
        self.add(name, value, Path::new(""))
    }

    /// Checks each setting as it is added, so that a fault is blamed on its source even if a later layer
    /// overrides it.
    fn add(&mut self, name: &str, value: Value, folder: &Path) -> Result<()> {
        if value.is_object() {
            bail!("unknown table `{name}`; settings stand at the top of the file");
        }
        let Some((path, _)) = self.known.get(name) else {
            let hint = suggestion(name, self.known.keys().map(String::as_str));
            bail!("unknown setting `{name}`{hint}");
        };
        self.given = std::mem::take(&mut self.given).merge((path, tidied(name, value, folder)));
        self.extract().map(drop)
    }
}

/// Turns the looser ways to write a value into the one that its type reads. Paths start from `folder`.
fn tidied(name: &str, value: Value, folder: &Path) -> Value {
    match (name, value) {
        ("speech" | "markup" | "llm_mode" | "log_format", Value::String(choice)) => {
            json!(slug(&choice))
        }
        ("builtin", Value::String(list)) => json!(builtin_names(&list)),
        ("builtin", Value::Array(names)) if names.iter().all(Value::is_string) => {
            let names = names.iter().filter_map(Value::as_str);
            names.flat_map(builtin_names).collect()
        }
        ("packs", Value::Array(packs)) => packs.into_iter().map(|it| within(folder, it)).collect(),
        ("packs", pack) => json!([within(folder, pack)]),
        ("model_cache" | "store", path) => within(folder, path),
        (_, Value::Number(number)) => match number.to_string().strip_suffix(".0") {
            Some(whole) => whole.parse().unwrap_or(number.into()),
            None => number.into(),
        },
        (_, value) => value,
    }
}

fn within(folder: &Path, path: Value) -> Value {
    match path {
        Value::String(path) => folder.join(path).to_string_lossy().into(),
        other => other,
    }
}

pub fn builtin_names(list: &str) -> Vec<String> {
    let names = list.split(',').map(|name| name.trim().to_lowercase());
    names
        .filter(|name| !name.is_empty() && name != "none")
        .collect()
}
