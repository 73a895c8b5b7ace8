//! The thread that writes, and the one that reads.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use botchat_core::PlayerMemory;
use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::database::{Database, Key};
use super::error::StoreError;
use crate::metrics::Metrics;

const WRITE_INTERVAL: Duration = Duration::from_millis(200);
const TRIM_INTERVAL: Duration = Duration::from_secs(60);
/// How long a shutdown keeps trying a file that is locked.
const LAST_WRITE_PATIENCE: Duration = Duration::from_secs(5);

/// Each player's record; `None` where it could not be read.
pub(crate) type Loaded = Vec<(String, Option<PlayerMemory>)>;

pub(super) struct Shared {
    pub path: PathBuf,
    /// The newest state of each record that is not yet on disk. `None` is an erasure.
    pub unwritten: Mutex<HashMap<Key, Option<PlayerMemory>>>,
    /// The last failure to write and to read, while each lasts.
    pub trouble: Mutex<[Option<String>; 2]>,
    pub metrics: Arc<Metrics>,
}

#[derive(Clone, Copy)]
pub(super) enum Job {
    Write,
    Read,
}

impl Shared {
    pub fn keep_writing(
        &self,
        mut database: Option<Database>,
        max_count: u32,
        stop: &mpsc::Receiver<()>,
    ) -> Result<(), StoreError> {
        let mut trimmed_at: Option<Instant> = None;
        while stop.recv_timeout(WRITE_INTERVAL) != Err(mpsc::RecvTimeoutError::Disconnected) {
            let written = self.connect(&mut database).and_then(|database| {
                if self.write(database)? && trimmed_at.is_none_or(|at| at.elapsed() > TRIM_INTERVAL)
                {
                    trimmed_at = Some(Instant::now());
                    database.trim(max_count)?;
                }
                Ok(())
            });
            let _ = self.report(Job::Write, written);
        }
        let start = Instant::now();
        loop {
            match self
                .connect(&mut database)
                .and_then(|database| self.write(database))
            {
                Err(StoreError::Locked) if start.elapsed() < LAST_WRITE_PATIENCE => {
                    std::thread::sleep(WRITE_INTERVAL);
                }
                result => return result.map(drop),
            }
        }
    }

    /// Says whether there was anything to write. A record stays queued until it is on disk, so a load
    /// always finds it somewhere.
    fn write(&self, database: &mut Database) -> Result<bool, StoreError> {
        let changes: Vec<_> = self
            .unwritten
            .lock()
            .iter()
            .map(|(key, memory)| (key.clone(), memory.clone()))
            .collect();
        if changes.is_empty() {
            return Ok(false);
        }
        database.write(&changes)?;
        let mut unwritten = self.unwritten.lock();
        for (key, memory) in &changes {
            if unwritten.get(key) == Some(memory) {
                unwritten.remove(key);
            }
        }
        Ok(true)
    }

    pub fn keep_reading(&self, requests: &mpsc::Receiver<(Vec<Key>, oneshot::Sender<Loaded>)>) {
        let mut database = None;
        for (keys, reply) in requests {
            let mut failure = None;
            let mut read = |key: Key| {
                let queued = self.unwritten.lock().get(&key).cloned();
                let memory = match queued {
                    Some(memory) => Some(memory),
                    // Each try at a locked file takes its time, and would fail the same way.
                    None if matches!(failure, Some(StoreError::Locked)) => None,
                    None => self
                        .connect(&mut database)
                        .and_then(|database| database.read(&key))
                        .map_err(|error| failure = Some(error))
                        .ok(),
                };
                (key.1, memory.map(Option::unwrap_or_default))
            };
            let loaded = keys.into_iter().map(&mut read).collect();
            let _ = self.report(Job::Read, failure.map_or(Ok(()), Err));
            let _ = reply.send(loaded);
        }
    }

    fn connect<'a>(
        &self,
        database: &'a mut Option<Database>,
    ) -> Result<&'a mut Database, StoreError> {
        match database {
            Some(database) => Ok(database),
            None => Ok(database.insert(Database::open(&self.path)?)),
        }
    }

    /// Logs when trouble starts and when it ends, not on every try.
    pub fn report<T>(&self, job: Job, result: Result<T, StoreError>) -> Result<T, StoreError> {
        let now = result.as_ref().err().map(StoreError::to_string);
        let before = std::mem::replace(&mut self.trouble.lock()[job as usize], now.clone());
        self.metrics.store_errors.inc_by(now.is_some().into());
        match now {
            Some(error) if Some(&error) != before.as_ref() => {
                tracing::error!(path = ?self.path, error, "the store is failing; chat goes on");
            }
            None if before.is_some() => tracing::info!(path = ?self.path, "the store works again"),
            _ => {}
        }
        result
    }
}
