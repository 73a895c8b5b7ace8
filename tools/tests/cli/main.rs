//! Tests of the `botchat` binary. Those of the service are in `chat-server/tests/service/`.

mod chat;
mod commands;
mod docs;
mod harness;
mod import_game;
mod import_world;
mod own_game;
