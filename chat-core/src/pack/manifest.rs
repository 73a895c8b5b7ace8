//! Reads `pack.toml`: the pack's format, the built-in packs under it, and its game's settings.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde_json::{Map, Value};

use super::files::Texts;
use super::{Entry, Fault, Faults, Pack, Reader};
use crate::message::settings::Settings;
use crate::strays::unknown;
use crate::text::slug;

const FORMAT: u32 = 1;
/// In the order in which they stack.
const GAMES: [&str; 2] = ["base", "runescape"];

/// What the `pack.toml` files of some packs say between them.
#[derive(Default)]
pub(crate) struct Manifest {
    /// How many of `GAMES` are needed, if any pack says.
    builtin_count: Option<usize>,
    pub settings: Settings,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "it only describes the file")]
pub(crate) struct PackFileKeys {
    /// The version of the file formats; 1 unless set.
    format: Option<u32>,
    /// The built-in packs that this one needs: `base`, `runescape`, or an empty list.
    builds_on: Option<Texts>,
    /// The settings that suit its game. Flags and the owner's settings override them.
    settings: Option<BTreeMap<String, Value>>,
}

impl Manifest {
    pub fn read(packs: &[Pack], faults: &mut Vec<Fault>) -> Self {
        let mut manifest = Self::default();
        let files = packs.iter().flat_map(|pack| &pack.files);
        for file in files.filter(|file| file.kind == "pack") {
            let (mut reader, entries) = Reader::open(file, faults);
            for entry in entries {
                match entry.id().as_str() {
                    "format" => check_format(&entry, &mut reader),
                    "builds_on" => manifest.build_on(&entry, &mut reader),
                    "settings" => manifest.change_settings(entry, &mut reader),
                    _ => reader.report_unknown_key(&entry, &["format", "builds_on", "settings"]),
                }
            }
        }
        manifest
    }

    fn build_on<'a>(&mut self, entry: &Entry<'a>, reader: &mut Reader<'a>) {
        let Texts(lists) = reader.read(entry).unwrap_or_default();
        let count = self.builtin_count.get_or_insert(0);
        for name in lists.iter().flat_map(|list| list.split(',')).map(slug) {
            match GAMES.iter().position(|game| *game == name) {
                Some(index) => *count = (index + 1).max(*count),
                None if name == "none" => {}
                None => reader.report(entry.origin.error(unknown("built-in pack", &name, &GAMES))),
            }
        }
    }

    fn change_settings<'a>(&mut self, table: Entry<'a>, reader: &mut Reader<'a>) {
        let mut entries = reader.children(table);
        // The markup brings its game's limits, which the other settings may then change.
        entries.sort_by_key(|entry| entry.id() != "markup");
        for entry in entries {
            let (name, Some(value)) = (entry.id(), reader.read(&entry)) else {
                continue;
            };
            // A pack may come from anybody, and must not be able to send players' lines elsewhere.
            let changed = if name.starts_with("llm_") {
                Err(format!(
                    "a pack cannot set `{name}`; put it in your own settings"
                ))
            } else {
                let change = Map::from_iter([(name.into(), value)]);
                self.settings
                    .with_changes(&change)
                    .map_err(|it| it.to_string())
            };
            match changed {
                Ok(settings) => self.settings = settings,
                Err(cause) => reader.report(entry.origin.error(cause)),
            }
        }
    }
}

fn check_format<'a>(entry: &Entry<'a>, reader: &mut Reader<'a>) {
    if let Some(format) = reader.read::<u32>(entry).filter(|format| *format != FORMAT) {
        let message = format!("the pack is format {format}, and this botchat reads {FORMAT}");
        reader.report(entry.origin.error(message));
    }
}

impl Pack {
    /// Opens the packs in some folders, and puts built-in packs under them: those in `builtin` if it is given, or else
    /// those that the packs say they build on, or else `base` and `runescape`.
    pub fn stack(
        builtin: Option<&[String]>,
        folders: &[impl AsRef<Path>],
    ) -> Result<Vec<Self>, Faults> {
        let own: Vec<_> = folders.iter().map(Self::open).collect::<Result<_, _>>()?;
        let count = Manifest::read(&own, &mut Vec::new()).builtin_count;
        let names = match builtin {
            Some(names) => names.iter().map(String::as_str).collect(),
            None => GAMES[..count.unwrap_or(GAMES.len())].to_vec(),
        };
        let builtin = names.into_iter().map(Self::builtin);
        builtin.chain(own.into_iter().map(Ok)).collect()
    }

    /// Whether its `pack.toml` has `builds_on`.
    pub fn names_its_foundations(&self) -> bool {
        let manifest = Manifest::read(std::slice::from_ref(self), &mut Vec::new());
        manifest.builtin_count.is_some()
    }

    /// The default settings, as the `[settings]` of these packs change them. Building the content reports any faults.
    pub fn settings_of(packs: &[Self]) -> Settings {
        Manifest::read(packs, &mut Vec::new()).settings
    }
}
