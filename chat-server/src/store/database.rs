//! The SQLite file: one row of JSON for each player in each world.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use botchat_core::PlayerMemory;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};

use super::error::StoreError;

/// "bchs", which tells our files from other SQLite files.
const APPLICATION_ID: i32 = 0x6263_6873;
const VERSION: i32 = 1;

/// A world and a player.
pub(crate) type Key = (Arc<str>, String);

pub(super) struct Database(Connection);

impl Database {
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let mut connection = Connection::open(path)?;
        connection.busy_timeout(Duration::from_millis(100))?;
        if is_new(&connection)? {
            connection.pragma_update(None, "journal_mode", "wal")?;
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
        Ok(Self(connection))
    }

    pub fn read(&self, (world, player): &Key) -> Result<Option<PlayerMemory>, StoreError> {
        let mut query = self
            .0
            .prepare_cached("SELECT memory FROM players WHERE world = ?1 AND player = ?2")?;
        let json: Option<String> = query
            .query_row(params![&**world, player], |row| row.get(0))
            .optional()?;
        Ok(json.map(|json| serde_json::from_str(&json)).transpose()?)
    }

    /// Writes all the changes or none. `None` erases a record.
    pub fn write(&mut self, changes: &[(Key, Option<PlayerMemory>)]) -> Result<(), StoreError> {
        let transaction = self
            .0
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        for ((world, player), memory) in changes {
            match memory {
                // Replacing gives the row a new, highest rowid, which is how `trim` knows the oldest.
                Some(memory) => transaction
                    .prepare_cached("INSERT OR REPLACE INTO players VALUES (?1, ?2, ?3)")?
                    .execute(params![&**world, player, serde_json::to_string(memory)?])?,
                None => transaction.execute(
                    "DELETE FROM players WHERE world = ?1 AND player = ?2",
                    params![&**world, player],
                )?,
            };
        }
        transaction.commit()?;
        if changes.iter().any(|(_, memory)| memory.is_none()) {
            // Otherwise an erased record would linger in the write-ahead log.
            self.0.pragma_update(None, "wal_checkpoint", "truncate")?;
        }
        Ok(())
    }

    pub fn trim(&self, max_count: u32) -> Result<(), StoreError> {
        let sql = "DELETE FROM players WHERE rowid IN
                   (SELECT rowid FROM players ORDER BY rowid
                    LIMIT max(0, (SELECT count(*) FROM players) - ?1))";
        Ok(self.0.execute(sql, [max_count]).map(drop)?)
    }
}

/// Refuses a file that is not ours, or is of a later version, before anything is written to it.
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
