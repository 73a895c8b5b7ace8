//! Reads JSON whose shape is only loosely known.

use anyhow::{Result, ensure};
use botchat_core::Fault;
use serde::Deserialize;
use serde_json::Value;

/// Each level of a conversation tree takes three levels of JSON, and a tree may be deeper than the 50 levels
/// that can be played.
const MAX_NESTING: usize = 500;

pub fn parse(name: &str, text: &str) -> Result<Value> {
    let mut depth = 0usize;
    let mut in_text = false;
    let mut is_escaped = false;
    for byte in text.bytes() {
        match byte {
            b'"' if !is_escaped => in_text = !in_text,
            b'[' | b'{' if !in_text => depth += 1,
            b']' | b'}' if !in_text => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
        ensure!(
            depth <= MAX_NESTING,
            "{name}: it is nested more than {MAX_NESTING} deep"
        );
    }
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    let value = Value::deserialize(&mut reader).and_then(|value| reader.end().map(|()| value));
    Ok(value.map_err(|error| Fault::at_line(name, error.line(), error.to_string()))?)
}

/// Every object that has this key, wherever the file keeps it.
pub fn gather<'a>(value: &'a Value, key: &str, found: &mut Vec<&'a Value>) {
    found.extend(value.get(key).map(|_| value));
    for (_, child) in entries(value) {
        gather(child, key, found);
    }
}

/// An object's entries, or a list's items by their `id` or position.
pub fn entries(value: &Value) -> impl Iterator<Item = (String, &Value)> {
    let listed = list(value)
        .enumerate()
        .map(|(index, item)| (text(&item["id"]).unwrap_or(index.to_string()), item));
    value
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, value)| (key.clone(), value))
        .chain(listed)
}

pub fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// A list's items, or a value that stands alone where a list could.
pub fn one_or_more(value: &Value) -> impl Iterator<Item = &Value> {
    let is_single = !value.is_array() && !value.is_null();
    list(value).chain(is_single.then_some(value))
}

pub fn text(value: &Value) -> Option<String> {
    value
        .as_str()
        .map(String::from)
        .or(value.as_number().map(ToString::to_string))
}

pub fn pick(value: &Value, keys: &[&str]) -> Value {
    keys.iter().map(|key| (*key, value[key].clone())).collect()
}
