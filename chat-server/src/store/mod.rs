//! Long-term memory on disk. One thread writes and one reads, so no tick waits for the disk and no
//! load waits for a write.

mod database;
mod error;
mod workers;

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use botchat_core::PlayerMemory;
use database::Database;
pub(crate) use database::Key;
pub use error::StoreError;
use parking_lot::Mutex;
use tokio::sync::oneshot;
pub(crate) use workers::Loaded;
use workers::{Job, Shared};

use crate::metrics::Metrics;

/// While the disk fails, changes to any further players are lost rather than fill the memory.
const MAX_UNWRITTEN_COUNT: usize = 200_000;

type Writer = JoinHandle<Result<(), StoreError>>;

pub(crate) struct Store {
    shared: Arc<Shared>,
    loads: mpsc::Sender<(Vec<Key>, oneshot::Sender<Loaded>)>,
    /// Dropping the sender tells the writer to finish.
    writer: Mutex<Option<(mpsc::Sender<()>, Writer)>>,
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
        let (stop, stopped) = mpsc::channel();
        let (loads, requests) = mpsc::channel();
        let for_writer = shared.clone();
        let for_reader = shared.clone();
        let writer =
            std::thread::spawn(move || for_writer.keep_writing(database, max_count, &stopped));
        std::thread::spawn(move || for_reader.keep_reading(&requests));
        Ok(Self {
            shared,
            loads,
            writer: Mutex::new(Some((stop, writer))),
        })
    }

    pub fn load(&self, keys: Vec<Key>) -> oneshot::Receiver<Loaded> {
        let (reply, loaded) = oneshot::channel();
        let _ = self.loads.send((keys, reply));
        loaded
    }

    /// Queues a record, in place of any earlier write to it. `None` erases it.
    pub fn put(&self, key: Key, memory: Option<PlayerMemory>) {
        let mut unwritten = self.shared.unwritten.lock();
        if unwritten.len() < MAX_UNWRITTEN_COUNT || memory.is_none() || unwritten.contains_key(&key)
        {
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
        if let Some((wake, _)) = &*self.writer.lock() {
            let _ = wake.send(());
        }
    }

    pub fn trouble(&self) -> Option<String> {
        self.shared.trouble.lock().iter().flatten().next().cloned()
    }

    /// Writes everything that is queued, and blocks until it has.
    pub fn close(&self) -> Result<(), StoreError> {
        let Some((stop, writer)) = self.writer.lock().take() else {
            return Ok(());
        };
        drop(stop);
        writer
            .join()
            .unwrap_or_else(|_| Err(StoreError::Database("the writer crashed".into())))
    }
}
