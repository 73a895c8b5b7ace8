//! Long-term memory on disk. One thread writes and one reads, so no tick waits for the disk and no
//! load waits for a write.

mod claims;
mod database;
mod error;
pub(crate) mod misses;
mod reader;
mod shared;
mod writer;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use botchat_core::PlayerMemory;
pub(crate) use claims::Claim;
use claims::Claims;
use database::Database;
pub(crate) use database::Key;
pub use error::StoreError;
use misses::{Miss, MissChange};
use parking_lot::Mutex;
use reader::Load;
pub(crate) use reader::Loaded;
use shared::{Job, Shared};
use tokio::sync::oneshot;
use writer::Writer;

use crate::metrics::Metrics;
use crate::settings::ServiceSettings;

/// The most records that may wait to be written. Beyond it, new records of small talk are dropped, so that a
/// failing disk cannot fill the memory.
const MAX_UNWRITTEN_COUNT: usize = 200_000;
/// The same for talk that went badly. An erasure is always queued.
const MAX_UNWRITTEN_MISS_COUNT: usize = 20_000;
/// How long a reading of that talk waits for the changes before it.
const READ_PATIENCE: Duration = Duration::from_secs(5);

type WriterThread = JoinHandle<Result<(), StoreError>>;

pub(crate) struct Store {
    shared: Arc<Shared>,
    loads: mpsc::Sender<Load>,
    /// Dropping the sender tells the writer to finish.
    writer: Mutex<Option<(mpsc::Sender<()>, WriterThread)>>,
}

impl Store {
    /// Opens the store. A locked file or a full or failing disk may recover, so those are retried later and
    /// do not stop the service from starting.
    pub fn open(
        path: &Path,
        settings: &ServiceSettings,
        metrics: Arc<Metrics>,
    ) -> Result<Self, StoreError> {
        let opened = match Database::open(path) {
            Err(error @ (StoreError::Locked | StoreError::Full | StoreError::Disk(_))) => {
                Err(error)
            }
            opened => Ok(opened?),
        };
        let shared = Arc::new(Shared {
            path: path.into(),
            unwritten: Mutex::default(),
            unwritten_misses: Mutex::default(),
            retention: settings.retention(),
            queued_count: 0.into(),
            written_count: 0.into(),
            trouble: Mutex::default(),
            claims: Claims::beside(path).into(),
            metrics,
        });
        let database = shared.report(Job::Write, opened).ok();
        let (stop, stopped) = mpsc::channel();
        let (loads, requests) = mpsc::channel();
        let writer = Writer::new(shared.clone(), database, settings.max_stored_players);
        let writer = std::thread::spawn(move || writer.run(&stopped));
        let for_reader = shared.clone();
        std::thread::spawn(move || reader::run(&for_reader, &requests));
        Ok(Self {
            shared,
            loads,
            writer: Mutex::new(Some((stop, writer))),
        })
    }

    /// Makes this service the world's one writer.
    pub fn claim(&self, world: &Arc<str>) -> Result<Claim, StoreError> {
        self.shared.claims.claim(world)
    }

    pub fn load(&self, world: Arc<str>, players: BTreeSet<String>) -> oneshot::Receiver<Loaded> {
        let (reply, loaded) = oneshot::channel();
        let _ = self.loads.send(Load {
            world,
            players,
            reply,
        });
        loaded
    }

    /// Queues a record, in place of any earlier write to it. `None` erases it.
    pub fn put(&self, key: Key, memory: Option<PlayerMemory>) {
        let mut unwritten = self.shared.unwritten.lock();
        let must_be_kept = memory.as_ref().is_none_or(PlayerMemory::has_progress);
        if unwritten.len() < MAX_UNWRITTEN_COUNT || must_be_kept || unwritten.contains_key(&key) {
            unwritten.insert(key, memory);
            self.shared.queued_count.fetch_add(1, SeqCst);
        } else {
            self.shared.metrics.store_errors.inc();
        }
    }

    /// Queues a change to the talk that went badly.
    pub fn change_misses(&self, change: MissChange) {
        let mut unwritten = self.shared.unwritten_misses.lock();
        if unwritten.len() < MAX_UNWRITTEN_MISS_COUNT || matches!(change, MissChange::Forget { .. })
        {
            unwritten.push(change);
            self.shared.queued_count.fetch_add(1, SeqCst);
        }
    }

    /// Reads the talk that went badly. It blocks until the queued changes are written, so it never gives what
    /// has been forgotten.
    pub fn misses(&self) -> Result<Vec<Miss>, StoreError> {
        let (mark, start) = (self.mark(), Instant::now());
        self.hurry();
        while !self.has_written(mark) {
            if self.trouble().is_some() || start.elapsed() > READ_PATIENCE {
                return Err(self
                    .trouble()
                    .map_or(StoreError::Locked, StoreError::Database));
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        Database::open(&self.shared.path)?.misses(self.shared.retention)
    }

    /// Stands for all that has been queued so far, for `has_written`.
    pub fn mark(&self) -> u64 {
        self.shared.queued_count.load(SeqCst)
    }

    pub fn has_written(&self, mark: u64) -> bool {
        self.shared.written_count.load(SeqCst) >= mark
    }

    pub fn is_unwritten(&self, key: &Key) -> bool {
        self.shared.unwritten.lock().contains_key(key)
    }

    /// Wakes the writer to write now rather than at its next interval.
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
