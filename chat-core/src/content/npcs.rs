//! Compiles `*.npcs.toml`.

use std::ops::Range;

use smol_str::SmolStr;

use super::npc_checks::Checker;
use super::sources::Sources;
use crate::npc::{COMMANDS, Matcher, Npc, Script};
use crate::ordered::OrderedMap;
use crate::pack::files::Texts;
use crate::pack::npc_files::{Case, HostGrants, NpcEntry};
use crate::pack::{Entry, Fault, Lines, Origin, Reader};
use crate::text::{fold, suggestion};
use crate::understanding::Lexicon;

const KEYS: [&str; 6] = ["npc", "room", "case", "host", "messages", "commands"];
const MAX_NPC_COUNT: usize = 20_000;
/// Finding which topics are open takes time in the square of this.
const MAX_TOPIC_COUNT: usize = 200;
const MAX_NODE_COUNT: usize = 2000;

/// Where an NPC or a case was written.
pub(super) struct Written {
    pub origin: Origin,
    lines: Lines,
}

impl Written {
    pub fn at(&self, span: Range<usize>) -> Origin {
        self.lines.origin(span)
    }
}

/// What the files have said so far.
#[derive(Default)]
struct Draft {
    script: Script,
    grants: HostGrants,
    /// By key: the id as written, the entry and its place.
    npcs: OrderedMap<SmolStr, (SmolStr, NpcEntry, Written)>,
    cases: OrderedMap<SmolStr, (Case, Written)>,
    commands: Vec<(SmolStr, Vec<String>)>,
    /// The first pack to word the messages says which there are.
    wording_pack: Option<usize>,
}

pub(super) fn compile(sources: &mut Sources, lexicon: &Lexicon) -> Script {
    let mut draft = Draft::default();
    sources.each_entry("npcs", |pack, reader, table| {
        draft.read_table(pack, reader, table)
    });
    draft.finish(lexicon, &mut sources.faults)
}

impl Draft {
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
            let written = Written {
                origin: entry.origin.clone(),
                lines: reader.lines(),
            };
            match kind.as_str() {
                "npc" => self.read_npc(reader, &entry, written),
                "room" => {
                    self.script.rooms.extend(
                        reader
                            .read(&entry)
                            .map(|room| (entry.key.trim().into(), room)),
                    );
                }
                "case" => self
                    .cases
                    .extend(reader.read(&entry).map(|case| (id, (case, written)))),
                "commands" if COMMANDS.contains(&id.as_str()) => {
                    self.commands
                        .extend(reader.read(&entry).map(|Texts(texts)| (id, texts)));
                }
                "commands" => reader.report_unknown_key(&entry, &COMMANDS),
                _ => self.read_message(pack, reader, &entry),
            }
        }
    }

    fn read_npc<'a>(&mut self, reader: &mut Reader<'a>, entry: &Entry<'a>, written: Written) {
        let Some(npc) = reader.read::<NpcEntry>(entry) else {
            return;
        };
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
            self.npcs
                .insert(entry.id(), (entry.key.trim().into(), npc, written));
        }
    }

    fn read_message<'a>(&mut self, pack: usize, reader: &mut Reader<'a>, entry: &Entry<'a>) {
        let id = entry.id();
        let messages = &mut self.script.messages;
        if *self.wording_pack.get_or_insert(pack) == pack || messages.contains_key(&id) {
            messages.extend(reader.read(entry).map(|text| (id, text)));
        } else {
            let hint = suggestion(&id, messages.keys().map(SmolStr::as_str));
            reader.report(entry.origin.error(format!("unknown message `{id}`{hint}")));
        }
    }

    /// Turns names and commands into words, and checks the whole.
    fn finish(self, lexicon: &Lexicon, faults: &mut Vec<Fault>) -> Script {
        let Self {
            mut script,
            grants,
            npcs,
            cases,
            commands,
            ..
        } = self;
        let empty = Script::default();
        let matcher = Matcher {
            script: &empty,
            lexicon,
        };
        for (name, texts) in commands {
            // Navigation is compared with the line as typed, before slang.
            let words = |text: &String| {
                if name == "navigation" {
                    vec![fold(text.trim())]
                } else {
                    matcher.words(text)
                }
            };
            let wordings: Vec<_> = texts.iter().map(words).collect();
            script.commands.entry(name).or_default().extend(wordings);
        }
        let mut npc_origins = Vec::new();
        let mut case_origins = Vec::new();
        for (index, (key, (id, entry, written))) in npcs.into_iter().enumerate() {
            let names = [entry.name.as_deref().unwrap_or(&id)]
                .into_iter()
                .chain(entry.keywords.0.iter().map(String::as_str));
            let names = names.map(|name| matcher.words(name)).collect();
            let id_words = matcher.words(&id);
            if let Some(movement) = &entry.movement {
                script.movers.push(index);
                script.trigger_flags.extend(
                    movement
                        .get_ref()
                        .trigger_flag
                        .as_ref()
                        .map(|flag| flag.0.clone()),
                );
            }
            script.npc_indexes.insert(key.clone(), index);
            script.npcs.push(Npc {
                id,
                key,
                names,
                id_words,
                entry,
            });
            npc_origins.push(written);
        }
        for (id, (case, written)) in cases {
            script.cases.insert(id.clone(), case);
            case_origins.push((id, written));
        }
        Checker::new(&script, &grants, &lexicon.entities, faults)
            .check(&npc_origins, &case_origins);
        script
    }
}
