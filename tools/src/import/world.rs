//! Imports NPCs from JSON: a world of rooms and topics, or conversation trees and their characters.
//! Fields that are not ours are ignored.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use botchat_core::{Fault, read_text};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::output::{Import, slug, to_toml};

/// A level of a tree is three of JSON, and trees may be deeper than the 50 that can be played.
const MAX_NESTING: usize = 500;

#[derive(Default)]
struct World {
    npcs: Map<String, Value>,
    rooms: Map<String, Value>,
    cases: Map<String, Value>,
    items: BTreeSet<String>,
    /// Flags that the game's own content sets.
    flags: BTreeSet<String>,
    revealed: BTreeSet<String>,
    /// The clues that the file lists as findable in the game.
    listed: BTreeSet<String>,
}

pub fn import(path: &Path) -> Result<Import> {
    let (name, mut world) = (path.display().to_string(), World::default());
    let json = parse(&name, &read_text(path)?)?;
    world.add_rooms_and_npcs(&json);
    world.add_mystery(&json).context(name.clone())?;
    ensure!(
        !world.npcs.is_empty() || !world.cases.is_empty(),
        "{name}: expected `npcs`, `creatures`, a `rootNode` or `characters`"
    );

    let mut import =
        Import::new(format!("world-{}", slug(&path.file_stem().unwrap_or_default().to_string_lossy())));
    import.note(format!(
        "Read {} NPC(s), {} room(s) and {} case(s).",
        world.npcs.len(),
        world.rooms.len(),
        world.cases.len()
    ));
    let host = json!({ "items": world.items, "flags": world.flags, "clues": Vec::from_iter(world.listed.difference(&world.revealed)) });
    import.add_file(
        "world.npcs.toml",
        to_toml(json!({ "host": host, "room": world.rooms, "case": world.cases, "npc": world.npcs }))?,
    );
    Ok(import)
}

fn parse(name: &str, text: &str) -> Result<Value> {
    let (mut depth, mut in_text, mut is_escaped) = (0usize, false, false);
    for byte in text.bytes() {
        match byte {
            b'"' if !is_escaped => in_text = !in_text,
            b'[' | b'{' if !in_text => depth += 1,
            b']' | b'}' if !in_text => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
        ensure!(depth <= MAX_NESTING, "{name}: it is nested more than {MAX_NESTING} deep");
    }
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    let value = Value::deserialize(&mut reader).and_then(|value| reader.end().map(|()| value));
    Ok(value.map_err(|error| Fault::at_line(name, error.line(), error.to_string()))?)
}

impl World {
    fn add_rooms_and_npcs(&mut self, json: &Value) {
        for (table, is_creature) in [("npcs", false), ("creatures", true)] {
            for (id, npc) in entries(&json[table]).filter(|(_, npc)| npc.get("rootNode").is_none()) {
                let mut entry = pick(
                    npc,
                    &["name", "description", "keywords", "accepts_item", "gives_item", "accept_message"],
                );
                entry["sets_flag"] = npc["sets_flag"].clone();
                entry["creature"] = if is_creature { true.into() } else { Value::Null };
                if npc["dialogue"].is_object() {
                    let keys = [
                        "keywords",
                        "text",
                        "sets_flag",
                        "requires_flag",
                        "requires_item",
                        "locked_text",
                        "leads_to",
                    ];
                    entry["dialogue"] = pick(&npc["dialogue"], &["greeting", "default", "sets_flag"]);
                    entry["dialogue"]["topics"] = entries(&npc["dialogue"]["topics"])
                        .map(|(id, topic)| (id, pick(topic, &keys)))
                        .collect();
                }
                if npc["movement"].is_object() {
                    entry["movement"] = pick(
                        &npc["movement"],
                        &["type", "trigger_flag", "destination", "depart_msg", "arrive_msg"],
                    );
                    let steps = list(&npc["movement"]["schedule"])
                        .map(|step| pick(step, &["room", "duration", "blocked_while_player_in"]));
                    entry["movement"]["schedule"] = steps.collect();
                }
                self.npcs.insert(id, entry);
            }
        }
        for (room, details) in entries(&json["rooms"]) {
            for id in list(&details["npcs"]).chain(list(&details["creatures"])).filter_map(Value::as_str) {
                self.npcs.get_mut(id).into_iter().for_each(|npc| npc["room"] = room.as_str().into());
            }
            self.rooms.insert(room, json!({}));
        }
        self.items.extend(entries(&json["items"]).map(|(id, _)| id));
        ["rooms", "items", "creatures"].iter().for_each(|table| self.find_flags(&json[table]));
    }

    /// Rooms, items and creatures set flags in ways that are the game's business.
    fn find_flags(&mut self, value: &Value) {
        for (key, child) in value.as_object().into_iter().flatten() {
            if key.starts_with("set") && key.contains("flag") {
                self.flags.extend(list(child).chain([child]).filter_map(Value::as_str).map(String::from));
            }
            self.find_flags(child);
        }
        list(value).for_each(|child| self.find_flags(child));
    }

    fn add_mystery(&mut self, json: &Value) -> Result<()> {
        let (mut trees, mut characters) = (Vec::new(), Vec::new());
        gather(json, "rootNode", &mut trees);
        gather(json, "characterName", &mut characters);
        let usual = trees.iter().chain(&characters).chain([&json]).find_map(|part| text(&part["scenarioId"]));
        let case_of = |part: &Value| text(&part["scenarioId"]).or(usual.clone()).unwrap_or("mystery".into());
        for tree in trees {
            let (id, case) =
                (text(&tree["npcId"]).context("a conversation tree has no `npcId`")?, case_of(tree));
            let mut nodes = Map::new();
            self.add_node(&tree["rootNode"], "start".into(), &case, &mut nodes)
                .with_context(|| format!("in {id}"))?;
            self.case(&case);
            self.npcs.insert(
                id,
                json!({ "name": tree["npcName"], "voice": tree["voiceTag"], "case": case, "nodes": nodes }),
            );
        }
        characters.sort_by_key(|character| character["displayOrder"].as_i64());
        for character in characters {
            let roles = [("isMurderer", "murderer"), ("isVictim", "victim"), ("isQuestGiver", "quest_giver")];
            let traits: Vec<_> = match &character["personalityTraits"] {
                Value::Object(map) => {
                    map.iter().map(|(key, value)| value.as_str().unwrap_or(key).into()).collect()
                }
                traits => list(traits).cloned().collect(),
            };
            let id =
                text(&character["characterId"]).or(text(&character["characterName"])).unwrap_or_default();
            self.case(&case_of(character))["characters"][id] = json!({
                "name": character["characterName"], "title": character["characterTitle"], "description": character["description"],
                "role": roles.iter().find(|(flag, _)| character[flag] == true).map(|(_, role)| role),
                "traits": traits, "relationship": character["relationshipToVictim"], "alibi": character["alibi"],
                "npc": character["npcId"], "portrait": character["characterPortraitUrl"],
            });
        }
        for (key, clue) in entries(&json["clues"]) {
            let id = text(&clue["clueId"]).or(text(&clue["id"])).unwrap_or(key);
            let [name, points_at] = [["clueName", "name"], ["relatedNpcId", "pointsAt"]]
                .map(|keys| keys.iter().find_map(|key| text(&clue[key])));
            self.case(&case_of(clue))["clues"][&id] = json!({ "name": name, "points_at": points_at });
            self.listed.insert(id);
        }
        Ok(())
    }

    fn add_node(
        &mut self,
        node: &Value,
        id: String,
        case: &str,
        nodes: &mut Map<String, Value>,
    ) -> Result<()> {
        nodes.insert(id.clone(), Value::Null);
        let mut options = Vec::new();
        for option in list(&node["options"]) {
            let said = text(&option["playerText"]).context("an option has no `playerText`")?;
            // Named by its question, so that players' progress survives a change elsewhere in the tree.
            let stem: String = slug(&said).chars().take(40).collect();
            let mut names = (1..).map(|number| {
                if number == 1 && !stem.is_empty() { stem.clone() } else { format!("{stem}_{number}") }
            });
            let next =
                names.find(|name| !nodes.contains_key(name)).filter(|_| option["nextNode"].is_object());
            if let Some(next) = &next {
                self.add_node(&option["nextNode"], next.clone(), case, nodes)?;
            }
            let (reveals, requires) = (
                text(&option["revealsClueId"]),
                Vec::from_iter(list(&option["requiredClueIds"]).filter_map(text)),
            );
            for clue in reveals.iter().chain(&requires) {
                self.case(case)["clues"][clue] = json!({ "name": format!("clue {clue}") });
            }
            self.revealed.extend(reveals.clone());
            options.push(json!({
                "text": said, "phrases": option["alternatePhrases"], "next": next, "reveals": reveals, "requires": requires,
                "level": option["levelRequired"], "reward": reward(&option["reward"])?,
            }));
        }
        nodes.insert(
            id,
            json!({ "description": node["description"], "text": node["npcText"], "options": options }),
        );
        Ok(())
    }

    fn case(&mut self, id: &str) -> &mut Value {
        self.cases.entry(id).or_insert(json!({}))
    }
}

/// A reward is a JSON object, usually inside a string. What is nested in it stays JSON text.
fn reward(value: &Value) -> Result<Value> {
    match value {
        Value::String(json) if json.trim().is_empty() => Ok(Value::Null),
        Value::String(json) => {
            reward(&serde_json::from_str(json).with_context(|| format!("the reward {json:?} is not JSON"))?)
        }
        Value::Object(map) => {
            let is_nested = |value: &Value| value.is_object() || list(value).any(|item| !item.is_string());
            Ok(map
                .iter()
                .map(|(key, value)| {
                    (key, if is_nested(value) { value.to_string().into() } else { value.clone() })
                })
                .collect())
        }
        Value::Null => Ok(Value::Null),
        other => bail!("the reward {other} is not an object"),
    }
}

/// Every object that has this key, wherever the file keeps it.
fn gather<'a>(value: &'a Value, key: &str, found: &mut Vec<&'a Value>) {
    found.extend(value.get(key).map(|_| value));
    entries(value).for_each(|(_, child)| gather(child, key, found));
}

/// An object's entries, or a list's items by their `id` or position.
fn entries(value: &Value) -> impl Iterator<Item = (String, &Value)> {
    let listed =
        list(value).enumerate().map(|(index, item)| (text(&item["id"]).unwrap_or(index.to_string()), item));
    value.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), value)).chain(listed)
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(String::from).or(value.as_number().map(ToString::to_string))
}

fn pick(value: &Value, keys: &[&str]) -> Value {
    keys.iter().map(|key| (*key, value[key].clone())).collect()
}
