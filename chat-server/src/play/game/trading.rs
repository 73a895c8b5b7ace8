//! The trade window: a bot's offer waits in it until the visitor answers or it expires.

use botchat_core::message::{Action, ActionFailed};
use botchat_core::{ActorUpdate, Event};
use serde_json::{Value, json};

use super::Game;
use crate::play::Trade;

/// How close a visitor must be to the bot to accept.
const TRADE_DISTANCE: f32 = 6.0;

pub(super) struct Offer {
    /// The page sends it back, so that nobody accepts an offer that has just replaced the one that they read.
    number: u64,
    pub trade: Trade,
    expires_at: u64,
}

impl Game {
    pub(super) fn open_offer(&mut self, action: &Action) {
        let Some(trade) = Trade::of(action, self.money()) else {
            let failure = ActionFailed::new(&action.from, &action.to, &action.action);
            return self.report(Event::ActionFailed(failure));
        };
        // The engine holds the bot's goods back from other players for just this long.
        let settings = self.engine.settings();
        let open_ticks = settings.question_ms.div_ceil(settings.tick_ms);
        self.offer_count += 1;
        let offer = Offer {
            number: self.offer_count,
            trade,
            expires_at: self.engine.tick_count() + u64::from(open_ticks),
        };
        let replaced = self.offers.insert(action.to.clone(), offer);
        // A bot that makes a new offer knows that its last one is off.
        if let Some(old) = replaced.filter(|old| old.trade.bot != action.from) {
            self.call_off(&old.trade, "declined");
        }
    }

    pub(super) fn answer_offer(
        &mut self,
        id: &str,
        number: u64,
        accepts: bool,
    ) -> Result<(), String> {
        let offer = self.offers.get(id).filter(|offer| offer.number == number);
        let trade = offer.ok_or("That offer is no longer open.")?.trade.clone();
        if accepts && !self.are_near(&trade) {
            return Err("You are too far away to trade.".into());
        }
        self.offers.remove(id);
        if !accepts {
            self.call_off(&trade, "declined");
        } else if let Err(shortfall) = trade.carry_out(&mut self.engine) {
            self.report(trade.failure("short"));
            return Err(format!("The trade is off, as {shortfall}."));
        } else {
            self.show_outcome(&trade, "done");
        }
        Ok(())
    }

    pub(super) fn expire_offers(&mut self) {
        let now = self.engine.tick_count();
        let expired = self
            .offers
            .extract_if(.., |_, offer| offer.expires_at <= now);
        for (_, offer) in expired.collect::<Vec<_>>() {
            self.call_off(&offer.trade, "expired");
        }
    }

    /// What a visitor's trade window shows, if it is open.
    pub(super) fn describe_offer(&self, id: &str) -> Option<Value> {
        let Offer { number, trade, .. } = self.offers.get(id)?;
        Some(json!({ "number": number, "trade": trade, "is_near": self.are_near(trade) }))
    }

    /// Puts items in a visitor's bag.
    pub(super) fn give(&mut self, id: &str, item: &str, count: u32) {
        if let Some(actor) = self.engine.actor(id) {
            let total = actor.item_count(item).saturating_add(count);
            self.report(Event::Player(ActorUpdate::new(id).item(item, total)));
        }
    }

    /// The item that is the game's money.
    pub(super) fn money(&self) -> &str {
        self.engine.content().money_item()
    }

    fn are_near(&self, trade: &Trade) -> bool {
        let pair = self
            .bots
            .get(&trade.bot)
            .zip(self.visitors.get(&trade.player));
        pair.is_some_and(|(bot, visitor)| bot.tile.distance(visitor.tile) <= TRADE_DISTANCE)
    }

    fn call_off(&mut self, trade: &Trade, reason: &str) {
        self.report(trade.failure(reason));
        self.show_outcome(trade, reason);
    }

    fn show_outcome(&self, trade: &Trade, outcome: &str) {
        let message = json!({ "type": "trade", "trade": trade, "outcome": outcome });
        self.show(Some(&trade.player), &message);
    }
}
