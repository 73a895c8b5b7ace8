//! Who last spoke to nobody in particular in each area, and so whom a reply there is likely for.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::venue::Area;
use crate::message::settings::Settings;
use crate::ordered::{self, OrderedMap};

/// How long a speaker keeps the floor: about as long as a person takes to read a line and type an answer.
const FLOOR_MS: u32 = 15_000;
/// For this long after a player has spoken, others' lines may be for them.
const COMPANY_MS: u32 = 120_000;
const MAX_SPEAKER_COUNT: usize = 4;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Floors(#[serde(with = "ordered")] OrderedMap<Area, Floor>);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Floor {
    pub player: SmolStr,
    pub since: u64,
    /// The other player whose line this one followed.
    pub follows: Option<SmolStr>,
    /// The last few speakers, the latest last.
    #[serde(default)]
    speakers: Vec<Speaker>,
}

#[derive(Serialize, Deserialize)]
struct Speaker {
    id: SmolStr,
    tick: u64,
    /// A bot took up their line.
    was_for_bot: bool,
}

impl Floor {
    pub fn is_for_bot(&self) -> bool {
        self.speakers
            .last()
            .is_some_and(|speaker| speaker.was_for_bot)
    }
}

impl Floors {
    /// The floor of an area, if its player has only just spoken.
    pub fn get(&self, area: &Area, tick: u64, settings: &Settings) -> Option<&Floor> {
        let is_held = |floor: &&Floor| tick.saturating_sub(floor.since) <= settings.ticks(FLOOR_MS);
        self.0.get(area).filter(is_held)
    }

    /// Whether a player is likely talking with others here: they have taken turns, or another's line is still
    /// open.
    pub fn has_company(&self, area: &Area, player: &str, tick: u64, settings: &Settings) -> bool {
        let speakers = self.0.get(area).map_or(&[][..], |floor| &floor.speakers);
        let is_recent = |it: &&Speaker| tick.saturating_sub(it.tick) <= settings.ticks(COMPANY_MS);
        let recent = || speakers.iter().filter(is_recent);
        let has_spoken = recent().any(|speaker| speaker.id == player);
        recent().any(|other| other.id != player && (has_spoken || !other.was_for_bot))
    }

    pub fn take(&mut self, area: Area, player: &SmolStr, was_for_bot: bool, tick: u64) {
        let floor = ordered::touch(&mut self.0, area);
        if floor.player != *player {
            let former = std::mem::replace(&mut floor.player, player.clone());
            floor.follows = Some(former).filter(|id| !id.is_empty());
        }
        floor.since = tick;
        let speakers = &mut floor.speakers;
        speakers.retain(|speaker| speaker.id != *player);
        speakers.drain(..speakers.len().saturating_sub(MAX_SPEAKER_COUNT - 1));
        speakers.push(Speaker {
            id: player.clone(),
            tick,
            was_for_bot,
        });
    }

    pub fn expire(&mut self, tick: u64, settings: &Settings) {
        let span = settings.ticks(COMPANY_MS);
        ordered::expire(&mut self.0, |floor| tick.saturating_sub(floor.since) > span);
    }

    pub fn forget(&mut self, player: &str) {
        self.0.retain(|_, floor| {
            floor.speakers.retain(|speaker| speaker.id != player);
            floor.player != player && floor.follows.as_deref() != Some(player)
        });
    }
}
