//! Describes the messages, from the types that carry them.

use botchat_core::{Event, Output};
use schemars::SchemaGenerator;
use serde_json::{Value, json};

/// The JSON Schema of every message: an `Event` or an `Output`.
pub fn message_schema() -> Value {
    let mut generator = SchemaGenerator::default();
    let messages = [
        generator.subschema_for::<Event>(),
        generator.subschema_for::<Output>(),
    ];
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "botchat messages",
        "anyOf": messages,
        "$defs": generator.take_definitions(true),
    })
}
