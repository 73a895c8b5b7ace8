//! Carries out the actions that change the player's bag or group.

use anyhow::Result;
use botchat_core::message::{Action, ActionFailed};
use botchat_core::{Actor, ActorUpdate, Event, Fact};
use botchat_server::Trade;

use super::Session;

impl Session {
    /// Returns a line that says what has changed, if the action has one of its own.
    pub(super) async fn carry_out(&mut self, action: &Action) -> Result<Option<String>> {
        match action.action.as_str() {
            "move" => self.host.follow_move(action),
            "trade" => self.take_from_npc(action).await?,
            "offer" => return Ok(Some(self.trade(action).await?)),
            "join_group" | "invite" => {
                self.group.insert(action.from.clone());
                return Ok(Some(self.describe_group()));
            }
            "leave_group" => {
                self.group.remove(&action.from);
                return Ok(Some(self.describe_group()));
            }
            _ => {}
        }
        Ok(None)
    }

    /// A line that lists the player's items.
    pub(super) async fn bag(&self) -> Result<String> {
        let player = self.player.clone();
        let items: Vec<_> = self
            .world
            .with_engine(move |engine| {
                let items = engine.actor(&player).into_iter().flat_map(Actor::items);
                let held = items.filter(|(_, count)| *count > 0);
                held.map(|(item, count)| counted(item, count)).collect()
            })
            .await?;
        Ok(if items.is_empty() {
            "* You have nothing.".into()
        } else {
            format!("* You have {}.", items.join(", "))
        })
    }

    /// The engine has already taken what the NPC accepts.
    async fn take_from_npc(&self, action: &Action) -> Result<()> {
        let Some(Fact::Text(item)) = action.args.get("give").cloned() else {
            return Ok(());
        };
        let player = self.player.clone();
        let handed = self.world.with_engine(move |engine| {
            let held = engine.actor(&player).map_or(0, |you| you.item_count(&item));
            let update = ActorUpdate::new(player).item(&item, held.saturating_add(1));
            engine.handle(Event::Player(update))
        });
        handed.await??;
        Ok(())
    }

    /// The player has agreed in chat, so there is no window in which to accept.
    async fn trade(&self, offer: &Action) -> Result<String> {
        let action = offer.clone();
        let attempt = self.world.with_engine(move |engine| {
            let trade = Trade::of(&action, engine.content().money_item())?;
            Some((trade.carry_out(engine), trade))
        });
        let (failure, cause) = match attempt.await? {
            Some((Ok(()), Trade { gives, gets, .. })) => {
                let [gives, gets] = [gives, gets].map(|goods| counted(&goods.item, goods.count));
                let (name, bag) = (self.name(&offer.from), self.bag().await?);
                return Ok(format!("* You give {name} {gives}, and get {gets}.\n{bag}"));
            }
            Some((Err(shortfall), trade)) => (trade.failure("short"), shortfall.to_string()),
            None => (
                Event::ActionFailed(ActionFailed::new(&offer.from, &offer.to, &offer.action)),
                "the offer needs a side, an item, a count and a price".into(),
            ),
        };
        self.world.send(failure).await??;
        Ok(format!("* The trade is off, as {cause}."))
    }

    fn describe_group(&self) -> String {
        let names: Vec<_> = self.group.iter().map(|bot| self.name(bot)).collect();
        if names.is_empty() {
            "* You are no longer in a group.".into()
        } else {
            format!("* You are in a group with {}.", names.join(", "))
        }
    }
}

fn counted(item: &str, count: u32) -> String {
    format!("{count} {}", item.replace('_', " "))
}
