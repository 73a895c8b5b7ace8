//! The demo's places: the locations that have a `look` among their facts.

use std::collections::BTreeMap;

use botchat_core::{Content, Entity, Fact, Tile};
use serde_json::{Value, json};

const MARGIN: f32 = 5.0;

pub(super) struct Map {
    places: Vec<Entity>,
    /// For each place, the tile where a walk to it ends.
    stands: BTreeMap<String, Tile>,
    south_west: Tile,
    north_east: Tile,
}

impl Map {
    pub fn of(content: &Content) -> Self {
        let places: Vec<_> = content
            .entities("location")
            .iter()
            .filter(|place| look(place).is_some())
            .cloned()
            .collect();
        let corner = |pick: fn(f32, f32) -> f32, margin: f32| {
            let edge = |axis: fn(Tile) -> f32| {
                places
                    .iter()
                    .filter_map(Entity::tile)
                    .map(axis)
                    .reduce(pick)
                    .unwrap_or(0.0)
                    + margin
            };
            Tile::new(edge(|tile| tile.x), edge(|tile| tile.y))
        };
        let stand = |place: &Entity| Some((place.id().into(), stand_at(place, content)?));
        Self {
            stands: places.iter().filter_map(stand).collect(),
            south_west: corner(f32::min, -MARGIN),
            north_east: corner(f32::max, MARGIN),
            places,
        }
    }

    pub fn place_ids(&self) -> Vec<String> {
        self.places.iter().map(|place| place.id().into()).collect()
    }

    pub fn stand(&self, place: &str) -> Option<Tile> {
        self.stands.get(place).copied()
    }

    pub fn bank(&self) -> Option<&Entity> {
        self.places.iter().find(|place| look(place) == Some("bank"))
    }

    /// The nearest whole tile on the map.
    pub fn clamp(&self, x: f32, y: f32) -> Tile {
        Tile::new(
            x.round().max(self.south_west.x).min(self.north_east.x),
            y.round().max(self.south_west.y).min(self.north_east.y),
        )
    }

    pub fn describe(&self) -> Value {
        let place = |place: &Entity| {
            let Tile { x, y, .. } = place.tile()?;
            let stand = self.stand(place.id())?;
            Some(json!({
                "id": place.id(), "name": place.name(), "x": x, "y": y, "look": look(place),
                "stand": { "x": stand.x, "y": stand.y },
            }))
        };
        let low = self.south_west;
        let high = self.north_east;
        json!({
            "bounds": { "west": low.x, "east": high.x, "south": low.y, "north": high.y },
            "places": self.places.iter().filter_map(place).collect::<Vec<_>>(),
        })
    }
}

/// Where somebody stands to talk to an NPC.
pub(super) fn in_front_of(npc: Tile) -> Tile {
    Tile::new(npc.x, npc.y - 1.0)
}

/// Returns where a walk to a place ends: in front of the NPC in the place's `room`, or else on the place's
/// own tile.
fn stand_at(place: &Entity, content: &Content) -> Option<Tile> {
    let room = text_fact(place, "room").and_then(|room| content.room_tile(room));
    room.map(in_front_of).or(place.tile())
}

fn look(place: &Entity) -> Option<&str> {
    text_fact(place, "look")
}

fn text_fact<'a>(place: &'a Entity, key: &str) -> Option<&'a str> {
    if let Fact::Text(text) = place.fact(key)? {
        Some(text)
    } else {
        None
    }
}
