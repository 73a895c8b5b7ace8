//! The wire format of requests and their answers.

use std::hash::{DefaultHasher, Hasher};

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use botchat_core::{Event, EventError, Output};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// The most events in a batch. Without a limit, a body of tiny bad events would get a far larger answer.
const MAX_EVENT_COUNT: usize = 250_000;

/// A batch that can be sent again safely.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "NumberedBatch")]
pub(crate) struct NumberedBatch<E> {
    /// Higher than the last batch's, unless this is that batch again or starts with `reset`.
    seq: Option<u64>,
    events: Vec<E>,
}

/// The answer to a numbered batch.
#[derive(Serialize, JsonSchema)]
pub(crate) struct NumberedOutputs<'a> {
    pub seq: u64,
    pub outputs: &'a [Output],
    /// Every `grant`, `reset_case`, `forget` and `ack` that this opening has accepted is on disk.
    pub stored: bool,
    /// Changes each time that the world is opened, as after a restart.
    pub opening: &'a str,
    /// The size of the largest batch that the service takes.
    pub max_body_bytes: usize,
}

pub(crate) struct Batch {
    pub events: Vec<Result<Event, EventError>>,
    pub sequence: Option<Sequence>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Sequence {
    pub number: u64,
    /// A hash of the events, which tells a resent batch from a different one with the same number.
    hash: u64,
}

impl Batch {
    /// Parses a batch. A bad event becomes an error of its own, and does not fail the rest.
    pub fn parse(body: &[u8]) -> Result<Self, HttpError> {
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        let batch: Result<NumberedBatch<&RawValue>, _> = match body.trim_ascii_start().first() {
            Some(b'{') => serde_json::from_slice(body),
            _ => serde_json::from_slice(body).map(|events| NumberedBatch { seq: None, events }),
        };
        let batch = batch.map_err(|error| {
            HttpError::malformed(format!("expected a JSON array of events: {error}"))
        })?;
        if batch.events.len() > MAX_EVENT_COUNT {
            return Err(HttpError::limit(
                StatusCode::PAYLOAD_TOO_LARGE,
                "the events in a batch",
                MAX_EVENT_COUNT,
            ));
        }
        let sequence = batch.seq.map(|number| {
            let mut hasher = DefaultHasher::new();
            for event in &batch.events {
                hasher.write(event.get().as_bytes());
            }
            Sequence {
                number,
                hash: hasher.finish(),
            }
        });
        Ok(Self {
            events: batch
                .events
                .iter()
                .map(|event| Event::from_json(event.get()))
                .collect(),
            sequence,
        })
    }
}

/// Serialises `NumberedOutputs`, or a plain array of outputs.
pub(crate) fn answer(outputs: &impl Serialize) -> String {
    // Outputs have only text keys, so they always serialise.
    serde_json::to_string(outputs).unwrap_or_default()
}

/// How the service is doing.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Health {
    /// `ok`, or `degraded` if there is trouble. Chat goes on either way.
    pub status: &'static str,
    /// Why the store is failing, if it is.
    pub store: Option<String>,
    /// The faults that the last reload found, if it failed.
    pub content: Vec<String>,
    /// Why the last request to the language model failed, if it did.
    pub llm: Option<String>,
    /// How many faults and warnings `botchat check` would report in the live packs. They leave `status` alone.
    pub finding_count: usize,
    /// The first 100 of them.
    pub findings: Vec<String>,
}

/// A request that is refused whole.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "RequestError")]
pub(crate) struct HttpError {
    #[serde(skip)]
    status: StatusCode,
    /// Always `error`.
    r#type: &'static str,
    /// The kind of fault.
    code: &'static str,
    /// The cause, for a person.
    message: String,
}

impl HttpError {
    pub fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        Self {
            status,
            r#type: "error",
            code,
            message: message.into(),
        }
    }

    pub fn malformed(message: String) -> Self {
        Self::new(
            StatusCode::BAD_REQUEST,
            "malformed",
            message.chars().take(300).collect::<String>(),
        )
    }

    pub fn limit(status: StatusCode, name: &str, limit: usize) -> Self {
        Self::new(
            status,
            "limit",
            format!("over the limit of {limit} for {name}"),
        )
    }

    pub fn not_found(message: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", message)
    }

    pub fn closed() -> Self {
        Self::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "closed",
            "the world or the service has closed; try again",
        )
    }

    pub fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}
