//! Every conversation between a bot and a player, in the order in which they will be dropped.

use std::collections::BTreeSet;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;

use super::conversation::Conversation;
use super::venue::Forum;
use crate::ordered::{self, OrderedMap};

/// A bot, a player and where they talk. Each forum has its own conversation, so that nothing said in one is
/// repeated in another.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Key(
    SmolStr,
    SmolStr,
    #[serde(default, skip_serializing_if = "Forum::is_nearby")] Forum,
);

#[derive(Default)]
pub(crate) struct Conversations {
    /// Idlest first.
    by_key: OrderedMap<Key, Conversation>,
    /// The same keys with the player first, so that finding a player's conversations needs no search.
    by_player: BTreeSet<(SmolStr, SmolStr, Forum)>,
}

impl Conversations {
    pub fn get(&self, bot: &SmolStr, player: &SmolStr, forum: &Forum) -> Option<&Conversation> {
        let key = Key(bot.clone(), player.clone(), forum.clone());
        self.by_key.get(&key)
    }

    /// The conversation of the two that was last active, in any forum.
    pub fn latest(&self, bot: &SmolStr, player: &SmolStr) -> Option<&Conversation> {
        let first = (player.clone(), bot.clone(), Forum::Nearby);
        let keys = self.by_player.range(first..);
        keys.take_while(|key| (&key.0, &key.1) == (player, bot))
            .filter_map(|(_, _, forum)| self.get(bot, player, forum))
            .max_by_key(|conversation| conversation.active_at)
    }

    pub fn len(&self) -> usize {
        self.by_key.len()
    }

    /// The conversation, which is now the last to be dropped. A new one may push out the idlest.
    pub fn touch(
        &mut self,
        bot: &SmolStr,
        player: &SmolStr,
        forum: &Forum,
        limit: usize,
    ) -> &mut Conversation {
        let key = Key(bot.clone(), player.clone(), forum.clone());
        if !self.by_key.contains_key(&key) {
            while self.len() >= limit.max(1) {
                self.drop_idlest();
            }
            self.by_player
                .insert((player.clone(), bot.clone(), forum.clone()));
        }
        ordered::touch(&mut self.by_key, key)
    }

    pub fn expire(&mut self, has_expired: impl Fn(&Conversation) -> bool) {
        while self
            .by_key
            .front()
            .is_some_and(|(_, idlest)| has_expired(idlest))
        {
            self.drop_idlest();
        }
    }

    pub fn forget(&mut self, player: &str) {
        let first = (SmolStr::from(player), SmolStr::default(), Forum::Nearby);
        let keys = self.by_player.range(first..);
        let keys: Vec<_> = keys.take_while(|key| key.0 == player).cloned().collect();
        for key in keys {
            self.by_player.remove(&key);
            self.by_key.remove(&Key(key.1, key.0, key.2));
        }
    }

    fn drop_idlest(&mut self) {
        if let Some((Key(bot, player, forum), _)) = self.by_key.pop_front() {
            self.by_player.remove(&(player, bot, forum));
        }
    }
}

impl Serialize for Conversations {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ordered::serialize(&self.by_key, serializer)
    }
}

impl<'de> Deserialize<'de> for Conversations {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Stored {
            /// How a snapshot whose keys have no forum marks a whispered conversation.
            #[serde(default)]
            is_private: bool,
            #[serde(flatten)]
            conversation: Conversation,
        }
        let mut all = Self::default();
        for (Key(bot, player, forum), stored) in Vec::<(Key, Stored)>::deserialize(deserializer)? {
            let forum = forum.of_memory(stored.is_private);
            *all.touch(&bot, &player, forum, usize::MAX) = stored.conversation;
        }
        Ok(all)
    }
}
