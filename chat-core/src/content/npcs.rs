//! Compiles `*.npcs.toml`.

use std::ops::Range;

use smol_str::SmolStr;

use super::npc_checks::Checker;
use super::sources::Sources;
use crate::npc::{COMMANDS, Matcher, Npc, Script};
use crate::ordered::OrderedMap;
use crate::pack::files::Texts;
use crate::pack::npc_files::{Case, HostGrants, NpcEntry};
use crate::pack::{Lines, Origin};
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

pub(super) fn compile(sources: &mut Sources, lexicon: &Lexicon) -> Script {
    let (mut script, mut grants) = (Script::default(), HostGrants::default());
    let mut npcs = OrderedMap::<SmolStr, (SmolStr, NpcEntry, Written)>::default();
    let (mut cases, mut commands) = (OrderedMap::default(), Vec::new());
    // The first pack to word the messages says which there are.
    let mut wording_pack = None;
    sources.each_entry("npcs", |pack, reader, table| {
        let kind = table.id();
        if kind == "host" {
            let HostGrants { flags, clues, items } = reader.read(&table).unwrap_or_default();
            return [(&mut grants.flags, flags), (&mut grants.clues, clues), (&mut grants.items, items)].into_iter().for_each(|(all, more)| all.extend(more));
        } else if !KEYS.contains(&kind.as_str()) {
            return reader.report_unknown_key(&table, &KEYS);
        }
        for entry in reader.children(table) {
            let (id, written) = (entry.id(), Written { origin: entry.origin.clone(), lines: reader.lines() });
            match kind.as_str() {
                "npc" => match reader.read::<NpcEntry>(&entry) {
                    Some(npc) if npc.enabled == Some(false) => drop(npcs.remove(&id)),
                    Some(npc) if npcs.len() >= MAX_NPC_COUNT || npc.dialogue.topics.len() > MAX_TOPIC_COUNT || npc.nodes.len() > MAX_NODE_COUNT => {
                        let limits = format!("the limits are {MAX_NPC_COUNT} NPCs, each with {MAX_TOPIC_COUNT} topics and {MAX_NODE_COUNT} nodes");
                        reader.report(entry.origin.error(limits));
                    }
                    Some(npc) => drop(npcs.insert(id, (entry.key.trim().into(), npc, written))),
                    None => {}
                },
                "room" => script.rooms.extend(reader.read(&entry).map(|room| (entry.key.trim().into(), room))),
                "case" => cases.extend(reader.read::<Case>(&entry).map(|case| (id, (case, written)))),
                "commands" if COMMANDS.contains(&id.as_str()) => commands.extend(reader.read::<Texts>(&entry).map(|texts| (id, texts.0))),
                "commands" => reader.report_unknown_key(&entry, &COMMANDS),
                _ if *wording_pack.get_or_insert(pack) == pack || script.messages.contains_key(&id) => {
                    script.messages.extend(reader.read(&entry).map(|text| (id, text)));
                }
                _ => {
                    let hint = suggestion(&id, script.messages.keys().map(SmolStr::as_str));
                    reader.report(entry.origin.error(format!("unknown message `{id}`{hint}")));
                }
            }
        }
    });

    let empty = Script::default();
    let matcher = Matcher { script: &empty, lexicon };
    for (name, texts) in commands {
        // Navigation is compared with the line as typed, before slang.
        let words =
            |text: &String| if name == "navigation" { vec![fold(text.trim())] } else { matcher.words(text) };
        let wordings: Vec<_> = texts.iter().map(words).collect();
        script.commands.entry(name).or_default().extend(wordings);
    }
    let (mut npc_origins, mut case_origins) = (Vec::new(), Vec::new());
    for (index, (key, (id, entry, written))) in npcs.into_iter().enumerate() {
        let names = [entry.name.as_deref().unwrap_or(&id)]
            .into_iter()
            .chain(entry.keywords.0.iter().map(String::as_str));
        let (names, id_words) = (names.map(|name| matcher.words(name)).collect(), matcher.words(&id));
        if let Some(movement) = &entry.movement {
            script.movers.push(index);
            script.trigger_flags.extend(movement.get_ref().trigger_flag.as_ref().map(|flag| flag.0.clone()));
        }
        script.npc_indexes.insert(key.clone(), index);
        script.npcs.push(Npc { id, key, names, id_words, entry });
        npc_origins.push(written);
    }
    for (id, (case, written)) in cases {
        script.cases.insert(id.clone(), case);
        case_origins.push((id, written));
    }
    Checker::new(&script, &grants, &lexicon.entities, &mut sources.faults).check(&npc_origins, &case_origins);
    script
}
