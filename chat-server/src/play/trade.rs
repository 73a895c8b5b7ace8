//! The trade that an `offer` action asks for.

use botchat_core::message::{Action, ActionFailed};
use botchat_core::{Actor, ActorUpdate, Engine, Event, Fact};
use serde::Serialize;

/// An exchange of goods between a bot and a player, for a host that keeps their items only in the engine, as
/// the demo hosts do. A real game has a trade of its own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Trade {
    /// The bot that made the offer.
    pub bot: String,
    /// The player that it was made to.
    pub player: String,
    /// What the player would hand over.
    pub gives: Goods,
    /// What the player would receive.
    pub gets: Goods,
}

/// Some of one item, which may be the game's money.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Goods {
    /// The item's id.
    pub item: String,
    /// How many. A gift is paid for with none.
    pub count: u32,
}

/// One side of a trade does not have what it must hand over.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{name} does not have {} {}", .goods.count, .goods.item.replace('_', " "))]
#[non_exhaustive]
pub struct Shortfall {
    /// The name of the bot or the player.
    pub name: String,
    /// What they must hand over.
    pub goods: Goods,
}

impl Trade {
    /// Reads an `offer`, to be paid in the item `money`. Returns `None` if its arguments make no trade.
    pub fn of(offer: &Action, money: &str) -> Option<Self> {
        let text = |key: &str| match offer.args.get(key)? {
            Fact::Text(text) => Some(text.as_str()),
            _ => None,
        };
        let number = |key: &str| match offer.args.get(key)? {
            Fact::Integer(number) => u32::try_from(*number).ok(),
            _ => None,
        };
        let wares = Goods {
            item: text("item").filter(|item| *item != money)?.into(),
            count: number("count").filter(|count| *count > 0)?,
        };
        let payment = Goods {
            item: money.into(),
            count: number("price")?,
        };
        let (gives, gets) = match text("side")? {
            "sell" => (payment, wares),
            "buy" => (wares, payment),
            _ => return None,
        };
        Some(Self {
            bot: offer.from.clone(),
            player: offer.to.clone(),
            gives,
            gets,
        })
    }

    /// Moves the goods both ways, or moves nothing if either side is short.
    pub fn carry_out(&self, engine: &mut Engine) -> Result<(), Shortfall> {
        let bot = swap(engine, &self.bot, &self.gets, &self.gives)?;
        let player = swap(engine, &self.player, &self.gives, &self.gets)?;
        for update in [Event::Bot(bot), Event::Player(player)] {
            if let Err(error) = engine.handle(update) {
                tracing::warn!(%error, "the items of a trade were refused");
            }
        }
        Ok(())
    }

    /// The event that tells the bot that the trade did not happen. Its rules see `reason` as `event.reason`.
    pub fn failure(&self, reason: &str) -> Event {
        let mut failure = ActionFailed::new(&self.bot, &self.player, "offer");
        failure.args.insert("reason".into(), reason.into());
        Event::ActionFailed(failure)
    }
}

/// Returns the items that an actor has after its side of a trade.
fn swap(engine: &Engine, id: &str, gives: &Goods, gets: &Goods) -> Result<ActorUpdate, Shortfall> {
    let actor = engine.actor(id);
    let held = |goods: &Goods| actor.map_or(0, |actor| actor.item_count(&goods.item));
    let left = actor.and(held(gives).checked_sub(gives.count));
    let left = left.ok_or_else(|| Shortfall {
        name: actor.map_or(id, Actor::name).into(),
        goods: gives.clone(),
    })?;
    Ok(ActorUpdate::new(id)
        .item(&gives.item, left)
        .item(&gets.item, held(gets).saturating_add(gets.count)))
}
