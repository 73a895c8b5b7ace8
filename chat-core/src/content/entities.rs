//! Compiles `*.entities.toml`, and the rows of `*.entities.csv`.

use std::collections::{BTreeMap, BTreeSet};

use ahash::AHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::entity_tables;
use super::sources::Sources;
use super::table_knowledge::Columns;
use crate::language::entities::{Entities, Entity, Kind, NUMBER};
use crate::pack::entity_table::EntityRow;
use crate::pack::files::{EntityEntry, TypeEntry};
use crate::pack::{Origin, Severity};
use crate::text::{slug, suggestion};

const MAX_TYPE_COUNT: usize = 64;
const MAX_NAME_BYTES: usize = 200;
/// A type that states no priority loses a clash with every built-in one.
const DEFAULT_PRIORITY: i32 = 100;
/// These cannot be the names of entity types, because rules already use them for other things.
const RESERVED: [&str; 8] = [
    NUMBER, "bot", "speaker", "persona", "event", "said", "topic", "types",
];

#[derive(Default)]
struct Draft {
    declaration: Option<TypeEntry>,
    first_use: Option<Origin>,
    entities: BTreeMap<SmolStr, Entity>,
    by_game_id: AHashMap<u32, SmolStr>,
}

/// An entity as one TOML entry or one row of a table has it.
struct Written {
    pack: usize,
    is_from_table: bool,
    row: EntityRow,
}

pub(super) fn compile(sources: &mut Sources) -> Entities {
    let mut drafts = BTreeMap::<SmolStr, Draft>::new();
    let mut all = Vec::new();
    sources.each_entry("entities", |pack, reader, entry| {
        if entry.id() == "types" {
            for entry in reader.children(entry) {
                if RESERVED.contains(&entry.id().as_str()) || drafts.len() > MAX_TYPE_COUNT {
                    let message = format!(
                        "`{}` is a reserved name, or is past the limit of {MAX_TYPE_COUNT} types",
                        entry.key
                    );
                    reader.report(entry.origin.error(message));
                } else if let Some(TypeEntry { priority, typos }) = reader.read(&entry) {
                    let earlier = drafts
                        .entry(entry.id())
                        .or_default()
                        .declaration
                        .get_or_insert_default();
                    *earlier = TypeEntry {
                        priority: priority.or(earlier.priority),
                        typos: typos.or(earlier.typos),
                    };
                }
            }
            return;
        }
        let draft = drafts.entry(entry.id()).or_default();
        draft.first_use.get_or_insert_with(|| entry.origin.clone());
        let kind = entry.id();
        for entry in reader.children(entry) {
            all.extend(reader.read(&entry).map(|written| Written {
                pack,
                is_from_table: false,
                row: EntityRow {
                    kind: kind.clone(),
                    id: entry.id(),
                    origin: entry.origin,
                    entry: written,
                    columns: Vec::new(),
                },
            }));
        }
    });

    let declared: Vec<_> = drafts
        .iter()
        .filter(|(_, draft)| draft.declaration.is_some())
        .map(|(name, _)| name.clone())
        .collect();
    for (pack, file) in sources.sheets("entities") {
        let rows = entity_tables::read(file, &declared, &mut sources.faults);
        all.extend(rows.into_iter().map(|row| Written {
            pack,
            is_from_table: true,
            row,
        }));
    }
    // A pack's TOML comes after its tables, so that it can correct what a database gave.
    all.sort_by_cached_key(|written| (written.pack, !written.is_from_table));
    let switched_off = add_all(all, &mut drafts, sources);
    let mut kinds = Vec::new();
    for (
        name,
        Draft {
            declaration,
            first_use,
            entities,
            ..
        },
    ) in drafts
    {
        if let Some(TypeEntry { priority, typos }) = declaration {
            let kind = Kind::new(
                name,
                typos.unwrap_or(false),
                entities.into_values().collect(),
            );
            kinds.push((priority.unwrap_or(DEFAULT_PRIORITY), kind));
        } else {
            let hint = suggestion(&name, declared.iter().map(SmolStr::as_str));
            sources.faults.extend(
                first_use.map(|origin| {
                    origin.error(format!("no [types] table declares `{name}`{hint}"))
                }),
            );
        }
    }
    kinds.sort_by_key(|(priority, _)| *priority);
    Entities {
        kinds: kinds.into_iter().map(|(_, kind)| kind).collect(),
        switched_off,
    }
}

/// Returns the ids that are switched off.
fn add_all(
    all: Vec<Written>,
    drafts: &mut BTreeMap<SmolStr, Draft>,
    sources: &mut Sources,
) -> BTreeSet<SmolStr> {
    let mut switched_off = BTreeSet::new();
    for Written {
        pack,
        is_from_table,
        row,
    } in all
    {
        let EntityRow {
            origin,
            kind,
            id,
            entry,
            columns,
        } = row;
        let draft = drafts.entry(kind.clone()).or_default();
        let names = entry.name.iter().chain(&entry.aka.0).chain(&entry.hints.0);
        let mut lengths = names.map(String::len).chain([id.len()]);
        if id.is_empty() || lengths.any(|length| length > MAX_NAME_BYTES) {
            let message = format!(
                "an entity needs an id, and its names may have {MAX_NAME_BYTES} bytes at most"
            );
            let severity = if is_from_table {
                Severity::Mistake
            } else {
                Severity::Error
            };
            sources.faults.push(origin.fault(severity, message));
        } else if entry.enabled == Some(false) {
            draft.entities.remove(&id);
            switched_off.insert(id);
        } else {
            let is_vetted = !is_from_table || entry.tagged.is_some();
            let entity = draft.add(id, entry, pack);
            entity.is_unvetted &= !is_vetted;
            entity.facts.extend(columns.iter().cloned());
            if !columns.is_empty() {
                let (id, facts) = (entity.id.clone(), columns);
                sources.columns.push(Columns {
                    pack,
                    origin,
                    kind,
                    id,
                    facts,
                });
            }
        }
    }
    switched_off
}

impl Draft {
    /// Adds an entry. Entries with the same `game_id` merge into one entity. Within a pack, entries with the
    /// same id but different `game_id`s become two entities.
    fn add(&mut self, mut id: SmolStr, mut written: EntityEntry, pack: usize) -> &mut Entity {
        if let Some(game_id) = written.game_id {
            let is_same = |other: &&SmolStr| {
                self.entities
                    .get(*other)
                    .is_some_and(|entity| entity.game_id == Some(game_id))
            };
            if let Some(known) = self
                .by_game_id
                .get(&game_id)
                .filter(is_same)
                .filter(|known| **known != id)
            {
                written
                    .aka
                    .0
                    .push(std::mem::replace(&mut id, known.clone()).into());
            } else if self.entities.get(&id).is_some_and(|other| {
                other.pack == pack && other.game_id.is_some_and(|own| own != game_id)
            }) {
                written.aka.0.push(id.to_string());
                id = format_smolstr!("{id}_{game_id}");
            }
            self.by_game_id.insert(game_id, id.clone());
        }
        merge(&mut self.entities, id, written, pack)
    }
}

fn merge(
    entities: &mut BTreeMap<SmolStr, Entity>,
    id: SmolStr,
    written: EntityEntry,
    pack: usize,
) -> &mut Entity {
    if written.replace {
        entities.remove(&id);
    }
    let entity = entities.entry(id.clone()).or_insert_with(|| Entity {
        id,
        first_pack: pack,
        is_unvetted: true,
        ..Entity::default()
    });
    match written.name.as_deref().map(str::trim) {
        Some(name) if name != entity.name => {
            // The earlier name stays as an alias, since players go on using it.
            let earlier = std::mem::replace(&mut entity.name, name.into());
            entity
                .aka
                .extend(Some(earlier).filter(|earlier| !earlier.is_empty()));
        }
        None if entity.name.is_empty() => entity.name = entity.id.replace('_', " ").into(),
        _ => {}
    }
    entity
        .aka
        .extend(written.aka.0.iter().map(|alias| alias.trim().into()));
    entity
        .hints
        .extend(written.hints.0.into_iter().map(SmolStr::from));
    entity.game_id = written.game_id.or(entity.game_id);
    entity.copy_ids.extend(written.copy_ids);
    entity.tile = written.tile.or(entity.tile);
    entity.facts.extend(
        written
            .facts
            .into_iter()
            .map(|(key, fact)| (slug(&key), fact)),
    );
    entity.is_untagged = written.tagged.map_or(entity.is_untagged, |tagged| !tagged);
    entity.pack = pack;
    entity
}
