//! Quests, and where they start.

use std::collections::BTreeMap;

use serde_json::json;

use super::Data;
use crate::import::names::Names;
use crate::import::output::{Sheet, slug};

const OPENINGS: [&str; 4] = ["Talk to ", "Talk with ", "Speak to ", "Speak with "];
/// The longest start text that fits in a line of chat after "It starts ".
const MAX_START_LENGTH: usize = 69;

pub fn add(data: &Data, names: &mut Names, knowledge: &mut Sheet) {
    let mut starts = BTreeMap::new();
    for (_, section, quest) in data.sections("quests") {
        let name = quest["name"].as_str().unwrap_or(section);
        let known = names
            .known
            .entity("quest", name)
            .or_else(|| names.known.entity("quest", section));
        let is_known = known.is_some();
        let id = known.map_or_else(|| slug(section), |known| known.id().into());
        *names.entry("quest", &id) =
            json!({ "name": name, "aka": (id != slug(section)).then_some([section]) });
        // A quest that other packs know keeps their text, which can also go out as Quick Chat.
        if !is_known && let Some(start) = quest["start_point"].as_str().and_then(start_text) {
            starts.insert(id, start);
        }
    }
    knowledge.table("quest_start.quest");
    for (id, start) in starts {
        knowledge.row(&id, &start.into());
    }
}

/// Turns "Talk to Elena in Ardougne." into "with Elena in Ardougne", dropping later clauses if it is too
/// long.
fn start_text(start_point: &str) -> Option<String> {
    let whom = OPENINGS
        .iter()
        .find_map(|opening| start_point.strip_prefix(opening))?;
    let mut text = format!("with {}", whom.trim_end().trim_end_matches('.'));
    while text.chars().count() > MAX_START_LENGTH {
        text.truncate(text.rfind(", ")?);
    }
    Some(text)
}
