//! Reads the JSON that calls take, and writes what they return.

use std::path::PathBuf;

use botchat_core::tooling::first_stray;
use botchat_core::{Content, ContentBuilder, Engine, Event, Pack, Settings};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::boundary::Failure;

const MAX_BATCH_BYTES: usize = 64 << 20;
const MAX_EVENT_COUNT: usize = 250_000;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct ContentOptions {
    builtin: Option<Vec<String>>,
    packs: Vec<PathBuf>,
    model_cache: Option<PathBuf>,
}

pub fn load_content(options: Option<&str>) -> Result<Content, Failure> {
    let options: serde_json::Value = parse("options", options.unwrap_or("{}"))?;
    let options = ContentOptions::deserialize(&options).map_err(|error| {
        let stray = first_stray::<ContentOptions>(&options);
        Failure::Json("options", stray.unwrap_or(error.to_string()))
    })?;
    let packs = Pack::stack(options.builtin.as_deref(), &options.packs)?;
    let mut builder = packs
        .into_iter()
        .fold(Content::builder(), ContentBuilder::pack);
    if let Some(folder) = &options.model_cache {
        builder = builder.model_cache(folder);
    }
    Ok(builder.build()?)
}

pub fn settings(content: &Content, changes: Option<&str>) -> Result<Settings, Failure> {
    Ok(content
        .settings()
        .with_changes(&parse("settings", changes.unwrap_or("{}"))?)?)
}

pub fn handle(engine: &mut Engine, json: &str) -> Result<String, Failure> {
    if json.len() > MAX_BATCH_BYTES {
        return Err(Failure::Limit(MAX_BATCH_BYTES, "bytes"));
    }
    let events: Vec<&RawValue> = if json.trim_start().starts_with('{') {
        vec![parse("events", json)?]
    } else {
        parse("events", json)?
    };
    if events.len() > MAX_EVENT_COUNT {
        return Err(Failure::Limit(MAX_EVENT_COUNT, "events"));
    }
    let mut outputs = Vec::new();
    for (index, event) in events.iter().enumerate() {
        match Event::from_json(event.get()).and_then(|event| engine.handle(event)) {
            Ok(due) => outputs.extend(due),
            Err(error) => outputs.push(error.at(index)),
        }
    }
    serde_json::to_string(&outputs).map_err(|error| Failure::Json("outputs", error.to_string()))
}

fn parse<'a, T: Deserialize<'a>>(name: &'static str, json: &'a str) -> Result<T, Failure> {
    serde_json::from_str(json).map_err(|error| Failure::Json(name, error.to_string()))
}
