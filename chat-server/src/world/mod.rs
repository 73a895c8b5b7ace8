//! One world: a task that owns an engine and takes batches in turn.

mod allowance;
mod keeper;
mod memories;
mod registry;

use std::future::pending;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use allowance::Allowance;
use axum::http::StatusCode;
use botchat_core::message::ErrorCode;
use botchat_core::{Chat, Content, Engine, Event, EventError, Host, Output, Settings, Tick};
use keeper::Keeper;
use memories::Memories;
pub(crate) use registry::{Handle, Worlds};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep};

use crate::clock::Clock;
use crate::llm::{Desk, LanguageModel};
use crate::metrics::Metrics;
use crate::protocol::{self, Batch, HttpError, NumberedOutputs, Sequence};
use crate::settings::ServiceSettings;
use crate::store::Store;
use crate::teach::{Listener, Review};

const MAX_OUTPUT_COUNT: usize = 250_000;
/// A long batch lets other worlds run after each tick, and after this many events.
const EVENTS_PER_TURN: usize = 4096;
/// How often a quiet world looks for records that were slow to load.
const CHORE_INTERVAL: Duration = Duration::from_millis(500);

/// All worlds share one language model, and no client may send its key elsewhere.
const OWNERS_SETTINGS: [&str; 4] = [
    "llm_url",
    "llm_model",
    "llm_max_requests",
    "llm_requests_per_minute",
];

enum Command {
    Batch(Batch, oneshot::Sender<Result<String, HttpError>>),
    /// Has the service tick the world, and push the outputs to this sender.
    KeepTime(mpsc::Sender<String>),
    /// Takes out of a line the name by which it calls one of this world's bots.
    RemoveAddress(String, oneshot::Sender<String>),
    Close,
}

/// What all worlds have in common.
pub(crate) struct Commons {
    pub world_settings: Settings,
    pub settings: Arc<ServiceSettings>,
    pub content: watch::Receiver<Arc<Content>>,
    pub store: Option<Arc<Store>>,
    pub metrics: Arc<Metrics>,
    pub review: Arc<Review>,
    pub model: Option<Arc<LanguageModel>>,
}

struct WorldTask {
    name: Arc<str>,
    /// The name and a random number, which no other world and no other run of this one has.
    opening: String,
    engine: Engine,
    commons: Arc<Commons>,
    content: watch::Receiver<Arc<Content>>,
    /// This is `None` if the service has no store.
    keeper: Option<Keeper>,
    clock: Option<(Clock, mpsc::Sender<String>)>,
    /// The last numbered batch, and its answer.
    last_batch: Option<(Sequence, String)>,
    /// The last numbered answer said that the kept events were stored.
    has_confirmed: bool,
    allowance: Allowance,
    desk: Desk,
    /// This is `None` without the setting `collect_unknown`.
    listener: Option<Listener>,
    reported_actor_count: usize,
}

impl WorldTask {
    fn new(name: Arc<str>, commons: Arc<Commons>) -> Result<Self, HttpError> {
        let mut content = commons.content.clone();
        let current = content.borrow_and_update().clone();
        let failure =
            |cause: String| HttpError::new(StatusCode::INTERNAL_SERVER_ERROR, "invalid", cause);
        let mut engine = Engine::with_settings(current, 0, commons.world_settings.clone())
            .map_err(|error| failure(error.to_string()))?;
        // The system's random numbers seed a `RandomState`.
        let opening = format!(
            "{name}-{:016x}",
            RandomState::new().hash_one(SystemTime::now())
        );
        engine
            .handle(Host::default().key_scope(&opening))
            .map_err(|error| failure(error.to_string()))?;
        let listen = || Listener::new(commons.review.clone(), name.clone(), &mut engine);
        let listener = commons.settings.collect_unknown.then(listen);
        let open = |store| Memories::new(name.clone(), store, &mut engine);
        let memories = commons.store.clone().map(open).transpose();
        let memories = memories.map_err(|error| {
            HttpError::new(StatusCode::CONFLICT, "world_in_use", error.to_string())
        })?;
        Ok(Self {
            keeper: memories.map(Keeper::new),
            allowance: Allowance::new(commons.settings.max_messages_per_second),
            desk: Desk::new(commons.model.clone(), &name),
            listener,
            name,
            opening,
            engine,
            commons,
            content,
            clock: None,
            last_batch: None,
            has_confirmed: false,
            reported_actor_count: 0,
        })
    }

    async fn run(mut self, mut commands: mpsc::Receiver<Command>) {
        loop {
            let next_tick = async {
                let Some((clock, _)) = &mut self.clock else {
                    return pending().await;
                };
                clock.next(&self.engine).await
            };
            tokio::select! {
                biased;
                missed = next_tick => self.tick(missed).await,
                command = commands.recv() => match command {
                    Some(Command::Batch(batch, reply)) => drop(reply.send(self.apply(batch).await)),
                    Some(Command::KeepTime(pushes)) => self.clock = Some((Clock::start(), pushes)),
                    Some(Command::RemoveAddress(text, reply)) => {
                        self.begin();
                        drop(reply.send(self.engine.without_address(&text)));
                    }
                    Some(Command::Close) | None => break,
                },
                () = sleep(CHORE_INTERVAL) => {
                    self.begin();
                    self.finish(None).await;
                }
            }
        }
        if let Some(keeper) = self.keeper.take() {
            keeper.close(&mut self.engine);
        }
        self.commons
            .metrics
            .actors
            .dec_by(self.reported_actor_count as i64);
    }

    async fn apply(&mut self, batch: Batch) -> Result<String, HttpError> {
        let starts_over = matches!(batch.events.first(), Some(Ok(Event::Reset)));
        if let Some((new, (last, answer))) = batch.sequence.zip(self.last_batch.as_ref()) {
            if new == *last {
                return Ok(answer.clone());
            } else if new.number <= last.number && !starts_over {
                let message = format!(
                    "seq {} is not above the last, {}, and this is not that batch again",
                    new.number, last.number
                );
                return Err(HttpError::new(
                    StatusCode::CONFLICT,
                    "stale_sequence",
                    message,
                ));
            }
        }
        // A host that carries on counting has read the last answer, so it will not send those erasures again.
        if batch.sequence.is_some() && self.has_confirmed && !starts_over {
            self.engine.resume_payments();
        }
        let start = self.begin();
        let tick_before = self.engine.tick_count();
        let mut outputs = Vec::new();
        for (index, event) in batch.events.into_iter().enumerate() {
            let is_tick = matches!(event, Ok(Event::Tick(_)));
            if let (Ok(Event::Forget(player)), Some(_)) = (&event, batch.sequence) {
                self.engine.suspend_payments(&player.id);
            }
            let event = if is_tick && outputs.len() >= MAX_OUTPUT_COUNT {
                let message = format!(
                    "the batch already has {MAX_OUTPUT_COUNT} outputs, so no more time passes in it"
                );
                Err(EventError::new(ErrorCode::Limit, message))
            } else {
                event
            };
            match self.handle(event).await {
                Ok(due) => outputs.extend(due),
                Err(error) => {
                    self.commons.metrics.events_refused.inc();
                    outputs.push(error.at(index));
                }
            }
            if is_tick || index % EVENTS_PER_TURN == EVENTS_PER_TURN - 1 {
                tokio::task::yield_now().await;
            }
        }
        let has_ticked = self.engine.tick_count() != tick_before;
        self.finish(has_ticked.then_some(&mut outputs)).await;
        let answer = match batch.sequence {
            Some(sequence) => self.answer_numbered(sequence, &outputs),
            None => protocol::answer(&outputs),
        };
        if has_ticked {
            self.commons
                .metrics
                .tick_seconds
                .observe(start.elapsed().as_secs_f64());
        }
        Ok(answer)
    }

    fn answer_numbered(&mut self, sequence: Sequence, outputs: &[Output]) -> String {
        self.has_confirmed = self
            .keeper
            .as_ref()
            .is_none_or(Keeper::has_stored_kept_events);
        let answer = protocol::answer(&NumberedOutputs {
            seq: sequence.number,
            outputs,
            stored: self.has_confirmed,
            opening: &self.opening,
            max_body_bytes: self.commons.settings.max_body_bytes,
        });
        self.last_batch = Some((sequence, answer.clone()));
        answer
    }

    async fn handle(
        &mut self,
        event: Result<Event, EventError>,
    ) -> Result<Vec<Output>, EventError> {
        let event = event?;
        self.admit(&event)?;
        let (mut logged, mut forgotten) = (None, None);
        match &event {
            Event::Chat(chat) if self.commons.settings.log_chat => logged = Some(chat.clone()),
            Event::Forget(player) => forgotten = Some(player.id.clone()),
            _ => {}
        }
        let outputs = self.pass_on(event).await?;
        if let Some(Chat { from, text, .. }) = logged {
            tracing::info!(world = &*self.name, ?from, ?text, "heard");
        }
        if let Some(listener) = &mut self.listener {
            listener.follow(&mut self.engine, &outputs);
            forgotten.iter().for_each(|player| listener.forget(player));
        }
        // An earlier run may have collected talk, even if this one does not.
        if let Some(player) = forgotten {
            self.commons.review.forget(&self.name, &player);
        }
        Ok(outputs)
    }

    async fn pass_on(&mut self, event: Event) -> Result<Vec<Output>, EventError> {
        match &mut self.keeper {
            Some(keeper) => keeper.handle(event, &mut self.engine).await,
            None => self.engine.handle(event),
        }
    }

    /// Refuses what the service forbids and the engine would allow.
    fn admit(&mut self, event: &Event) -> Result<(), EventError> {
        if self.clock.is_some() && matches!(event, Event::Tick(tick) if tick.count > 0) {
            return Err(EventError::new(
                ErrorCode::Invalid,
                "the service keeps this world's time",
            ));
        }
        if matches!(event, Event::Host(host) if host.key_scope.is_some()) {
            let message = "the service sets `key_scope` itself, so leave it out";
            return Err(EventError::new(ErrorCode::Invalid, message));
        }
        if let Event::Host(Host {
            settings: Some(changes),
            ..
        }) = event
            && let Some(name) = OWNERS_SETTINGS
                .iter()
                .find(|name| changes.contains_key(**name))
        {
            let message = format!("only the service's own settings can set `{name}`");
            return Err(EventError::new(ErrorCode::Invalid, message));
        }
        if event.player().is_some() && !self.allowance.spend() {
            let limit = self.commons.settings.max_messages_per_second;
            let message = format!("over the limit of {limit} for max_messages_per_second");
            return Err(EventError::new(ErrorCode::RateLimited, message));
        }
        Ok(())
    }

    async fn tick(&mut self, missed: u64) {
        let start = self.begin();
        self.commons.metrics.ticks_missed.inc_by(missed);
        if self.clock.is_none() {
            return;
        }
        let mut outputs = self
            .engine
            .handle(Tick::new(1).at(chrono::Local::now().to_rfc3339()))
            .unwrap_or_default();
        if let Some(listener) = &mut self.listener {
            listener.follow(&mut self.engine, &outputs);
        }
        self.finish(Some(&mut outputs)).await;
        // If the client reads too slowly, the service stops ticking for it, which closes its socket.
        self.clock.take_if(|(_, pushes)| {
            !outputs.is_empty() && pushes.try_send(protocol::answer(&outputs)).is_err()
        });
        self.commons
            .metrics
            .tick_seconds
            .observe(start.elapsed().as_secs_f64());
    }

    /// Prepares for a batch or a tick, and returns the time at which it started.
    fn begin(&mut self) -> Instant {
        let now = Instant::now();
        self.allowance.refill(now);
        self.clock.take_if(|(_, pushes)| pushes.is_closed());
        if self.content.has_changed().unwrap_or(false) {
            self.engine
                .set_content(self.content.borrow_and_update().clone());
        }
        if let Some(keeper) = &mut self.keeper {
            keeper.begin(&mut self.engine);
        }
        self.desk.deliver(&mut self.engine);
        now
    }

    /// Saves memory and updates the metrics after a batch or a tick. `outputs` is given only if time has
    /// passed.
    async fn finish(&mut self, mut outputs: Option<&mut Vec<Output>>) {
        self.desk.ask(
            outputs.as_deref_mut().unwrap_or(&mut Vec::new()),
            &self.engine,
        );
        if let Some(keeper) = &mut self.keeper {
            keeper.finish(&mut self.engine).await;
            if let Some(outputs) = &mut outputs {
                keeper.hold_back_unwritten(outputs).await;
            }
        }
        self.commons.metrics.add_stats(&self.engine.take_stats());
        self.commons
            .metrics
            .actors
            .inc_by(self.engine.actor_count() as i64 - self.reported_actor_count as i64);
        self.reported_actor_count = self.engine.actor_count();
        for output in outputs
            .filter(|_| self.commons.settings.log_chat)
            .into_iter()
            .flatten()
        {
            if let Output::Say(say) = output {
                tracing::info!(world = &*self.name, from = ?say.from, to = ?say.to, text = ?say.text, "said");
            }
        }
    }
}
