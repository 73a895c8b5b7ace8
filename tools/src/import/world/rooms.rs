//! A world's rooms, and its NPCs with their topics and movement.

use serde_json::{Value, json};

use super::Adventure;
use crate::import::json::{entries, list, pick};

impl Adventure {
    pub fn add_rooms_and_npcs(&mut self, json: &Value) {
        for (table, is_creature) in [("npcs", false), ("creatures", true)] {
            for (id, npc) in entries(&json[table]).filter(|(_, npc)| npc.get("rootNode").is_none())
            {
                let mut entry = pick(
                    npc,
                    &[
                        "name",
                        "description",
                        "keywords",
                        "accepts_item",
                        "gives_item",
                        "accept_message",
                    ],
                );
                entry["sets_flag"] = npc["sets_flag"].clone();
                entry["creature"] = if is_creature {
                    true.into()
                } else {
                    Value::Null
                };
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
                    entry["dialogue"] =
                        pick(&npc["dialogue"], &["greeting", "default", "sets_flag"]);
                    entry["dialogue"]["topics"] = entries(&npc["dialogue"]["topics"])
                        .map(|(id, topic)| (id, pick(topic, &keys)))
                        .collect();
                }
                if npc["movement"].is_object() {
                    entry["movement"] = pick(
                        &npc["movement"],
                        &[
                            "type",
                            "trigger_flag",
                            "destination",
                            "depart_msg",
                            "arrive_msg",
                        ],
                    );
                    let steps = list(&npc["movement"]["schedule"])
                        .map(|step| pick(step, &["room", "duration", "blocked_while_player_in"]));
                    entry["movement"]["schedule"] = steps.collect();
                }
                self.npcs.insert(id, entry);
            }
        }
        for (room, details) in entries(&json["rooms"]) {
            for id in list(&details["npcs"])
                .chain(list(&details["creatures"]))
                .filter_map(Value::as_str)
            {
                match self.npcs.get_mut(id) {
                    Some(npc) => npc["room"] = room.as_str().into(),
                    None => self.skipped.push(format!(
                        "Skipped `{id}` in room `{room}`: it is not defined."
                    )),
                }
            }
            self.rooms.insert(room, json!({}));
        }
        self.items.extend(entries(&json["items"]).map(|(id, _)| id));
        for table in &["rooms", "items", "creatures"] {
            self.find_flags(&json[table]);
        }
    }

    /// Rooms, items and creatures set flags in ways that are the game's business.
    fn find_flags(&mut self, value: &Value) {
        for (key, child) in value.as_object().into_iter().flatten() {
            if key.starts_with("set") && key.contains("flag") {
                self.flags.extend(
                    list(child)
                        .chain([child])
                        .filter_map(Value::as_str)
                        .map(String::from),
                );
            }
            self.find_flags(child);
        }
        for child in list(value) {
            self.find_flags(child);
        }
    }
}
