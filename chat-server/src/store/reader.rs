//! The thread that reads.

use std::collections::BTreeSet;
use std::sync::{Arc, mpsc};

use botchat_core::{Engine, PlayerMemory};
use tokio::sync::oneshot;

use super::database::Database;
use super::error::StoreError;
use super::shared::{Job, Shared};

/// Each player's record, or `None` for one that is damaged. Loading the world's record also loads the records
/// of all players who are owed something.
pub(crate) type Loaded = Vec<(String, Option<PlayerMemory>)>;

pub(super) struct Load {
    pub world: Arc<str>,
    pub players: BTreeSet<String>,
    /// This sender is dropped without an answer if the store is failing.
    pub reply: oneshot::Sender<Loaded>,
}

pub(super) fn run(shared: &Shared, loads: &mpsc::Receiver<Load>) {
    let mut database = None;
    for Load {
        world,
        players,
        reply,
    } in loads
    {
        let database = shared.connect(&mut database);
        let loaded = database.and_then(|database| read_all(&world, players, database, shared));
        if let Ok(loaded) = shared.report(Job::Read, loaded) {
            let _ = reply.send(loaded);
        }
    }
}

fn read_all(
    world: &Arc<str>,
    mut players: BTreeSet<String>,
    database: &Database,
    shared: &Shared,
) -> Result<Loaded, StoreError> {
    shared.claims.make_sure_of(world)?;
    if players.contains(Engine::WORLD_RECORD) {
        // The write queue is read before the database. A record leaves the queue only once it is on disk, so
        // this order cannot miss one.
        for ((other, player), memory) in &*shared.unwritten.lock() {
            if other == world && memory.as_ref().is_some_and(PlayerMemory::is_owed) {
                players.insert(player.clone());
            }
        }
        players.extend(database.creditors(world)?);
    }
    let mut loaded = Loaded::new();
    for player in players {
        let key = (world.clone(), player);
        let queued = shared.unwritten.lock().get(&key).cloned();
        let memory = match queued.map_or_else(|| database.read(&key), Ok) {
            Ok(memory) => Some(memory.unwrap_or_default()),
            Err(StoreError::Record(error)) => {
                shared.metrics.store_errors.inc();
                tracing::error!(world = &**world, player = ?key.1, error = ?error.to_string(), "a stored record is damaged");
                None
            }
            Err(error) => return Err(error),
        };
        loaded.push((key.1, memory));
    }
    Ok(loaded)
}
