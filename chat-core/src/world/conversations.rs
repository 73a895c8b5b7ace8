//! Every conversation between a bot and a player, in the order in which they will be dropped.

use std::collections::BTreeSet;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;

use super::conversation::Conversation;
use crate::ordered::{self, OrderedMap};

#[derive(Default)]
pub(crate) struct Conversations {
    /// By bot and player, idlest first.
    by_pair: OrderedMap<(SmolStr, SmolStr), Conversation>,
    /// The same pairs with the player first, so that forgetting a player needs no search.
    players_and_bots: BTreeSet<(SmolStr, SmolStr)>,
}

impl Conversations {
    pub fn get(&self, bot: &SmolStr, player: &SmolStr) -> Option<&Conversation> {
        self.by_pair.get(&(bot.clone(), player.clone()))
    }

    pub fn len(&self) -> usize {
        self.by_pair.len()
    }

    /// The conversation, which is now the last to be dropped. A new one may push out the idlest.
    pub fn touch(&mut self, bot: &SmolStr, player: &SmolStr, limit: usize) -> &mut Conversation {
        let pair = (bot.clone(), player.clone());
        if !self.by_pair.contains_key(&pair) {
            while self.len() >= limit.max(1) {
                self.drop_idlest();
            }
            self.players_and_bots.insert((player.clone(), bot.clone()));
        }
        ordered::touch(&mut self.by_pair, pair)
    }

    pub fn expire(&mut self, has_expired: impl Fn(&Conversation) -> bool) {
        while self
            .by_pair
            .front()
            .is_some_and(|(_, idlest)| has_expired(idlest))
        {
            self.drop_idlest();
        }
    }

    pub fn forget(&mut self, player: &str) {
        let first = (SmolStr::from(player), SmolStr::default());
        let pairs = self.players_and_bots.range(first..);
        let pairs: Vec<_> = pairs.take_while(|(id, _)| id == player).cloned().collect();
        for pair in pairs {
            self.players_and_bots.remove(&pair);
            self.by_pair.remove(&(pair.1, pair.0));
        }
    }

    fn drop_idlest(&mut self) {
        if let Some(((bot, player), _)) = self.by_pair.pop_front() {
            self.players_and_bots.remove(&(player, bot));
        }
    }
}

impl Serialize for Conversations {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ordered::serialize(&self.by_pair, serializer)
    }
}

impl<'de> Deserialize<'de> for Conversations {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let by_pair: OrderedMap<(SmolStr, SmolStr), _> = ordered::deserialize(deserializer)?;
        let reversed = by_pair
            .keys()
            .map(|(bot, player)| (player.clone(), bot.clone()));
        Ok(Self {
            players_and_bots: reversed.collect(),
            by_pair,
        })
    }
}
