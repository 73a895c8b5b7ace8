//! The SQLite file: one row of JSON for each player in each world, and the tables of `misses`.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use botchat_core::PlayerMemory;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};

use super::error::StoreError;
use super::misses::{self, Miss, MissChange, Retention};

/// The bytes "bchs", which tell our files from other SQLite files.
const APPLICATION_ID: i32 = 0x6263_6873;
const VERSION: i32 = 1;

/// A world and a player.
pub(crate) type Key = (Arc<str>, String);

// These SQL conditions search the JSON as text rather than parse it, which is quick and cannot fail on a
// damaged row.
const IS_OWED: &str = r#"instr(memory, '"owed":') > 0"#;
const IS_SMALL_TALK: &str = r#"instr(memory, '"progress":') = 0"#;

pub(super) struct Database {
    connection: Connection,
    /// The write-ahead log may hold a record that has been erased.
    pub has_stale_log: bool,
}

impl Database {
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let mut connection = Connection::open(path)?;
        connection.busy_timeout(Duration::from_millis(100))?;
        let is_new = is_new(&connection)?;
        // The write-ahead log is turned on at every open, because a copy made with VACUUM INTO loses that
        // mode.
        connection.pragma_update(None, "journal_mode", "wal")?;
        // A commit must outlive a power cut. On macOS, only `fullfsync` empties the disk's own cache.
        connection.pragma_update(None, "synchronous", "full")?;
        connection.pragma_update(None, "fullfsync", true)?;
        if is_new {
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            transaction.execute_batch(&format!(
                "CREATE TABLE IF NOT EXISTS players (
                     world TEXT NOT NULL, player TEXT NOT NULL, memory TEXT NOT NULL,
                     PRIMARY KEY (world, player));
                 PRAGMA application_id = {APPLICATION_ID};
                 PRAGMA user_version = {VERSION};"
            ))?;
            transaction.commit()?;
        }
        connection.pragma_update(None, "secure_delete", true)?;
        Ok(Self {
            connection,
            // The last run may have been killed right after an erasure.
            has_stale_log: !is_new,
        })
    }

    pub fn read(&self, (world, player): &Key) -> Result<Option<PlayerMemory>, StoreError> {
        let sql = "SELECT CAST(memory AS BLOB) FROM players WHERE world = ?1 AND player = ?2";
        let mut query = self.connection.prepare_cached(sql)?;
        let json: Option<Vec<u8>> = query
            .query_row(params![&**world, player], |row| row.get(0))
            .optional()?;
        Ok(json.map(|json| serde_json::from_slice(&json)).transpose()?)
    }

    /// The players of a world who are owed a trade or a reward.
    pub fn creditors(&self, world: &str) -> Result<Vec<String>, StoreError> {
        let sql = format!("SELECT player FROM players WHERE world = ?1 AND {IS_OWED}");
        let mut query = self.connection.prepare_cached(&sql)?;
        let players = query.query_map([world], |row| row.get(0))?;
        Ok(players.collect::<Result<_, _>>()?)
    }

    /// Writes all the changes or none. `None` erases a record.
    pub fn write(
        &mut self,
        changes: &[(Key, Option<PlayerMemory>)],
        miss_changes: &[MissChange],
    ) -> Result<(), StoreError> {
        let transaction = self
            .connection
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        for ((world, player), memory) in changes {
            match memory {
                // Replacing gives the row a new, highest rowid, which is how `tidy` knows the oldest.
                Some(memory) => transaction
                    .prepare_cached("INSERT OR REPLACE INTO players VALUES (?1, ?2, ?3)")?
                    .execute(params![&**world, player, serde_json::to_string(memory)?])?,
                None => transaction.execute(
                    "DELETE FROM players WHERE world = ?1 AND player = ?2",
                    params![&**world, player],
                )?,
            };
        }
        let has_erased = misses::apply(&transaction, miss_changes)?;
        transaction.commit()?;
        self.has_stale_log |= has_erased || changes.iter().any(|(_, memory)| memory.is_none());
        Ok(())
    }

    pub fn misses(&self, retention: Retention) -> Result<Vec<Miss>, StoreError> {
        misses::list(&self.connection, retention)
    }

    pub fn expire_misses(&mut self, retention: Retention) -> Result<(), StoreError> {
        self.has_stale_log |= misses::expire(&self.connection, retention)?;
        Ok(())
    }

    /// Moves the write-ahead log into the main file, and empties the log. Returns `false` if a reader in
    /// another process blocked that, which SQLite does not report as an error.
    pub fn checkpoint(&mut self) -> Result<bool, StoreError> {
        let sql = "PRAGMA wal_checkpoint(TRUNCATE)";
        let is_blocked: bool = self.connection.query_row(sql, [], |row| row.get(0))?;
        self.has_stale_log &= is_blocked;
        Ok(!is_blocked)
    }

    /// Drops the oldest records beyond `max_count`, among those that hold only small talk. Records with
    /// progress or payments always stay.
    pub fn tidy(&self, max_count: u32) -> Result<(), StoreError> {
        // The index only speeds up `creditors`, so adding it does not change the store's version.
        let sql = format!(
            "CREATE INDEX IF NOT EXISTS creditors ON players (world, player) WHERE {IS_OWED};
             DELETE FROM players WHERE rowid IN
                 (SELECT rowid FROM players WHERE {IS_SMALL_TALK} ORDER BY rowid
                  LIMIT max(0, (SELECT count(*) FROM players WHERE player != '') - {max_count}));"
        );
        Ok(self.connection.execute_batch(&sql)?)
    }
}

/// Returns whether the database is empty. It refuses a file that is not ours or is of a later version, before
/// anything is written to it.
fn is_new(connection: &Connection) -> Result<bool, StoreError> {
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
               FROM pragma_application_id, pragma_user_version";
    match connection.query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))? {
        (0, 0, 0) => Ok(true),
        (APPLICATION_ID, VERSION, _) => Ok(false),
        (APPLICATION_ID, version, _) => Err(StoreError::Version {
            found: version,
            supported: VERSION,
        }),
        _ => Err(StoreError::NotOurs),
    }
}
