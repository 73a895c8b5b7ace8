//! The lines that bots have lately said in one area, kept so that a crowd's thousands need not be counted
//! one by one.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::pacing::Spoken;
use crate::message::Tile;

type Lines = VecDeque<(Spoken, Option<Tile>)>;

#[derive(Default, Clone, Serialize, Deserialize)]
#[serde(from = "Lines", into = "Lines")]
pub(crate) struct AreaLog {
    /// In the order of their ticks, each with the tile on which it was said.
    lines: Lines,
    /// The ticks of those that are surplus, in order.
    surplus_ticks: VecDeque<u64>,
    /// Two opposite corners of a rectangle that holds all the tiles.
    corners: Option<[Tile; 2]>,
}

/// The part of an area and the span of time that count.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub centre: Option<Tile>,
    pub radius: f32,
    pub first_tick: u64,
}

impl AreaLog {
    pub fn add(&mut self, line: Spoken, tile: Option<Tile>) {
        let position = self
            .lines
            .partition_point(|(other, _)| other.tick <= line.tick);
        self.lines.insert(position, (line, tile));
        if line.is_surplus {
            let position = self
                .surplus_ticks
                .partition_point(|tick| *tick <= line.tick);
            self.surplus_ticks.insert(position, line.tick);
        }
        if let Some(tile) = tile {
            let [low, high] = self.corners.unwrap_or([tile; 2]);
            self.corners = Some([
                Tile::new(low.x.min(tile.x), low.y.min(tile.y)),
                Tile::new(high.x.max(tile.x), high.y.max(tile.y)),
            ]);
        }
    }

    pub fn drop_before(&mut self, first_tick: u64) {
        while self
            .lines
            .pop_front_if(|(line, _)| line.tick < first_tick)
            .is_some()
        {}
        while self
            .surplus_ticks
            .pop_front_if(|tick| *tick < first_tick)
            .is_some()
        {}
    }

    pub fn has_line_since(&self, first_tick: u64) -> bool {
        self.lines
            .back()
            .is_some_and(|(line, _)| line.tick >= first_tick)
    }

    /// The lines within a window, latest first.
    pub fn within(&self, window: Window) -> impl Iterator<Item = &Spoken> {
        let latest_first = self.lines.iter().rev();
        let recent = latest_first.take_while(move |(line, _)| line.tick >= window.first_tick);
        let near = recent.filter(move |(_, tile)| tile.is_none_or(|tile| window.holds(tile)));
        near.map(|(line, _)| line)
    }

    /// Counts up to `limit` of the latest lines within a window. Also returns how many of those are surplus.
    pub fn count(&self, window: Window, limit: usize) -> (usize, usize) {
        let are_all_near = self
            .corners
            .into_iter()
            .flatten()
            .all(|corner| window.holds(corner));
        let old_count = self
            .lines
            .partition_point(|(line, _)| line.tick < window.first_tick);
        let recent_count = self.lines.len() - old_count;
        if are_all_near && recent_count <= limit {
            let old_count = self
                .surplus_ticks
                .partition_point(|tick| *tick < window.first_tick);
            return (recent_count, self.surplus_ticks.len() - old_count);
        }
        let lines = self.within(window).take(limit);
        lines.fold((0, 0), |(count, surplus_count), line| {
            (count + 1, surplus_count + usize::from(line.is_surplus))
        })
    }
}

impl Window {
    fn holds(self, tile: Tile) -> bool {
        self.centre
            .is_none_or(|centre| centre.distance(tile) <= self.radius)
    }
}

impl From<Lines> for AreaLog {
    fn from(lines: Lines) -> Self {
        let mut log = Self::default();
        for (line, tile) in lines {
            log.add(line, tile);
        }
        log
    }
}

impl From<AreaLog> for Lines {
    fn from(log: AreaLog) -> Self {
        log.lines
    }
}
