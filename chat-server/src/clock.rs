//! Keeps time for an engine.

use std::time::Duration;

use botchat_core::Engine;
use tokio::time::{Instant, sleep_until};

pub(crate) struct Clock {
    last_tick: Instant,
}

impl Clock {
    pub fn start() -> Self {
        Self {
            last_tick: Instant::now(),
        }
    }

    /// Waits for the engine's next tick, and returns how many ticks were missed. After a stall, missed ticks
    /// are skipped rather than made up in a burst. It is safe to cancel.
    pub async fn next(&mut self, engine: &Engine) -> u64 {
        let length = Duration::from_millis(engine.settings().tick_ms.into());
        sleep_until(self.last_tick + length).await;
        let missed =
            (self.last_tick.elapsed().as_millis() / length.as_millis()).saturating_sub(1) as u64;
        self.last_tick = if missed == 0 {
            self.last_tick + length
        } else {
            Instant::now()
        };
        missed
    }
}
