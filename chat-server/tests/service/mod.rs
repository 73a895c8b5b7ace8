//! Tests of the service, as `botchat serve` runs it.
//!
//! Cargo builds a binary only for the tests of its own package, so `tools/Cargo.toml` declares this target.
//! The file is not named `main.rs`, as this package would then build it too.

mod demo_world;
mod drafts;
mod edits;
#[cfg(target_os = "linux")]
mod faults;
mod findings;
mod guards;
#[path = "../../../tools/tests/cli/harness.rs"]
mod harness;
mod language_model;
mod memory;
mod playground;
#[cfg(unix)]
mod reloading;
mod review;
mod rewards;
mod scene;
mod server;
mod service;
mod stand_in;
mod store;
mod taught_answers;
mod teaching;
