//! What a player's line leaves behind, whoever answers it.

use smol_str::SmolStr;

use super::company::Companion;
use super::{Route, Router, Turn};
use crate::language::feeling::Feeling;
use crate::message::{Alert, AlertKind, Output};
use crate::rules::Addressed;
use crate::world::WorldState;
use crate::world::pacing::Area;

pub(crate) struct Overheard {
    speaker: SmolStr,
    companion: Option<Companion>,
    /// The area in which another player's next line may be an answer to it.
    floor: Option<Area>,
    alert: Option<Alert>,
}

impl Overheard {
    pub fn new<NpcRequest>(turn: &Turn, route: &Route<NpcRequest>, router: &Router) -> Self {
        let speaker = router.audience.speaker;
        let (is_open, companion) = match route {
            Route::Bot(cue) => (cue.addressed == Addressed::Nearby, None),
            Route::Npc(_) => (false, None),
            Route::Player(companion) => (true, Some(companion.clone())),
            Route::Nobody(_) => (turn.envelope.to.is_none() && !speaker.is_bot(), None),
        };
        let is_deed = turn.stimulus.event_args().is_some() && turn.envelope.to.is_none();
        let takes_floor = is_open || (is_deed && !speaker.is_bot());
        let kind = match turn.utterance.feeling {
            Feeling::Despair => Some(AlertKind::Distress),
            Feeling::Menacing => Some(AlertKind::Abuse),
            _ => None,
        };
        Self {
            speaker: speaker.id.clone(),
            companion,
            floor: router.venue(turn).area.filter(|_| takes_floor),
            alert: kind.map(|kind| Alert {
                tick: router.audience.world.next_tick(),
                from: speaker.id.to_string(),
                kind,
                channel: turn.envelope.channel.map(String::from),
            }),
        }
    }

    pub fn record(self, world: &mut WorldState) {
        if let Some(companion) = self.companion {
            companion.remember(&self.speaker, &mut world.memory, world.tick);
        }
        if let Some(area) = self.floor {
            world.memory.floors.take(area, &self.speaker, world.tick);
        }
        if let Some(alert) = self.alert.filter(|_| !world.outbox.is_full()) {
            world.outbox.immediate.push(Output::Alert(alert));
        }
    }
}
