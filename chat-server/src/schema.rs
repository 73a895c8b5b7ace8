//! Describes the protocol, from the types that carry it.

use botchat_core::{Event, Output};
use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::protocol::{Health, HttpError, NumberedBatch, NumberedOutputs};
use crate::reload::Reloaded;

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

/// The OpenAPI description of the service.
pub fn openapi() -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut generator = settings.into_generator();
    let batch = [
        generator.subschema_for::<Vec<Event>>(),
        generator.subschema_for::<NumberedBatch<Event>>(),
    ];
    let outputs = [
        generator.subschema_for::<Vec<Output>>(),
        generator.subschema_for::<NumberedOutputs>(),
    ];
    let refused = body(
        "The request is refused whole",
        json!(generator.subschema_for::<HttpError>()),
    );
    let reloaded = json!(generator.subschema_for::<Reloaded>());
    let health = body(
        "The service is up",
        json!(generator.subschema_for::<Health>()),
    );
    let operation = |id: &str, summary: &str, mut responses: Value| {
        responses["default"] = refused.clone();
        json!({ "operationId": id, "summary": summary, "responses": responses })
    };
    let name = json!({ "type": "string", "pattern": "^[A-Za-z0-9_.-]{1,64}$" });
    let world = json!({ "name": "world", "in": "path", "required": true, "schema": name });
    let clock =
        json!({ "name": "clock", "in": "query", "schema": { "enum": ["host", "service"] } });
    let outputs = body("The outputs", json!({ "oneOf": outputs }));
    let mut events = operation(
        "sendEvents",
        "Apply a batch of events",
        json!({ "200": outputs }),
    );
    events["requestBody"] = body("The batch", json!({ "oneOf": batch }));
    events["requestBody"]["required"] = true.into();
    let upgraded = json!({ "101": { "description": "Upgraded" } });
    let socket = operation("openSocket", "Exchange batches over a WebSocket", upgraded);
    let close = operation(
        "closeWorld",
        "Close a world",
        json!({ "204": { "description": "Closed" } }),
    );
    let health = operation(
        "health",
        "Report on the store and the content",
        json!({ "200": health }),
    );
    let metrics = operation(
        "metrics",
        "Prometheus metrics",
        json!({ "200": { "description": "OpenMetrics text" } }),
    );
    let document = || json!({ "200": body("The document", json!({ "type": "object" })) });
    json!({
        "openapi": "3.1.0",
        "info": { "title": "botchat", "version": env!("CARGO_PKG_VERSION") },
        "security": [{}, { "token": [] }],
        "paths": {
            "/v1/worlds/{world}/events": { "parameters": [world], "post": events },
            "/v1/worlds/{world}/socket": { "parameters": [world, clock], "get": socket },
            "/v1/worlds/{world}": { "parameters": [world], "delete": close },
            "/v1/reload": { "post": operation("reload", "Reload the packs", json!({
                "200": body("The new content is in use", reloaded.clone()),
                "422": body("The old content stays", reloaded),
            })) },
            "/healthz": { "get": health },
            "/metrics": { "get": metrics },
            "/v1/openapi.json": { "get": operation("openapi", "This description", document()) },
            "/v1/schema.json": { "get": operation("schema", "The messages' JSON Schema", document()) },
        },
        "components": {
            "schemas": generator.take_definitions(true),
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
        },
    })
}

fn body(description: &str, schema: Value) -> Value {
    json!({ "description": description, "content": { "application/json": { "schema": schema } } })
}
