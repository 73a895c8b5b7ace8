//! Finds the answers that no bot could say under a world's settings.

use std::collections::BTreeSet;

use crate::bots::Kind;
use crate::content::Content;
use crate::message::settings::{Settings, Speech};
use crate::pack::{Fault, Severity};

#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("it is typed, and the setting speech allows only Quick Chat")]
    NoTyping,
    #[error(
        "it starts with `{0}`, which is in the setting command_prefixes; put a word such as \"Type\" before it"
    )]
    CommandPrefix(char),
    #[error("it has {length} characters, and the setting max_chat_length is {limit}")]
    TooLong { length: usize, limit: usize },
}

/// Returns a fault for each answer that can never be said, sorted by file and line.
pub(super) fn never_said(content: &Content, settings: &Settings) -> BTreeSet<Fault> {
    let rules = content.triggers.values().flat_map(|on| &on.rules);
    let replies = rules
        .filter(|rule| rule.is_owners)
        .flat_map(|rule| &rule.replies);
    let faults = replies.filter_map(|reply| match &reply.kind {
        Kind::Typed(text) if reply.is_fact && text.is_literal() => {
            let obstacle = obstacle(&text.text, settings)?;
            let message = format!("this answer is never said: {obstacle}");
            Some(reply.origin.fault(Severity::Mistake, message))
        }
        _ => None,
    });
    faults.collect()
}

fn obstacle(text: &str, settings: &Settings) -> Option<Obstacle> {
    let first = text.chars().next()?;
    let (length, limit) = (text.chars().count(), settings.max_chat_length);
    if settings.speech == Speech::QuickChat {
        Some(Obstacle::NoTyping)
    } else if settings.command_prefixes.contains(first) {
        Some(Obstacle::CommandPrefix(first))
    } else {
        (length > limit).then_some(Obstacle::TooLong { length, limit })
    }
}
