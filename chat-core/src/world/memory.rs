//! Everything that is remembered, within the limits of the settings.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::attention::{Attention, RemoteAttention};
use super::conversation::Conversation;
use super::errands::Errands;
use super::floor::Floors;
use super::long_term::LongTerm;
use super::roster::Actor;
use super::venue::Forum;
use crate::message::settings::Settings;
use crate::ordered::{self, OrderedMap};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// By bot and player, idlest first.
    #[serde(with = "ordered")]
    conversations: OrderedMap<(SmolStr, SmolStr), Conversation>,
    /// By player, for as long as they stay.
    #[serde(with = "ordered")]
    attention: OrderedMap<SmolStr, Attention>,
    #[serde(default, with = "ordered")]
    remote_attention: OrderedMap<SmolStr, RemoteAttention>,
    pub long_term: LongTerm,
    #[serde(default)]
    pub errands: Errands,
    #[serde(default)]
    pub floors: Floors,
}

impl Memory {
    pub fn conversation(&self, bot: &SmolStr, player: &SmolStr) -> Option<&Conversation> {
        self.conversations.get(&(bot.clone(), player.clone()))
    }

    pub fn conversation_count(&self) -> usize {
        self.conversations.len()
    }

    /// The conversation, made if need be, and now the last to be dropped.
    pub fn conversation_mut(
        &mut self,
        bot: &SmolStr,
        player: &SmolStr,
        settings: &Settings,
    ) -> &mut Conversation {
        let pair = (bot.clone(), player.clone());
        ordered::touch_within(&mut self.conversations, pair, settings.max_conversations)
    }

    pub fn attention(&self, player: &str, forum: &Forum) -> Option<&Attention> {
        match forum {
            Forum::Nearby => self.attention.get(player),
            remote => self.remote_attention.get(player)?.get(remote),
        }
    }

    pub fn attention_mut(&mut self, player: &SmolStr, forum: &Forum) -> &mut Attention {
        match forum {
            Forum::Nearby => ordered::touch(&mut self.attention, player.clone()),
            remote => ordered::touch(&mut self.remote_attention, player.clone()).touch(remote),
        }
    }

    /// Whether either of the two ignores the other. A list from the host overrules the bot's memory.
    pub fn are_estranged(&self, bot: &Actor, player: &Actor) -> bool {
        let bot_ignores = match &bot.ignores {
            Some(list) => list.contains(&player.id),
            None => {
                let known = self.long_term.acquaintance(&bot.id, &player.id);
                known.is_some_and(|known| known.ignoring)
            }
        };
        let player_ignores = player
            .ignores
            .as_ref()
            .is_some_and(|list| list.contains(&bot.id));
        bot_ignores || player_ignores
    }

    pub fn expire(&mut self, tick: u64, settings: &Settings) {
        let idle = settings.ticks(settings.idle_ms);
        ordered::expire(&mut self.conversations, |conversation| {
            tick.saturating_sub(conversation.active_at) >= idle
        });
        self.floors.expire(tick, settings);
    }

    /// Conversations stay, so that logging out does not wipe the slate.
    pub fn leave(&mut self, id: &str) {
        self.attention.remove(id);
        self.remote_attention.remove(id);
        self.errands.leave(id);
    }

    pub fn leave_all(&mut self) {
        self.attention.clear();
        self.remote_attention.clear();
        self.errands = Errands::default();
        self.floors = Floors::default();
    }

    pub fn forget(&mut self, player: &str) {
        self.conversations.retain(|(_, id), _| id != player);
        self.long_term.forget(player);
        self.floors.forget(player);
        for attention in self.attention.values_mut() {
            attention.forget(player);
        }
        for attention in self.remote_attention.values_mut() {
            attention.forget(player);
        }
    }
}
