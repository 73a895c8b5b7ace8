//! Finds worlds by name, starts them on first use, and closes them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;

use super::{Command, Commons, WorldTask};
use crate::protocol::{Batch, HttpError};

const MAX_NAME_LENGTH: usize = 64;
/// How many ticks' outputs may wait for a socket.
const PUSH_QUEUE_LENGTH: usize = 64;

/// Each world by name, with the time when it was last used.
type Live = HashMap<Arc<str>, (Handle, Instant)>;

pub(crate) struct Worlds {
    /// `None` once the service is closing.
    live: Mutex<Option<Live>>,
    commons: Arc<Commons>,
}

/// A handle for sending commands to one world. While any handle is held, the world does not count as idle.
#[derive(Clone)]
pub(crate) struct Handle(mpsc::Sender<Command>);

impl Worlds {
    pub fn new(commons: Commons) -> Self {
        Self {
            live: Mutex::new(Some(HashMap::new())),
            commons: commons.into(),
        }
    }

    pub fn open(&self, name: &str) -> Result<Handle, HttpError> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
        if !(1..=MAX_NAME_LENGTH).contains(&name.len()) || !name.bytes().all(is_allowed) {
            return Err(HttpError::malformed(format!(
                "a world's name has 1 to {MAX_NAME_LENGTH} letters, digits, `_`, `-` or `.`"
            )));
        }
        let mut live = self.live.lock();
        let live = live.as_mut().ok_or_else(HttpError::closed)?;
        // A world's task ends early only if a Rust handler panics. It then starts afresh.
        if let Some((handle, used_at)) = live
            .get_mut(name)
            .filter(|(handle, _)| !handle.0.is_closed())
        {
            *used_at = Instant::now();
            return Ok(handle.clone());
        }
        if live.len() >= self.commons.settings.max_worlds && !live.contains_key(name) {
            return Err(HttpError::limit(
                StatusCode::SERVICE_UNAVAILABLE,
                "max_worlds",
                self.commons.settings.max_worlds,
            ));
        }
        let handle = self.start(name.into())?;
        live.insert(name.into(), (handle.clone(), Instant::now()));
        self.commons.metrics.worlds.set(live.len() as i64);
        Ok(handle)
    }

    /// The line without the name by which it calls a bot of any world.
    pub async fn without_address(&self, text: String) -> String {
        let handles: Vec<_> = {
            let live = self.live.lock();
            let worlds = live.iter().flat_map(HashMap::values);
            worlds.map(|(handle, _)| handle.clone()).collect()
        };
        for Handle(commands) in handles {
            let (reply, answer) = oneshot::channel();
            let _ = commands
                .send(Command::RemoveAddress(text.clone(), reply))
                .await;
            if let Some(rest) = answer.await.ok().filter(|rest| *rest != text) {
                return rest;
            }
        }
        text
    }

    pub async fn close(&self, name: &str) {
        self.close_where(|other, _| other == name).await;
    }

    pub async fn close_idle(&self) {
        let idle = Duration::from_millis(self.commons.settings.world_idle_ms.into());
        self.close_where(|_, (handle, used_at)| {
            if handle.0.strong_count() > 1 {
                *used_at = Instant::now();
            }
            used_at.elapsed() >= idle
        })
        .await;
    }

    /// Lets every world finish the batches that it has taken, and opens no more.
    pub async fn close_all(&self) {
        let live = self.live.lock().take();
        for (handle, _) in live.into_iter().flat_map(HashMap::into_values) {
            handle.close().await;
        }
    }

    async fn close_where(&self, test: impl Fn(&str, &mut (Handle, Instant)) -> bool) {
        let mut closing = Vec::new();
        if let Some(live) = self.live.lock().as_mut() {
            closing.extend(live.extract_if(|name, entry| test(name, entry)));
            self.commons.metrics.worlds.set(live.len() as i64);
        }
        for (name, (handle, _)) in closing {
            tracing::info!(world = &*name, "closed a world");
            handle.close().await;
        }
    }

    fn start(&self, name: Arc<str>) -> Result<Handle, HttpError> {
        let world = WorldTask::new(name.clone(), self.commons.clone())?;
        tracing::info!(world = &*name, "opened a world");
        let (commands, queue) = mpsc::channel(self.commons.settings.max_queued_batches);
        tokio::spawn(world.run(queue));
        Ok(Handle(commands))
    }
}

impl Handle {
    /// Once queued, a batch is applied whole, even if its client hangs up.
    pub async fn apply(&self, batch: Batch) -> Result<String, HttpError> {
        let (reply, answer) = oneshot::channel();
        self.0
            .try_send(Command::Batch(batch, reply))
            .map_err(|error| match error {
                mpsc::error::TrySendError::Full(_) => HttpError::limit(
                    StatusCode::TOO_MANY_REQUESTS,
                    "max_queued_batches",
                    self.0.max_capacity(),
                ),
                mpsc::error::TrySendError::Closed(_) => HttpError::closed(),
            })?;
        answer.await.map_err(|_| HttpError::closed())?
    }

    /// Has the service tick the world, and returns a channel of outputs. The channel closes if the client
    /// loses the clock.
    pub async fn keep_time(&self) -> mpsc::Receiver<String> {
        let (pushes, outputs) = mpsc::channel(PUSH_QUEUE_LENGTH);
        let _ = self.0.send(Command::KeepTime(pushes)).await;
        outputs
    }

    pub async fn closed(&self) {
        self.0.closed().await;
    }

    async fn close(&self) {
        let _ = self.0.send(Command::Close).await;
        self.closed().await;
    }
}
