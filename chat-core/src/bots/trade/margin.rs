//! The prices at which a bot will trade. Every bot sells at an item's value or above, and buys at it or below, so
//! no round of trades among bots can make a profit.

use crate::world::persona::Persona;
use crate::world::trades::Side;

/// The round in which a bot names its limit.
pub(super) const LAST_ROUND: u8 = 3;
/// A price that is this many times better than the value is a slip, or a child being too generous.
const GENEROUS_FACTOR: u128 = 3;
/// From this value on, a bot names a whole price for each item.
const MIN_VALUE_FOR_EACH: u128 = 20;
const PER_MILLE: u128 = 1000;

pub(super) struct Margin {
    side: Side,
    value: u128,
    /// The least that the bot makes, and how much more it asks at first, in thousandths of the value.
    limit: u128,
    room: u128,
}

impl Margin {
    pub fn new(side: Side, value: u64, persona: &Persona) -> Self {
        let tenth_without = |quality: f32| (100.0 * (1.0 - quality)).round() as u128;
        Self {
            side,
            value: value.into(),
            limit: tenth_without(persona.friendliness),
            room: 100 + tenth_without(persona.helpfulness),
        }
    }

    /// The total that the bot names once it has given ground `round` times.
    pub fn price(&self, count: u32, round: u8) -> u128 {
        let rounds_left = u128::from(LAST_ROUND.saturating_sub(round));
        let markup = self.limit + self.room * rounds_left / u128::from(LAST_ROUND);
        if self.value >= MIN_VALUE_FOR_EACH {
            self.marked_up(1, markup) * u128::from(count)
        } else {
            self.marked_up(count, markup)
        }
    }

    pub fn allows(&self, count: u32, price: u128) -> bool {
        let limit = self.marked_up(count, self.limit);
        self.kinder(price, limit) == limit
    }

    pub fn is_too_generous(&self, count: u32, price: u128) -> bool {
        let worth = self.value * u128::from(count);
        match self.side {
            Side::Sell => price > worth * GENEROUS_FACTOR,
            Side::Buy => price < worth.div_ceil(GENEROUS_FACTOR),
        }
    }

    /// The price that is better for the player.
    pub fn kinder(&self, a: u128, b: u128) -> u128 {
        match self.side {
            Side::Sell => a.min(b),
            Side::Buy => a.max(b),
        }
    }

    /// Returns `price * to / from`, rounded in the bot's favour so that splitting a trade gains nothing.
    pub fn scale(&self, price: u128, from: u128, to: u128) -> u128 {
        let (product, from) = (price.saturating_mul(to), from.max(1));
        match self.side {
            Side::Sell => product.div_ceil(from),
            Side::Buy => product / from,
        }
    }

    fn marked_up(&self, count: u32, markup: u128) -> u128 {
        let share = match self.side {
            Side::Sell => PER_MILLE + markup,
            Side::Buy => PER_MILLE - markup,
        };
        self.scale(self.value * u128::from(count), PER_MILLE, share)
    }
}
