//! Where the service's packs come from.

use std::path::PathBuf;
use std::sync::Arc;

use botchat_core::{ContentBuilder, Faults};

pub(crate) type ReadPacks = Arc<dyn Fn() -> Result<ContentBuilder, Faults> + Send + Sync>;

/// Where the service gets its content, at the start and on each reload.
pub struct ContentSource {
    pub(super) read: ReadPacks,
    pub(super) folders: Vec<PathBuf>,
    pub(crate) own_pack: Option<PathBuf>,
}

impl ContentSource {
    /// `read` should read the packs afresh each time.
    pub fn new(read: impl Fn() -> Result<ContentBuilder, Faults> + Send + Sync + 'static) -> Self {
        Self {
            read: Arc::new(read),
            folders: Vec::new(),
            own_pack: None,
        }
    }

    /// The pack that lines taught in the page are written to. `read` must include it.
    pub fn teaching(self, pack: impl Into<PathBuf>) -> Self {
        Self {
            own_pack: Some(pack.into()),
            ..self
        }
    }

    /// Reloads whenever something changes in this folder.
    pub fn watching(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }
}
