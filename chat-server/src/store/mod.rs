//! Long-term memory on disk. One thread writes and one reads, so no tick waits for the disk and no
//! load waits for a write.

mod database;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use botchat_core::PlayerMemory;
use database::Database;
use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::metrics::Metrics;

const WRITE_INTERVAL: Duration = Duration::from_millis(200);
const TRIM_INTERVAL: Duration = Duration::from_secs(60);
/// How long a shutdown keeps trying a file that is locked.
const LAST_WRITE_PATIENCE: Duration = Duration::from_secs(5);
/// While the disk fails, changes to any further players are lost rather than fill the memory.
const MAX_UNWRITTEN_COUNT: usize = 200_000;

/// A world and a player.
pub(crate) type Key = (Arc<str>, String);
/// Each player's record; `None` where it could not be read.
pub(crate) type Loaded = Vec<(String, Option<PlayerMemory>)>;

type Writer = JoinHandle<Result<(), StoreError>>;

/// Why the store cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// Another process holds a lock on the file.
    #[error("the file is locked by another process")]
    Locked,
    /// There is no room to write.
    #[error("the disk is full")]
    Full,
    /// The file belongs to something else.
    #[error("the file is not a botchat store")]
    NotOurs,
    /// The file is from a later botchat.
    #[error("the store is version {found}, and this botchat reads version {supported}")]
    Version {
        /// The file's version.
        found: i32,
        /// This program's.
        supported: i32,
    },
    /// The folder cannot be made.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A record makes no sense.
    #[error("a record is damaged: {0}")]
    Record(#[from] serde_json::Error),
    /// Any other failure of SQLite.
    #[error("{0}")]
    Database(String),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::DatabaseBusy | rusqlite::ErrorCode::DatabaseLocked) => Self::Locked,
            Some(rusqlite::ErrorCode::DiskFull) => Self::Full,
            Some(rusqlite::ErrorCode::NotADatabase) => Self::NotOurs,
            _ => Self::Database(error.to_string()),
        }
    }
}

pub(crate) struct Store {
    shared: Arc<Shared>,
    loads: mpsc::Sender<(Vec<Key>, oneshot::Sender<Loaded>)>,
    /// Dropping the sender tells the writer to finish.
    writer: Mutex<Option<(mpsc::Sender<()>, Writer)>>,
}

struct Shared {
    path: PathBuf,
    /// The newest state of each record that is not yet on disk. `None` is an erasure.
    unwritten: Mutex<HashMap<Key, Option<PlayerMemory>>>,
    /// The last failure to write and to read, while each lasts.
    trouble: Mutex<[Option<String>; 2]>,
    metrics: Arc<Metrics>,
}

#[derive(Clone, Copy)]
enum Job {
    Write,
    Read,
}

impl Store {
    /// Only a fault that waiting cannot mend stops the service from starting.
    pub fn open(path: &Path, max_count: u32, metrics: Arc<Metrics>) -> Result<Self, StoreError> {
        let shared = Arc::new(Shared {
            path: path.into(),
            unwritten: Mutex::default(),
            trouble: Mutex::default(),
            metrics,
        });
        let database = match Database::open(path) {
            Err(error @ (StoreError::Locked | StoreError::Full)) => {
                shared.report(Job::Write, Err(error)).ok()
            }
            opened => Some(opened?),
        };
        let ((stop, stopped), (loads, requests)) = (mpsc::channel(), mpsc::channel());
        let (for_writer, for_reader) = (shared.clone(), shared.clone());
        let writer = std::thread::spawn(move || for_writer.keep_writing(database, max_count, &stopped));
        std::thread::spawn(move || for_reader.keep_reading(&requests));
        Ok(Self { shared, loads, writer: Mutex::new(Some((stop, writer))) })
    }

    pub fn load(&self, keys: Vec<Key>) -> oneshot::Receiver<Loaded> {
        let (reply, loaded) = oneshot::channel();
        let _ = self.loads.send((keys, reply));
        loaded
    }

    /// Queues a record, in place of any earlier write to it. `None` erases it.
    pub fn put(&self, key: Key, memory: Option<PlayerMemory>) {
        let mut unwritten = self.shared.unwritten.lock();
        if unwritten.len() < MAX_UNWRITTEN_COUNT || memory.is_none() || unwritten.contains_key(&key) {
            unwritten.insert(key, memory);
        } else {
            self.shared.metrics.store_errors.inc();
        }
    }

    pub fn is_unwritten(&self, key: &Key) -> bool {
        self.shared.unwritten.lock().contains_key(key)
    }

    /// Whether `put` may be losing records.
    pub fn is_overflowing(&self) -> bool {
        self.shared.unwritten.lock().len() >= MAX_UNWRITTEN_COUNT
    }

    /// Has the writer start now, not at its next interval.
    pub fn hurry(&self) {
        self.writer.lock().iter().for_each(|(wake, _)| _ = wake.send(()));
    }

    pub fn trouble(&self) -> Option<String> {
        self.shared.trouble.lock().iter().flatten().next().cloned()
    }

    /// Writes everything that is queued, and blocks until it has.
    pub fn close(&self) -> Result<(), StoreError> {
        let Some((stop, writer)) = self.writer.lock().take() else { return Ok(()) };
        drop(stop);
        writer.join().unwrap_or_else(|_| Err(StoreError::Database("the writer crashed".into())))
    }
}

impl Shared {
    fn keep_writing(
        &self,
        mut database: Option<Database>,
        max_count: u32,
        stop: &mpsc::Receiver<()>,
    ) -> Result<(), StoreError> {
        let mut trimmed_at: Option<Instant> = None;
        while stop.recv_timeout(WRITE_INTERVAL) != Err(mpsc::RecvTimeoutError::Disconnected) {
            let written = self.connect(&mut database).and_then(|database| {
                if self.write(database)? && trimmed_at.is_none_or(|at| at.elapsed() > TRIM_INTERVAL) {
                    trimmed_at = Some(Instant::now());
                    database.trim(max_count)?;
                }
                Ok(())
            });
            let _ = self.report(Job::Write, written);
        }
        let start = Instant::now();
        loop {
            match self.connect(&mut database).and_then(|database| self.write(database)) {
                Err(StoreError::Locked) if start.elapsed() < LAST_WRITE_PATIENCE => {
                    std::thread::sleep(WRITE_INTERVAL)
                }
                result => return result.map(drop),
            }
        }
    }

    /// Says whether there was anything to write. A record stays queued until it is on disk, so a load always finds it somewhere.
    fn write(&self, database: &mut Database) -> Result<bool, StoreError> {
        let changes: Vec<_> =
            self.unwritten.lock().iter().map(|(key, memory)| (key.clone(), memory.clone())).collect();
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

    fn keep_reading(&self, requests: &mpsc::Receiver<(Vec<Key>, oneshot::Sender<Loaded>)>) {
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

    fn connect<'a>(&self, database: &'a mut Option<Database>) -> Result<&'a mut Database, StoreError> {
        match database {
            Some(database) => Ok(database),
            None => Ok(database.insert(Database::open(&self.path)?)),
        }
    }

    /// Logs when trouble starts and when it ends, not on every try.
    fn report<T>(&self, job: Job, result: Result<T, StoreError>) -> Result<T, StoreError> {
        let now = result.as_ref().err().map(StoreError::to_string);
        let before = std::mem::replace(&mut self.trouble.lock()[job as usize], now.clone());
        self.metrics.store_errors.inc_by(now.is_some().into());
        match now {
            Some(error) if Some(&error) != before.as_ref() => {
                tracing::error!(path = ?self.path, error, "the store is failing; chat goes on")
            }
            None if before.is_some() => tracing::info!(path = ?self.path, "the store works again"),
            _ => {}
        }
        result
    }
}
