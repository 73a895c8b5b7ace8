//! Fills the demo world from the packs' scenes, at the start and when a reload changes them.

use std::sync::Arc;

use botchat_core::{ActorUpdate, Content, Engine, Event, EventError, Host};

use super::{Game, bots};
use crate::play::levels;
use crate::play::walker::Walker;

/// The scene that `botchat chat` uses, and the one that fills out the rest of the map.
const SCENES: [&str; 2] = ["demo", "village"];
/// The first bot is the one that a newcomer meets, so it stays at its work the longest.
const FIRST_BOTS_OFFSET: u32 = 1000;

impl Game {
    /// Brings the world in line with the content's scenes. A bot whose entry has not changed stays as it is.
    /// Nothing changes if the engine would refuse any of them.
    pub(super) fn load_scenes(&mut self) -> Result<(), String> {
        let content = self.engine.content().clone();
        let scenes = SCENES.iter().flat_map(|name| content.scene(name));
        let events: Vec<_> = scenes.flatten().cloned().collect();
        if events == self.scene && !events.is_empty() {
            return Ok(());
        }
        let mut players = events.iter().filter_map(|event| match event {
            Event::Player(player) => Some(player),
            _ => None,
        });
        let newcomer = players.next();
        let newcomer =
            newcomer.ok_or("the playground needs the `demo` pack's scene, with a player")?;
        let refusal = |error: EventError| format!("in the playground's scenes: {error}");
        self.rehearse(&events, content.clone()).map_err(refusal)?;

        let is_unchanged = |id: &str| updates_of(id, &events).eq(updates_of(id, &self.scene));
        let (staying, leaving): (Vec<_>, Vec<_>) = (self.scene.iter())
            .filter_map(|event| Some(bot_of(event)?.id.clone()))
            .partition(|id| is_unchanged(id));
        for id in leaving {
            self.dismiss_bot(&id);
        }
        for event in &events {
            match event {
                Event::Player(_) => {}
                Event::Bot(update) if staying.contains(&update.id) => {}
                Event::Bot(update) => self.add_bot(update).map_err(refusal)?,
                _ => drop(self.engine.handle(event.clone()).map_err(refusal)?),
            }
        }
        let mut host = Host::with_actions(bots::ACTIONS).acks();
        host.places = Some(self.map.place_ids());
        self.engine.handle(host).map_err(refusal)?;
        self.newcomer = newcomer.clone();
        self.scene = events;
        Ok(())
    }

    fn rehearse(&self, events: &[Event], content: Arc<Content>) -> Result<(), EventError> {
        let settings = self.engine.settings().clone();
        let stage = Engine::with_settings(content.clone(), 0, settings);
        let mut stage = stage.unwrap_or_else(|_| Engine::new(content, 0));
        let mut staged = events.iter().filter(|it| !matches!(it, Event::Player(_)));
        staged.try_for_each(|event| stage.handle(event.clone()).map(drop))
    }

    fn add_bot(&mut self, update: &ActorUpdate) -> Result<(), EventError> {
        self.engine.handle(Event::Bot(update.clone()))?;
        let bot = self.engine.actor(&update.id);
        let Some((bot, home)) = bot.and_then(|bot| Some((bot, bot.tile()?))) else {
            return Ok(());
        };
        let offset = match self.bots.len() {
            0 => FIRST_BOTS_OFFSET,
            count => 11 * count as u32,
        };
        let walker = Walker::new(home, bot.activity("skill").map(String::from), offset);
        self.bots.insert(bot.id().to_owned(), walker);
        let mut job = ActorUpdate::new(bot.id());
        job.activity = update.activity.clone();
        self.jobs.insert(bot.id().to_owned(), job);
        let levels = levels::missing(bot, self.engine.content());
        self.engine.handle(Event::Bot(levels)).map(drop)
    }

    fn dismiss_bot(&mut self, id: &str) {
        self.bots.remove(id);
        self.jobs.remove(id);
        self.spoke_at.remove(id);
        self.groups.remove(id);
        self.offers.retain(|_, offer| offer.trade.bot != id);
        self.report(Event::leave(id));
    }
}

fn bot_of(event: &Event) -> Option<&ActorUpdate> {
    match event {
        Event::Bot(update) => Some(update),
        _ => None,
    }
}

fn updates_of<'a>(id: &'a str, events: &'a [Event]) -> impl Iterator<Item = &'a ActorUpdate> {
    events
        .iter()
        .filter_map(bot_of)
        .filter(move |it| it.id == id)
}
