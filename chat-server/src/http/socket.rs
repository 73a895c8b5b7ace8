//! Batches over a WebSocket.

use std::sync::Arc;

use axum::Extension;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::extract::{Path, Query, State};
use axum::response::Response;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::{Instant, interval_at};

use super::App;
use super::api::WorldPath;
use super::connection::Seat;
use crate::protocol::{Batch, HttpError};
use crate::settings::ServiceSettings;
use crate::world::Handle;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Options {
    /// Who sends the ticks; the host unless set.
    #[serde(default)]
    clock: Timekeeper,
}

#[derive(Deserialize, Default, PartialEq, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Timekeeper {
    #[default]
    Host,
    Service,
}

pub(super) async fn upgrade(
    State(app): State<Arc<App>>,
    Path(WorldPath { world }): Path<WorldPath>,
    Query(options): Query<Options>,
    Extension(seat): Extension<Seat>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, HttpError> {
    let world = app.worlds.open(&world)?;
    let limit = app.settings.max_body_bytes;
    Ok(upgrade
        .max_message_size(limit)
        .max_frame_size(limit)
        .on_upgrade(async move |mut socket| {
            if let Some((code, reason)) =
                converse(&mut socket, &world, &options, &app.settings).await
            {
                let _ = socket
                    .send(Message::Close(Some(CloseFrame {
                        code,
                        reason: reason.into(),
                    })))
                    .await;
            }
            drop(seat);
        }))
}

/// Returns why we are closing the socket, or `None` if the client has gone.
async fn converse(
    socket: &mut WebSocket,
    world: &Handle,
    options: &Options,
    settings: &ServiceSettings,
) -> Option<(u16, &'static str)> {
    let mut pushes = if options.clock == Timekeeper::Service {
        Some(world.keep_time().await)
    } else {
        None
    };
    let period = settings.client_timeout() / 2;
    let mut pings = interval_at(Instant::now() + period, period);
    let mut silent_periods = 0;
    pings.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        let outgoing = tokio::select! {
            message = socket.recv() => {
                silent_periods = 0;
                match message? {
                    Ok(message @ (Message::Text(_) | Message::Binary(_))) => {
                        Message::text(answer(&message.into_data(), world).await)
                    }
                    Ok(_) => continue,
                    Err(_) => return Some((close_code::SIZE, "a message is broken or over max_body_bytes")),
                }
            }
            pushed = async { pushes.as_mut()?.recv().await }, if pushes.is_some() => match pushed {
                Some(outputs) => Message::text(outputs),
                None => return Some((close_code::AWAY, "this socket has lost the world's clock")),
            },
            _ = pings.tick() => {
                silent_periods += 1;
                if silent_periods > 2 {
                    return Some((close_code::POLICY, "no answer to pings within client_timeout_ms"));
                }
                Message::Ping(Default::default())
            }
            () = world.closed() => return Some((close_code::AWAY, "the world has closed")),
        };
        socket.send(outgoing).await.ok()?;
    }
}

async fn answer(body: &[u8], world: &Handle) -> String {
    let answer = async { world.apply(Batch::parse(body)?).await };
    answer
        .await
        .unwrap_or_else(|failure| format!("[{}]", failure.to_json()))
}
