//! Moves the bots, and does what the engine asks of the game.

use botchat_core::message::Action;
use botchat_core::{ActorUpdate, Event, Fact, Tile};
use serde_json::Value;

use super::{Game, sprite};
use crate::play::walker::Task;

/// A bot stays put for this long after it has spoken.
const TALKING_TICKS: u64 = 50;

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
            let is_talking = self
                .spoke_at
                .get(id)
                .is_some_and(|at| now - at < TALKING_TICKS);
            let doing = bot
                .advance(booth, is_talking, |player| {
                    Some(self.visitors.get(player)?.tile)
                })
                .to_owned();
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
            let _ = self.engine.handle(Event::Bot(update));
            sprites.push(sprite(
                id,
                self.engine.actor(id).map(|actor| actor.name()),
                "bot",
                bot.tile,
                &doing,
            ));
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
        let task = match action.action.as_str() {
            "follow" => Task::Follow { player },
            "lead" => Task::Lead {
                player,
                tile: self.map.stand(&text("place")?)?,
                place: text("place")?,
            },
            "stop" => Task::Linger,
            "replan" => Task::Work,
            "trade" => {
                let item = text("give")?;
                let actor = self.engine.actor(&player)?;
                self.report(Event::Player(
                    ActorUpdate::new(player).item(&item, actor.item_count(&item).saturating_add(1)),
                ));
                return Some(());
            }
            "reward" => {
                self.visitors.get_mut(&player)?.earn(&action.args);
                return Some(());
            }
            _ => return None,
        };
        self.bots.get_mut(&action.from).map(|bot| bot.start(task))
    }
}
