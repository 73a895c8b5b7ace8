//! Moves players' long-term memory between one engine and the store.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use botchat_core::{Engine, Event, PlayerMemory};
use tokio::sync::oneshot::{self, error::TryRecvError};
use tokio::time::{Instant, timeout_at};

use crate::store::{Claim, Loaded, Store, StoreError};

const RETRY_INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Memories {
    world: Arc<str>,
    store: Arc<Store>,
    _claim: Claim,
    /// The records that the engine has loaded. Only these are saved, because any other would overwrite the
    /// stored record with an incomplete one.
    loaded: HashSet<String>,
    /// The records whose players may have left, which are candidates for unloading.
    absent: HashSet<String>,
    /// The records that are needed but not yet loaded.
    missing: BTreeSet<String>,
    request: Option<Request>,
    /// When to ask the store again. It is set for as long as the store fails to give records.
    retry_at: Option<Instant>,
}

struct Request {
    loaded: oneshot::Receiver<Loaded>,
    made_at: Instant,
    /// The players who were unloaded or erased after the request was made, so that its answer is out of date
    /// for them.
    stale: HashSet<String>,
}

impl Memories {
    pub fn new(
        world: Arc<str>,
        store: Arc<Store>,
        engine: &mut Engine,
    ) -> Result<Self, StoreError> {
        engine.track_memory();
        let mut memories = Self {
            _claim: store.claim(&world)?,
            world,
            store,
            loaded: HashSet::new(),
            absent: HashSet::new(),
            missing: BTreeSet::new(),
            request: None,
            retry_at: None,
        };
        memories.expect(Engine::WORLD_RECORD, engine);
        Ok(memories)
    }

    /// Notes who comes and goes. Call this before the engine gets an event.
    pub fn follow_roster(&mut self, event: &Event, engine: &mut Engine) {
        // A bot needs no record, and an event that the engine will refuse must not touch one.
        if matches!(event, Event::Bot(_)) || event.validate().is_err() {
            return;
        }
        match event {
            Event::Player(player)
                if engine.actor(&player.id).is_none_or(|actor| actor.is_bot()) =>
            {
                self.expect(&player.id, engine);
            }
            Event::Leave(actor) => drop(self.absent.insert(actor.id.clone())),
            Event::Forget(player) => {
                self.unload(&player.id, engine);
                self.store
                    .put((self.world.clone(), player.id.clone()), None);
            }
            Event::Reset => self
                .absent
                .extend(self.loaded.iter().chain(&self.missing).cloned()),
            _ => {}
        }
    }

    /// Whether this player's record, or the world's, is still on its way.
    pub fn is_waiting_for(&self, player: &str) -> bool {
        self.missing.contains(player) || self.missing.contains(Engine::WORLD_RECORD)
    }

    /// Waits for a player's record, until `patience` has passed since it was requested. It does not wait if
    /// the store is failing.
    pub async fn wait_for(&mut self, player: &str, patience: Duration, engine: &mut Engine) {
        // An earlier request may have to finish before this player's can start.
        for _ in 0..2 {
            if !self.is_waiting_for(player) {
                return;
            }
            self.fetch(engine);
            if let Some(request) = &mut self.request
                && self.retry_at.is_none()
                && request.made_at.elapsed() < patience
                && let Ok(loaded) =
                    timeout_at(request.made_at + patience, &mut request.loaded).await
            {
                self.receive(loaded.ok(), engine);
            }
        }
    }

    /// Takes the records that have come, and asks for those that have not.
    pub fn fetch(&mut self, engine: &mut Engine) {
        match self
            .request
            .as_mut()
            .map(|request| request.loaded.try_recv())
        {
            Some(Err(TryRecvError::Empty)) => return,
            Some(answer) => self.receive(answer.ok(), engine),
            None => {}
        }
        if !self.missing.is_empty() && self.retry_at.is_none_or(|at| Instant::now() >= at) {
            self.request = Some(Request {
                loaded: self.store.load(self.world.clone(), self.missing.clone()),
                made_at: Instant::now(),
                stale: HashSet::new(),
            });
        }
    }

    pub fn save(&self, engine: &mut Engine) {
        for (player, memory) in engine.take_changed_memory() {
            if self.loaded.contains(&player) {
                self.store.put((self.world.clone(), player), Some(memory));
            }
        }
    }

    /// Unloads the players who have left, once they are owed nothing.
    pub fn unload_absent(&mut self, engine: &mut Engine, is_held: impl Fn(&str) -> bool) {
        self.save(engine);
        for player in std::mem::take(&mut self.absent) {
            if player == Engine::WORLD_RECORD || engine.actor(&player).is_some() {
                continue;
            } else if engine.is_owed(&player) || is_held(&player) {
                self.absent.insert(player);
            } else {
                self.unload(&player, engine);
            }
        }
    }

    pub fn is_unwritten(&self, player: &str) -> bool {
        self.store
            .is_unwritten(&(self.world.clone(), player.into()))
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    fn expect(&mut self, player: &str, engine: &mut Engine) {
        if !self.loaded.contains(player) {
            self.missing.insert(player.into());
            engine.await_memory(player);
        }
    }

    fn unload(&mut self, player: &str, engine: &mut Engine) {
        engine.unload_memory(player);
        self.loaded.remove(player);
        self.missing.remove(player);
        if let Some(request) = &mut self.request {
            request.stale.insert(player.into());
        }
    }

    /// Loads the store's answer into the engine. `loaded` is `None` if the store is failing.
    fn receive(&mut self, loaded: Option<Loaded>, engine: &mut Engine) {
        let (Some(request), Some(loaded)) = (self.request.take(), loaded) else {
            self.retry_at = Some(Instant::now() + RETRY_INTERVAL);
            return;
        };
        self.retry_at = None;
        for (player, memory) in loaded {
            if request.stale.contains(&player) || self.loaded.contains(&player) {
                continue;
            }
            self.missing.remove(&player);
            // A damaged player's record stays unloaded until the player joins again. A damaged world's record
            // is replaced with an empty one, since every player needs it.
            let fresh_start = || (player == Engine::WORLD_RECORD).then(PlayerMemory::default);
            if let Some(memory) = memory.or_else(fresh_start) {
                engine.load_memory(&player, memory);
                self.loaded.insert(player.clone());
            }
            self.absent.insert(player);
        }
    }
}
