//! The events of a small world: one bot, and a player who talks to it.

use serde_json::{Value, json};

pub fn scene() -> Vec<Value> {
    vec![
        json!({"type": "bot", "id": "b", "levels": {"mining": 45}, "persona": {"patience": 1}}),
        json!({"type": "player", "id": "secret-player"}),
    ]
}

pub fn chat(text: &str) -> Value {
    json!({"type": "chat", "from": "secret-player", "to": "b", "text": text})
}

pub fn says(texts: &[&str]) -> Vec<Value> {
    texts
        .iter()
        .flat_map(|text| [chat(text), json!({"type": "tick", "count": 12})])
        .collect()
}

pub fn after_scene(texts: &[&str]) -> Value {
    json!([scene(), says(texts)].concat())
}
