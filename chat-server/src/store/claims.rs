//! Gives each world one writer, by a lock on a file beside the store. The operating system releases the lock
//! if the process dies.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use same_file::Handle;

use super::error::StoreError;

pub(super) struct Claims {
    store: PathBuf,
    worlds: Mutex<HashMap<Arc<str>, Entry>>,
}

#[derive(Default)]
struct Entry {
    /// `None` while a disk failure keeps the lock file from being created.
    lock: Option<Lock>,
    is_open: bool,
}

struct Lock {
    path: PathBuf,
    _file: Handle,
}

/// A world's exclusive right to write its records. After it is dropped, the lock is kept only until those
/// records are on disk.
pub(crate) struct Claim {
    claims: Arc<Claims>,
    world: Arc<str>,
}

impl Claims {
    pub fn beside(store: &Path) -> Self {
        Self {
            // Two paths to one store must lead to the same locks.
            store: fs::canonicalize(store).unwrap_or_else(|_| store.into()),
            worlds: Mutex::default(),
        }
    }

    /// Claims a world. It fails only if the world has another writer; a disk failure is reported later, when
    /// a record is loaded.
    pub fn claim(self: &Arc<Self>, world: &Arc<str>) -> Result<Claim, StoreError> {
        let mut worlds = self.worlds.lock();
        let entry = worlds.entry(world.clone()).or_default();
        if entry.is_open || matches!(self.lock(world, entry), Err(StoreError::WorldInUse)) {
            return Err(StoreError::WorldInUse);
        }
        entry.is_open = true;
        Ok(Claim {
            claims: self.clone(),
            world: world.clone(),
        })
    }

    pub fn make_sure_of(&self, world: &str) -> Result<(), StoreError> {
        let mut worlds = self.worlds.lock();
        worlds
            .get_mut(world)
            .map_or(Ok(()), |entry| self.lock(world, entry))
    }

    pub fn release_closed(&self, has_unwritten: impl Fn(&str) -> bool) {
        let mut worlds = self.worlds.lock();
        worlds.retain(|world, entry| entry.is_open || has_unwritten(world));
    }

    fn lock(&self, world: &str, entry: &mut Entry) -> Result<(), StoreError> {
        if entry.lock.is_some() {
            return Ok(());
        }
        // The name is written in hex, because some file systems do not tell `Main` from `main`.
        let name: String = world.bytes().map(|byte| format!("{byte:02x}")).collect();
        let mut path = self.store.clone().into_os_string();
        path.push(format!("-lock-{name}"));
        entry.lock = Some(Lock::take(path.into())?);
        Ok(())
    }
}

impl Lock {
    fn take(path: PathBuf) -> Result<Self, StoreError> {
        let file = File::create(&path)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => StoreError::WorldInUse,
            TryLockError::Error(error) => error.into(),
        })?;
        // The last holder may have removed the file between our opening and our locking it.
        let file = Handle::from_file(file)?;
        if Handle::from_path(&path).ok().as_ref() != Some(&file) {
            return Err(StoreError::WorldInUse);
        }
        Ok(Self { path, _file: file })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if let Some(entry) = self.claims.worlds.lock().get_mut(&self.world) {
            entry.is_open = false;
        }
    }
}
