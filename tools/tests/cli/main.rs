//! Tests of the `botchat` binary.

mod commands;
mod docs;
mod edits;
#[cfg(target_os = "linux")]
mod faults;
mod guards;
mod harness;
mod import_game;
mod import_world;
mod memory;
mod playground;
#[cfg(unix)]
mod reloading;
mod scene;
mod server;
mod service;
mod store;
mod teaching;
