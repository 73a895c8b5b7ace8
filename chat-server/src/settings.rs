//! What an owner can tune in the service.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::store::misses::Retention;

const MIN_TOKEN_LENGTH: usize = 16;
const MAX_COUNT: usize = 1 << 28;

/// The settings of the service itself. Each world also has [`botchat_core::Settings`].
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ServiceSettings {
    /// The host and port to listen on. Any but loopback needs a `token`.
    pub listen: String,
    /// The bearer token that clients must send.
    pub token: Option<String>,
    /// The SQLite file. Without one, memory lasts only as long as its world.
    pub store: Option<PathBuf>,
    /// Other sites whose pages may call the service.
    pub allowed_origins: Vec<String>,
    /// Names other than loopback's that a proxy may pass on as `Host`.
    pub allowed_hosts: Vec<String>,
    /// Whether to log what players and bots say.
    pub log_chat: bool,
    /// Whether to keep talk that went badly, for review in the page.
    pub collect_unknown: bool,
    /// Whether that talk includes whispers.
    pub collect_whispers: bool,
    /// How many days that talk is kept.
    pub collect_days: u32,
    /// How `botchat serve` writes its log.
    pub log_format: LogFormat,
    /// The most bytes in a request or a WebSocket message.
    pub max_body_bytes: usize,
    /// The most worlds at once.
    pub max_worlds: usize,
    /// The most connections at once.
    pub max_connections: usize,
    /// The most batches waiting in one world.
    pub max_queued_batches: usize,
    /// The most chat events a second in one world.
    pub max_messages_per_second: u32,
    /// The most players in the store. Beyond it the oldest records are dropped, but never one with progress
    /// with NPCs.
    pub max_stored_players: u32,
    /// How long a client may take to send a request, read an answer or answer a ping.
    pub client_timeout_ms: u32,
    /// A world with no requests and no sockets for this long is closed.
    pub world_idle_ms: u32,
}

/// The form of log lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LogFormat {
    /// `key=value` fields.
    Text,
    /// One JSON object a line.
    Json,
}

impl Default for ServiceSettings {
    fn default() -> Self {
        Self {
            listen: "127.0.0.1:7878".into(),
            token: None,
            store: None,
            allowed_origins: Vec::new(),
            allowed_hosts: Vec::new(),
            log_chat: false,
            collect_unknown: false,
            collect_whispers: false,
            collect_days: 7,
            log_format: LogFormat::Text,
            max_body_bytes: 8 << 20,
            max_worlds: 100,
            max_connections: 1000,
            max_queued_batches: 64,
            max_messages_per_second: 10_000,
            max_stored_players: 1_000_000,
            client_timeout_ms: 30_000,
            world_idle_ms: 86_400_000,
        }
    }
}

impl ServiceSettings {
    pub(crate) fn validate(&self) -> Result<(), String> {
        let counts = [
            ("max_body_bytes", self.max_body_bytes),
            ("collect_days", self.collect_days as usize),
            ("max_worlds", self.max_worlds),
            ("max_connections", self.max_connections),
            ("max_queued_batches", self.max_queued_batches),
            (
                "max_messages_per_second",
                self.max_messages_per_second as usize,
            ),
            ("max_stored_players", self.max_stored_players as usize),
            ("client_timeout_ms", self.client_timeout_ms as usize),
            ("world_idle_ms", self.world_idle_ms as usize),
        ];
        if let Some((name, _)) = counts
            .iter()
            .find(|(_, count)| !(1..=MAX_COUNT).contains(count))
        {
            return Err(format!("{name} must be from 1 to {MAX_COUNT}"));
        }
        if self.token.as_ref().is_some_and(|token| {
            token.len() < MIN_TOKEN_LENGTH || !token.bytes().all(|byte| byte.is_ascii_graphic())
        }) {
            return Err(format!(
                "token needs {MIN_TOKEN_LENGTH} or more ASCII characters, and no spaces"
            ));
        }
        Ok(())
    }

    pub(crate) fn retention(&self) -> Retention {
        Retention {
            day_count: self.collect_days,
            keeps_whispers: self.collect_whispers,
        }
    }

    pub(crate) fn client_timeout(&self) -> Duration {
        Duration::from_millis(self.client_timeout_ms.into())
    }
}
