//! Many actors' new positions in one event.

use schemars::JsonSchema;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Serialize, Serializer};
use smol_str::SmolStr;

use super::Tile;

/// The longest text that a `SmolStr` holds without allocating.
const MAX_INLINE_BYTES: usize = 23;

/// Moves many actors at once. It does what one `bot` or `player` event with only a `tile` would do for
/// each, at a small part of the cost.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Moves {
    /// Each step is an id, x, y and, unless it is 0, a plane.
    pub(crate) steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(expecting = "a step such as [\"b1\", 3200, 3201], with or without a plane")]
pub(crate) struct Step(pub SmolStr, f32, f32, #[serde(default)] i32);

impl Moves {
    /// The most steps in one event.
    pub const MAX_COUNT: usize = 200_000;

    /// Adds the new position of a bot or a player who is on the roster.
    pub fn push(&mut self, id: &str, tile: Tile) {
        self.steps.push(Step::new(id, tile));
    }
}

impl<Id: AsRef<str>> FromIterator<(Id, Tile)> for Moves {
    fn from_iter<I: IntoIterator<Item = (Id, Tile)>>(steps: I) -> Self {
        let step = |(id, tile): (Id, Tile)| Step::new(id.as_ref(), tile);
        Self {
            steps: steps.into_iter().map(step).collect(),
        }
    }
}

impl Step {
    #[inline]
    fn new(id: &str, tile: Tile) -> Self {
        // For a short id, this is much quicker than `into`.
        let id = if id.len() <= MAX_INLINE_BYTES {
            SmolStr::new_inline(id)
        } else {
            id.into()
        };
        Self(id, tile.x, tile.y, tile.plane)
    }

    pub fn tile(&self) -> Tile {
        Tile::new(self.1, self.2).on_plane(self.3)
    }
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(id, x, y, plane) = self;
        let mut step = serializer.serialize_seq(None)?;
        step.serialize_element(id)?;
        step.serialize_element(x)?;
        step.serialize_element(y)?;
        if *plane != 0 {
            step.serialize_element(plane)?;
        }
        step.end()
    }
}

impl JsonSchema for Step {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Step".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "type": "array",
            "prefixItems": [{"type": "string"}, {"type": "number"}, {"type": "number"}, {"type": "integer"}],
            "minItems": 3,
            "maxItems": 4,
        })
    }
}
