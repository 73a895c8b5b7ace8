//! Writes an import's files, whole or not at all, and reports on them.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use botchat_core::{Pack, Severity};
use serde_json::Value;

use crate::progress;
use crate::setup::Setup;

const HEADER: &str = "# Written by `botchat import`, which replaces this whole folder. Put your own changes in another.\n";
/// The folder that holds one subfolder for each import. Its name sorts before the owner's own files, so that
/// those override it.
const PARENT: &str = "00-imported";

/// The files of one import, and what to tell the owner about it.
pub struct Import {
    folder: String,
    files: BTreeMap<String, String>,
    summary: Vec<String>,
}

impl Import {
    pub fn new(folder: impl Into<String>) -> Self {
        Self {
            folder: folder.into(),
            files: BTreeMap::new(),
            summary: Vec::new(),
        }
    }

    pub fn add_file(&mut self, name: &str, text: String) {
        self.files.insert(name.into(), format!("{HEADER}{text}"));
    }

    pub fn note(&mut self, line: String) {
        self.summary.push(line);
    }

    /// Notes the items or NPCs that lack a field, and those that are copies of others.
    pub fn note_left_out(
        &mut self,
        kind: &str,
        field: &str,
        lacking_count: usize,
        copy_count: usize,
    ) {
        let folded = format!("folded {copy_count} note(s) and lent copies into their originals");
        self.note(format!(
            "Skipped {lacking_count} {kind}(s) with no {field}; {folded}."
        ));
    }

    /// Writes the files, but only after checking that the pack builds with them.
    pub fn write(self, out: &Path, setup: &Setup) -> Result<()> {
        let target = out.join(PARENT).join(&self.folder);
        let pack = if out.exists() {
            Pack::open(out)?
        } else {
            Pack::new(out.display().to_string())
        };
        let pack = self
            .files
            .iter()
            .fold(pack.without_folder(&target), |pack, (name, text)| {
                pack.with_file(&target.join(name).display().to_string(), text)
            });
        let packs: Vec<_> = setup.packs()?.into_iter().chain([pack]).collect();
        let content = setup
            .builder(&packs)
            .build_with_progress(&mut progress::training());
        let content = content.context("nothing was written, as the pack would not load")?;
        self.replace(&target)
            .with_context(|| target.display().to_string())?;

        let mut out = io::stdout().lock();
        for line in &self.summary {
            writeln!(out, "{line}")?;
        }
        for warning in content.warnings() {
            writeln!(out, "{warning}")?;
        }
        let mistake_count = content
            .warnings()
            .iter()
            .filter(|fault| fault.severity == Severity::Mistake)
            .count();
        let advice = if mistake_count > 0 {
            format!("; `botchat check` will fail on {mistake_count} mistake(s)")
        } else {
            String::new()
        };
        Ok(writeln!(
            out,
            "Wrote {} file(s) to {}{advice}",
            self.files.len(),
            target.display()
        )?)
    }

    fn replace(&self, target: &Path) -> io::Result<()> {
        let parent = target.parent().unwrap_or(target);
        fs::create_dir_all(parent)?;
        // The staging folder is hidden, so that a running service does not read it as part of the pack.
        let staging = tempfile::Builder::new().prefix(".").tempdir_in(parent)?;
        let new = staging.path().join("new");
        let old = staging.path().join("old");
        fs::create_dir(&new)?;
        for (name, text) in &self.files {
            fs::write(new.join(name), text)?;
        }
        if target.exists() {
            fs::rename(target, &old)?;
        }
        fs::rename(&new, target).inspect_err(|_| _ = fs::rename(&old, target))
    }
}

/// The id that a pack would make of a name.
pub fn slug(name: &str) -> String {
    botchat_core::tooling::slug(name).into()
}

/// A file with one entry a line, which suits long tables. Keys whose value is empty are left out.
#[derive(Default)]
pub struct Sheet(String);

impl Sheet {
    pub fn table(&mut self, name: &str) {
        self.0 += &format!("\n[{name}]\n");
    }

    pub fn row(&mut self, key: &str, value: &Value) {
        let is_bare = !key.is_empty()
            && key
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
        let key = if is_bare {
            key.into()
        } else {
            toml::Value::from(key).to_string()
        };
        let mut value = value.clone();
        if prune(&mut value)
            && let Ok(value) = toml::Value::try_from(value)
        {
            self.0 += &format!("{key} = {value}\n");
        }
    }

    /// A list with one text a line.
    pub fn column(&mut self, key: &str, texts: &[&str]) {
        let rows: String = texts
            .iter()
            .map(|text| format!("    {},\n", toml::Value::from(*text)))
            .collect();
        self.0 += &format!("{key} = [\n{rows}]\n");
    }

    pub fn into_text(self) -> String {
        self.0
    }
}

pub fn to_toml(mut value: Value) -> Result<String> {
    prune(&mut value);
    Ok(toml::to_string(&value)?)
}

/// Removes nulls, which TOML lacks, and empty lists. Returns whether anything is left.
fn prune(value: &mut Value) -> bool {
    match value {
        Value::Object(map) => map.retain(|_, value| prune(value)),
        Value::Array(list) => list.retain_mut(prune),
        _ => {}
    }
    !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty())
}
