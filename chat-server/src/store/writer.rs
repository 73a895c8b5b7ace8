//! The thread that writes.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::database::Database;
use super::error::StoreError;
use super::shared::{Job, Shared};

const WRITE_INTERVAL: Duration = Duration::from_millis(200);
const TIDY_INTERVAL: Duration = Duration::from_secs(60);
/// The wait before a blocked checkpoint is tried again. A blocked checkpoint is slow, and holds up writes.
const CHECKPOINT_RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// How long a shutdown keeps trying a file that is locked.
const LAST_WRITE_PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct Writer {
    shared: Arc<Shared>,
    database: Option<Database>,
    max_count: u32,
    tidied_at: Option<Instant>,
    expired_at: Option<Instant>,
    checkpoint_blocked_at: Option<Instant>,
}

impl Writer {
    pub fn new(shared: Arc<Shared>, database: Option<Database>, max_count: u32) -> Self {
        Self {
            shared,
            database,
            max_count,
            tidied_at: None,
            expired_at: None,
            checkpoint_blocked_at: None,
        }
    }

    /// A message on `wake` starts a write at once, and dropping its sender ends the thread.
    pub fn run(mut self, wake: &mpsc::Receiver<()>) -> Result<(), StoreError> {
        while wake.recv_timeout(WRITE_INTERVAL) != Err(mpsc::RecvTimeoutError::Disconnected) {
            let done = self.do_round();
            let _ = self.shared.report(Job::Write, done);
            self.shared.claims.release_closed(|world| {
                let unwritten = self.shared.unwritten.lock();
                unwritten.keys().any(|(other, _)| **other == *world)
            });
        }
        let finished = self.finish();
        self.shared.claims.release_closed(|_| false);
        finished
    }

    fn do_round(&mut self) -> Result<(), StoreError> {
        let has_written = self.write()?;
        let database = self.shared.connect(&mut self.database)?;
        if has_written && self.tidied_at.is_none_or(|at| at.elapsed() > TIDY_INTERVAL) {
            self.tidied_at = Some(Instant::now());
            database.tidy(self.max_count)?;
        }
        if self
            .expired_at
            .is_none_or(|at| at.elapsed() > TIDY_INTERVAL)
        {
            database.expire_misses(self.shared.retention)?;
            self.expired_at = Some(Instant::now());
        }
        let may_try = self
            .checkpoint_blocked_at
            .is_none_or(|at| at.elapsed() > CHECKPOINT_RETRY_INTERVAL);
        if database.has_stale_log && may_try {
            let is_blocked = !database.checkpoint()?;
            if is_blocked && self.checkpoint_blocked_at.is_none() {
                tracing::warn!(
                    "another process has the store open; erased records stay in its -wal file until it lets go"
                );
            }
            self.checkpoint_blocked_at = is_blocked.then(Instant::now);
        }
        Ok(())
    }

    /// Writes what is queued and checkpoints the write-ahead log, so that a copy of the main file alone is
    /// complete.
    fn finish(&mut self) -> Result<(), StoreError> {
        let start = Instant::now();
        loop {
            let written = self.write();
            let is_whole =
                written.and_then(|_| self.shared.connect(&mut self.database)?.checkpoint());
            match is_whole {
                Ok(true) => return Ok(()),
                Ok(false) | Err(StoreError::Locked) if start.elapsed() < LAST_WRITE_PATIENCE => {
                    std::thread::sleep(WRITE_INTERVAL);
                }
                Err(error) if !self.shared.unwritten.lock().is_empty() => return Err(error),
                _ => {
                    tracing::warn!(
                        "part of the store is still in its -wal file; keep the two together"
                    );
                    return Ok(());
                }
            }
        }
    }

    /// Writes the queued records, and returns whether there were any. A record stays queued until it is on
    /// disk, so a load always finds it in one place or the other.
    fn write(&mut self) -> Result<bool, StoreError> {
        let queued_count = self.shared.queued_count.load(SeqCst);
        let changes: Vec<_> = self.shared.unwritten.lock().clone().into_iter().collect();
        let miss_changes = self.shared.unwritten_misses.lock().clone();
        if !changes.is_empty() || !miss_changes.is_empty() {
            let database = self.shared.connect(&mut self.database)?;
            database.write(&changes, &miss_changes)?;
        }
        self.shared
            .unwritten_misses
            .lock()
            .drain(..miss_changes.len());
        self.shared.written_count.store(queued_count, SeqCst);
        let mut unwritten = self.shared.unwritten.lock();
        for (key, memory) in &changes {
            if unwritten.get(key) == Some(memory) {
                unwritten.remove(key);
            }
        }
        Ok(!changes.is_empty())
    }
}
