//! Moves players' long-term memory between one engine and the store.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use botchat_core::{Engine, Event, Output};
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout_at};

use crate::store::{Loaded, Store};

/// How long chat waits for a record before it goes on without.
const PATIENCE: Duration = Duration::from_millis(250);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Memories {
    world: Arc<str>,
    store: Arc<Store>,
    /// Present players whose record has not arrived. Nothing of theirs is written, as it would overwrite
    /// that record.
    missing: HashSet<String>,
    /// Those of them that have not been asked for.
    unrequested: Vec<String>,
    request: Option<Request>,
    retry_at: Instant,
    /// Players who have acted since the last tick without their record, which may show that they were
    /// already paid.
    unverified: HashSet<String>,
    /// Trades and rewards whose records are not yet on disk.
    held: Vec<Output>,
}

struct Request {
    loaded: oneshot::Receiver<Loaded>,
    deadline: Instant,
    /// Players who have left or been erased since it was made, whose answer is out of date.
    stale: HashSet<String>,
}

impl Memories {
    pub fn new(world: Arc<str>, store: Arc<Store>, engine: &mut Engine) -> Self {
        engine.track_memory();
        let mut memories = Self {
            world,
            store,
            missing: HashSet::new(),
            unrequested: Vec::new(),
            request: None,
            retry_at: Instant::now(),
            unverified: HashSet::new(),
            held: Vec::new(),
        };
        memories.expect(Engine::WORLD_RECORD);
        memories
    }

    /// Call this before the engine gets an event. It waits if the event needs a record that is on its way.
    pub async fn before(&mut self, event: &Event, engine: &mut Engine) {
        // A bot needs no record, and an event that the engine will refuse must not touch one.
        if matches!(event, Event::Bot(_)) || event.validate().is_err() {
            return;
        }
        match event {
            Event::Player(player)
                if engine.actor(&player.id).is_none_or(|actor| actor.is_bot()) =>
            {
                self.expect(&player.id);
            }
            Event::Leave(actor) => self.release(&actor.id, engine),
            Event::Forget(player) => {
                self.release(&player.id, engine);
                self.held
                    .retain(|output| output.player() != Some(&player.id));
                self.store
                    .put((self.world.clone(), player.id.clone()), None);
            }
            Event::Reset => {
                self.save(engine);
                engine.unload_all_memory();
                self.missing.clear();
                self.unrequested.clear();
                self.request = None;
                self.expect(Engine::WORLD_RECORD);
            }
            _ if event.player().is_some() || matches!(event, Event::Grant(_)) => {
                let player = event.player().unwrap_or(Engine::WORLD_RECORD);
                // An earlier request may have to finish before this player's can start.
                for _ in 0..2 {
                    if self.missing.contains(player) || self.missing.contains(Engine::WORLD_RECORD)
                    {
                        self.fetch(engine, true).await;
                    }
                }
                if self.missing.contains(player) {
                    self.unverified.insert(player.into());
                }
            }
            _ => {}
        }
    }

    /// Lets a trade or a reward out only once its record is on disk, so that no crash can pay it twice.
    /// Call this after `after`, on the outputs of a tick.
    pub async fn hold_back_unstored(&mut self, outputs: &mut Vec<Output>) {
        let unverified = std::mem::take(&mut self.unverified);
        outputs.retain(|output| {
            payee(output)
                .is_none_or(|player| !unverified.contains(player) && !self.store.is_overflowing())
        });
        let is_unstored = |output: &Output| {
            payee(output).is_some_and(|player| {
                self.store
                    .is_unwritten(&(self.world.clone(), player.into()))
            })
        };
        let deadline = Instant::now() + PATIENCE;
        while self.store.trouble().is_none()
            && outputs.iter().any(is_unstored)
            && Instant::now() < deadline
        {
            self.store.hurry();
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        outputs.splice(..0, self.held.drain(..));
        self.held
            .extend(outputs.extract_if(.., |output| is_unstored(output)));
    }

    /// Call this after each batch or tick.
    pub async fn after(&mut self, engine: &mut Engine) {
        self.fetch(engine, false).await;
        self.save(engine);
    }

    pub fn save(&self, engine: &mut Engine) {
        for (player, memory) in engine.take_changed_memory() {
            if !self.missing.contains(&player) {
                self.store.put((self.world.clone(), player), Some(memory));
            }
        }
    }

    fn expect(&mut self, player: &str) {
        if self.missing.insert(player.into()) {
            self.unrequested.push(player.into());
        }
    }

    fn release(&mut self, player: &str, engine: &mut Engine) {
        self.save(engine);
        engine.unload_memory(player);
        if self.missing.remove(player)
            && let Some(request) = &mut self.request
        {
            request.stale.insert(player.into());
        }
    }

    async fn fetch(&mut self, engine: &mut Engine, may_wait: bool) {
        if self.request.is_none() && !self.unrequested.is_empty() && Instant::now() >= self.retry_at
        {
            let players = self
                .unrequested
                .drain(..)
                .filter(|player| self.missing.contains(player));
            let loaded = self
                .store
                .load(players.map(|player| (self.world.clone(), player)).collect());
            self.request = Some(Request {
                loaded,
                deadline: Instant::now() + PATIENCE,
                stale: HashSet::new(),
            });
        }
        let Some(request) = &mut self.request else {
            return;
        };
        let loaded = if may_wait && Instant::now() < request.deadline {
            timeout_at(request.deadline, &mut request.loaded)
                .await
                .ok()
                .map(Result::unwrap_or_default)
        } else {
            request.loaded.try_recv().ok()
        };
        let Some((loaded, request)) =
            loaded.and_then(|loaded| Some((loaded, self.request.take()?)))
        else {
            return;
        };
        for (player, memory) in loaded
            .into_iter()
            .filter(|(player, _)| !request.stale.contains(player))
        {
            match memory {
                // The event that named the player may have been refused.
                _ if player != Engine::WORLD_RECORD && engine.actor(&player).is_none() => {
                    self.missing.remove(&player);
                }
                Some(memory) if self.missing.remove(&player) => engine.load_memory(&player, memory),
                Some(_) => {}
                None => {
                    self.unrequested.push(player);
                    self.retry_at = Instant::now() + RETRY_INTERVAL;
                }
            }
        }
    }
}

fn payee(output: &Output) -> Option<&str> {
    output
        .player()
        .filter(|_| matches!(output, Output::Action(action) if action.key.is_some()))
}
