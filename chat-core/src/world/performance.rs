//! The scripts of chatter that are under way.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::WorldState;
use super::conversation::Answer;
use super::ears::Owner;
use super::roster::{Actor, Visit};
use super::venue::Forum;

/// The running scripts, keyed by the tick of their next line.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Performances(BTreeMap<u64, Vec<Performance>>);

/// A script with its roles cast and its values filled in.
#[derive(Serialize, Deserialize)]
pub(crate) struct Performance {
    pub started_at: u64,
    /// The player for whom the script was composed.
    pub listener: SmolStr,
    pub stage: Stage,
    /// The lines that are still to be said.
    pub lines: VecDeque<PlannedLine>,
}

/// Where a script is heard.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub forum: Forum,
    /// `channel` and `heard_by` are as the host gave them, if an event started the script.
    pub channel: Option<String>,
    pub heard_by: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PlannedLine {
    pub bot: Visit,
    pub addressee: Option<Visit>,
    pub answer: Answer,
    pub emote: Option<SmolStr>,
    pub due: u64,
}

impl Performances {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Schedules the performance for the tick of its next line, or drops it if no line is left.
    pub fn add(&mut self, performance: Performance) {
        if let Some(line) = performance.lines.front() {
            self.0.entry(line.due).or_default().push(performance);
        }
    }

    pub fn take_due(&mut self, tick: u64) -> Option<Vec<Performance>> {
        let earliest = self.0.first_entry()?;
        (*earliest.key() <= tick).then(|| earliest.remove())
    }

    /// Stops the scripts that an actor has a part in, or is listening to.
    pub fn stop_for(&mut self, id: &str) {
        self.0.retain(|_, performances| {
            performances.retain(|performance| !performance.involves(id));
            !performances.is_empty()
        });
    }
}

impl Performance {
    fn involves(&self, id: &str) -> bool {
        let mut listed = self.stage.heard_by.iter().flatten();
        self.listener == id
            || self.lines.iter().any(|line| line.bot.id == id)
            || listed.any(|hearer| hearer == id)
    }
}

impl Stage {
    pub fn channel(name: &SmolStr) -> Self {
        Self {
            forum: Forum::Channel(name.clone()),
            channel: Some(name.to_string()),
            heard_by: None,
        }
    }

    /// Returns the players who would hear the bot here, in a deterministic order.
    pub fn players<'a>(&self, bot: &Actor, world: &'a WorldState) -> Vec<&'a Actor> {
        let roster = &world.roster;
        let mut players: Vec<_> = match (&self.heard_by, &self.forum) {
            (Some(ids), _) => ids.iter().filter_map(|id| roster.get(id)).collect(),
            (None, Forum::Channel(name)) => {
                let members = roster
                    .channels
                    .get(name)
                    .filter(|_| bot.channels.contains(name));
                let slots = members.into_iter().flat_map(|members| &members.players);
                slots.filter_map(|slot| roster.at(*slot)).collect()
            }
            (None, _) => return roster.players_who_hear(bot, world.settings.earshot),
        };
        players.retain(|actor| !actor.is_bot());
        players.sort_unstable_by_key(|player| player.visit);
        players.dedup_by_key(|player| player.visit);
        players
    }

    /// The ears that would hear the bot here. There are none if no player would.
    pub fn ears(&self, bot: &Actor, world: &WorldState) -> Vec<Owner> {
        let players = self.players(bot, world).into_iter();
        let mut ears: Vec<_> = players
            .map(|player| Owner::of(&player.id, &self.forum))
            .collect();
        ears.dedup();
        ears
    }
}
