//! The offers that are on the table, and what bots have promised or given away.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::roster::Actor;
use crate::message::settings::Settings;

/// The action that closes a trade.
pub(crate) const OFFER: &str = "offer";
/// The name of the yes/no question that a quote is. No rule can ask it, as it is no slug.
pub(crate) const QUESTION: &str = "the deal";
const DAY_MS: u32 = 86_400_000;

/// A side of a trade, as the bot sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Side {
    Sell,
    Buy,
}

/// Terms that a bot has named.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Deal {
    pub side: Side,
    pub item: SmolStr,
    pub count: u32,
    /// The total, in the smallest coin.
    pub price: u64,
    /// The player chose the count.
    pub is_counted: bool,
    /// How often the bot has given ground.
    pub round: u8,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Trades {
    /// By bot. The host's counts lag behind an offer, so these keep the same goods from being offered twice.
    promises: BTreeMap<SmolStr, Vec<Promise>>,
    /// By bot and by player.
    gifts: BTreeMap<SmolStr, Tally>,
}

#[derive(Serialize, Deserialize)]
struct Promise {
    player: SmolStr,
    item: SmolStr,
    count: u32,
    /// How many the bot had when the host last said.
    held_count: u32,
    until: u64,
}

/// The value of the gifts in one day, which starts with the first of them.
#[derive(Serialize, Deserialize)]
struct Tally {
    value: u64,
    until: u64,
}

impl Side {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sell => "sell",
            Self::Buy => "buy",
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Sell => Self::Buy,
            Self::Buy => Self::Sell,
        }
    }
}

impl Trades {
    /// How many of an item the bot has, and has not promised.
    pub fn free_count(&self, bot: &Actor, item: &str, tick: u64) -> u32 {
        let promises = self.promises.get(&bot.id).into_iter().flatten();
        let open = promises.filter(|it| it.item == item && it.until > tick);
        open.fold(bot.item_count(item), |count, it| {
            count.saturating_sub(it.count)
        })
    }

    pub fn promise(
        &mut self,
        bot: &Actor,
        player: &SmolStr,
        (item, count): &(SmolStr, u32),
        tick: u64,
        settings: &Settings,
    ) {
        let promise = Promise {
            player: player.clone(),
            item: item.clone(),
            count: *count,
            held_count: bot.item_count(item),
            until: tick.saturating_add(settings.ticks(settings.question_ms)),
        };
        self.keep_promises(|it| it.until > tick);
        self.promises
            .entry(bot.id.clone())
            .or_default()
            .push(promise);
    }

    /// Takes a fall in the bot's counts to mean that its oldest offers have been carried out.
    pub fn note_counts(&mut self, bot: &Actor) {
        let Some(promises) = self.promises.get_mut(&bot.id) else {
            return;
        };
        let mut explained = BTreeMap::<SmolStr, u32>::new();
        promises.retain_mut(|promise| {
            let held_count = bot.item_count(&promise.item);
            let explained = explained.entry(promise.item.clone()).or_default();
            let fall = promise.held_count.saturating_sub(held_count);
            let handed_over = fall.saturating_sub(*explained).min(promise.count);
            *explained += handed_over;
            (promise.count, promise.held_count) = (promise.count - handed_over, held_count);
            promise.count > 0
        });
    }

    /// Frees the goods of the player's oldest open offer, which came to nothing.
    pub fn release(&mut self, bot: &str, player: &str, tick: u64) {
        if let Some(promises) = self.promises.get_mut(bot) {
            let is_theirs = |it: &mut Promise| it.player == player && it.until > tick;
            promises.extract_if(.., is_theirs).next();
        }
    }

    /// The value that the bot may still give to the player today.
    pub fn allowance(&self, pair: [&SmolStr; 2], tick: u64, settings: &Settings) -> u64 {
        let tallies = pair.into_iter().filter_map(|id| self.gifts.get(id));
        let given = tallies
            .filter(|it| it.until > tick)
            .map(|it| it.value)
            .max();
        settings.daily_gift_value.saturating_sub(given.unwrap_or(0))
    }

    pub fn count_gift(&mut self, pair: [&SmolStr; 2], value: u64, tick: u64, settings: &Settings) {
        self.gifts.retain(|_, tally| tally.until > tick);
        let until = tick.saturating_add(settings.ticks(DAY_MS));
        for id in pair {
            let tally = self.gifts.entry(id.clone());
            let tally = tally.or_insert(Tally { value: 0, until });
            tally.value = tally.value.saturating_add(value);
        }
    }

    pub fn forget(&mut self, player: &str) {
        self.gifts.remove(player);
        self.keep_promises(|it| it.player != player);
    }

    fn keep_promises(&mut self, is_kept: impl Fn(&Promise) -> bool) {
        self.promises.retain(|_, promises| {
            promises.retain(&is_kept);
            !promises.is_empty()
        });
    }
}
