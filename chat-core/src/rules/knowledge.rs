//! What bots know about things and places.

use std::collections::BTreeMap;

use ahash::AHashMap;
use smol_str::SmolStr;

use crate::message::{Fact, Tile};

#[derive(Default)]
pub(crate) struct Knowledge {
    pub tables: BTreeMap<SmolStr, Table>,
    /// The names of the eight compass points, clockwise from north. The list may be empty.
    pub compass: Vec<String>,
}

pub(crate) struct Table {
    /// The type of entity that the table is about.
    pub kind: SmolStr,
    /// The rows about each entity, keyed by its id, with the lowest level first.
    pub rows: AHashMap<SmolStr, Vec<Row>>,
}

pub(crate) struct Row {
    pub level: Option<u32>,
    pub columns: BTreeMap<SmolStr, Fact>,
}

impl Table {
    /// Picks a random row about the entity. If the rows have levels, it picks one of the two highest that
    /// `level` allows.
    pub fn pick(&self, id: &str, level: Option<u32>, roll: u32) -> Option<&Row> {
        let mut rows = self.rows.get(id)?.as_slice();
        if rows.last()?.level.is_some() {
            // An asker whose level is unknown or too low is told where to begin.
            let level = level.max(rows[0].level);
            let allowed = rows.partition_point(|row| row.level <= level);
            rows = &rows[allowed.saturating_sub(2)..allowed];
        }
        rows.get(roll as usize % rows.len())
    }
}

impl Knowledge {
    /// Returns the compass direction from one tile to another. An axis is part of the direction if the
    /// distance along it is more than half the distance along the other.
    pub fn direction(&self, from: Tile, to: Tile) -> Option<&str> {
        let east = to.x - from.x;
        let north = to.y - from.y;
        let sign = |axis: f32, other: f32| {
            if axis.abs() > other.abs() / 2.0 {
                axis.signum() as i8
            } else {
                0
            }
        };
        let points = [
            (0, 1),
            (1, 1),
            (1, 0),
            (1, -1),
            (0, -1),
            (-1, -1),
            (-1, 0),
            (-1, 1),
        ];
        let index = points
            .iter()
            .position(|&point| point == (sign(east, north), sign(north, east)))?;
        self.compass.get(index).map(String::as_str)
    }
}
