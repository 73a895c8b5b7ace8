//! Void's table `chat_skills`: what skills are called, and where to train them.

use serde_json::{Value, json};

use super::{Data, aliases};
use crate::import::json::list;
use crate::import::names::Names;
use crate::import::output::{Import, Sheet};

/// A tip names its place or method after one of these.
const PREPOSITIONS: [&str; 5] = [" at ", " in ", " on ", " with ", " by "];

pub fn add(data: &Data, names: &mut Names, knowledge: &mut Sheet, import: &mut Import) {
    knowledge.table("advice.skill");
    let skills = data.rows("chat_skills");
    for (name, row) in skills.iter() {
        let column = |key| skills.inherited(row, key);
        let id = names.id_for("skill", name);
        // Where `activity` is a phrase, the built-in rules already say it.
        let activity = column("activity")
            .as_str()
            .filter(|text| !text.is_empty() && !text.contains(['<', '.']));
        let facts = activity.map(|text| json!({ "activity": text }));
        *names.entry("skill", &id) = json!({ "aka": aliases(row), "facts": facts });

        let phrase = column("advice").as_str().filter(|text| !text.is_empty());
        let spots: Vec<_> = list(column("spots"))
            .map(|pair| spot(pair, phrase))
            .collect();
        let tips: Vec<_> = list(column("tips"))
            .filter_map(|pair| tip(pair, import))
            .collect();
        if !spots.is_empty() {
            knowledge.row(&id, &[spots, tips].concat().into());
        } else if !tips.is_empty() {
            // A tip or two do not cover every level, so they are added to the other packs' advice rather than
            // replacing it.
            knowledge.row(&id, &json!({ "add": tips }));
        }
    }
}

/// Makes a knowledge row for a training spot. `pair` is a level and an option of the phrase.
fn spot(pair: &Value, phrase: Option<&str>) -> Value {
    let text = pair[1].as_str().map(|text| text.replace('_', " "));
    json!({ "level": pair[0], "text": text, "phrase": phrase, "option": pair[1] })
}

/// Makes a knowledge row for a tip. `pair` is a level and a whole phrase.
fn tip(pair: &Value, import: &mut Import) -> Option<Value> {
    let phrase = pair[1].as_str()?;
    let Some(text) = advised_in(phrase) else {
        import.note(format!(
            "Skipped the tip {phrase:?}: it names no place or method."
        ));
        return None;
    };
    Some(json!({ "level": pair[0], "text": text, "phrase": phrase }))
}

/// Returns the words of a tip that can follow "Try". For "I pray at my altar.", they are "your altar".
fn advised_in(phrase: &str) -> Option<String> {
    let phrase = phrase.trim().trim_end_matches(['.', '!']);
    let endings = PREPOSITIONS
        .iter()
        .filter_map(|word| phrase.split_once(word));
    let advised = endings
        .map(|(_, ending)| ending)
        .max_by_key(|ending| ending.len())
        .or(phrase.strip_prefix("Try "))?;
    Some(match advised.strip_prefix("my ") {
        Some(own) => format!("your {own}"),
        None => advised.into(),
    })
}
