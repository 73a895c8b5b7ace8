//! How a demo bot walks about: working, banking, following and leading.

use botchat_core::Tile;

/// How many ticks a bot spends on each task. Its first spell of work lasts for its own `offset` instead.
const WORK_TICKS: u32 = 150;
const BANK_TICKS: u32 = 12;
const ERRAND_TICKS: u32 = 500;
const LINGER_TICKS: u32 = 40;
/// A bot that leads waits when its player falls this far behind, unless it is itself this close to the place.
const LEASH: f32 = 8.0;

pub(super) struct Walker {
    pub tile: Tile,
    pub task: Task,
    /// The skill that the bot trains at home. A bot with no skill stays where it is.
    skill: Option<String>,
    home: Tile,
    ticks_left: u32,
    is_walking: bool,
}

/// An errand that is over, in the words of the event `action_ended`.
pub(super) struct Ending {
    pub action: &'static str,
    pub reason: &'static str,
}

#[derive(Clone, PartialEq)]
pub(super) enum Task {
    Work,
    Bank,
    Follow {
        player: String,
    },
    Lead {
        player: String,
        place: String,
        tile: Tile,
    },
    Linger,
}

impl Walker {
    /// `offset` keeps bots from all going to the bank at once.
    pub fn new(home: Tile, skill: Option<String>, offset: u32) -> Self {
        Self {
            tile: home,
            task: Task::Work,
            skill,
            home,
            ticks_left: offset,
            is_walking: false,
        }
    }

    pub fn is_at_work(&self) -> bool {
        self.task == Task::Work && self.tile == self.home
    }

    pub fn is_on_errand(&self) -> bool {
        self.errand().is_some()
    }

    pub fn start(&mut self, task: Task) {
        self.ticks_left = match task {
            Task::Work => WORK_TICKS,
            Task::Bank => BANK_TICKS,
            Task::Follow { .. } | Task::Lead { .. } => ERRAND_TICKS,
            Task::Linger => LINGER_TICKS,
        };
        self.task = task;
    }

    /// Takes one tick's step, and returns the errand that has ended with it, if any. `is_talking` keeps the
    /// bot from walking off on its own.
    pub fn advance(
        &mut self,
        bank: Tile,
        is_talking: bool,
        player_tile: impl Fn(&str) -> Option<Tile>,
    ) -> Option<Ending> {
        let (goal, next) = match &self.task {
            Task::Work => (
                Some(self.home),
                if self.skill.is_some() {
                    Task::Bank
                } else {
                    Task::Work
                },
            ),
            Task::Bank => (Some(bank), Task::Work),
            Task::Linger => (Some(self.tile), Task::Work),
            Task::Follow { player } => (
                player_tile(player).map(|tile| {
                    if tile.distance(self.tile) > 1.0 {
                        tile
                    } else {
                        self.tile
                    }
                }),
                Task::Work,
            ),
            Task::Lead { player, tile, .. } => {
                let is_behind = |at: Tile| {
                    let way_left = self.tile.distance(*tile);
                    way_left > LEASH
                        && at.distance(self.tile) > LEASH
                        && at.distance(*tile) > way_left
                };
                (
                    player_tile(player).map(|at| if is_behind(at) { self.tile } else { *tile }),
                    Task::Linger,
                )
            }
        };
        let is_on_errand = self.is_on_errand();
        self.is_walking =
            goal.is_some_and(|goal| goal != self.tile) && (is_on_errand || !is_talking);
        if let Some(goal) = goal.filter(|_| self.is_walking) {
            self.tile = step(self.tile, goal);
            // Players run, so a follower must too.
            if matches!(self.task, Task::Follow { .. }) && goal.distance(self.tile) > 1.5 {
                self.tile = step(self.tile, goal);
            }
        }
        self.ticks_left = self
            .ticks_left
            .saturating_sub(u32::from(is_on_errand || !(self.is_walking || is_talking)));
        let reason = match self.task {
            _ if goal.is_none() => "lost",
            Task::Lead { tile, .. } if tile == self.tile => "arrived",
            _ if self.ticks_left == 0 => "gave_up",
            _ => return None,
        };
        let errand = self.errand();
        self.start(next);
        errand.map(|action| Ending { action, reason })
    }

    /// What the page shows the bot doing.
    pub fn doing(&self, bank: Tile) -> &str {
        match self.task {
            Task::Follow { .. } => "following",
            Task::Lead { .. } => "leading",
            _ if self.is_walking => "walking",
            _ if self.is_at_work() => self.skill.as_deref().unwrap_or_default(),
            Task::Bank if self.tile == bank => "banking",
            _ => "",
        }
    }

    /// The action that began the bot's errand.
    fn errand(&self) -> Option<&'static str> {
        match self.task {
            Task::Follow { .. } => Some("follow"),
            Task::Lead { .. } => Some("lead"),
            _ => None,
        }
    }
}

pub(super) fn step(from: Tile, to: Tile) -> Tile {
    Tile::new(
        from.x + (to.x - from.x).clamp(-1.0, 1.0),
        from.y + (to.y - from.y).clamp(-1.0, 1.0),
    )
}
