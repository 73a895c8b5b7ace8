//! Holds everything that is to go to the host, until its tick.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::conversation::Answer;
use super::pacing::Pacing;
use super::roster::Visit;
use super::venue::Forum;
use crate::message::settings::LlmMode;
use crate::message::{Fact, Output, Trace, Unanswered};

/// The action that the engine carries out itself, declared or not.
pub(crate) const IGNORE: &str = "ignore";
/// The action that goes with a line if it is declared, and is left out if not.
pub(crate) const EMOTE: &str = "emote";

#[derive(Default)]
pub(crate) struct Outbox {
    /// Bots' replies, by the tick on which they are due.
    pub delayed: BTreeMap<u64, Vec<Waiting>>,
    /// What goes out on the next tick: NPCs' lines, trades and progress.
    pub immediate: Vec<Output>,
    /// `traces` and `unanswered` quote players, so they are never stored.
    pub traces: Vec<Trace>,
    pub unanswered: Vec<Unanswered>,
    pub pacing: Pacing,
    /// How many replies have ever been held.
    pub hold_count: u64,
}

/// A reply that is still being typed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Waiting {
    pub bot: Visit,
    /// Whom the reply is for, or `None` if it is for nobody in particular.
    #[serde(rename = "player")]
    pub addressee: Option<Visit>,
    pub answer: Answer,
    #[serde(rename = "deed")]
    pub action: Option<PlannedAction>,
    pub channel: Option<String>,
    #[serde(default, skip_serializing_if = "Forum::is_nearby")]
    pub forum: Forum,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_private: bool,
    /// The bot was a member of the reply's channel, and was not just listed as a hearer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_as_member: bool,
    /// The reply is a stock one, which a `speak` event from the host replaces.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_filler: bool,
    /// The host has had the bot speak to another bot.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_for_bot: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub emote: Option<SmolStr>,
    /// It is a later line of an answer that is too long for one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_continuation: bool,
    /// A hold is never stored, so after a restore the bot says its own reply.
    #[serde(skip)]
    pub hold: Option<Box<Hold>>,
}

/// Keeps a reply back until a language model answers, or the reply's tick comes.
pub(crate) struct Hold {
    pub id: String,
    pub asked_at: u64,
    /// The tick on which the reply would be said if there were no model.
    pub booked_for: u64,
    pub grounds: Grounds,
    pub trace: Option<Box<Trace>>,
}

/// What a model was told and offered, which its answer must keep to.
pub(crate) struct Grounds {
    pub facts: String,
    pub actions: Vec<PlannedAction>,
    pub choices: Vec<Answer>,
    pub mode: LlmMode,
    /// The player's line is surely harmless, so the answer may take its side.
    pub is_harmless: bool,
    pub is_grave: bool,
}

/// An action that goes to the host if and when its reply is said.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct PlannedAction {
    #[serde(rename = "action")]
    pub name: SmolStr,
    pub args: BTreeMap<String, Fact>,
    /// The action goes on until it is stopped.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_errand: bool,
    /// The item that the bot parts with, and how many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<(SmolStr, u32)>,
}

impl Waiting {
    fn is_held_as(&self, id: &str) -> bool {
        self.hold.as_ref().is_some_and(|hold| hold.id == id)
    }

    pub fn is_for(&self, player: &str) -> bool {
        self.addressee
            .as_ref()
            .is_some_and(|visit| visit.id == player)
    }
}

impl Outbox {
    /// The most outputs that may wait, so that a host that never ticks, or skips a week at once, cannot fill
    /// the memory.
    pub const MAX_IMMEDIATE_COUNT: usize = 50_000;
    pub const MAX_TRACE_COUNT: usize = 1000;
    pub const MAX_UNANSWERED_COUNT: usize = 10_000;

    pub fn is_empty(&self) -> bool {
        self.delayed.values().all(Vec::is_empty)
            && self.immediate.is_empty()
            && self.traces.is_empty()
            && self.unanswered.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.immediate.len() >= Self::MAX_IMMEDIATE_COUNT
    }

    /// Adds as many as there is room for.
    pub fn add_traces(&mut self, traces: Vec<Trace>) {
        let room = Self::MAX_TRACE_COUNT.saturating_sub(self.traces.len());
        self.traces.extend(traces.into_iter().take(room));
    }

    pub fn delay_until(&mut self, due: u64, reply: Waiting) {
        self.delayed.entry(due).or_default().push(reply);
    }

    /// Returns a new id for a reply that is held until `deadline`. The id starts with that tick, by which the
    /// reply is found again.
    pub fn next_hold_id(&mut self, deadline: u64) -> String {
        self.hold_count += 1;
        format!("{deadline}-{}", self.hold_count)
    }

    pub fn held(&self, id: &str) -> Option<&Waiting> {
        let replies = self.delayed.get(&deadline_of(id)?)?;
        replies.iter().find(|reply| reply.is_held_as(id))
    }

    pub fn hold_mut(&mut self, id: &str) -> Option<&mut Hold> {
        let replies = self.delayed.get_mut(&deadline_of(id)?)?;
        let reply = replies.iter_mut().rfind(|reply| reply.is_held_as(id))?;
        reply.hold.as_deref_mut()
    }

    /// Takes a held reply out of the queue.
    pub fn release(&mut self, id: &str) -> Option<(Waiting, Hold)> {
        let replies = self.delayed.get_mut(&deadline_of(id)?)?;
        let mut reply = replies.extract_if(.., |it| it.is_held_as(id)).next()?;
        reply.hold.take().map(|hold| (reply, *hold))
    }

    /// Removes and returns the replies of the earliest tick, if that tick is no later than `tick`.
    pub fn take_due(&mut self, tick: u64) -> Option<(u64, Vec<Waiting>)> {
        let earliest = self.delayed.first_entry()?;
        (*earliest.key() <= tick).then(|| earliest.remove_entry())
    }

    /// Drops the waiting replies that match `is_unwanted`, and returns how many there were.
    pub fn drop_replies(&mut self, is_unwanted: impl Fn(&Waiting) -> bool) -> usize {
        let mut dropped_count = 0;
        for replies in self.delayed.values_mut() {
            let count_before = replies.len();
            replies.retain(|reply| !is_unwanted(reply));
            dropped_count += count_before - replies.len();
        }
        dropped_count
    }

    /// Drops every output that concerns a player. Returns the number of bots' replies among them.
    pub fn forget(&mut self, player: &str) -> usize {
        self.immediate
            .retain(|output| output.player() != Some(player));
        self.pacing.shares.forget(player);
        self.traces.retain(|trace| trace.from != player);
        self.unanswered.retain(|line| line.from != player);
        self.drop_replies(|reply| reply.is_for(player))
    }
}

pub(crate) fn deadline_of(hold_id: &str) -> Option<u64> {
    hold_id.split_once('-')?.0.parse().ok()
}
