//! A game's coins.

use schemars::JsonSchema;
use serde::Deserialize;
use smol_str::SmolStr;

use crate::text::{fold, slug, words};

const MAX_COIN_COUNT: usize = 8;
/// A name of up to this many letters is written straight after its number, as in "50gp".
const MAX_JOINED_LETTERS: usize = 2;

/// The `[money]` table of the packs' words.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `item` and `coins`")]
pub(crate) struct Money {
    /// The item that holds an actor's money, counted in the smallest coin.
    #[schemars(with = "String")]
    pub item: SmolStr,
    coins: Vec<Coin>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `worth` and `names`")]
struct Coin {
    /// How many of the smallest coin it is.
    worth: u32,
    /// What players call it, each in one word. Bots write the first.
    names: Vec<String>,
    /// What bots write for just one, if that differs.
    one: Option<String>,
}

impl Money {
    /// Checks the table as written, and puts the largest coin first.
    pub fn checked(mut self) -> Result<Self, String> {
        self.item = slug(&self.item);
        self.coins.sort_by_key(|coin| std::cmp::Reverse(coin.worth));
        if self.coins.len() > MAX_COIN_COUNT {
            return Err(format!("there may be {MAX_COIN_COUNT} coins at most"));
        } else if self.coins.last().is_none_or(|coin| coin.worth != 1) {
            return Err("the smallest coin must have `worth = 1`".into());
        }
        let mut seen = Vec::new();
        for coin in &mut self.coins {
            if coin.names.is_empty() {
                return Err("a coin needs a name in `names`".into());
            }
            coin.names.extend(coin.one.clone());
            for name in &mut coin.names {
                *name = fold(name.trim());
                if words(name).next() != Some(name) {
                    return Err(format!("the coin's name `{name}` must be one word"));
                } else if seen.contains(name) {
                    return Err(format!("two coins are named `{name}`"));
                }
            }
            seen.extend(coin.names.clone());
        }
        Ok(self)
    }

    /// What each coin is worth, the largest first.
    pub fn worths(&self) -> impl Iterator<Item = u64> {
        self.coins.iter().map(|coin| coin.worth.into())
    }

    pub fn worth_of(&self, word: &str) -> Option<u64> {
        let is_named = |coin: &&Coin| coin.names.iter().any(|name| name == word);
        self.coins.iter().find(is_named).map(|it| it.worth.into())
    }

    /// Reads a sum that is written as one word, such as "2g50s". In "2g50", the 50 is in the next smaller coin.
    pub fn sum_in(&self, mut word: &str) -> Option<u64> {
        let is_digit = |letter: char| letter.is_ascii_digit();
        let (mut sum, mut last_worth) = (0_u64, None);
        while !word.is_empty() {
            let (digits, rest) = word.split_at(word.find(|it| !is_digit(it)).unwrap_or(word.len()));
            let (name, rest) = rest.split_at(rest.find(is_digit).unwrap_or(rest.len()));
            let worth = match name {
                "" => self.worths().find(|worth| Some(*worth) < last_worth)?,
                name => self.worth_of(name)?,
            };
            sum = sum.checked_add(worth.checked_mul(digits.parse().ok()?)?)?;
            (word, last_worth) = (rest, Some(worth));
        }
        Some(sum)
    }

    /// Writes an amount as a player would, such as "2g 50s".
    pub fn write(&self, mut amount: u64) -> String {
        let mut parts = Vec::new();
        for coin in &self.coins {
            let count = amount / u64::from(coin.worth);
            amount %= u64::from(coin.worth);
            if count > 0 || (coin.worth == 1 && parts.is_empty()) {
                let name = coin.one.as_ref().filter(|_| count == 1);
                let name = name.unwrap_or(&coin.names[0]);
                let is_joined = name.chars().count() <= MAX_JOINED_LETTERS;
                parts.push(format!("{count}{}{name}", if is_joined { "" } else { " " }));
            }
        }
        if parts.is_empty() {
            amount.to_string()
        } else {
            parts.join(" ")
        }
    }
}
