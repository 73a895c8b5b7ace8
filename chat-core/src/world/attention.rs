//! Whom a player is, and is not, talking to.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::venue::Forum;

const MAX_STANDING_BACK: usize = 32;
const MAX_REMOTE_FORUMS: usize = 8;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Attention {
    /// The bot that the player is talking with, and the tick at which it was last named or last answered.
    partner: Option<(SmolStr, u64)>,
    /// The player addressed the partner by name, so another player's line cannot draw them away from it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_chosen: bool,
    /// Another player, and when the two were last seen to be talking.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    companion: Option<(SmolStr, u64)>,
    /// The bots that were told "not you", each with the tick until which it stands back.
    standing_back: Vec<(SmolStr, u64)>,
}

impl Attention {
    /// The bot that the player last talked with, and when.
    pub fn last_bot(&self) -> Option<(&SmolStr, u64)> {
        self.partner.as_ref().map(|(bot, since)| (bot, *since))
    }

    /// The other player that the player last talked with, and when.
    pub fn last_companion(&self) -> Option<(&SmolStr, u64)> {
        self.companion.as_ref().map(|(id, since)| (id, *since))
    }

    /// Whether the player has named their partner, rather than only been answered by it.
    pub fn has_chosen(&self) -> bool {
        self.is_chosen
    }

    pub fn is_standing_back(&self, bot: &str, tick: u64) -> bool {
        let mut bots = self.standing_back.iter();
        bots.any(|(id, until)| id == bot && tick < *until)
    }

    /// Whether any bot is standing back after a "not you", which shows that the player is talking to somebody
    /// else.
    pub fn has_sent_back(&self, tick: u64) -> bool {
        self.standing_back.iter().any(|(_, until)| tick < *until)
    }

    pub fn send_back(&mut self, bot: &SmolStr, until: u64) {
        if self.standing_back.len() >= MAX_STANDING_BACK {
            self.standing_back.remove(0);
        }
        self.standing_back.push((bot.clone(), until));
        self.turn_away();
    }

    pub fn turn_to(&mut self, bot: &SmolStr, is_by_name: bool, tick: u64) {
        let is_same = self.last_bot().is_some_and(|(last, _)| last == bot);
        self.is_chosen = is_by_name || (is_same && self.is_chosen);
        self.standing_back
            .retain(|(id, until)| id != bot && tick < *until);
        self.partner = Some((bot.clone(), tick));
    }

    pub fn turn_away(&mut self) {
        self.partner = None;
        self.is_chosen = false;
        self.companion = None;
    }

    pub fn turn_to_player(&mut self, player: &SmolStr, tick: u64) {
        self.turn_away();
        self.companion = Some((player.clone(), tick));
    }

    /// Records that another player spoke to this one. If the line was surely for this player, it ends their
    /// talk with a bot that they never named, or that came between the two players.
    pub fn hear_from_player(&mut self, player: &SmolStr, is_sure: bool, tick: u64) {
        let were_talking = self.last_companion().is_some_and(|(id, _)| id == player);
        if is_sure && (were_talking || !self.is_chosen) {
            self.partner = None;
        }
        self.companion = Some((player.clone(), tick));
    }

    pub fn forget(&mut self, player: &str) {
        self.companion.take_if(|(id, _)| id == player);
    }

    /// Records that a bot answered. The partner's own line renews the partnership just as the player's line
    /// does.
    pub fn hear_from(&mut self, bot: &str, tick: u64) {
        if let Some((partner, since)) = &mut self.partner
            && partner == bot
        {
            *since = tick;
        }
    }
}

/// A player's attention in each of the forums that they have lately used, apart from the nearby one.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct RemoteAttention(Vec<(Forum, Attention)>);

impl RemoteAttention {
    pub fn get(&self, forum: &Forum) -> Option<&Attention> {
        let (_, attention) = self.0.iter().find(|(known, _)| known == forum)?;
        Some(attention)
    }

    /// Returns the attention for a forum, creating it if need be, and marks it as the most recently used.
    pub fn touch(&mut self, forum: &Forum) -> &mut Attention {
        let position = self.0.iter().position(|(known, _)| known == forum);
        let earlier = position.map(|index| self.0.remove(index));
        if self.0.len() >= MAX_REMOTE_FORUMS {
            self.0.remove(0);
        }
        let entry = earlier.unwrap_or_else(|| (forum.clone(), Attention::default()));
        &mut self.0.push_mut(entry).1
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Attention> {
        self.0.iter_mut().map(|(_, attention)| attention)
    }
}
