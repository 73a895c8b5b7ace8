//! Moves the bots, and does what the engine asks of the game.

use botchat_core::message::{Action, ActionEnded};
use botchat_core::{Actor, ActorUpdate, Event, Fact, Tile};
use serde_json::Value;

use super::{Game, sprite};
use crate::play::walker::Task;

/// What the game does for bots. The page shows an `emote`, and the engine itself keeps to an `ignore`.
pub(super) const ACTIONS: [&str; 10] = [
    "follow",
    "lead",
    "stop",
    "replan",
    "ignore",
    "emote",
    "join_group",
    "invite",
    "leave_group",
    "offer",
];

/// A bot stays put for this long after it has spoken.
const TALKING_TICKS: u64 = 50;
/// A bot at work gathers one of its product this often, until it has `FULL_STOCK`.
const GATHERING_TICKS: u64 = 20;
const FULL_STOCK: u32 = 60;

impl Game {
    /// Moves every bot for one tick, and returns their sprites.
    pub(super) fn move_bots(&mut self) -> Vec<Value> {
        let bank = self.map.bank();
        let now = self.engine.tick_count();
        let mut sprites = Vec::new();
        for (index, (id, bot)) in self.bots.iter_mut().enumerate() {
            let booth = bank.and_then(|bank| bank.tile()).map_or(bot.tile, |tile| {
                Tile::new(tile.x + (index % 5) as f32 - 2.0, tile.y - 2.0)
            });
            let has_spoken = self
                .spoke_at
                .get(id)
                .is_some_and(|at| now - at < TALKING_TICKS);
            let is_trading = self.offers.values().any(|offer| offer.trade.bot == *id);
            let ending = bot.advance(booth, has_spoken || is_trading, |player| {
                Some(self.visitors.get(player)?.tile)
            });
            let destination = match &bot.task {
                Task::Lead { place, .. } => Some(place.as_str()),
                Task::Bank => bank.map(|bank| bank.id()),
                _ => None,
            };
            let mut update = ActorUpdate::new(id).tile(bot.tile);
            let job = self.jobs.get(id).filter(|_| bot.is_at_work());
            update.activity = job.map_or(Some(None), |job| job.activity.clone());
            update.facts = Some(Some(
                [("destination".into(), destination.map(Fact::from))].into(),
            ));
            if now.is_multiple_of(GATHERING_TICKS)
                && let Some((product, count)) = self.engine.actor(id).and_then(gathered)
            {
                update = update.item(product, count);
            }
            let _ = self.engine.handle(Event::Bot(update));
            if let Some(ending) = ending {
                let ended = ActionEnded::new(id, ending.action).reason(ending.reason);
                let _ = self.engine.handle(Event::ActionEnded(ended));
            }
            let name = self.engine.actor(id).map(Actor::name);
            sprites.push(sprite(id, name, "bot", bot.tile, bot.doing(booth)));
        }
        sprites
    }

    pub(super) fn carry_out(&mut self, action: &Action) -> Option<()> {
        let text = |key: &str| {
            if let Some(Fact::Text(text)) = action.args.get(key) {
                Some(text.clone())
            } else {
                None
            }
        };
        let player = action.to.clone();
        let bot = self.bots.get_mut(&action.from);
        match action.action.as_str() {
            "follow" => bot?.start(Task::Follow { player }),
            "lead" => bot?.start(Task::Lead {
                player,
                tile: self.map.stand(&text("place")?)?,
                place: text("place")?,
            }),
            "stop" => bot?.start(Task::Linger),
            // A bot on an errand finds its way afresh on every tick.
            "replan" => bot.filter(|bot| !bot.is_on_errand())?.start(Task::Work),
            // A bot invites only a player who has asked, so the player joins at once.
            "join_group" | "invite" => drop(self.groups.insert(action.from.clone(), player)),
            "leave_group" => drop(self.groups.remove(&action.from)),
            "offer" => self.open_offer(action),
            "trade" => self.give(&player, &text("give")?, 1),
            "reward" => self.reward(&player, &action.args),
            _ => {}
        }
        Some(())
    }
}

/// What a bot is gathering, and how many it has with one more. Returns `None` if it has no room.
fn gathered(bot: &Actor) -> Option<(&str, u32)> {
    let product = bot.activity("product")?;
    let count = bot.item_count(product);
    (count < FULL_STOCK).then(|| (product, count + 1))
}
