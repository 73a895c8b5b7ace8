//! Gathers what every pack says about NPCs, as written.

use std::collections::BTreeMap;
use std::ops::Range;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use smol_str::SmolStr;

use crate::content::sources::Sources;
use crate::language::matching::COMMANDS;
use crate::ordered::OrderedMap;
use crate::pack::files::Texts;
use crate::pack::npc_files::{Case, HostGrants, NpcEntry, NpcText, Room};
use crate::pack::{Entry, Lines, Origin, Reader};
use crate::text::suggestion;

const KEYS: [&str; 6] = ["npc", "room", "case", "host", "messages", "commands"];
const MAX_NPC_COUNT: usize = 20_000;
/// Finding which topics are open takes quadratic time in the number of topics.
const MAX_TOPIC_COUNT: usize = 200;
const MAX_NODE_COUNT: usize = 2000;

/// An entry, and where it was written.
pub(super) struct Written<T> {
    /// The id as the pack wrote it.
    pub id: SmolStr,
    pub entry: T,
    pub source: Source,
}

#[derive(Clone)]
pub(super) struct Source {
    pub origin: Origin,
    lines: Lines,
}

#[derive(Default)]
pub(super) struct Draft {
    pub grants: HostGrants,
    /// `npcs`, `cases` and `messages` are keyed by the slug of an id.
    pub npcs: OrderedMap<SmolStr, Written<NpcEntry>>,
    pub cases: BTreeMap<SmolStr, Written<Case>>,
    pub messages: BTreeMap<SmolStr, Written<NpcText>>,
    pub rooms: BTreeMap<SmolStr, Room>,
    pub commands: Vec<(SmolStr, Vec<String>)>,
    /// The first pack that has system messages. It defines which messages exist, and later packs can only
    /// reword them.
    wording_pack: Option<usize>,
    /// For each NPC, the first case that has it as a character.
    character_cases: BTreeMap<SmolStr, SmolStr>,
}

impl Source {
    pub fn at(&self, span: Range<usize>) -> Origin {
        self.lines.origin(span)
    }
}

impl Draft {
    pub fn read(sources: &mut Sources) -> Self {
        let mut draft = Self::default();
        sources.each_entry("npcs", |pack, reader, table| {
            draft.read_table(pack, reader, table)
        });
        for (id, case) in draft.cases.iter().rev() {
            let npcs = case
                .entry
                .characters
                .values()
                .filter_map(|character| character.get_ref().npc.as_ref());
            draft
                .character_cases
                .extend(npcs.map(|npc| (npc.0.clone(), id.clone())));
        }
        draft
    }

    /// The case that an NPC is part of, by its own `case` or as a character.
    pub fn case_of(&self, key: &SmolStr) -> Option<(&SmolStr, &Written<Case>)> {
        let own = self.npcs.get(key)?.entry.case.as_ref();
        let own = own.and_then(|id| self.cases.get_key_value(&id.0));
        own.or_else(|| self.cases.get_key_value(self.character_cases.get(key)?))
    }

    fn read_table<'a>(&mut self, pack: usize, reader: &mut Reader<'a>, table: Entry<'a>) {
        let kind = table.id();
        if kind == "host" {
            let HostGrants {
                flags,
                clues,
                items,
            } = reader.read(&table).unwrap_or_default();
            self.grants.flags.extend(flags);
            self.grants.clues.extend(clues);
            self.grants.items.extend(items);
            return;
        }
        if !KEYS.contains(&kind.as_str()) {
            return reader.report_unknown_key(&table, &KEYS);
        }
        for entry in reader.children(table) {
            let id = entry.id();
            match kind.as_str() {
                "npc" => self.read_npc(reader, &entry),
                "room" => self.rooms.extend(
                    reader
                        .read(&entry)
                        .map(|room| (entry.key.trim().into(), room)),
                ),
                "case" => self
                    .cases
                    .extend(read_written(reader, &entry).map(|case| (id, case))),
                "commands" if COMMANDS.contains(&id.as_str()) => {
                    self.commands
                        .extend(reader.read(&entry).map(|Texts(texts)| (id, texts)));
                }
                "commands" => reader.report_unknown_key(&entry, &COMMANDS),
                _ => self.read_message(pack, reader, &entry),
            }
        }
    }

    fn read_npc<'a>(&mut self, reader: &mut Reader<'a>, entry: &Entry<'a>) {
        let Some(written) = read_written::<NpcEntry>(reader, entry) else {
            return;
        };
        let npc = &written.entry;
        if npc.enabled == Some(false) {
            self.npcs.remove(&entry.id());
        } else if self.npcs.len() >= MAX_NPC_COUNT {
            reader.report(
                entry
                    .origin
                    .error(format!("the limit is {MAX_NPC_COUNT} NPCs")),
            );
        } else if npc.dialogue.topics.len() > MAX_TOPIC_COUNT || npc.nodes.len() > MAX_NODE_COUNT {
            let limits =
                format!("an NPC has at most {MAX_TOPIC_COUNT} topics and {MAX_NODE_COUNT} nodes");
            reader.report(entry.origin.error(limits));
        } else {
            self.npcs.insert(entry.id(), written);
        }
    }

    fn read_message<'a>(&mut self, pack: usize, reader: &mut Reader<'a>, entry: &Entry<'a>) {
        let id = entry.id();
        let messages = &mut self.messages;
        if *self.wording_pack.get_or_insert(pack) == pack || messages.contains_key(&id) {
            messages.extend(read_written(reader, entry).map(|text| (id, text)));
        } else {
            let hint = suggestion(&id, messages.keys().map(SmolStr::as_str));
            reader.report(entry.origin.error(format!("unknown message `{id}`{hint}")));
        }
    }
}

fn read_written<'a, T: DeserializeOwned + JsonSchema + 'static>(
    reader: &mut Reader<'a>,
    entry: &Entry<'a>,
) -> Option<Written<T>> {
    Some(Written {
        id: entry.key.trim().into(),
        entry: reader.read(entry)?,
        source: Source {
            origin: entry.origin.clone(),
            lines: reader.lines(),
        },
    })
}
