//! Why something was not taught, removed or drafted.

use axum::http::StatusCode;
use botchat_core::Fault;
use botchat_core::tooling::{ANSWERS_FILE, LESSONS_FILE, PLAYER_MARK};

use super::{Lesson, MAX_QUESTION_COUNT, MAX_TEXT_LENGTH};
use crate::llm::Failure;
use crate::protocol::HttpError;
use crate::store::StoreError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum TeachError {
    #[error("there is no pack to write to; start with --pack DIR")]
    NoPack,
    #[error("there is no such intent; add it to a pack first")]
    NoSuchIntent,
    #[error("a line or an answer has 1 to {MAX_TEXT_LENGTH} characters")]
    Length,
    #[error("an answer has 1 to {MAX_QUESTION_COUNT} questions")]
    QuestionCount,
    #[error("the line has no words apart from a bot's name")]
    NoWords,
    #[error(
        "{PLAYER_MARK} stands for a name that was not stored; type the name, or reword the line"
    )]
    Marked,
    #[error(
        "nothing was changed, as \"{}\" is a lesson of `{}`, and an intent cannot tell one item, place or number from another; remove that lesson, or type an answer instead",
        .0.text, .0.intent
    )]
    ReadsAlike(Lesson),
    #[error("that change cannot be undone, as the files have changed since")]
    Overtaken,
    #[error("that is no longer in the file")]
    NoSuchLesson,
    #[error("too many reloads are waiting; try again")]
    Busy,
    #[error("nothing was changed, as the packs do not load: {0}")]
    BrokenPacks(String),
    #[error("nothing was changed, as `botchat check` would then report this: {0}")]
    Finding(Fault),
    #[error(transparent)]
    Unreadable(#[from] Fault),
    #[error("the taught files cannot be read: {0}")]
    Syntax(#[from] toml_edit::TomlError),
    #[error("{LESSONS_FILE}: `{0}` is not a table with a list of `examples`")]
    NoList(String),
    #[error("{ANSWERS_FILE}: the keys of `{0}` are among those of other entries; edit the file")]
    Tangled(String),
    #[error("the pack cannot be written: {0}")]
    Io(#[from] std::io::Error),
    #[error("the examples cannot be compared: {0}")]
    Uncomparable(String),
    #[error("a draft needs a language model; set llm_url and llm_model")]
    NoModel,
    #[error("none of these lines may be sent to a language model")]
    Withheld,
    #[error("the model wrote no questions")]
    NoDraft,
    #[error(transparent)]
    Model(#[from] Failure),
    #[error("the list cannot be read: {0}")]
    Store(#[from] StoreError),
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
