//! Conversation trees, with their characters and clues.

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value, json};

use super::Adventure;
use crate::import::json::{entries, gather, list, text};
use crate::import::output::slug;

/// The clues that a case needs by default. An imported case with fewer must set `clues_needed`, or it could
/// never be solved.
const USUAL_CLUES_NEEDED: usize = 3;

impl Adventure {
    pub fn add_mystery(&mut self, json: &Value) -> Result<()> {
        let mut trees = Vec::new();
        let mut characters = Vec::new();
        gather(json, "rootNode", &mut trees);
        gather(json, "characterName", &mut characters);
        let usual = trees
            .iter()
            .chain(&characters)
            .chain([&json])
            .find_map(|part| text(&part["scenarioId"]));
        let case_of = |part: &Value| {
            text(&part["scenarioId"])
                .or(usual.clone())
                .unwrap_or("mystery".into())
        };
        for tree in trees {
            let id = text(&tree["npcId"]).context("a conversation tree has no `npcId`")?;
            let case = case_of(tree);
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
            let roles = [
                ("isMurderer", "murderer"),
                ("isVictim", "victim"),
                ("isQuestGiver", "quest_giver"),
            ];
            let traits: Vec<_> = match &character["personalityTraits"] {
                Value::Object(map) => map
                    .iter()
                    .map(|(key, value)| value.as_str().unwrap_or(key).into())
                    .collect(),
                traits => list(traits).cloned().collect(),
            };
            let id = text(&character["characterId"])
                .or(text(&character["characterName"]))
                .unwrap_or_default();
            self.case(&case_of(character))["characters"][id] = json!({
                "name": character["characterName"],
                "title": character["characterTitle"],
                "description": character["description"],
                "role": roles.iter().find(|(flag, _)| character[flag] == true).map(|(_, role)| role),
                "traits": traits,
                "relationship": character["relationshipToVictim"],
                "alibi": character["alibi"],
                "npc": character["npcId"],
                "portrait": character["characterPortraitUrl"],
            });
        }
        for (key, clue) in entries(&json["clues"]) {
            let id = text(&clue["clueId"]).or(text(&clue["id"])).unwrap_or(key);
            let [name, points_at] = [["clueName", "name"], ["relatedNpcId", "pointsAt"]]
                .map(|keys| keys.iter().find_map(|key| text(&clue[key])));
            self.case(&case_of(clue))["clues"][&id] =
                json!({ "name": name, "points_at": points_at });
            self.listed.insert(id);
        }
        for case in self.cases.values_mut() {
            let clue_count = entries(&case["clues"]).count();
            if (1..USUAL_CLUES_NEEDED).contains(&clue_count) {
                case["clues_needed"] = clue_count.into();
            }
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
            // A node is named after its question, so that players' progress survives a change elsewhere in
            // the tree.
            let stem: String = slug(&said).chars().take(40).collect();
            let mut names = (1..).map(|number| {
                if number == 1 && !stem.is_empty() {
                    stem.clone()
                } else {
                    format!("{stem}_{number}")
                }
            });
            let next = names
                .find(|name| !nodes.contains_key(name))
                .filter(|_| option["nextNode"].is_object());
            if let Some(next) = &next {
                self.add_node(&option["nextNode"], next.clone(), case, nodes)?;
            }
            let reveals = text(&option["revealsClueId"]);
            let requires = Vec::from_iter(list(&option["requiredClueIds"]).filter_map(text));
            for clue in reveals.iter().chain(&requires) {
                self.case(case)["clues"][clue] = json!({ "name": format!("clue {clue}") });
            }
            self.revealed.extend(reveals.clone());
            let reward = reward(&option["reward"])?;
            options.push(json!({
                // The id is the slug of the wording, which is also what an option with no id uses, so no
                // reward's key changes.
                "id": (!reward.is_null()).then(|| slug(&said)),
                "text": said,
                "phrases": option["alternatePhrases"],
                "next": next,
                "reveals": reveals,
                "requires": requires,
                "level": option["levelRequired"],
                "reward": reward,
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

/// Reads a reward, which is a JSON object, usually inside a string. Its nested values are kept as JSON text.
fn reward(value: &Value) -> Result<Value> {
    match value {
        Value::String(json) if json.trim().is_empty() => Ok(Value::Null),
        Value::String(json) => reward(
            &serde_json::from_str(json)
                .with_context(|| format!("the reward {json:?} is not JSON"))?,
        ),
        Value::Object(map) => {
            let is_nested =
                |value: &Value| value.is_object() || list(value).any(|item| !item.is_string());
            Ok(map
                .iter()
                .map(|(key, value)| {
                    (
                        key,
                        if is_nested(value) {
                            value.to_string().into()
                        } else {
                            value.clone()
                        },
                    )
                })
                .collect())
        }
        Value::Null => Ok(Value::Null),
        other => bail!("the reward {other} is not an object"),
    }
}
