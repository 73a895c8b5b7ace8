//! Finds the answers that no bot could say under a world's settings.

use std::collections::BTreeSet;

use crate::bots::Kind;
use crate::content::Content;
use crate::language::lines::{self, MAX_LINE_COUNT};
use crate::message::settings::{Settings, Speech};
use crate::pack::{Fault, Severity};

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

fn obstacle(text: &str, settings: &Settings) -> Option<String> {
    if settings.speech == Speech::QuickChat {
        return Some("it is typed, and the setting speech allows only Quick Chat".into());
    }
    Some(
        lines::cut(text, MAX_LINE_COUNT, settings)
            .err()?
            .to_string(),
    )
}
