//! Moves players' long-term memory between one engine and the store.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use botchat_core::{Engine, Event};
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout_at};

use crate::store::{Loaded, Store};

/// How long chat waits for a record before it goes on without.
const PATIENCE: Duration = Duration::from_millis(250);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Memories {
    world: Arc<str>,
    store: Arc<Store>,
    /// Present players whose record has not arrived. Nothing of theirs is written, as it would overwrite that record.
    missing: HashSet<String>,
    /// Those of them that have not been asked for.
    unrequested: Vec<String>,
    request: Option<Request>,
    retry_at: Instant,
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
        Self {
            world,
            store,
            missing: HashSet::new(),
            unrequested: Vec::new(),
            request: None,
            retry_at: Instant::now(),
        }
    }

    /// Call this before the engine gets an event. It waits if the event needs a record that is on its way.
    pub async fn before(&mut self, event: &Event, engine: &mut Engine) {
        match event {
            Event::Player(player) if engine.actor(&player.id).is_none_or(|actor| actor.is_bot()) => {
                if self.missing.insert(player.id.clone()) {
                    self.unrequested.push(player.id.clone());
                }
            }
            Event::Leave(actor) => self.release(&actor.id, engine),
            Event::Forget(player) => {
                self.release(&player.id, engine);
                self.store.put((self.world.clone(), player.id.clone()), None);
            }
            Event::Reset => {
                self.save(engine);
                engine.unload_all_memory();
                (self.missing, self.unrequested, self.request) = Default::default();
            }
            _ if event.player().is_some_and(|player| self.missing.contains(player)) => {
                // An earlier request may have to finish before this player's can start.
                for _ in 0..2 {
                    self.fetch(engine, true).await;
                }
            }
            _ => {}
        }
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
        if self.request.is_none() && !self.unrequested.is_empty() && Instant::now() >= self.retry_at {
            let players = self.unrequested.drain(..).filter(|player| self.missing.contains(player));
            let loaded = self.store.load(players.map(|player| (self.world.clone(), player)).collect());
            self.request =
                Some(Request { loaded, deadline: Instant::now() + PATIENCE, stale: HashSet::new() });
        }
        let Some(request) = &mut self.request else { return };
        let loaded = match may_wait && Instant::now() < request.deadline {
            true => {
                timeout_at(request.deadline, &mut request.loaded).await.ok().map(Result::unwrap_or_default)
            }
            false => request.loaded.try_recv().ok(),
        };
        let Some((loaded, request)) = loaded.and_then(|loaded| Some((loaded, self.request.take()?))) else {
            return;
        };
        for (player, memory) in loaded.into_iter().filter(|(player, _)| !request.stale.contains(player)) {
            match memory {
                // The event that named the player may have been refused.
                _ if engine.actor(&player).is_none() => drop(self.missing.remove(&player)),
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
