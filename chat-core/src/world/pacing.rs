//! What bots have lately said, and where, which keeps them from flooding and from repeating each other.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::area_log::{AreaLog, Window};
use super::conversation::Line;
use super::roster::Cell;
use super::shares::Shares;
use super::venue::{Area, Venue};
use crate::message::Tile;
use crate::message::settings::Settings;
use crate::ordered::{self, OrderedMap};

/// A longer line takes no longer to type, or the answer to a question would come too late to be of use.
const MAX_TIMED_LENGTH: usize = 80;
pub(super) const MINUTE_MS: u32 = 60_000;
/// How many of its own lines a bot remembers beyond the last minute's, so as not to repeat them.
const REMEMBERED_LINE_COUNT: usize = 8;
const AVOIDED_NEARBY_LINE_COUNT: usize = 16;
/// An area is never wider than this, however far chat carries.
const MAX_AREA_RADIUS: f32 = 32.0;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Pacing {
    #[serde(with = "ordered")]
    bots: OrderedMap<SmolStr, BotLog>,
    #[serde(with = "ordered")]
    areas: OrderedMap<Area, AreaLog>,
    #[serde(default)]
    pub shares: Shares,
}

#[derive(Default, Serialize, Deserialize)]
struct BotLog {
    lines: VecDeque<Spoken>,
    has_typed: bool,
    excused_at: Option<u64>,
    /// The tick at which the bot's last script of chatter ends. Lines of chatter count towards no rate limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    chattered_at: Option<u64>,
    /// The tick of the last line of an answer that takes several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    continues_until: Option<u64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Spoken {
    pub tick: u64,
    pub hash: u32,
    /// The line answers a player who has had more than an ordinary share of replies.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_surplus: bool,
}

/// What bots have said around a venue in the last minute, or are about to.
#[derive(Default, Clone)]
pub(crate) struct NearbyLines {
    pub count: usize,
    surplus_count: usize,
    latest: Vec<Spoken>,
}

/// Whether a bot has typed, or has claimed that it cannot. Its later lines must not contradict that.
#[derive(Default, Clone, Copy)]
pub(crate) struct Habits {
    pub has_typed: bool,
    /// The bot has claimed that it cannot type.
    pub has_excused: bool,
}

/// A line that a bot is going to say.
pub(crate) struct Booking<'a> {
    pub bot: &'a SmolStr,
    pub line: &'a Line,
    pub is_excuse: bool,
    pub is_surplus: bool,
    pub venue: Venue,
    pub due: u64,
}

impl NearbyLines {
    /// Whether a bot may join in unaddressed. Half of an area's lines are reserved for players who address a
    /// bot. Surplus lines, which went to heavy users, count towards the other half only if this player is a
    /// heavy user.
    pub fn leave_room_to_join_in(&self, is_heavy_user: bool, settings: &Settings) -> bool {
        let discount = if is_heavy_user { 0 } else { self.surplus_count };
        self.count < settings.area_lines_per_minute
            && self.count - discount < settings.unaddressed_line_limit()
    }

    /// Adds lines that are not to be said again, without counting them.
    pub fn avoid(&mut self, lines: impl IntoIterator<Item = Spoken>) {
        self.latest.extend(lines);
    }

    pub fn last_heard(&self, line: Spoken) -> Option<u64> {
        let same = self.latest.iter().filter(|heard| heard.hash == line.hash);
        same.map(|heard| heard.tick).max()
    }
}

impl Pacing {
    /// Returns what bots have said around the venue in the last minute. Counting stops at `limit` lines, as
    /// no bot will speak beyond that.
    pub fn lines_near(
        &self,
        venue: &Venue,
        limit: usize,
        tick: u64,
        settings: &Settings,
    ) -> NearbyLines {
        let first_tick = start_of_minute(tick, settings);
        let radius = settings.earshot.min(MAX_AREA_RADIUS);
        let mut nearby = NearbyLines::default();
        let mut add = |area: &Area, centre: Option<Tile>| {
            let room = limit - nearby.count;
            let Some(log) = (room > 0).then(|| self.areas.get(area)).flatten() else {
                return;
            };
            let window = Window {
                centre,
                radius,
                first_tick,
            };
            let (count, surplus_count) = log.count(window, room);
            nearby.count += count;
            nearby.surplus_count += surplus_count;
            let avoided_count = count.min(AVOIDED_NEARBY_LINE_COUNT);
            nearby.latest.extend(log.within(window).take(avoided_count));
        };
        match (&venue.area, venue.tile) {
            (Some(Area::Cell(_)), Some(tile)) => {
                for cell in Cell::near(tile, radius, usize::MAX).into_iter().flatten() {
                    add(&Area::Cell(cell), Some(tile));
                }
            }
            (Some(area), _) => add(area, None),
            (None, _) => {}
        }
        nearby
    }

    /// Returns the tick at which the bot could start another reply, or `None` if it is over its rate limit or
    /// its backlog is too long.
    pub fn free_at(&self, bot: &str, tick: u64, settings: &Settings) -> Option<u64> {
        let start = self.answered_at(bot).map_or(tick, |last| last.max(tick));
        let is_in_time = start - tick <= settings.ticks(settings.max_backlog_ms);
        (is_in_time && self.room_of(bot, start, settings) > 0).then_some(start)
    }

    /// How many more lines the bot may say in the minute up to `tick`.
    pub fn room_of(&self, bot: &str, tick: u64, settings: &Settings) -> usize {
        let minute = settings.ticks(MINUTE_MS);
        let lines = self.bots.get(bot).into_iter().flat_map(|log| &log.lines);
        let recent_count = lines.filter(|line| line.is_within(minute, tick)).count();
        settings.bot_lines_per_minute.saturating_sub(recent_count)
    }

    pub fn habits(&self, bot: &str, tick: u64, settings: &Settings) -> Habits {
        let is_fresh = |at: u64| tick.saturating_sub(at) < settings.ticks(settings.session_gap_ms);
        self.bots
            .get(bot)
            .map_or_else(Habits::default, |log| Habits {
                has_typed: log.has_typed,
                has_excused: log.excused_at.is_some_and(is_fresh),
            })
    }

    /// When this line was last said by the bot or near it.
    pub fn last_said(&self, text: &str, bot: &str, nearby: &NearbyLines) -> Option<u64> {
        let hash = hash(text);
        let own = self.bots.get(bot).into_iter().flat_map(|log| &log.lines);
        let same = own.chain(&nearby.latest).filter(|line| line.hash == hash);
        same.map(|line| line.tick).max()
    }

    pub fn book(&mut self, booking: Booking, tick: u64, settings: &Settings) {
        let Booking {
            bot,
            line,
            is_excuse,
            is_surplus,
            venue,
            due,
        } = booking;
        let minute = settings.ticks(MINUTE_MS);
        let spoken = Spoken {
            is_surplus,
            ..Spoken::new(&line.text, due)
        };
        let log = ordered::touch(&mut self.bots, bot.clone());
        while log.lines.len() >= REMEMBERED_LINE_COUNT && !log.lines[0].is_within(minute, tick) {
            log.lines.pop_front();
        }
        log.lines.push_back(spoken);
        log.has_typed |= line.quick_chat.is_none() && !line.is_silence();
        log.excused_at = is_excuse.then_some(due).or(log.excused_at);
        if let Some(area) = venue.area {
            let log = ordered::touch(&mut self.areas, area);
            log.drop_before(start_of_minute(tick, settings));
            log.add(spoken, venue.tile);
        }
    }

    /// Replaces the bot's line that was booked for one tick with a line on another.
    pub fn rebook(&mut self, bot: &str, booked_for: u64, line: &Line, due: u64) {
        let Some(log) = self.bots.get_mut(bot) else {
            return;
        };
        if let Some(booked) = log.lines.iter_mut().rfind(|it| it.tick == booked_for) {
            (booked.tick, booked.hash) = (due, hash(&line.text));
        }
        log.lines.make_contiguous().sort_by_key(|line| line.tick);
        log.has_typed |= line.quick_chat.is_none() && !line.is_silence();
    }

    /// When the bot's latest answer was said, or will be.
    pub fn answered_at(&self, bot: &str) -> Option<u64> {
        Some(self.bots.get(bot)?.lines.back()?.tick)
    }

    pub fn chattered_at(&self, bot: &str) -> Option<u64> {
        self.bots.get(bot)?.chattered_at
    }

    /// Notes one of the bot's lines in a script that goes on until `end`.
    pub fn book_chatter(&mut self, bot: &SmolStr, line: &Line, end: u64) {
        let log = ordered::touch(&mut self.bots, bot.clone());
        log.has_typed |= line.quick_chat.is_none();
        log.chattered_at = Some(end);
    }

    /// Counts a later line of a long answer towards the bot's rate limit.
    pub fn book_continuation(&mut self, bot: &SmolStr, line: &Line, due: u64) {
        let log = ordered::touch(&mut self.bots, bot.clone());
        let place = log.lines.partition_point(|earlier| earlier.tick <= due);
        log.lines.insert(place, Spoken::new(&line.text, due));
        log.continues_until = Some(due);
    }

    /// The tick on which the bot finishes the long answer that it is giving on `tick`, if it is giving one.
    pub fn continues_until(&self, bot: &str, tick: u64) -> Option<u64> {
        self.bots
            .get(bot)?
            .continues_until
            .filter(|end| *end >= tick)
    }

    /// Cancels the bot's booked lines that are not yet due, so that it is free at once.
    pub fn cancel(&mut self, bot: &str, tick: u64) {
        if let Some(log) = self.bots.get_mut(bot) {
            log.lines.retain(|line| line.tick <= tick);
            log.chattered_at = log.chattered_at.map(|end| end.min(tick));
            log.continues_until = None;
        }
    }

    pub fn expire(&mut self, tick: u64, settings: &Settings) {
        self.shares.expire(tick, settings);
        let idle = settings.ticks(settings.idle_ms.max(MINUTE_MS));
        ordered::expire(&mut self.bots, |log| {
            let spoke_at = log.lines.back().map(|line| line.tick).max(log.chattered_at);
            spoke_at.is_none_or(|at| tick.saturating_sub(at) >= idle)
        });
        let first_tick = start_of_minute(tick, settings);
        ordered::expire(&mut self.areas, |log| !log.has_line_since(first_tick));
    }

    pub fn leave(&mut self, id: &str) {
        self.bots.remove(id);
        self.areas.remove(&Area::Whispers(id.into()));
    }
}

/// The first tick of the minute that ends with this one.
fn start_of_minute(tick: u64, settings: &Settings) -> u64 {
    tick.saturating_add(1)
        .saturating_sub(settings.ticks(MINUTE_MS))
}

impl Spoken {
    pub fn new(text: &str, tick: u64) -> Self {
        let hash = hash(text);
        Self {
            tick,
            hash,
            is_surplus: false,
        }
    }

    pub fn is_within(&self, span: u64, tick: u64) -> bool {
        tick.saturating_sub(self.tick) < span
    }
}

/// Returns the ticks that a person would take to send a line: `beats` to react, and more for the line's
/// length.
pub(crate) fn delay(line: &Line, beats: u32, settings: &Settings) -> u64 {
    let per_beat = if line.quick_chat.is_some() {
        settings.quick_chat_per_beat
    } else {
        settings.typed_per_beat
    };
    let beats = beats + (line.text.chars().take(MAX_TIMED_LENGTH).count() / per_beat) as u32;
    settings
        .ticks(beats.saturating_mul(settings.beat_ms))
        .max(1)
}

/// Hashes a line with FNV-1a, ignoring case and punctuation, because each bot retypes lines in its own style.
fn hash(text: &str) -> u32 {
    let is_smiley = !text.contains(char::is_alphanumeric);
    let bytes = text
        .bytes()
        .filter(|byte| is_smiley || byte.is_ascii_alphanumeric() || !byte.is_ascii());
    bytes.fold(0x811c_9dc5, |hash, byte| {
        (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193)
    })
}
