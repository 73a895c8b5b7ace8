//! Tests of the `botchat` binary.

mod commands;
mod docs;
mod harness;
mod import_game;
mod import_world;
mod playground;
mod server;
mod service;
mod teaching;
