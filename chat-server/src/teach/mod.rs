//! Teaching: an owner reviews talk that went badly, and gives a line an answer or an intent.

mod answers;
mod changes;
mod choices;
mod drafts;
mod error;
mod file;
mod lessons;
mod listener;
mod outcome;
mod review;
mod similar;
mod splicing;
mod taught;
mod teacher;
mod trial;

pub(crate) use drafts::Draft;
pub(crate) use error::TeachError;
pub(crate) use lessons::Lesson;
pub(crate) use listener::Listener;
pub(crate) use outcome::Outcome;
pub(crate) use review::Review;
pub(crate) use teacher::{Teacher, WantedAnswer, on_one_line};

/// The intent of chat that bots have no answer to.
const OTHER: &str = "other";
const MAX_TEXT_LENGTH: usize = 1000;
const MAX_QUESTION_COUNT: usize = 30;
