//! Tests of the engine through its public interface. They share one binary, and so one trained model.

mod accuracy;
mod addressing;
mod answer_accuracy;
mod answer_files;
mod answers;
mod channels;
mod chatter;
mod context;
mod conversation;
mod events;
mod fairness;
mod few_examples;
mod formats;
mod handlers;
mod harness;
mod language;
mod markup;
mod npcs;
mod one_engine;
mod own_lines;
mod packs;
mod payments;
mod quick_chat;
mod replies;
mod simulation;
mod tact;
