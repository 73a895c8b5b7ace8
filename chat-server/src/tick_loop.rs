//! An engine that keeps its own time.

use std::collections::VecDeque;
use std::sync::Arc;

use botchat_core::{Content, Engine, Event, EventError, Output, Settings, SnapshotError};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;

use crate::clock::Clock;
use crate::llm::{Desk, LanguageModel};
use crate::metrics::Metrics;

const QUEUE_LENGTH: usize = 1024;

/// Work on the engine, and the outputs that come of it.
type Job = Box<dyn FnOnce(&mut Engine) -> Vec<Output> + Send>;
/// A tick's number and its outputs.
type Batch = (u64, Vec<Output>);

/// Ticks an engine on a tokio task, every `tick_ms`, until this handle is dropped. If the engine's settings have
/// `llm_url`, the loop asks that language model for the lines that bots are unsure of.
pub struct TickLoop {
    jobs: mpsc::Sender<Job>,
    outputs: mpsc::Receiver<Batch>,
    task: JoinHandle<Engine>,
}

/// The loop's task has ended, which only happens if a Rust handler panics.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the tick loop has stopped")]
#[non_exhaustive]
pub struct Stopped;

impl TickLoop {
    /// Starts ticking. Call it inside a tokio runtime.
    pub fn spawn(engine: Engine) -> Self {
        let (jobs, queue) = mpsc::channel(QUEUE_LENGTH);
        let (sink, outputs) = mpsc::channel(QUEUE_LENGTH);
        let task = tokio::spawn(run(engine, queue, sink));
        Self {
            jobs,
            outputs,
            task,
        }
    }

    /// Hands the engine an event. The inner result says whether the engine accepted it.
    pub async fn send(&self, event: impl Into<Event>) -> Result<Result<(), EventError>, Stopped> {
        let event = event.into();
        self.ask(move |engine| match engine.handle(event) {
            Ok(outputs) => (Ok(()), outputs),
            Err(error) => (Err(error), Vec::new()),
        })
        .await
    }

    /// Waits for the next tick that has outputs, and returns its number with the outputs. No output is ever
    /// dropped: while about a thousand ticks are unread, the loop stops ticking.
    pub async fn next(&mut self) -> Result<(u64, Vec<Output>), Stopped> {
        self.outputs.recv().await.ok_or(Stopped)
    }

    /// Runs a function on the engine between two ticks, such as one that loads or takes long-term memory.
    pub async fn with_engine<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Engine) -> T + Send + 'static,
    ) -> Result<T, Stopped> {
        self.ask(|engine| (work(engine), Vec::new())).await
    }

    /// Takes [a snapshot](Engine::snapshot) between two ticks.
    pub async fn snapshot(&self) -> Result<Result<Vec<u8>, SnapshotError>, Stopped> {
        self.with_engine(|engine| engine.snapshot()).await
    }

    /// [Swaps the content](Engine::set_content) between two ticks.
    pub async fn set_content(&self, content: Arc<Content>) -> Result<(), Stopped> {
        self.with_engine(|engine| engine.set_content(content)).await
    }

    /// Ends the loop, and returns its engine. Trades and rewards among the unread outputs are not
    /// acknowledged, so the engine sends them again.
    pub async fn stop(self) -> Result<Engine, Stopped> {
        drop(self.jobs);
        self.task.await.map_err(|_| Stopped)
    }

    async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Engine) -> (T, Vec<Output>) + Send + 'static,
    ) -> Result<T, Stopped> {
        let (reply, answer) = oneshot::channel();
        let job: Job = Box::new(move |engine| {
            let (result, outputs) = work(engine);
            // The caller may have stopped waiting.
            let _ = reply.send(result);
            outputs
        });
        self.jobs.send(job).await.map_err(|_| Stopped)?;
        answer.await.map_err(|_| Stopped)
    }
}

async fn run(
    mut engine: Engine,
    mut jobs: mpsc::Receiver<Job>,
    sink: mpsc::Sender<Batch>,
) -> Engine {
    let mut clock = Clock::start();
    let mut unsent = VecDeque::<Batch>::new();
    let mut settings = engine.settings().clone();
    let mut desk = desk_for(&settings);
    loop {
        let tick_before = engine.tick_count();
        let mut outputs = tokio::select! {
            biased;
            Ok(room) = sink.reserve(), if !unsent.is_empty() => {
                if let Some(batch) = unsent.pop_front() {
                    room.send(batch);
                }
                continue;
            }
            _ = clock.next(&engine), if unsent.is_empty() => {
                desk.deliver(&mut engine);
                engine.tick()
            }
            job = jobs.recv() => match job {
                Some(job) => job(&mut engine),
                None => break,
            },
        };
        if model_of(engine.settings()) != model_of(&settings) {
            settings = engine.settings().clone();
            desk = desk_for(&settings);
        }
        // A job may be one of thousands in a tick, and looking for stale requests after each would add up.
        if engine.tick_count() != tick_before {
            desk.ask(&mut outputs, &engine);
        }
        if !outputs.is_empty() {
            unsent.push_back((engine.tick_count(), outputs));
        }
    }
    engine
}

fn desk_for(settings: &Settings) -> Desk {
    Desk::new(LanguageModel::of(settings, &Metrics::new().into()), "")
}

/// The settings that a desk is made from.
fn model_of(settings: &Settings) -> (&String, &String, (usize, usize)) {
    let limits = (settings.llm_max_requests, settings.llm_requests_per_minute);
    (&settings.llm_url, &settings.llm_model, limits)
}
