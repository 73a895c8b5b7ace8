//! The tables of talk that went badly. A store gets them when it is first given such talk.

use std::time::SystemTime;

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::error::StoreError;

/// Beyond this many rows, the rarest lines are dropped until `TRIMMED_ROW_COUNT` are left.
const MAX_ROW_COUNT: u32 = 10_000;
const TRIMMED_ROW_COUNT: u32 = 9_000;
const MAX_LISTED_COUNT: u32 = 500;
const MAX_DISMISSED_COUNT: u32 = 2000;
/// A few talks show what went wrong with a line, so other players' are not stored.
const MAX_TALKS_PER_LINE: u32 = 3;
const SECONDS_PER_DAY: i64 = 86_400;

const CREATE: &str = "
    CREATE TABLE IF NOT EXISTS misses (
        line INTEGER NOT NULL, speaker INTEGER NOT NULL, is_whisper INTEGER NOT NULL, since INTEGER NOT NULL,
        text TEXT NOT NULL, count INTEGER NOT NULL, causes INTEGER NOT NULL, is_withheld INTEGER NOT NULL,
        intent TEXT NOT NULL, confidence REAL NOT NULL, talk TEXT,
        PRIMARY KEY (line, speaker, is_whisper));
    CREATE INDEX IF NOT EXISTS misses_by_speaker ON misses (speaker);
    CREATE TABLE IF NOT EXISTS dismissed (line INTEGER NOT NULL UNIQUE);";
const IS_DISMISSED: &str = "line IN (SELECT line FROM dismissed)";

/// One player's sayings of one line.
#[derive(Clone)]
pub(crate) struct Miss {
    /// A hash of the line's normalised words.
    pub line: i64,
    /// A hash of the world and the player's id, by which `forget` finds the row.
    pub speaker: i64,
    pub is_whisper: bool,
    pub text: String,
    /// In a change, how many sayings to add.
    pub count: u32,
    /// A bit for each way in which it went badly.
    pub causes: u8,
    /// The engine would keep it from a language model.
    pub is_withheld: bool,
    /// How it was last read.
    pub intent: String,
    pub confidence: f32,
    /// The line with those around it. They are all this player's, or said to this player.
    pub talk: Vec<Said>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Said {
    pub by: Voice,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Voice {
    Player,
    Bot,
    /// A bot, in a language model's words.
    Model,
}

#[derive(Clone)]
pub(crate) enum MissChange {
    Note(Miss),
    Forget {
        speaker: i64,
    },
    /// Hides the line with this text, and stores no more sayings of it.
    Dismiss(String),
    Restore(String),
}

/// What the owner's settings allow to be kept.
#[derive(Clone, Copy)]
pub(crate) struct Retention {
    pub day_count: u32,
    pub keeps_whispers: bool,
}

/// Applies the changes in order. Returns whether anything was erased.
pub(crate) fn apply(connection: &Connection, changes: &[MissChange]) -> Result<bool, StoreError> {
    if changes.iter().any(|it| matches!(it, MissChange::Note(_))) {
        connection.execute_batch(CREATE)?;
    } else if changes.is_empty() || !has_tables(connection)? {
        return Ok(false);
    }
    let mut erased_count = 0;
    for change in changes {
        match change {
            MissChange::Note(miss) => note(connection, miss)?,
            MissChange::Forget { speaker } => {
                erased_count +=
                    connection.execute("DELETE FROM misses WHERE speaker = ?1", [speaker])?;
            }
            MissChange::Dismiss(text) => {
                let sql = "INSERT OR IGNORE INTO dismissed SELECT line FROM misses WHERE text = ?1";
                connection.execute(sql, [text])?;
            }
            MissChange::Restore(text) => {
                let sql =
                    "DELETE FROM dismissed WHERE line IN (SELECT line FROM misses WHERE text = ?1)";
                connection.execute(sql, [text])?;
            }
        }
    }
    Ok(erased_count + trim(connection)? > 0)
}

/// Erases what may no longer be kept. Returns whether there was any.
pub(crate) fn expire(connection: &Connection, retention: Retention) -> Result<bool, StoreError> {
    let stale = retention.condition_of_stale();
    // Looking first takes no lock on a store that has nothing to erase.
    let sql = format!("SELECT EXISTS (SELECT 1 FROM misses WHERE {stale})");
    if !has_tables(connection)? || !connection.query_row(&sql, [], |row| row.get::<_, bool>(0))? {
        return Ok(false);
    }
    Ok(connection.execute(&format!("DELETE FROM misses WHERE {stale}"), [])? > 0)
}

/// Returns the rows of the commonest lines that are not dismissed, the oldest first.
pub(crate) fn list(connection: &Connection, retention: Retention) -> Result<Vec<Miss>, StoreError> {
    if !has_tables(connection)? {
        return Ok(Vec::new());
    }
    let stale = retention.condition_of_stale();
    let mut query = connection.prepare(&format!(
        "WITH shown AS (SELECT rowid AS age, * FROM misses WHERE NOT ({stale} OR {IS_DISMISSED}))
         SELECT * FROM shown WHERE line IN
             (SELECT line FROM shown GROUP BY line ORDER BY sum(count) DESC, max(age) DESC
              LIMIT {MAX_LISTED_COUNT})
         ORDER BY age"
    ))?;
    let rows = query.query_map([], |row| {
        let talk: Option<String> = row.get("talk")?;
        Ok(Miss {
            line: row.get("line")?,
            speaker: row.get("speaker")?,
            is_whisper: row.get("is_whisper")?,
            text: row.get("text")?,
            count: row.get("count")?,
            causes: row.get("causes")?,
            is_withheld: row.get("is_withheld")?,
            intent: row.get("intent")?,
            confidence: row.get("confidence")?,
            talk: serde_json::from_str(&talk.unwrap_or_default()).unwrap_or_default(),
        })
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}

/// A row keeps the time of its first saying, so no text outlasts the retention.
fn note(connection: &Connection, miss: &Miss) -> Result<(), StoreError> {
    let sql = format!(
        "INSERT INTO misses
         SELECT ?1, ?2, ?3, ?4, ?5, max(?6, 1), ?7, ?8, ?9, ?10,
             iif((SELECT count(talk) FROM misses WHERE line = ?1 AND speaker != ?2) < {MAX_TALKS_PER_LINE}, ?11, NULL)
         WHERE ?1 NOT IN (SELECT line FROM dismissed)
         ON CONFLICT DO UPDATE SET count = count + ?6, causes = causes | ?7, is_withheld = is_withheld | ?8,
             text = ?5, intent = ?9, confidence = ?10, talk = excluded.talk"
    );
    connection.prepare_cached(&sql)?.execute(params![
        miss.line,
        miss.speaker,
        miss.is_whisper,
        now(),
        miss.text,
        miss.count,
        miss.causes,
        miss.is_withheld,
        miss.intent,
        miss.confidence,
        serde_json::to_string(&miss.talk)?,
    ])?;
    Ok(())
}

/// Keeps both tables within their limits. Returns how many rows of talk were erased.
fn trim(connection: &Connection) -> Result<usize, StoreError> {
    let sql = format!(
        "DELETE FROM dismissed WHERE rowid <= (SELECT max(rowid) FROM dismissed) - {MAX_DISMISSED_COUNT}"
    );
    connection.execute(&sql, [])?;
    let count: u32 = connection.query_row("SELECT count(*) FROM misses", [], |row| row.get(0))?;
    if count <= MAX_ROW_COUNT {
        return Ok(0);
    }
    let sql = format!(
        "DELETE FROM misses WHERE rowid IN
             (SELECT rowid FROM misses
              ORDER BY {IS_DISMISSED} DESC, sum(count) OVER (PARTITION BY line), rowid LIMIT ?1)"
    );
    Ok(connection.execute(&sql, [count - TRIMMED_ROW_COUNT])?)
}

fn has_tables(connection: &Connection) -> Result<bool, StoreError> {
    Ok(connection.table_exists(None, "dismissed")?)
}

impl Retention {
    fn condition_of_stale(self) -> String {
        let oldest = now() - i64::from(self.day_count) * SECONDS_PER_DAY;
        format!(
            "(since <= {oldest} OR is_whisper > {})",
            self.keeps_whispers
        )
    }
}

fn now() -> i64 {
    let elapsed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    elapsed.as_secs().cast_signed()
}
