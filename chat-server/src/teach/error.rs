//! Why a lesson was not taught or removed.

use axum::http::StatusCode;
use botchat_core::Fault;
use botchat_core::tooling::LESSONS_FILE;

use super::MAX_TEXT_LENGTH;
use crate::protocol::HttpError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum TeachError {
    #[error("there is no pack to write to; start with --pack DIR")]
    NoPack,
    #[error("there is no such intent; add it to a pack first")]
    NoSuchIntent,
    #[error("a line has 1 to {MAX_TEXT_LENGTH} characters")]
    Length,
    #[error("the line has no words apart from names, and a lesson holds no name")]
    NoWords,
    #[error("that lesson is no longer in the file")]
    NoSuchLesson,
    #[error("too many reloads are waiting; try again")]
    Busy,
    #[error("nothing was changed, as the packs do not load: {0}")]
    BrokenPacks(String),
    #[error("nothing was changed, as `botchat check` would then fail: {0}")]
    Mistake(String),
    #[error(transparent)]
    Unreadable(#[from] Fault),
    #[error("{LESSONS_FILE}: {0}")]
    Syntax(#[from] toml_edit::TomlError),
    #[error("{LESSONS_FILE}: `{0}` is not a table with a list of `examples`")]
    NoList(String),
    #[error("{LESSONS_FILE}: {0}")]
    Io(#[from] std::io::Error),
    #[error("the examples cannot be compared: {0}")]
    Uncomparable(String),
    #[error("teaching stopped: {0}")]
    Stopped(#[from] tokio::task::JoinError),
}

impl From<TeachError> for HttpError {
    fn from(error: TeachError) -> Self {
        Self::new(
            StatusCode::UNPROCESSABLE_ENTITY,
            "invalid",
            error.to_string(),
        )
    }
}
