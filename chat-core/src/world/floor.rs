//! Who last spoke to nobody in particular in each area, and so whom a reply there is likely for.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::venue::Area;
use crate::message::settings::Settings;
use crate::ordered::{self, OrderedMap};

/// How long a speaker keeps the floor: about as long as a person takes to read a line and type an answer.
const FLOOR_MS: u32 = 15_000;
/// For this long after two players have taken turns, they are taken to be talking.
const COMPANY_MS: u32 = 120_000;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Floors(#[serde(with = "ordered")] OrderedMap<Area, Floor>);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Floor {
    pub player: SmolStr,
    pub since: u64,
    /// The other player whose line this one followed.
    pub follows: Option<SmolStr>,
    /// When that player spoke.
    #[serde(default)]
    followed_at: u64,
}

impl Floors {
    /// The floor of an area, if its player has only just spoken.
    pub fn get(&self, area: &Area, tick: u64, settings: &Settings) -> Option<&Floor> {
        let is_held = |floor: &&Floor| tick.saturating_sub(floor.since) <= settings.ticks(FLOOR_MS);
        self.0.get(area).filter(is_held)
    }

    /// Whether a player other than this one has lately spoken in an area.
    pub fn has_company(&self, area: &Area, player: &str, tick: u64, settings: &Settings) -> bool {
        self.0.get(area).is_some_and(|floor| {
            let is_lately = tick.saturating_sub(floor.followed_at) <= settings.ticks(COMPANY_MS);
            floor.player != player || (floor.follows.is_some() && is_lately)
        })
    }

    pub fn take(&mut self, area: Area, player: &SmolStr, tick: u64) {
        let floor = ordered::touch(&mut self.0, area);
        if floor.player != *player {
            let former = std::mem::replace(&mut floor.player, player.clone());
            floor.follows = Some(former).filter(|id| !id.is_empty());
            floor.followed_at = floor.since;
        }
        floor.since = tick;
    }

    pub fn expire(&mut self, tick: u64, settings: &Settings) {
        let span = settings.ticks(COMPANY_MS);
        ordered::expire(&mut self.0, |floor| tick.saturating_sub(floor.since) > span);
    }

    pub fn forget(&mut self, player: &str) {
        self.0
            .retain(|_, floor| floor.player != player && floor.follows.as_deref() != Some(player));
    }
}
