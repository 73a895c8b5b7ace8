//! Tests of the `botchat` binary.

mod commands;
mod docs;
mod harness;
mod server;
mod service;
