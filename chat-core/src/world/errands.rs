//! Which bots are on an errand for a player, or in a group with one.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// The action that ends an errand.
pub(crate) const STOP: &str = "stop";
pub(crate) const LEAVE_GROUP: &str = "leave_group";

/// Whether a built-in action goes on until it is stopped.
pub(crate) fn lasts(action: &str) -> bool {
    ["follow", "lead", "assist"].contains(&action)
}

/// Whether an action puts the bot in a group with the player.
pub(crate) fn starts_group(action: &str) -> bool {
    ["join_group", "invite"].contains(&action)
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Errand {
    pub player: SmolStr,
    pub action: SmolStr,
    /// The location at which the errand ends.
    pub place: Option<SmolStr>,
}

/// The errands under way, or the groups, which are kept in the same way. A bot has at most one of each.
#[derive(Default, Clone, Serialize, Deserialize)]
#[serde(from = "ByBot", into = "ByBot")]
pub(crate) struct Errands {
    by_bot: ByBot,
    bots_by_player: BTreeMap<SmolStr, BTreeSet<SmolStr>>,
}

type ByBot = BTreeMap<SmolStr, Errand>;

impl Errands {
    pub fn iter(&self) -> impl Iterator<Item = (&SmolStr, &Errand)> {
        self.by_bot.iter()
    }

    pub fn of(&self, bot: &str) -> Option<&Errand> {
        self.by_bot.get(bot)
    }

    pub fn between(&self, bot: &str, player: &str) -> Option<&Errand> {
        self.of(bot).filter(|errand| errand.player == player)
    }

    /// Whether the bot is on an errand for anyone but this player.
    pub fn is_busy(&self, bot: &str, player: &str) -> bool {
        self.of(bot).is_some_and(|errand| errand.player != player)
    }

    pub fn bots_of(&self, player: &str) -> impl Iterator<Item = &SmolStr> + use<'_> {
        self.bots_by_player.get(player).into_iter().flatten()
    }

    pub fn start(&mut self, bot: &SmolStr, errand: Errand) {
        self.end(bot);
        let bots = self.bots_by_player.entry(errand.player.clone());
        bots.or_default().insert(bot.clone());
        self.by_bot.insert(bot.clone(), errand);
    }

    pub fn end(&mut self, bot: &str) {
        let Some(Errand { player, .. }) = self.by_bot.remove(bot) else {
            return;
        };
        if let Some(bots) = self.bots_by_player.get_mut(&player) {
            bots.remove(bot);
            if bots.is_empty() {
                self.bots_by_player.remove(&player);
            }
        }
    }

    /// Ends a bot's errand, or all errands for a player, when that actor leaves.
    pub fn leave(&mut self, id: &str) {
        self.end(id);
        for bot in self.bots_by_player.remove(id).unwrap_or_default() {
            self.by_bot.remove(&bot);
        }
    }
}

impl From<ByBot> for Errands {
    fn from(by_bot: ByBot) -> Self {
        let mut errands = Self::default();
        for (bot, errand) in by_bot {
            errands.start(&bot, errand);
        }
        errands
    }
}

impl From<Errands> for ByBot {
    fn from(errands: Errands) -> Self {
        errands.by_bot
    }
}
