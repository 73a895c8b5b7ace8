//! Answers a player's terms with the bot's own.

use super::margin::{LAST_ROUND, Margin};
use crate::message::MAX_PRICE;
use crate::rules::{Bargain, Outcome};
use crate::world::trades::{Deal, Side};

/// What a player asks for.
pub(super) struct Bid<'a> {
    /// The side, the item and the count. Its price and round are not yet set.
    pub wanted: Deal,
    /// The total that the player names.
    pub price: Option<u128>,
    /// The offer on the table, if it is for the same side and item.
    pub earlier: Option<&'a Deal>,
    pub wants_better: bool,
    /// The player means to close on these terms.
    pub is_firm: bool,
}

/// `means` is how many the bot can spare if it sells, and its purse if it buys.
pub(super) fn answer(bid: Bid, margin: &Margin, means: u32) -> Bargain {
    let Bid {
        wanted: mut deal,
        earlier,
        ..
    } = bid;
    let count = deal.count;
    let standing = earlier.map(|it| margin.scale(it.price.into(), it.count.into(), count.into()));
    // The item's value may have changed since the offer was made.
    let standing =
        standing.filter(|it| margin.allows(count, *it) && !margin.is_too_generous(count, *it));
    let own = |round| {
        let price = margin.price(count, round);
        standing.map_or(price, |it| margin.kinder(it, price))
    };
    deal.round = earlier.map_or(0, |it| it.round);
    let settled = |is_firm| {
        if is_firm {
            Outcome::Agreed
        } else {
            Outcome::Quote
        }
    };
    let (mut outcome, mut price) = match bid.price {
        Some(price) if margin.is_too_generous(count, price) => (Outcome::Plenty, own(deal.round)),
        Some(price) if margin.allows(count, price) => (settled(bid.is_firm), price),
        None if !bid.wants_better => match standing {
            Some(price) => (settled(bid.is_firm), price),
            None => (Outcome::Quote, own(deal.round)),
        },
        _ => {
            deal.round = earlier.map_or(0, |it| it.round.saturating_add(1).min(LAST_ROUND));
            let is_last = deal.round == LAST_ROUND || standing == Some(own(deal.round));
            (
                if is_last {
                    Outcome::Final
                } else {
                    Outcome::Counter
                },
                own(deal.round),
            )
        }
    };
    let most = match deal.side {
        Side::Sell => means.into(),
        Side::Buy => u128::from(means) * u128::from(count) / price.max(1),
    };
    if most < count.into() {
        price = margin.scale(price, count.into(), most);
        (outcome, deal.count) = (Outcome::Fewer, most as u32);
    }
    let refusal = match (deal.count, u64::try_from(price)) {
        (0, _) if deal.side == Side::Sell => Outcome::Keeping,
        (0, _) => Outcome::Broke,
        (_, Ok(price @ 1..=MAX_PRICE)) => return Bargain::on(outcome, Deal { price, ..deal }),
        _ => Outcome::Unpriced,
    };
    Bargain::refusal(refusal, Some(deal.side), Some(deal.item))
}
