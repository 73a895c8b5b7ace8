//! The published routes. The service and its OpenAPI description are both made from this one list.

use std::sync::Arc;

use aide::axum::ApiRouter;
use aide::axum::routing::{delete_with, get_with, post_with};
use aide::openapi::{OpenApi, SecurityScheme};
use aide::{OperationOutput, generate};
use axum::Json;
use botchat_core::{Event, Output};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{App, close_world, events, health, metrics, reload, socket};
use crate::protocol::{Health, HttpError, NumberedBatch, NumberedOutputs};
use crate::reload::Reloaded;
use crate::schema::message_schema;

#[derive(Deserialize, JsonSchema)]
pub(super) struct WorldPath {
    /// The world's name.
    #[schemars(pattern(r"^[A-Za-z0-9_.-]{1,64}$"))]
    pub world: String,
}

/// A plain list, or an object that has the list and its number.
#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "it only describes bodies")]
enum ListOr<T, Numbered> {
    Plain(Vec<T>),
    Numbered(Numbered),
}

impl OperationOutput for HttpError {
    type Inner = Self;
}

pub(super) fn routes() -> ApiRouter<Arc<App>> {
    type Document = Json<Map<String, Value>>;
    // Most handlers write their own bodies, so their types do not tell the responses.
    generate::infer_responses(false);
    let events = post_with(events, |it| {
        it.id("sendEvents")
            .summary("Apply a batch of events")
            .input::<Json<ListOr<Event, NumberedBatch<Event>>>>()
            .response::<200, Json<ListOr<Output, NumberedOutputs>>>()
    });
    let socket = get_with(socket::upgrade, |it| {
        it.id("openSocket")
            .summary("Exchange batches over a WebSocket")
    });
    let close = delete_with(close_world, |it| {
        it.id("closeWorld")
            .summary("Close a world")
            .response::<204, ()>()
    });
    let reload = post_with(reload, |it| {
        it.id("reload")
            .summary("Reload the packs")
            .response::<200, Json<Reloaded>>()
            .response_with::<422, Json<Reloaded>, _>(|it| it.description("The old content stays"))
    });
    let health = get_with(health, |it| {
        it.id("health")
            .summary("Report on the store, the content and the language model")
            .response::<200, Json<Health>>()
    });
    let metrics = get_with(metrics, |it| {
        it.id("metrics")
            .summary("Prometheus metrics")
            .response_with::<200, (), _>(|it| it.description("OpenMetrics text"))
    });
    let description = get_with(
        async || Json(openapi()),
        |it| {
            it.id("openapi")
                .summary("This description")
                .response::<200, Document>()
        },
    );
    let schema = get_with(
        async || Json(message_schema()),
        |it| {
            it.id("schema")
                .summary("The messages' JSON Schema")
                .response::<200, Document>()
        },
    );
    ApiRouter::new()
        .api_route("/v1/worlds/{world}/events", events)
        .api_route("/v1/worlds/{world}/socket", socket)
        .api_route("/v1/worlds/{world}", close)
        .api_route("/v1/reload", reload)
        .api_route("/healthz", health)
        .api_route("/metrics", metrics)
        .api_route("/v1/openapi.json", description)
        .api_route("/v1/schema.json", schema)
}

/// The OpenAPI description of the service.
pub fn openapi() -> Value {
    // OpenAPI 3.1 uses this draft, and aide's default is an older one.
    let settings = SchemaSettings::draft2020_12()
        .with(|it| it.definitions_path = "/components/schemas".into());
    generate::in_context(|context| context.schema = settings.into_generator());
    let token = SecurityScheme::Http {
        scheme: "bearer".into(),
        bearer_format: None,
        description: None,
        extensions: Default::default(),
    };
    let mut api = OpenApi::default();
    // The empty requirement says that a service may have no token.
    api.security.push(Default::default());
    let _ = routes().finish_api_with(&mut api, |api| {
        api.title("botchat")
            .version(env!("CARGO_PKG_VERSION"))
            .security_scheme("token", token)
            .security_requirement("token")
            .default_response::<Json<HttpError>>()
    });
    json!(api)
}
