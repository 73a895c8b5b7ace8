//! Saves and restores a whole world.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

mod layout;

use super::Engine;
use crate::content::Content;
use layout::{ReadWorld, WrittenWorld};

const VERSION: u32 = 1;
const MAX_BYTES: usize = 1 << 30;

#[derive(Serialize, Deserialize)]
struct Snapshot<T> {
    botchat_snapshot: u32,
    world: T,
}

/// Why a snapshot cannot be written or restored.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// It is from a later botchat.
    #[error("the snapshot is version {0}, and this botchat reads version {VERSION}")]
    Version(u32),
    /// It is larger than the limit.
    #[error("the snapshot has {0} bytes, and the limit is {MAX_BYTES}")]
    TooLarge(usize),
    /// It is not a snapshot, or not a whole one.
    #[error("the snapshot is damaged: {0}")]
    Damaged(String),
}

impl Engine {
    /// The whole world as versioned JSON: roster, memory, waiting replies, settings and random state.
    pub fn snapshot(&self) -> Result<Vec<u8>, SnapshotError> {
        let bytes = serde_json::to_vec(&Snapshot {
            botchat_snapshot: VERSION,
            world: WrittenWorld::new(&self.world, &self.random),
        })
        .map_err(damaged)?;
        check_size(&bytes).map(|()| bytes)
    }

    /// Carries on from a snapshot. After a restart of the game, send [`Event::Reset`](crate::Event::Reset)
    /// to empty the roster and keep the memory.
    pub fn restore(content: Arc<Content>, snapshot: &[u8]) -> Result<Self, SnapshotError> {
        check_size(snapshot)?;
        let version = serde_json::from_slice::<Snapshot<serde::de::IgnoredAny>>(snapshot)
            .map_err(damaged)?
            .botchat_snapshot;
        if version != VERSION {
            return Err(SnapshotError::Version(version));
        }
        let stored: Snapshot<ReadWorld> = serde_json::from_slice(snapshot).map_err(damaged)?;
        let (world, random) = stored.world.into_parts();
        world.settings.validate().map_err(damaged)?;
        let mut engine = Self::around(content.clone(), world, random);
        engine.set_content(content);
        Ok(engine)
    }
}

fn check_size(bytes: &[u8]) -> Result<(), SnapshotError> {
    if bytes.len() > MAX_BYTES {
        Err(SnapshotError::TooLarge(bytes.len()))
    } else {
        Ok(())
    }
}

fn damaged(error: impl std::error::Error) -> SnapshotError {
    SnapshotError::Damaged(crate::text::excerpt(&error.to_string()))
}
