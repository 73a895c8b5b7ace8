//! Holds replies until they are due, and keeps bots from flooding.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::conversation::{Answer, Line};
use crate::message::Tile;
use crate::ordered::{self, OrderedMap};
use crate::replies::Deed;
use crate::roster::{Actor, Cell};
use crate::settings::Settings;

const MINUTE_MS: u32 = 60_000;
/// How many of its own lines a bot remembers beyond the last minute's, so as not to repeat them.
const REMEMBERED_LINE_COUNT: usize = 8;
const AVOIDED_NEARBY_LINE_COUNT: usize = 16;
/// An area is never wider than this, however far chat carries.
const MAX_AREA_RADIUS: f32 = 32.0;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Outbox {
    /// By the tick on which they are due.
    waiting: BTreeMap<u64, Vec<Waiting>>,
    #[serde(with = "ordered")]
    bots: OrderedMap<SmolStr, BotLog>,
    #[serde(with = "ordered")]
    areas: OrderedMap<Area, VecDeque<(Spoken, Option<Tile>)>>,
}

/// A reply that is still being typed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Waiting {
    pub bot: Visit,
    pub player: Visit,
    pub answer: Answer,
    pub deed: Option<Deed>,
    pub channel: Option<String>,
}

/// An actor's id, and which of its visits is meant.
pub(crate) type Visit = (SmolStr, u64);

#[derive(Default, Serialize, Deserialize)]
struct BotLog {
    lines: VecDeque<Spoken>,
    has_typed: bool,
    excused_at: Option<u64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Spoken {
    tick: u64,
    hash: u32,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Area {
    Room(SmolStr),
    Cell(Cell),
    Everywhere,
}

/// Where a player is being answered.
pub(crate) struct Venue {
    area: Option<Area>,
    tile: Option<Tile>,
}

/// What bots have said around a venue in the last minute, or are about to. The buffer is reused.
#[derive(Default)]
pub(crate) struct Hubbub {
    pub line_count: usize,
    latest: Vec<Spoken>,
}

impl Venue {
    /// A host that gives no position but lists the hearers has areas that we cannot see.
    pub fn of(player: &Actor, has_listed_hearers: bool) -> Self {
        let room = player.room.clone().map(Area::Room);
        let area = room.or(player.tile.map(|tile| Area::Cell(Cell::of(tile))));
        Self {
            area: area.or((!has_listed_hearers).then_some(Area::Everywhere)),
            tile: player.tile,
        }
    }
}

impl Outbox {
    /// Stops counting at `limit` lines, as no bot will speak then.
    pub fn listen(
        &self,
        venue: &Venue,
        limit: usize,
        tick: u64,
        settings: &Settings,
        hubbub: &mut Hubbub,
    ) {
        let minute = settings.ticks(MINUTE_MS);
        let radius = settings.earshot.min(MAX_AREA_RADIUS);
        hubbub.line_count = 0;
        hubbub.latest.clear();
        let mut add = |area: &Area, centre: Option<Tile>| {
            let is_near = |tile: Option<Tile>| {
                centre
                    .zip(tile)
                    .is_none_or(|(a, b)| a.distance(b) <= radius)
            };
            let room = limit - hubbub.line_count;
            if room == 0 {
                return;
            }
            let Some(lines) = self.areas.get(area) else {
                return;
            };
            let mut lines = lines
                .iter()
                .rev()
                .filter(|(line, tile)| line.is_within(minute, tick) && is_near(*tile))
                .take(room);
            let count_before = hubbub.latest.len();
            hubbub.latest.extend(
                lines
                    .by_ref()
                    .take(AVOIDED_NEARBY_LINE_COUNT)
                    .map(|(line, _)| line),
            );
            hubbub.line_count += hubbub.latest.len() - count_before + lines.count();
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
    }

    /// When the bot could start on another reply, unless it is over its limit or too far behind.
    pub fn free_at(&self, bot: &str, tick: u64, settings: &Settings) -> Option<u64> {
        let lines = self.bots.get(bot).into_iter().flat_map(|log| &log.lines);
        let start = lines
            .clone()
            .next_back()
            .map_or(tick, |last| last.tick.max(tick));
        let recent_count = lines
            .filter(|line| line.is_within(settings.ticks(MINUTE_MS), start))
            .count();
        let is_in_time = start - tick <= settings.ticks(settings.max_backlog_ms);
        (is_in_time && recent_count < settings.bot_lines_per_minute).then_some(start)
    }

    /// Whether the bot has been seen to type, and whether it has lately claimed that it cannot.
    pub fn habits(&self, bot: &str, tick: u64, settings: &Settings) -> (bool, bool) {
        let Some(log) = self.bots.get(bot) else {
            return (false, false);
        };
        let is_fresh = |at: u64| tick.saturating_sub(at) < settings.ticks(settings.session_gap_ms);
        (log.has_typed, log.excused_at.is_some_and(is_fresh))
    }

    pub fn last_said(&self, text: &str, bot: &str, hubbub: &Hubbub) -> Option<u64> {
        let hash = hash(text);
        let own = self.bots.get(bot).into_iter().flat_map(|log| &log.lines);
        own.chain(&hubbub.latest)
            .filter(|line| line.hash == hash)
            .map(|line| line.tick)
            .max()
    }

    pub fn queue(
        &mut self,
        waiting: Waiting,
        due: u64,
        is_excuse: bool,
        venue: Venue,
        tick: u64,
        settings: &Settings,
    ) {
        let line = &waiting.answer.line;
        let minute = settings.ticks(MINUTE_MS);
        let spoken = Spoken {
            tick: due,
            hash: hash(&line.text),
        };
        let log = ordered::touch(&mut self.bots, waiting.bot.0.clone());
        while log.lines.len() >= REMEMBERED_LINE_COUNT && !log.lines[0].is_within(minute, tick) {
            log.lines.pop_front();
        }
        log.lines.push_back(spoken);
        log.has_typed |= line.quick_chat.is_none();
        log.excused_at = is_excuse.then_some(due).or(log.excused_at);
        if let Some(area) = venue.area {
            let lines = ordered::touch(&mut self.areas, area);
            while lines
                .pop_front_if(|(line, _)| !line.is_within(minute, tick))
                .is_some()
            {}
            lines.push_back((spoken, venue.tile));
        }
        self.waiting.entry(due).or_default().push(waiting);
    }

    /// The replies of the earliest tick, if that is no later than `tick`.
    pub fn take_due(&mut self, tick: u64) -> Option<(u64, Vec<Waiting>)> {
        Some(
            self.waiting
                .first_entry()
                .filter(|entry| *entry.key() <= tick)?
                .remove_entry(),
        )
    }

    /// Drops the waiting replies that fail a test, and says how many.
    pub fn retain(&mut self, keep: impl Fn(&Waiting) -> bool) -> usize {
        self.waiting
            .values_mut()
            .map(|replies| replies.extract_if(.., |reply| !keep(reply)).count())
            .sum()
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.values().all(Vec::is_empty)
    }

    pub fn expire(&mut self, tick: u64, settings: &Settings) {
        let minute = settings.ticks(MINUTE_MS);
        let idle = settings.ticks(settings.idle_ms.max(MINUTE_MS));
        ordered::expire(&mut self.bots, |log| {
            !log.lines
                .iter()
                .rev()
                .take(1)
                .any(|line| line.is_within(idle, tick))
        });
        ordered::expire(&mut self.areas, |lines| {
            !lines
                .iter()
                .rev()
                .any(|(line, _)| line.is_within(minute, tick))
        });
    }

    pub fn leave(&mut self, bot: &str) {
        self.bots.remove(bot);
    }
}

impl Spoken {
    fn is_within(&self, span: u64, tick: u64) -> bool {
        tick.saturating_sub(self.tick) < span
    }
}

/// The ticks that a person would take over a line: `beats` to react, and more for its length.
pub(crate) fn delay(line: &Line, beats: u32, settings: &Settings) -> u64 {
    let per_beat = if line.quick_chat.is_some() {
        settings.quick_chat_per_beat
    } else {
        settings.typed_per_beat
    };
    let beats = beats + (line.text.chars().count() / per_beat) as u32;
    settings
        .ticks(beats.saturating_mul(settings.beat_ms))
        .max(1)
}

/// FNV-1a. It is the same for a line in any case and punctuation, as bots retype lines their own way.
fn hash(text: &str) -> u32 {
    let is_smiley = !text.contains(char::is_alphanumeric);
    let bytes = text
        .bytes()
        .filter(|byte| is_smiley || byte.is_ascii_alphanumeric() || !byte.is_ascii());
    bytes.fold(0x811c_9dc5, |hash, byte| {
        (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193)
    })
}
