//! Shares a minute's requests between players.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use tokio::time::Instant;

const MINUTE: Duration = Duration::from_secs(60);

pub(super) struct Ration {
    limit: usize,
    /// The last minute's requests, oldest first, and each player's count of them.
    recent: VecDeque<(Instant, String)>,
    counts: HashMap<String, usize>,
}

impl Ration {
    pub fn new(limit: usize) -> Self {
        Self {
            limit,
            recent: VecDeque::new(),
            counts: HashMap::new(),
        }
    }

    /// Counts a request, if there is room for it. A player never gets more than is then left for everyone
    /// else, so the last requests of a minute go to those who have had the fewest.
    pub fn take(&mut self, player: &str, now: Instant) -> bool {
        while let Some((_, earlier)) = self.recent.pop_front_if(|(at, _)| now - *at >= MINUTE) {
            match self.counts.get_mut(&earlier) {
                Some(count) if *count > 1 => *count -= 1,
                _ => drop(self.counts.remove(&earlier)),
            }
        }
        let has_room =
            self.counts.get(player).copied().unwrap_or(0) < self.limit - self.recent.len();
        if has_room {
            self.recent.push_back((now, player.into()));
            *self.counts.entry(player.into()).or_default() += 1;
        }
        has_room
    }
}
