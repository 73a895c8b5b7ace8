//! Which bots a player is, and is not, talking to.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

const MAX_STANDING_BACK: usize = 32;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Attention {
    /// The bot, and when it was last named or last answered.
    partner: Option<(SmolStr, u64)>,
    /// Bots that were told "not you", and until when that holds.
    standing_back: Vec<(SmolStr, u64)>,
}

impl Attention {
    /// The bot that the player last talked with, and when.
    pub fn last_bot(&self) -> Option<(&SmolStr, u64)> {
        self.partner.as_ref().map(|(bot, since)| (bot, *since))
    }

    pub fn is_standing_back(&self, bot: &str, tick: u64) -> bool {
        let mut bots = self.standing_back.iter();
        bots.any(|(id, until)| id == bot && tick < *until)
    }

    pub fn send_back(&mut self, bot: &SmolStr, until: u64) {
        if self.standing_back.len() >= MAX_STANDING_BACK {
            self.standing_back.remove(0);
        }
        self.standing_back.push((bot.clone(), until));
        self.turn_away();
    }

    pub fn turn_to(&mut self, bot: &SmolStr, tick: u64) {
        self.standing_back
            .retain(|(id, until)| id != bot && tick < *until);
        self.partner = Some((bot.clone(), tick));
    }

    pub fn turn_away(&mut self) {
        self.partner = None;
    }

    /// A partner stays one for as long after its own line as after the player's.
    pub fn hear_from(&mut self, bot: &str, tick: u64) {
        if let Some((partner, since)) = &mut self.partner
            && partner == bot
        {
            *since = tick;
        }
    }
}
