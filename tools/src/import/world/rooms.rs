//! A world's rooms, and its NPCs with their topics and movement.

use serde_json::{Value, json};

use super::Adventure;
use crate::import::json::{entries, gather, list, one_or_more, pick, text};

const NPC_KEYS: [&str; 9] = [
    "name",
    "description",
    "keywords",
    "accepts_item",
    "accepts_count",
    "gives_item",
    "accept_message",
    "sets_flag",
    "talk_text",
];
const DIALOGUE_KEYS: [&str; 3] = ["greeting", "default", "sets_flag"];
const TOPIC_KEYS: [&str; 7] = [
    "keywords",
    "text",
    "sets_flag",
    "requires_flag",
    "requires_item",
    "locked_text",
    "leads_to",
];
const MOVEMENT_KEYS: [&str; 5] = [
    "type",
    "trigger_flag",
    "destination",
    "depart_msg",
    "arrive_msg",
];

impl Adventure {
    pub fn add_rooms_and_npcs(&mut self, json: &Value) {
        for (table, is_creature) in [("npcs", false), ("creatures", true)] {
            for (id, npc) in entries(&json[table]).filter(|(_, npc)| npc.get("rootNode").is_none())
            {
                self.npcs.insert(id, npc_entry(npc, is_creature));
            }
        }
        for (room, details) in entries(&json["rooms"]) {
            let ids = one_or_more(&details["npcs"]).chain(one_or_more(&details["creatures"]));
            for id in ids.filter_map(text) {
                self.place(&id, &room);
            }
            self.rooms.insert(room, json!({}));
        }
        for table in ["rooms", "items", "creatures"] {
            self.find_flags(&json[table]);
        }
        let mut branches = Vec::new();
        gather(json, "unlocks_dialogue", &mut branches);
        for branch in branches {
            self.add_unlock(&branch["unlocks_dialogue"]);
        }
    }

    fn place(&mut self, id: &str, room: &str) {
        let Some(npc) = self.npcs.get_mut(id) else {
            return self.skipped.push(format!(
                "Skipped `{id}` in room `{room}`: it is not defined."
            ));
        };
        if npc["room"].is_null() {
            npc["room"] = room.into();
        } else if npc["room"] != room && !list(&npc["also_in"]).any(|other| other == room) {
            npc["also_in"] = list(&npc["also_in"])
                .cloned()
                .chain([room.into()])
                .collect();
        }
    }

    /// Imports a topic that a dice roll unlocks. The game rolls the dice, and grants the flag that opens the
    /// topic.
    fn add_unlock(&mut self, unlock: &Value) {
        let Some(topic_id) = text(&unlock["topic"]) else {
            return;
        };
        let flag = format!("dialogue_unlocked_{topic_id}");
        for npc in self.npcs.values_mut() {
            let topics = npc.pointer_mut("/dialogue/topics");
            if let Some(topic) = topics.and_then(|topics| topics.get_mut(&topic_id)) {
                topic["opened_by"] = flag.as_str().into();
            }
        }
        self.flags.insert(flag);
    }

    /// Collects the flags that rooms, items and creatures set. The game sets them, so they become `[host]`
    /// flags.
    fn find_flags(&mut self, value: &Value) {
        for (key, child) in entries(value) {
            if key.starts_with("set") && key.contains("flag") {
                self.flags.extend(
                    one_or_more(child)
                        .filter_map(Value::as_str)
                        .map(String::from),
                );
            }
            self.find_flags(child);
        }
    }
}

fn npc_entry(npc: &Value, is_creature: bool) -> Value {
    let mut entry = pick(npc, &NPC_KEYS);
    entry["creature"] = is_creature.then_some(true).into();
    let dialogue = &npc["dialogue"];
    if dialogue.is_object() {
        entry["dialogue"] = pick(dialogue, &DIALOGUE_KEYS);
        entry["dialogue"]["topics"] = entries(&dialogue["topics"])
            .map(|(id, topic)| (id, pick(topic, &TOPIC_KEYS)))
            .collect();
    }
    let movement = &npc["movement"];
    if movement.is_object() {
        entry["movement"] = pick(movement, &MOVEMENT_KEYS);
        entry["movement"]["schedule"] = list(&movement["schedule"]).map(patrol_step).collect();
    }
    entry
}

fn patrol_step(step: &Value) -> Value {
    let mut entry = pick(step, &["room", "duration"]);
    entry["blocked_while_player_in"] = one_or_more(&step["blocked_while_player_in"])
        .cloned()
        .collect();
    entry
}
