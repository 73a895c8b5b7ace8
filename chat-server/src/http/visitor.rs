//! The WebSocket of one visitor to the demo world.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use axum::Extension;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Query, State};
use axum::response::Response;
use serde::Deserialize;

use super::App;
use super::connection::Seat;
use crate::play::{Playground, Visit};
use crate::protocol::HttpError;

const MAX_COMMAND_BYTES: usize = 8192;

#[derive(Deserialize)]
pub(super) struct Entry {
    /// Up to 32 hexadecimal digits.
    ticket: Option<String>,
}

pub(super) async fn upgrade(
    State(app): State<Arc<App>>,
    Extension(seat): Extension<Seat>,
    Query(entry): Query<Entry>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, HttpError> {
    let playground = app
        .playground
        .clone()
        .ok_or_else(|| HttpError::not_found("the demo world needs `botchat play`"))?;
    let ticket = entry.ticket.map(|text| u128::from_str_radix(&text, 16));
    let ticket = ticket
        .transpose()
        .map_err(|error| HttpError::malformed(format!("ticket: {error}")))?;
    Ok(upgrade
        .protocols(["bearer", "bearer-hex"])
        .max_message_size(MAX_COMMAND_BYTES)
        .on_upgrade(async move |socket| {
            play(socket, &playground, ticket).await;
            drop(seat);
        }))
}

async fn play(mut socket: WebSocket, playground: &Playground, ticket: Option<u128>) -> Option<()> {
    static VISIT_COUNT: AtomicU64 = AtomicU64::new(1);
    let number = VISIT_COUNT.fetch_add(1, Ordering::Relaxed);
    let mut shown = playground.join(Visit { number, ticket }).await;
    loop {
        tokio::select! {
            text = shown.recv() => socket.send(Message::text(text?)).await.ok()?,
            message = socket.recv() => {
                let Message::Text(text) = message?.ok()? else { continue };
                match serde_json::from_str(&text) {
                    Ok(command) => playground.send(number, command).await,
                    Err(error) => {
                        let failure = HttpError::malformed(error.to_string());
                        socket.send(Message::text(failure.to_json())).await.ok()?;
                    }
                }
            }
        }
    }
}
