//! Everything that bots remember, within the limits of the settings.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::conversation::Conversation;
use crate::npc::{Progress, WORLD};
use crate::ordered::{self, OrderedMap};
use crate::roster::Actor;
use crate::settings::Settings;

/// The most bots that remember any one player; past it, the one that met them longest ago forgets.
const MAX_ACQUAINTANCES: usize = 200;
const MAX_STANDING_BACK: usize = 32;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// By bot and player, idlest first.
    #[serde(with = "ordered")]
    conversations: OrderedMap<(SmolStr, SmolStr), Conversation>,
    /// By player, for as long as they stay.
    #[serde(with = "ordered")]
    attention: OrderedMap<SmolStr, Attention>,
    /// By player, the one met longest ago first.
    #[serde(with = "ordered")]
    long_term: OrderedMap<SmolStr, PlayerMemory>,
    /// The players whose long-term memory has changed, if a store keeps it.
    #[serde(skip)]
    changed: Option<BTreeSet<SmolStr>>,
}

/// Which bots a player is, and is not, talking to.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Attention {
    /// The bot, and when it was last named or last answered.
    pub partner: Option<(SmolStr, u64)>,
    /// Bots that were told "not you", and until when that holds.
    standing_back: Vec<(SmolStr, u64)>,
}

/// What is remembered of one player for long. It holds no times, so it outlives the tick counter.
///
/// Store it as JSON: later releases only add optional fields to that.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerMemory {
    /// The most recent last.
    bots: Vec<Acquaintance>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    progress: Option<Box<Progress>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Acquaintance {
    bot: SmolStr,
    pub sessions: u32,
    pub ignoring: bool,
}

impl Attention {
    pub fn is_standing_back(&self, bot: &str, tick: u64) -> bool {
        self.standing_back
            .iter()
            .any(|(id, until)| id == bot && tick < *until)
    }

    pub fn send_back(&mut self, bot: &SmolStr, until: u64) {
        self.standing_back.drain(
            ..self
                .standing_back
                .len()
                .saturating_sub(MAX_STANDING_BACK - 1),
        );
        self.standing_back.push((bot.clone(), until));
        self.partner = None;
    }

    pub fn turn_to(&mut self, bot: &SmolStr, tick: u64) {
        self.standing_back
            .retain(|(id, until)| id != bot && tick < *until);
        self.partner = Some((bot.clone(), tick));
    }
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
        make_room(
            &mut self.conversations,
            (bot.clone(), player.clone()),
            settings.max_conversations,
        )
    }

    pub fn attention(&self, player: &str) -> Option<&Attention> {
        self.attention.get(player)
    }

    pub fn attention_mut(&mut self, player: &SmolStr) -> &mut Attention {
        ordered::touch(&mut self.attention, player.clone())
    }

    pub fn acquaintance(&self, bot: &str, player: &str) -> Option<&Acquaintance> {
        self.long_term
            .get(player)?
            .bots
            .iter()
            .rfind(|known| known.bot == bot)
    }

    pub fn progress(&self, holder: &str) -> Option<&Progress> {
        self.long_term.get(holder)?.progress.as_deref()
    }

    pub fn progress_mut(&mut self, holder: &str, settings: &Settings) -> &mut Progress {
        self.long_term_mut(&holder.into(), settings)
            .progress
            .get_or_insert_default()
    }

    fn long_term_mut(&mut self, player: &SmolStr, settings: &Settings) -> &mut PlayerMemory {
        // A store holds only present players here, and must not have a half-forgotten one written back.
        let limit = if self.changed.is_some() {
            usize::MAX
        } else {
            settings.max_remembered_players
        };
        if let Some(changed) = &mut self.changed {
            changed.insert(player.clone());
        }
        // The world's flags are never the oldest.
        self.long_term.to_back(WORLD);
        make_room(&mut self.long_term, player.clone(), limit)
    }

    pub fn track_changes(&mut self) {
        self.changed.get_or_insert_default();
    }

    pub fn take_changes(&mut self) -> Vec<(String, PlayerMemory)> {
        let players = self
            .changed
            .as_mut()
            .map(std::mem::take)
            .into_iter()
            .flatten();
        players
            .filter_map(|player| Some((player.to_string(), self.long_term.get(&player)?.clone())))
            .collect()
    }

    /// `None` unloads it.
    pub fn load(&mut self, player: &str, memory: Option<PlayerMemory>) {
        match memory.filter(|memory| *memory != PlayerMemory::default()) {
            Some(memory) => self.long_term.insert(player.into(), memory),
            None => self.long_term.remove(player),
        };
    }

    pub fn unload_all(&mut self) {
        self.long_term.clear();
    }

    /// Notes that a bot has spoken to a player.
    pub fn meet(
        &mut self,
        bot: &SmolStr,
        player: &SmolStr,
        sessions: u32,
        ignoring: bool,
        settings: &Settings,
    ) {
        let bots = &mut self.long_term_mut(player, settings).bots;
        let earlier = bots
            .iter()
            .rposition(|known| known.bot == *bot)
            .map(|index| bots.remove(index));
        if bots.len() >= MAX_ACQUAINTANCES {
            // A grudge outlasts a chat.
            bots.remove(bots.iter().position(|known| !known.ignoring).unwrap_or(0));
        }
        let sessions = sessions.max(earlier.map_or(0, |earlier| earlier.sessions));
        bots.reserve_exact(1);
        bots.push(Acquaintance {
            bot: bot.clone(),
            sessions,
            ignoring,
        });
    }

    /// Whether either of the two ignores the other. A list from the host overrules the bot's memory.
    pub fn are_estranged(&self, bot: &Actor, player: &Actor) -> bool {
        let bot_ignores = match &bot.ignores {
            Some(list) => list.contains(&player.id),
            None => self
                .acquaintance(&bot.id, &player.id)
                .is_some_and(|known| known.ignoring),
        };
        bot_ignores
            || player
                .ignores
                .as_ref()
                .is_some_and(|list| list.contains(&bot.id))
    }

    pub fn expire(&mut self, tick: u64, settings: &Settings) {
        let idle = settings.ticks(settings.idle_ms);
        ordered::expire(&mut self.conversations, |conversation| {
            tick.saturating_sub(conversation.active_at) >= idle
        });
    }

    /// Conversations stay, so that logging out does not wipe the slate.
    pub fn leave(&mut self, id: &str) {
        self.attention.remove(id);
    }

    pub fn leave_all(&mut self) {
        self.attention.clear();
    }

    pub fn forget(&mut self, player: &str) {
        self.conversations.retain(|(_, id), _| id != player);
        self.long_term.remove(player);
    }
}

fn make_room<K: std::hash::Hash + Eq, V: Default>(
    map: &mut OrderedMap<K, V>,
    key: K,
    limit: usize,
) -> &mut V {
    while map.len() >= limit.max(1) && !map.contains_key(&key) {
        map.pop_front();
    }
    ordered::touch(map, key)
}
