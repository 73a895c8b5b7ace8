//! An engine that keeps its own time.

use botchat_core::{Engine, Event, EventError, Output};
use tokio::sync::{mpsc, oneshot};

use crate::clock::Clock;

const QUEUE_LENGTH: usize = 1024;

type Request = (Event, oneshot::Sender<Result<(), EventError>>);

/// Ticks an engine on a tokio task, every `tick_ms`, until this handle is dropped.
pub struct TickLoop {
    events: mpsc::Sender<Request>,
    outputs: mpsc::Receiver<(u64, Vec<Output>)>,
}

/// The loop's task has ended, which only happens if a Rust handler panics.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the tick loop has stopped")]
#[non_exhaustive]
pub struct Stopped;

impl TickLoop {
    /// Starts ticking. Call it inside a tokio runtime.
    pub fn spawn(engine: Engine) -> Self {
        let (events, requests) = mpsc::channel(QUEUE_LENGTH);
        let (sink, outputs) = mpsc::channel(QUEUE_LENGTH);
        tokio::spawn(run(engine, requests, sink));
        Self { events, outputs }
    }

    /// Hands the engine an event, and says whether it was accepted.
    pub async fn send(&self, event: impl Into<Event>) -> Result<Result<(), EventError>, Stopped> {
        let (reply, verdict) = oneshot::channel();
        self.events
            .send((event.into(), reply))
            .await
            .map_err(|_| Stopped)?;
        verdict.await.map_err(|_| Stopped)
    }

    /// Waits for the next tick that has outputs, and gives its number too. If a thousand lie unread,
    /// later ones are dropped, as they would be late.
    pub async fn next(&mut self) -> Result<(u64, Vec<Output>), Stopped> {
        self.outputs.recv().await.ok_or(Stopped)
    }
}

async fn run(
    mut engine: Engine,
    mut requests: mpsc::Receiver<Request>,
    sink: mpsc::Sender<(u64, Vec<Output>)>,
) {
    let mut clock = Clock::start();
    loop {
        let outputs = tokio::select! {
            biased;
            _ = clock.next(&engine) => engine.tick(),
            request = requests.recv() => {
                let Some((event, reply)) = request else { return };
                let result = engine.handle(event);
                // The sender may have stopped waiting.
                let _ = reply.send(result.as_ref().map(drop).map_err(Clone::clone));
                result.unwrap_or_default()
            }
        };
        if !outputs.is_empty() {
            let _ = sink.try_send((engine.tick_count(), outputs));
        }
    }
}
