//! The trades and rewards that players have earned, until the host acknowledges each.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::message::{Action, Fact};

/// Debts by payment key. A key starts with its player's id and a slash, so each player's debts are adjacent.
#[derive(Default)]
pub(crate) struct Ledger(BTreeMap<String, Debt>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Debt {
    pub payment: Action,
    /// The item that a trade takes is off the roster's count. That holds until the host sends the count again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_deducted: bool,
    #[serde(default, skip_serializing_if = "Delivery::is_due")]
    pub delivery: Delivery,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Delivery {
    /// The payment is in the outbox, beside the line that announces it.
    Queued,
    /// The payment was last sent on this tick.
    SentAt(u64),
    #[default]
    Due,
}

impl Debt {
    /// The id of the item that the player has given up, if this is a trade.
    pub fn taken_item(&self) -> Option<&str> {
        match self.payment.args.get("take") {
            Some(Fact::Text(item)) if self.payment.action == "trade" => Some(item),
            _ => None,
        }
    }

    pub fn taken_count(&self) -> u32 {
        match self.payment.args.get("count") {
            Some(Fact::Integer(count)) => u32::try_from(*count).unwrap_or(u32::MAX),
            _ => 1,
        }
    }
}

impl Delivery {
    fn is_due(&self) -> bool {
        *self == Self::Due
    }
}

impl Ledger {
    pub fn iter(&self) -> impl Iterator<Item = (&String, &Debt)> {
        self.0.iter()
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Debt> {
        self.0.get_mut(key)
    }

    pub fn of<'a>(&'a self, player: &'a str) -> impl Iterator<Item = &'a Debt> {
        // `0` follows `/` in ASCII, so this range holds exactly the keys that start with the id and a slash.
        let keys = (!self.0.is_empty()).then(|| format!("{player}/")..format!("{player}0"));
        let debts = keys.into_iter().flat_map(|keys| self.0.range(keys));
        debts
            .map(|(_, debt)| debt)
            .filter(move |debt| debt.payment.to == player)
    }

    /// Adds a debt, unless one with the same key is already owed.
    pub fn add(&mut self, debt: Debt) {
        if let Some(key) = debt.payment.key.clone() {
            self.0.entry(key).or_insert(debt);
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Debt> {
        self.0.remove(key)
    }

    pub fn remove_all_of(&mut self, player: &str) {
        for key in self.keys_of(player) {
            self.0.remove(&key);
        }
    }

    /// Makes the unsettled payments that were sent to `player` go out again on the next tick. `None` means
    /// all players.
    pub fn hurry(&mut self, player: Option<&str>) {
        let keys = match player {
            Some(player) => self.keys_of(player),
            None => self.0.keys().cloned().collect(),
        };
        for key in keys {
            if let Some(debt) = self.0.get_mut(&key)
                && debt.delivery != Delivery::Queued
            {
                debt.delivery = Delivery::Due;
            }
        }
    }

    /// Notes that the host has sent the player's count of an item, which may not allow for what is owed.
    pub fn note_recount(&mut self, player: &str, item: &str) {
        for key in self.keys_of(player) {
            if let Some(debt) = self.0.get_mut(&key) {
                debt.is_deducted &= debt.taken_item() != Some(item);
            }
        }
    }

    fn keys_of(&self, player: &str) -> Vec<String> {
        let debts = self.of(player);
        debts.filter_map(|debt| debt.payment.key.clone()).collect()
    }
}
