//! The demo's state and its tick.

mod bots;
mod clues;
mod groups;
mod hearing;
mod joining;
mod numbering;
mod scenes;
mod trading;
mod visitors;
mod walking;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use botchat_core::{Actor, ActorUpdate, Content, Engine, Event, Settings, Tick, Tile};
use hearing::FreshLine;
use joining::Absentee;
use numbering::Numbering;
use serde_json::{Value, json};
use trading::Offer;
use visitors::Visitor;

use super::catalogue;
use super::map::Map;
use super::walker::Walker;
use crate::llm::Desk;
use crate::teach::{Listener, Review};

pub(super) struct Game {
    pub engine: Engine,
    map: Map,
    /// The events of the scenes that the world was filled from.
    scene: Vec<Event>,
    /// Why the content's own scenes are not those, if they are not.
    scene_trouble: Option<String>,
    bots: BTreeMap<String, Walker>,
    /// For each bot, the `activity` that it has while it is at work.
    jobs: BTreeMap<String, ActorUpdate>,
    spoke_at: BTreeMap<String, u64>,
    /// How every visitor starts.
    newcomer: ActorUpdate,
    visitors: BTreeMap<String, Visitor>,
    absentees: VecDeque<Absentee>,
    /// By their numbers.
    fresh_lines: BTreeMap<u64, FreshLine>,
    /// For each bot that is in a group, the visitor whose group it is.
    groups: BTreeMap<String, String>,
    /// For each visitor, the offer that awaits their answer.
    offers: BTreeMap<String, Offer>,
    offer_count: u64,
    numbering: Numbering,
    listener: Listener,
}

impl Game {
    pub fn new(
        content: Arc<Content>,
        mut settings: Settings,
        review: Arc<Review>,
    ) -> Result<Self, String> {
        settings.trace_chatter = true;
        let seed = chrono::Local::now().timestamp_micros() as u64;
        let mut engine = Engine::with_settings(content.clone(), seed, settings)
            .map_err(|error| error.to_string())?;
        let mut game = Self {
            listener: Listener::new(review, "".into(), &mut engine),
            engine,
            map: Map::of(&content),
            scene: Vec::new(),
            scene_trouble: None,
            bots: BTreeMap::new(),
            jobs: BTreeMap::new(),
            spoke_at: BTreeMap::new(),
            newcomer: ActorUpdate::new(""),
            visitors: BTreeMap::new(),
            absentees: VecDeque::new(),
            fresh_lines: BTreeMap::new(),
            groups: BTreeMap::new(),
            offers: BTreeMap::new(),
            offer_count: 0,
            numbering: Numbering::default(),
        };
        game.load_scenes()?;
        Ok(game)
    }

    pub fn set_content(&mut self, content: Arc<Content>) {
        let phrases = catalogue::phrases(&content);
        if phrases != catalogue::phrases(self.engine.content()) {
            self.show(None, &json!({ "type": "phrases", "phrases": phrases }));
        }
        self.engine.set_content(content);
        self.scene_trouble = self.load_scenes().err();
        if let Some(trouble) = &self.scene_trouble {
            tracing::error!(?trouble, "the playground keeps its old bots");
        }
    }

    /// Runs one tick of the game. `trouble` holds the faults of the last reload, if it failed.
    pub fn tick(&mut self, trouble: &[String], desk: &mut Desk) {
        self.see_off(|visitor| visitor.screen.is_closed());
        self.expire_offers();
        self.move_visitors();
        let mut actors = self.move_bots();
        desk.deliver(&mut self.engine);
        let tick = Tick::new(1).at(chrono::Local::now().to_rfc3339());
        let mut outputs = self.engine.handle(tick).unwrap_or_default();
        self.listener.follow(&mut self.engine, &outputs);
        desk.ask(&mut outputs, &self.engine);
        for output in outputs {
            self.deliver(&output);
        }
        self.fresh_lines.clear();
        let name = |id: &str| self.engine.actor(id).map(|actor| actor.name());
        actors.extend(
            self.visitors
                .iter()
                .map(|(id, visitor)| sprite(id, name(id), "player", visitor.tile, "")),
        );
        let npc = |(id, name)| {
            Some(sprite(
                id,
                Some(name),
                "npc",
                self.engine.npc_place(id)?.1?,
                "",
            ))
        };
        actors.extend(self.engine.content().npcs().filter_map(npc));
        let trouble = (!trouble.is_empty()).then(|| trouble.join("\n"));
        let trouble = trouble.or(self.scene_trouble.clone());
        for (id, visitor) in &self.visitors {
            let carried = self.engine.actor(id).into_iter().flat_map(Actor::items);
            let mut items: BTreeMap<_, _> = carried.filter(|(_, count)| *count > 0).collect();
            let purse =
                json!({ "item": self.money(), "count": items.remove(self.money()).unwrap_or(0) });
            let frame = json!({
                "type": "frame", "tick": self.engine.tick_count(), "actors": actors, "items": items,
                "earnings": visitor.earnings, "in_reach": self.engine.npcs_near(id), "trouble": trouble,
                "purse": purse, "group": self.group_of(id), "offer": self.describe_offer(id),
                "clues": self.describe_clues(id),
            });
            self.show(Some(id), &frame);
        }
    }

    fn report(&mut self, event: Event) {
        if let Err(error) = self.engine.handle(event) {
            tracing::debug!(%error, "the demo sent an event that was refused");
        }
    }

    /// Sends a message to one visitor, or to all if `to` is `None`. A visitor whose queue is full misses it.
    fn show(&self, to: Option<&str>, message: &Value) {
        let visitors = self
            .visitors
            .iter()
            .filter(|(id, _)| to.is_none_or(|to| to == *id));
        for (_, visitor) in visitors {
            let _ = visitor.screen.try_send(message.to_string());
        }
    }
}

fn sprite(id: &str, name: Option<&str>, kind: &str, tile: Tile, doing: &str) -> Value {
    json!({ "id": id, "name": name, "kind": kind, "x": tile.x, "y": tile.y, "doing": doing })
}
