//! What the thread that writes and the one that reads have in common.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use botchat_core::PlayerMemory;
use parking_lot::Mutex;

use super::claims::Claims;
use super::database::{Database, Key};
use super::error::StoreError;
use super::misses::{MissChange, Retention};
use crate::metrics::Metrics;

pub(super) struct Shared {
    pub path: PathBuf,
    /// The newest state of each record that is not yet on disk. `None` is an erasure.
    pub unwritten: Mutex<HashMap<Key, Option<PlayerMemory>>>,
    /// The changes to the talk that went badly, in order.
    pub unwritten_misses: Mutex<Vec<MissChange>>,
    pub retention: Retention,
    /// How many changes have ever been queued, and how many of the first of them are on disk.
    pub queued_count: AtomicU64,
    pub written_count: AtomicU64,
    /// The current write failure and read failure, if any, indexed by `Job`.
    pub trouble: Mutex<[Option<String>; 2]>,
    pub claims: Arc<Claims>,
    pub metrics: Arc<Metrics>,
}

#[derive(Clone, Copy)]
pub(super) enum Job {
    Write,
    Read,
}

impl Shared {
    pub fn connect<'a>(
        &self,
        database: &'a mut Option<Database>,
    ) -> Result<&'a mut Database, StoreError> {
        match database {
            Some(database) => Ok(database),
            None => Ok(database.insert(Database::open(&self.path)?)),
        }
    }

    /// Records a job's result and passes it on. It logs when trouble starts and when it ends, not on every
    /// try.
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
