//! Limits the rate of a world's messages.

use tokio::time::Instant;

/// A token bucket that counts how many more messages may come. It holds at most one second's worth.
pub(super) struct Allowance {
    per_second: f64,
    left: f64,
    refilled_at: Instant,
}

impl Allowance {
    pub fn new(per_second: u32) -> Self {
        Self {
            per_second: per_second.into(),
            left: per_second.into(),
            refilled_at: Instant::now(),
        }
    }

    pub fn refill(&mut self, now: Instant) {
        let earned = (now - self.refilled_at).as_secs_f64() * self.per_second;
        self.left = (self.left + earned).min(self.per_second);
        self.refilled_at = now;
    }

    /// Takes one message from the allowance. Returns `false` if none is left.
    pub fn spend(&mut self) -> bool {
        let has_room = self.left >= 1.0;
        if has_room {
            self.left -= 1.0;
        }
        has_room
    }
}
