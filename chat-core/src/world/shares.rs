//! Tracks the replies that each player has recently had, so that no player can use up the bots' rate limits.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::pacing::MINUTE_MS;
use crate::message::settings::Settings;
use crate::ordered::{self, OrderedMap};

/// Replies to one player beyond this many in a minute are surplus: they do not keep bots from joining in on
/// other players' lines.
const ORDINARY_COUNT: usize = 6;
/// The most replies that one bot may have waiting for one player. With more, it would have no time left for
/// other players.
const MAX_WAITING_COUNT: usize = 2;

/// For each player, the replies that they have recently had or are about to get.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Shares(#[serde(with = "ordered")] OrderedMap<SmolStr, VecDeque<Taken>>);

#[derive(Serialize, Deserialize)]
pub(crate) struct Taken {
    pub bot: SmolStr,
    /// The fingerprint of the player's line.
    pub fingerprint: u32,
    pub due: u64,
}

/// A summary of the replies that one player got in the last minute, used to decide whether they may have
/// another.
#[derive(Default)]
pub(crate) struct Share {
    count: usize,
    of_bot_count: usize,
    waiting_count: usize,
    is_repeat: bool,
}

impl Shares {
    pub fn of(
        &self,
        player: &str,
        bot: &str,
        fingerprint: u32,
        tick: u64,
        settings: &Settings,
    ) -> Share {
        let minute = settings.ticks(MINUTE_MS);
        let replies = self.0.get(player).into_iter().flatten();
        let mut share = Share::default();
        for reply in replies.filter(|reply| tick.saturating_sub(reply.due) < minute) {
            share.count += 1;
            share.of_bot_count += usize::from(reply.bot == bot);
            share.waiting_count += usize::from(reply.bot == bot && reply.due > tick);
            share.is_repeat |= reply.fingerprint == fingerprint;
        }
        share
    }

    pub fn add(&mut self, player: &SmolStr, reply: Taken, tick: u64, settings: &Settings) {
        let minute = settings.ticks(MINUTE_MS);
        let replies = ordered::touch(&mut self.0, player.clone());
        replies.retain(|reply| tick.saturating_sub(reply.due) < minute);
        replies.push_back(reply);
    }

    pub fn expire(&mut self, tick: u64, settings: &Settings) {
        let minute = settings.ticks(MINUTE_MS);
        ordered::expire(&mut self.0, |replies| {
            replies
                .iter()
                .all(|reply| tick.saturating_sub(reply.due) >= minute)
        });
    }

    pub fn forget(&mut self, player: &str) {
        self.0.remove(player);
    }
}

impl Share {
    pub fn is_beyond_ordinary(&self) -> bool {
        self.count >= ORDINARY_COUNT
    }

    pub fn is_waiting(&self) -> bool {
        self.waiting_count > 0
    }

    /// Whether one more reply would still be fair, given how many lines the area and the bot have left. A
    /// player may take no more than remains, so however many players keep asking, some lines are left for the
    /// next one.
    pub fn has_room(&self, area_room: usize, bot_room: usize) -> bool {
        let area_share = if self.is_repeat {
            area_room.div_ceil(3)
        } else {
            area_room
        };
        self.count < area_share
            && self.of_bot_count < 3 * bot_room
            && self.waiting_count < MAX_WAITING_COUNT
    }
}
