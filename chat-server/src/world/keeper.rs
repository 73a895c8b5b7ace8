//! Stands between a world's engine and its host, so that what NPCs do is in step with the store.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use botchat_core::message::ErrorCode;
use botchat_core::{Engine, Event, EventError, Output};
use tokio::time::{Instant, sleep};

use super::memories::Memories;

/// How long chat waits for a record before it goes on without, and a payment for its write.
const PATIENCE: Duration = Duration::from_millis(250);
/// How long an event that cannot do without a record waits, before it is put off.
const NEEDY_PATIENCE: Duration = Duration::from_secs(2);
const MAX_PUT_OFF_COUNT: usize = 100;
/// Past this, only payments are held while the store fails, and the lines that go with them are dropped.
const MAX_HELD_COUNT: usize = 50_000;

pub(super) struct Keeper {
    memories: Memories,
    /// By the record that they wait for.
    put_off: BTreeMap<String, Vec<Event>>,
    /// Outputs that wait for their player's record to be written.
    held: Vec<Output>,
}

impl Keeper {
    pub fn new(memories: Memories) -> Self {
        Self {
            memories,
            put_off: BTreeMap::new(),
            held: Vec::new(),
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
        if let Event::Forget(player) = &event {
            self.put_off.remove(&player.id);
            self.held
                .retain(|output| output.player() != Some(&player.id));
        }
        let record = match &event {
            // A tick sends what is owed, which comes with the world's record.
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
            // A host that acknowledges sends these again until they are taken, which a kill cannot undo.
            let is_sent_again =
                matches!(event, Event::Ack(_) | Event::Grant(_) | Event::ResetCase(_))
                    && engine.expects_acks();
            let is_last_try = patience == NEEDY_PATIENCE;
            if !lacks_record
                || !self.memories.is_waiting_for(record)
                || (is_sent_again && is_last_try)
            {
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
    pub fn finish(&mut self, engine: &mut Engine) {
        self.memories.fetch(engine);
        self.memories.save(engine);
    }

    /// Lets a payment out only once its record is on disk, so that no crash can pay it twice. For a host
    /// that acknowledges, so it is with the NPC's lines, so that no crash can lose what a player was told of.
    /// Call this after `finish`, on the outputs of a tick.
    pub async fn hold_back_unwritten(&mut self, outputs: &mut Vec<Output>, engine: &Engine) {
        outputs.splice(..0, self.held.drain(..));
        let mut keys = HashSet::new();
        outputs.retain(|output| {
            output
                .payment()
                .is_none_or(|payment| keys.insert(payment.key.clone()))
        });
        let payments = outputs.iter().filter_map(Output::payment);
        let mut unwritten: HashSet<_> = payments.map(|payment| payment.to.clone()).collect();
        let deadline = Instant::now() + PATIENCE;
        loop {
            unwritten.retain(|player| self.memories.is_unwritten(player));
            if unwritten.is_empty() {
                return;
            } else if self.memories.store().trouble().is_some() || Instant::now() >= deadline {
                break;
            }
            self.memories.store().hurry();
            sleep(Duration::from_millis(1)).await;
        }
        let must_wait = |output: &mut Output| {
            let is_story = matches!(output, Output::Progress(_))
                || matches!(output, Output::Say(say) if say.npc.is_some());
            let is_kept_back = output.payment().is_some() || (is_story && engine.expects_acks());
            is_kept_back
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

    /// What was held back is owed again, for the next time that the world opens.
    pub fn close(self, engine: &mut Engine) {
        engine.take_back(&self.held);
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
