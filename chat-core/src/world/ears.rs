//! Records the chatter that each player and each channel has heard, in order to space it out and avoid
//! repeats.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::conversation::Answer;
use super::pacing::Spoken;
use super::venue::Forum;
use crate::message::settings::Settings;
use crate::ordered::{self, OrderedMap};

/// How long it takes before a line of chatter no longer counts as a repeat.
pub(crate) const HOUR_MS: u32 = 3_600_000;
/// The most lines that an ear remembers. It is more than an hour's worth at the highest `chatter` setting.
const MAX_HEARD_COUNT: usize = 400;
/// How long a player can answer a remark without naming the bot. A question stays open for `question_ms`
/// instead.
const REMARK_MS: u32 = 20_000;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Ears(#[serde(with = "ordered")] OrderedMap<Owner, Ear>);

/// Whose `Ear` it is. A player's ear hears what is said around them, and a channel has one ear for all of its
/// members.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Owner {
    Player(SmolStr),
    Channel(SmolStr),
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Ear {
    /// No script starts for this ear before this tick.
    pub paused_until: u64,
    /// A player has spoken, so any script that started at or before this tick must stop.
    pub yielded_until: Option<u64>,
    pub last_remark: Option<Remark>,
    /// The lines heard, along with marks for the scripts, events and approaches that have been used.
    heard: VecDeque<Spoken>,
    used_at: u64,
}

/// A line of chatter that a player may yet answer.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Remark {
    pub bot: SmolStr,
    pub answer: Answer,
    pub tick: u64,
    pub forum: Forum,
}

impl Owner {
    /// The ear through which a player hears a forum.
    pub fn of(player: &SmolStr, forum: &Forum) -> Self {
        match forum {
            Forum::Channel(name) => Self::Channel(name.clone()),
            Forum::Nearby | Forum::Whispers => Self::Player(player.clone()),
        }
    }
}

impl Ears {
    pub fn get(&self, owner: &Owner) -> Option<&Ear> {
        self.0.get(owner)
    }

    pub fn get_mut(&mut self, owner: &Owner) -> Option<&mut Ear> {
        self.0.get_mut(owner)
    }

    /// Returns the owner's ear, creating it if need be, and marks it as used.
    pub fn touch(&mut self, owner: Owner, tick: u64) -> &mut Ear {
        let ear = ordered::touch(&mut self.0, owner);
        ear.used_at = tick;
        ear
    }

    /// Returns the remark that the player's next line in this forum would answer.
    pub fn open_remark(
        &self,
        player: &SmolStr,
        forum: &Forum,
        tick: u64,
        settings: &Settings,
    ) -> Option<&Remark> {
        let is_open = |remark: &&Remark| {
            let is_question = remark.answer.line.is_question();
            let span_ms = if is_question {
                settings.question_ms
            } else {
                REMARK_MS
            };
            remark.forum == *forum && tick.saturating_sub(remark.tick) <= settings.ticks(span_ms)
        };
        let owners = [Owner::Player(player.clone()), Owner::of(player, forum)];
        let mut remarks = owners
            .iter()
            .filter_map(|owner| self.get(owner)?.last_remark.as_ref());
        remarks.find(is_open)
    }

    pub fn end_pauses(&mut self) {
        for ear in self.0.values_mut() {
            ear.paused_until = 0;
        }
    }

    pub fn expire(&mut self, tick: u64, settings: &Settings) {
        let hour = settings.ticks(HOUR_MS);
        ordered::expire(&mut self.0, |ear| {
            tick.saturating_sub(ear.used_at.max(ear.paused_until)) >= hour
        });
    }

    pub fn leave(&mut self, player: &str) {
        self.0.remove(&Owner::Player(player.into()));
    }
}

impl Ear {
    pub fn hear(&mut self, lines: &[Spoken]) {
        self.heard.extend(lines);
        let excess = self.heard.len().saturating_sub(MAX_HEARD_COUNT);
        self.heard.drain(..excess);
    }

    pub fn has_heard(&self, line: Spoken, span: u64, tick: u64) -> bool {
        let mut lately = self.heard_within(span, tick);
        lately.any(|heard| heard.hash == line.hash)
    }

    pub fn heard_within(&self, span: u64, tick: u64) -> impl Iterator<Item = Spoken> {
        let latest_first = self.heard.iter().rev().copied();
        latest_first.take_while(move |line| line.is_within(span, tick))
    }
}
