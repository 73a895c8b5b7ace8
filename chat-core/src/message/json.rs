//! Reads an event from JSON, and says what is wrong with one that cannot be read.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::{
    Ack, ActionEnded, ActionFailed, ActorId, ActorUpdate, Chat, ErrorCode, Event, EventError,
    GameEvent, Grant, Host, Interact, Moves, NpcUpdate, QuickChat, ResetCase, Speak, Tick,
};
use crate::strays::first_stray;

/// Past this, not every whole number is a float.
const MAX_EXACT_FLOAT: f64 = (1u64 << 53) as f64;
const LIST_FIELDS: [&str; 11] = [
    "actions",
    "channels",
    "clear_flags",
    "clues",
    "data",
    "flags",
    "heard_by",
    "ignores",
    "keys",
    "places",
    "steps",
];
const MAP_FIELDS: [&str; 7] = [
    "activity", "args", "facts", "items", "levels", "persona", "settings",
];

impl Event {
    /// Reads one event. The error names the field at fault.
    pub fn from_json(json: &str) -> Result<Self, EventError> {
        // Serde would also take a list, with the type first.
        if !json.trim_start().starts_with('{') {
            return Err(EventError::new(
                ErrorCode::Malformed,
                "an event is a JSON object",
            ));
        }
        serde_json::from_str(json)
            .or_else(|_| read_carefully(json))
            .map_err(|cause| EventError::new(ErrorCode::Malformed, cause))
    }
}

/// The slow way, for the few events that the quick one refuses.
fn read_carefully(json: &str) -> Result<Event, String> {
    let mut fields: Map<String, Value> =
        serde_json::from_str(json).map_err(|error| error.to_string())?;
    fields.values_mut().for_each(make_whole_floats_integers);
    mend_empty_tables(&mut fields);
    Event::deserialize(&fields).map_err(|error| {
        first_stray::<Event>(&json!(fields))
            .or_else(|| fault_with_path(fields))
            .unwrap_or(error.to_string())
    })
}

/// Hosts with one type of number write a level as `45.0`, which JSON Schema counts as an integer.
pub(super) fn make_whole_floats_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole_floats_integers),
        Value::Object(fields) => fields.values_mut().for_each(make_whole_floats_integers),
        _ => {
            if let Some(number) = value.as_f64()
                && number.fract() == 0.0
                && number.abs() < MAX_EXACT_FLOAT
            {
                *value = Value::from(number as i64);
            }
        }
    }
}

/// Lua and PHP have one type for lists and maps, so they may write an empty one as the other.
fn mend_empty_tables(fields: &mut Map<String, Value>) {
    for (name, value) in fields {
        let name = name.as_str();
        if LIST_FIELDS.contains(&name) && *value == json!({}) {
            *value = json!([]);
        } else if MAP_FIELDS.contains(&name) && *value == json!([]) {
            *value = json!({});
        }
    }
}

/// Serde loses the path to a fault inside a tagged enum, so this reads the variant on its own.
fn fault_with_path(mut fields: Map<String, Value>) -> Option<String> {
    fn fault<T: DeserializeOwned>(fields: Map<String, Value>) -> Option<String> {
        let error = serde_path_to_error::deserialize::<_, T>(Value::Object(fields)).err()?;
        Some(error.to_string())
    }
    match fields.remove("type")?.as_str()? {
        "host" => fault::<Host>(fields),
        "bot" | "player" => fault::<ActorUpdate>(fields),
        "chat" => fault::<Chat>(fields),
        "quick_chat" => fault::<QuickChat>(fields),
        "game_event" => fault::<GameEvent>(fields),
        "action_ended" => fault::<ActionEnded>(fields),
        "action_failed" => fault::<ActionFailed>(fields),
        "leave" | "forget" => fault::<ActorId>(fields),
        "npc" => fault::<NpcUpdate>(fields),
        "interact" => fault::<Interact>(fields),
        "grant" => fault::<Grant>(fields),
        "reset_case" => fault::<ResetCase>(fields),
        "ack" => fault::<Ack>(fields),
        "speak" => fault::<Speak>(fields),
        "moves" => fault::<Moves>(fields),
        "tick" => fault::<Tick>(fields),
        _ => None,
    }
}
