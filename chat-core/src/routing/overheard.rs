//! The side effects of a player's line, whoever answers it: on chatter, on who is talking with whom, and
//! alerts.

use smol_str::SmolStr;

use super::company::Companion;
use super::{Route, Router, Turn};
use crate::language::feeling::Feeling;
use crate::message::{Alert, AlertKind, Output};
use crate::rules::Addressed;
use crate::world::WorldState;
use crate::world::ears::Owner;
use crate::world::venue::Venue;

/// After a player's line, no script of chatter starts for this long.
const AFTER_A_LINE_MS: u32 = 20_000;
const AFTER_GRIEF_MS: u32 = 600_000;

pub(crate) struct Overheard {
    speaker: SmolStr,
    companion: Option<Companion>,
    venue: Venue,
    /// The speaker takes the `Floor`, so another player's next line may be read as an answer to this one.
    takes_floor: bool,
    is_for_bot: bool,
    /// A player said the line, so chatter must give way to it.
    is_cutting_in: bool,
    is_grave: bool,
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
        let kind = match turn.reading.mood.feeling {
            Feeling::Despair => Some(AlertKind::Distress),
            Feeling::Danger => Some(AlertKind::Danger),
            Feeling::Menacing => Some(AlertKind::Abuse),
            _ => None,
        };
        Self {
            speaker: speaker.id.clone(),
            companion,
            venue: router.audience.venue.clone(),
            takes_floor,
            is_for_bot: is_deed || matches!(route, Route::Bot(_)),
            is_cutting_in: turn.stimulus.text().is_some() && !speaker.is_bot(),
            is_grave: turn.reading.mood.feeling.needs_care(),
            alert: kind.map(|kind| Alert {
                tick: router.audience.world.next_tick(),
                from: speaker.id.to_string(),
                kind,
                channel: turn.envelope.channel.map(String::from),
            }),
        }
    }

    pub fn record(self, world: &mut WorldState) {
        if self.is_cutting_in {
            self.interrupt_chatter(world);
        }
        if let Some(companion) = self.companion {
            companion.remember(
                &self.speaker,
                &self.venue.forum,
                &mut world.memory,
                world.tick,
            );
        }
        if let Some(area) = self.venue.area.filter(|_| self.takes_floor) {
            world
                .memory
                .floors
                .take(area, &self.speaker, self.is_for_bot, world.tick);
        }
        if let Some(alert) = self.alert.filter(|_| !world.outbox.is_full()) {
            world.outbox.immediate.push(Output::Alert(alert));
        }
    }

    fn interrupt_chatter(&self, world: &mut WorldState) {
        let WorldState {
            chatter,
            settings,
            tick,
            ..
        } = world;
        let own = Owner::Player(self.speaker.clone());
        let shared = Owner::of(&self.speaker, &self.venue.forum);
        if self.is_grave && settings.chatter > 0.0 {
            let until = tick.saturating_add(settings.ticks(AFTER_GRIEF_MS));
            for owner in [&own, &shared] {
                chatter.ears.touch(owner.clone(), *tick).yielded_until = Some(until);
            }
        }
        if let Some(ear) = chatter.ears.get_mut(&own) {
            ear.last_remark
                .take_if(|remark| remark.forum == self.venue.forum);
        }
        if let Some(ear) = chatter
            .ears
            .get_mut(&shared)
            .filter(|_| !self.venue.is_private)
        {
            let pause_end = tick.saturating_add(settings.ticks(AFTER_A_LINE_MS));
            ear.paused_until = ear.paused_until.max(pause_end);
            ear.yielded_until = ear.yielded_until.max(Some(*tick));
            ear.last_remark
                .take_if(|remark| remark.forum == self.venue.forum);
        }
    }
}
