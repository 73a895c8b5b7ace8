//! Who last spoke to nobody in particular in each area, and so whom a reply there is likely for.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::venue::Area;
use crate::message::settings::Settings;
use crate::ordered::{self, OrderedMap};

/// How long a speaker keeps the floor: about as long as a person takes to read a line and type an answer.
const FLOOR_MS: u32 = 15_000;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Floors(#[serde(with = "ordered")] OrderedMap<Area, Floor>);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Floor {
    pub player: SmolStr,
    pub since: u64,
    /// The other player whose line this one followed.
    pub follows: Option<SmolStr>,
}

impl Floors {
    pub fn get(&self, area: &Area) -> Option<&Floor> {
        self.0.get(area)
    }

    pub fn take(&mut self, area: Area, player: &SmolStr, tick: u64) {
        let floor = ordered::touch(&mut self.0, area);
        if floor.player != *player {
            let former = std::mem::replace(&mut floor.player, player.clone());
            floor.follows = Some(former).filter(|id| !id.is_empty());
        }
        floor.since = tick;
    }

    pub fn expire(&mut self, tick: u64, settings: &Settings) {
        let span = settings.ticks(FLOOR_MS);
        ordered::expire(&mut self.0, |floor| tick.saturating_sub(floor.since) > span);
    }

    pub fn forget(&mut self, player: &str) {
        self.0
            .retain(|_, floor| floor.player != player && floor.follows.as_deref() != Some(player));
    }
}
