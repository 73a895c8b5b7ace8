//! Everything that is remembered, within the limits of the settings.

use ahash::AHashSet;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::attention::{Attention, RemoteAttention};
use super::conversation::Conversation;
use super::conversations::Conversations;
use super::errands::{Errand, Errands, LEAVE_GROUP, STOP, starts_group};
use super::floor::Floors;
use super::long_term::LongTerm;
use super::roster::Actor;
use super::trades::Trades;
use super::venue::Forum;
use crate::message::settings::Settings;
use crate::ordered::{self, OrderedMap};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub conversations: Conversations,
    /// By player, for as long as they stay.
    #[serde(with = "ordered")]
    attention: OrderedMap<SmolStr, Attention>,
    #[serde(default, with = "ordered")]
    remote_attention: OrderedMap<SmolStr, RemoteAttention>,
    /// The players whose attention may name another player. The first `forget` makes this list, which
    /// saves later ones from looking at everybody.
    #[serde(skip)]
    accompanied: Option<AHashSet<SmolStr>>,
    pub long_term: LongTerm,
    #[serde(default)]
    pub errands: Errands,
    #[serde(default)]
    pub groups: Errands,
    #[serde(default)]
    pub trades: Trades,
    #[serde(default)]
    pub floors: Floors,
}

impl Memory {
    /// Returns the conversation in one forum, creating it if need be, and marks it as the most recently used.
    pub fn conversation_mut(
        &mut self,
        bot: &SmolStr,
        player: &SmolStr,
        forum: &Forum,
        settings: &Settings,
    ) -> &mut Conversation {
        self.conversations
            .touch(bot, player, forum, settings.max_conversations)
    }

    /// Returns the conversation that a line in `forum` carries on. A whisper may carry on any of them.
    pub fn conversation(
        &self,
        bot: &SmolStr,
        player: &SmolStr,
        forum: &Forum,
    ) -> Option<&Conversation> {
        match forum {
            Forum::Whispers => self.conversations.latest(bot, player),
            _ => self.conversations.get(bot, player, forum),
        }
    }

    pub fn attention(&self, player: &str, forum: &Forum) -> Option<&Attention> {
        match forum {
            Forum::Nearby => self.attention.get(player),
            remote => self.remote_attention.get(player)?.get(remote),
        }
    }

    pub fn attention_mut(&mut self, player: &SmolStr, forum: &Forum) -> &mut Attention {
        if let Some(players) = &mut self.accompanied {
            players.insert(player.clone());
        }
        match forum {
            Forum::Nearby => ordered::touch(&mut self.attention, player.clone()),
            remote => ordered::touch(&mut self.remote_attention, player.clone()).touch(remote),
        }
    }

    /// Returns the bot's errand or group, if this action started it.
    pub fn started_by(&self, bot: &str, action: &str) -> Option<&Errand> {
        if starts_group(action) {
            self.groups.of(bot)
        } else {
            self.errands.of(bot).filter(|it| it.action == action)
        }
    }

    /// Whether an action for this player would end the bot's errand for another, or its group with another.
    pub fn is_taken(&self, bot: &str, player: &str, action: &str, is_errand: bool) -> bool {
        if starts_group(action) || action == LEAVE_GROUP {
            self.groups.is_busy(bot, player)
        } else {
            (is_errand || action == STOP) && self.errands.is_busy(bot, player)
        }
    }

    /// Ends the bot's group if the action starts one, and otherwise its errand.
    pub fn end(&mut self, bot: &str, action: &str) {
        if starts_group(action) {
            self.groups.end(bot)
        } else {
            self.errands.end(bot)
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
        self.conversations
            .expire(|conversation| tick.saturating_sub(conversation.active_at) >= idle);
        self.floors.expire(tick, settings);
    }

    /// Clears the attention, errands and groups of an actor who leaves. Conversations are kept, so that a player
    /// cannot reset them by logging out.
    pub fn leave(&mut self, id: &str) {
        if let Some(players) = &mut self.accompanied {
            players.remove(id);
        }
        self.attention.remove(id);
        self.remote_attention.remove(id);
        self.errands.leave(id);
        self.groups.leave(id);
    }

    pub fn leave_all(&mut self) {
        self.accompanied = None;
        self.attention.clear();
        self.remote_attention.clear();
        self.errands = Errands::default();
        self.groups = Errands::default();
        self.floors = Floors::default();
    }

    pub fn forget(&mut self, player: &str) {
        self.conversations.forget(player);
        self.long_term.forget(player);
        self.floors.forget(player);
        self.trades.forget(player);
        let everybody = || self.attention.keys().chain(self.remote_attention.keys());
        let players = self
            .accompanied
            .get_or_insert_with(|| everybody().cloned().collect());
        players.retain(|id| {
            let remote = self.remote_attention.get_mut(id).into_iter();
            let remote = remote.flat_map(RemoteAttention::iter_mut);
            let mut has_companion = false;
            for attention in self.attention.get_mut(id).into_iter().chain(remote) {
                attention.forget(player);
                has_companion |= attention.last_companion().is_some();
            }
            has_companion
        });
        // Going through a set takes as long as the set was ever large.
        players.shrink_to_fit();
    }
}
