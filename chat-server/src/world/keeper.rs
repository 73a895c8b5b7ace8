//! Sits between a world's engine and its host, and keeps NPCs consistent with the store: events wait for
//! records to load, and payments and confirmations wait for records to be written.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use botchat_core::message::ErrorCode;
use botchat_core::{Engine, Event, EventError, Output};
use tokio::time::{Instant, sleep};

use super::memories::Memories;
use crate::store::Store;

/// How long an event waits for a record before it is tried without one, and how long an answer waits for a
/// write.
const PATIENCE: Duration = Duration::from_millis(250);
/// How long an event that cannot do without a record waits for it, before the event is queued in `put_off`.
const NEEDY_PATIENCE: Duration = Duration::from_secs(2);
const MAX_PUT_OFF_COUNT: usize = 100;
/// The most outputs that are held while the store fails. Beyond it only payments are held, and the lines that
/// go with them are dropped.
const MAX_HELD_COUNT: usize = 50_000;

pub(super) struct Keeper {
    memories: Memories,
    /// The postponed events, keyed by the record that they wait for.
    put_off: BTreeMap<String, Vec<Event>>,
    /// Outputs that wait for their player's record to be written.
    held: Vec<Output>,
    /// A kept event has come since the last save.
    has_kept_event: bool,
    /// The store's mark when the last kept event was saved.
    kept_mark: u64,
}

impl Keeper {
    pub fn new(memories: Memories) -> Self {
        Self {
            memories,
            put_off: BTreeMap::new(),
            held: Vec::new(),
            has_kept_event: false,
            kept_mark: 0,
        }
    }

    /// Call this before each batch or tick.
    pub fn begin(&mut self, engine: &mut Engine) {
        let held: HashSet<_> = self.held.iter().filter_map(Output::player).collect();
        self.memories
            .unload_absent(engine, |player| held.contains(player));
        self.memories.fetch(engine);
        self.catch_up(engine);
    }

    /// Gives the engine an event, or keeps it until the record that it needs has come.
    pub async fn handle(
        &mut self,
        event: Event,
        engine: &mut Engine,
    ) -> Result<Vec<Output>, EventError> {
        self.memories.follow_roster(&event, engine);
        // The host keeps these events, and sends them again until an answer says that they are stored.
        let is_kept = matches!(
            event,
            Event::Ack(_) | Event::Grant(_) | Event::ResetCase(_) | Event::Forget(_)
        );
        self.has_kept_event |= is_kept;
        if let Event::Forget(player) = &event {
            self.put_off.remove(&player.id);
            self.held
                .retain(|output| output.player() != Some(&player.id));
        }
        let record = match &event {
            // A tick sends overdue payments, and those are loaded with the world's record.
            Event::Grant(_) | Event::Ack(_) | Event::Tick(_) => {
                Some(event.player().unwrap_or(Engine::WORLD_RECORD))
            }
            _ => event.player(),
        };
        let Some(record) = record
            .filter(|record| self.memories.is_waiting_for(record) || !self.put_off.is_empty())
        else {
            return engine.handle(event);
        };
        for patience in [PATIENCE, NEEDY_PATIENCE] {
            self.memories.wait_for(record, patience, engine).await;
            self.catch_up(engine);
            let result = engine.handle(event.clone());
            let lacks_record = result
                .as_ref()
                .is_err_and(|error| error.code == ErrorCode::Unavailable);
            // A kept event is refused rather than queued, as the queue is lost if the process is killed.
            let is_last_try = patience == NEEDY_PATIENCE;
            if !lacks_record || !self.memories.is_waiting_for(record) || (is_kept && is_last_try) {
                return result;
            }
        }
        let waiting = self.put_off.entry(record.into()).or_default();
        if waiting.len() >= MAX_PUT_OFF_COUNT {
            let message = format!(
                "{MAX_PUT_OFF_COUNT} events already wait for a record that the store has not given"
            );
            return Err(EventError::new(ErrorCode::Unavailable, message));
        }
        waiting.push(event);
        Ok(Vec::new())
    }

    /// Call this after each batch or tick.
    pub async fn finish(&mut self, engine: &mut Engine) {
        self.memories.fetch(engine);
        self.memories.save(engine);
        if std::mem::take(&mut self.has_kept_event) {
            self.kept_mark = self.memories.store().mark();
            wait_for_write(self.memories.store(), || self.has_stored_kept_events()).await;
        }
    }

    /// Whether every `grant`, `reset_case`, `forget` and `ack` so far is on disk. Call this after `finish`.
    pub fn has_stored_kept_events(&self) -> bool {
        self.memories.store().has_written(self.kept_mark)
    }

    /// Holds back a payment, with the NPC's lines and progress, until its record is on disk. So no crash can
    /// pay it twice, or lose what a player was told of. Call this after `finish`, on the outputs of a tick.
    pub async fn hold_back_unwritten(&mut self, outputs: &mut Vec<Output>) {
        outputs.splice(..0, self.held.drain(..));
        let mut keys = HashSet::new();
        outputs.retain(|output| {
            output
                .payment()
                .is_none_or(|payment| keys.insert(payment.key.clone()))
        });
        let payments = outputs.iter().filter_map(Output::payment);
        let mut unwritten: HashSet<_> = payments.map(|payment| payment.to.clone()).collect();
        wait_for_write(self.memories.store(), || {
            unwritten.retain(|player| self.memories.is_unwritten(player));
            unwritten.is_empty()
        })
        .await;
        let must_wait = |output: &mut Output| {
            let is_story = matches!(output, Output::Progress(_))
                || matches!(output, Output::Say(say) if say.npc.is_some());
            (is_story || output.payment().is_some())
                && output
                    .player()
                    .is_some_and(|player| unwritten.contains(player))
        };
        for output in outputs.extract_if(.., must_wait) {
            if output.payment().is_some() || self.held.len() < MAX_HELD_COUNT {
                self.held.push(output);
            }
        }
    }

    /// Saves the world's memory. Payments that were held back are in it, and are sent when the world next opens.
    pub fn close(self, engine: &mut Engine) {
        self.memories.save(engine);
    }

    /// Gives the engine the events whose records have come, or whose players have gone.
    fn catch_up(&mut self, engine: &mut Engine) {
        let memories = &self.memories;
        let ready = self
            .put_off
            .extract_if(.., |record, _| !memories.is_waiting_for(record));
        for event in ready.flat_map(|(_, events)| events) {
            if let Err(error) = engine.handle(event) {
                tracing::warn!(error = ?error.message, "an event that had waited for the store was refused");
            }
        }
    }
}

/// Hurries the store until `is_done`. It gives up after `PATIENCE`, or at once if the store is failing.
async fn wait_for_write(store: &Store, mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_done() && store.trouble().is_none() && Instant::now() < deadline {
        store.hurry();
        sleep(Duration::from_millis(1)).await;
    }
}
