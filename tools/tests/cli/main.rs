//! Tests of the `botchat` binary.

mod commands;
mod docs;
#[cfg(target_os = "linux")]
mod faults;
mod harness;
mod import_game;
mod import_world;
mod playground;
#[cfg(unix)]
mod reloading;
mod server;
mod service;
mod store;
mod teaching;
