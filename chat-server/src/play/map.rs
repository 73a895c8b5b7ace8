//! The demo's places: the locations that have a `look` among their facts.

use botchat_core::{Content, Entity, Fact, Tile};
use serde_json::{Value, json};

const MARGIN: f32 = 5.0;

pub(super) struct Map {
    places: Vec<Entity>,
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
        Self {
            south_west: corner(f32::min, -MARGIN),
            north_east: corner(f32::max, MARGIN),
            places,
        }
    }

    pub fn place_ids(&self) -> Vec<String> {
        self.places.iter().map(|place| place.id().into()).collect()
    }

    pub fn tile_of(&self, id: &str) -> Option<Tile> {
        self.places.iter().find(|place| place.id() == id)?.tile()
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
            Some(
                json!({ "id": place.id(), "name": place.name(), "x": x, "y": y, "look": look(place) }),
            )
        };
        let low = self.south_west;
        let high = self.north_east;
        json!({
            "bounds": { "west": low.x, "east": high.x, "south": low.y, "north": high.y },
            "places": self.places.iter().filter_map(place).collect::<Vec<_>>(),
        })
    }
}

fn look(place: &Entity) -> Option<&str> {
    if let Fact::Text(look) = place.fact("look")? {
        Some(look)
    } else {
        None
    }
}
