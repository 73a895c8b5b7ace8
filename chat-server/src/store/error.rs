//! Why the store fails.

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
    /// The system failed to read or write, which a full disk can cause too.
    #[error("the disk is failing or full: {0}")]
    Disk(String),
    /// The world is already claimed by another writer.
    #[error("the world is open in another service on the same store, or is still closing")]
    WorldInUse,
    /// The file belongs to something else.
    #[error("the file is not a botchat store")]
    NotOurs,
    /// The file is from a later botchat.
    #[error("the store is version {found}, and this botchat reads version {supported}")]
    Version {
        /// The file's version.
        found: i32,
        /// The version that this program reads.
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
            Some(rusqlite::ErrorCode::DatabaseBusy | rusqlite::ErrorCode::DatabaseLocked) => {
                Self::Locked
            }
            Some(rusqlite::ErrorCode::DiskFull) => Self::Full,
            Some(rusqlite::ErrorCode::SystemIoFailure) => Self::Disk(error.to_string()),
            Some(rusqlite::ErrorCode::NotADatabase) => Self::NotOurs,
            _ => Self::Database(error.to_string()),
        }
    }
}
