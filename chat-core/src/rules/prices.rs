//! What items are worth, and the values of a trade.

use super::bargain::TradePart;
use super::value::{Value, number};
use super::{Reference, Situation};
use crate::language::entities::ITEM;
use crate::message::{Fact, MAX_PRICE};
use crate::world::WorldState;

/// The knowledge table that holds the packs' prices.
pub(crate) const PRICE: &str = "price";

impl Reference<'_> {
    /// What one item is worth in the smallest coin, by the host's price or else the first in the packs' table.
    pub fn value_of(self, item: &str, world: &WorldState) -> Option<u64> {
        let lexicon = &self.language.lexicon;
        let in_table = || {
            let row = self.knowledge.tables.get(PRICE)?.rows.get(item)?.first()?;
            match row.columns.get("text")? {
                Fact::Text(text) => lexicon.terms.price_in(text, &lexicon.normaliser),
                Fact::Integer(price) => (*price).try_into().ok(),
                _ => None,
            }
        };
        let value = world.host.prices.get(item).copied().or_else(in_table);
        value.filter(|value| (1..=MAX_PRICE).contains(value))
    }
}

impl<'a> Situation<'a> {
    /// The host's price, which stands in for the packs' wherever a bot would say that.
    pub fn hosts_price(&self, item: &str) -> Option<Value<'a>> {
        Some(self.money(*self.world.host.prices.get(item)?))
    }

    pub(super) fn trade_value(&self, part: TradePart) -> Option<Value<'a>> {
        let bargain = self.exchange?.bargain?;
        let deal = bargain.deal.as_ref();
        Some(match part {
            TradePart::Side => Value::text(bargain.side?.name()),
            TradePart::Item => self.thing(ITEM, bargain.item.as_ref()?),
            TradePart::Count => number(deal?.count),
            TradePart::Price => self.money(deal?.price),
            TradePart::Each => {
                let (price, count) = (deal?.price, u64::from(deal?.count));
                price
                    .is_multiple_of(count)
                    .then(|| self.money(price / count.max(1)))?
            }
        })
    }

    fn money(&self, amount: u64) -> Value<'a> {
        let money = &self.reference.language.lexicon.terms.money;
        Value::Text(money.write(amount).into())
    }
}
