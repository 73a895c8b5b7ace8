//! Asks a language model on an OpenAI-compatible server for the lines that bots are unsure of.

mod client;
mod desk;
mod dialect;
mod failure;
mod model;
mod rationing;

pub(crate) use desk::Desk;
pub(crate) use failure::Failure;
pub(crate) use model::LanguageModel;
