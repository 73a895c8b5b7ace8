//! The demo's players, bots and tick.

use std::collections::BTreeMap;
use std::sync::Arc;

use botchat_core::message::{Action, Interact, QuickChat};
use botchat_core::quick_chat::Direction;
use botchat_core::{ActorUpdate, Chat, Content, Engine, Event, Fact, Host, Output, Settings, Tick, Tile};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::map::Map;
use super::walker::{Task, Walker, step};
use super::{Click, Command, catalogue};
use crate::teach::Unknowns;

/// The scene of `chat`, and the one that fills out its map.
const SCENES: [&str; 2] = ["demo", "village"];
const MAX_VISITOR_COUNT: usize = 32;
/// A bot stays put for this long after it has spoken.
const TALKING_TICKS: u64 = 50;

pub(super) struct Game {
    pub engine: Engine,
    map: Map,
    bots: BTreeMap<String, Walker>,
    spoke_at: BTreeMap<String, u64>,
    /// How every visitor starts.
    newcomer: ActorUpdate,
    visitors: BTreeMap<String, Visitor>,
    line_count: u64,
    /// The number of each line whose trace is still to come.
    untraced: Vec<String>,
    unknowns: Arc<Unknowns>,
}

struct Visitor {
    screen: mpsc::Sender<String>,
    tile: Tile,
    goal: Tile,
    /// What to do on reaching an NPC.
    click: Option<Click>,
}

impl Game {
    pub fn new(content: Arc<Content>, settings: Settings, unknowns: Arc<Unknowns>) -> Result<Self, String> {
        let seed = chrono::Local::now().timestamp_micros() as u64;
        let mut engine =
            Engine::with_settings(content.clone(), seed, settings).map_err(|error| error.to_string())?;
        let (map, mut bots, mut newcomer) = (Map::of(&content), BTreeMap::new(), None);
        for event in SCENES.iter().flat_map(|name| content.scene(name)).flatten() {
            if let Event::Player(player) = event {
                newcomer.get_or_insert(player.clone());
                continue;
            }
            engine.handle(event.clone()).map_err(|error| format!("in the demo's scene: {error}"))?;
            if let Event::Bot(bot) = event
                && let Some(bot) = engine.actor(&bot.id)
                && let Some(home) = bot.tile()
            {
                // The first is the one that a newcomer meets, so it stays the longest.
                let offset = if bots.is_empty() { 1000 } else { 11 * bots.len() as u32 };
                bots.insert(
                    bot.id().to_owned(),
                    Walker::new(home, bot.activity("skill").map(String::from), offset),
                );
            }
        }
        let mut host = Host::default();
        host.places = Some(map.place_ids());
        engine.handle(host).map_err(|error| error.to_string())?;
        let newcomer = newcomer.ok_or("the playground needs the `demo` pack's scene, with a player")?;
        let (spoke_at, visitors, line_count, untraced) = Default::default();
        Ok(Self { engine, map, bots, spoke_at, newcomer, visitors, line_count, untraced, unknowns })
    }

    pub fn join(&mut self, number: u64, screen: mpsc::Sender<String>) {
        let mut player = self.newcomer.clone();
        player.id = visitor_id(number);
        if !self.visitors.is_empty() {
            player = player.name(format!("Guest{number}"));
        }
        let (id, tile) = (player.id.clone(), player.tile.flatten().unwrap_or(self.map.clamp(0.0, 0.0)));
        let tile = self.map.clamp(tile.x - (self.visitors.len() % 4) as f32, tile.y);
        if self.visitors.len() >= MAX_VISITOR_COUNT
            || self.engine.handle(Event::Player(player.tile(tile))).is_err()
        {
            let _ =
                screen.try_send(json!({ "type": "error", "message": "the demo world is full" }).to_string());
            return;
        }
        let mut welcome = self.map.describe();
        (welcome["type"], welcome["you"], welcome["tick_ms"]) =
            ("welcome".into(), id.as_str().into(), self.engine.settings().tick_ms.into());
        welcome["phrases"] = catalogue::phrases(self.engine.content());
        self.visitors.insert(id.clone(), Visitor { screen, tile, goal: tile, click: None });
        self.show(Some(&id), &welcome);
    }

    pub fn obey(&mut self, number: u64, command: Command) {
        let id = visitor_id(number);
        if let Err(message) = self.try_obey(&id, command) {
            self.show(Some(&id), &json!({ "type": "error", "message": message }));
        }
    }

    pub fn tick(&mut self) {
        let gone: Vec<_> = self.visitors.extract_if(.., |_, visitor| visitor.screen.is_closed()).collect();
        gone.into_iter().for_each(|(id, _)| self.report(Event::forget(id)));
        self.move_visitors();
        let mut actors = self.move_bots();
        for output in
            self.engine.handle(Tick::new(1).at(chrono::Local::now().to_rfc3339())).unwrap_or_default()
        {
            self.deliver(&output);
        }
        let name = |id: &str| self.engine.actor(id).map(|actor| actor.name());
        actors.extend(
            self.visitors.iter().map(|(id, visitor)| sprite(id, name(id), "player", visitor.tile, "")),
        );
        let npc = |(id, name)| Some(sprite(id, Some(name), "npc", self.engine.npc_place(id)?.1?, ""));
        actors.extend(self.engine.content().npcs().filter_map(npc));
        for id in self.visitors.keys().cloned().collect::<Vec<_>>() {
            let items: BTreeMap<_, _> = self
                .engine
                .actor(&id)
                .iter()
                .flat_map(|actor| actor.items())
                .filter(|item| item.1 > 0)
                .collect();
            let frame = json!({ "type": "frame", "actors": actors, "items": items });
            self.show(Some(&id), &frame);
        }
    }

    fn try_obey(&mut self, id: &str, command: Command) -> Result<(), String> {
        let visitor = self.visitors.get_mut(id).ok_or("you are not in the world")?;
        let line = (self.line_count + 1).to_string();
        let (event, text): (Event, _) = match command {
            Command::Walk { x, y } => {
                (visitor.goal, visitor.click) = (self.map.clamp(x, y), None);
                return Ok(());
            }
            Command::Interact(click) => {
                self.engine.npc_place(&click.to).ok_or("there is no such NPC")?;
                visitor.click = Some(click);
                return Ok(());
            }
            Command::Inspect { id: bot } => {
                self.show(
                    Some(id),
                    &catalogue::inspect(&self.engine, &bot, id).ok_or("there is no such bot")?,
                );
                return Ok(());
            }
            Command::Chat { text } => {
                let mut chat = Chat::new(id, &text).traced();
                chat.channel = Some(line.clone());
                (chat.into(), text)
            }
            Command::QuickChat { phrase, values } => {
                let book = self.engine.content().phrase_book();
                let found = book.get(phrase).ok_or("there is no such phrase")?;
                let data = found.encode(&values, Direction::ToServer).map_err(|error| error.to_string())?;
                let mut chat = QuickChat::new(id, phrase, data).traced();
                chat.channel = Some(line.clone());
                let text = self.engine.shown_text(&chat).map_err(|error| error.to_string())?;
                (chat.into(), text)
            }
        };
        self.engine.handle(event).map_err(|error| error.to_string())?;
        self.line_count += 1;
        self.show(None, &json!({ "type": "heard", "line": line, "from": id, "text": text }));
        self.untraced.push(line);
        Ok(())
    }

    fn move_visitors(&mut self) {
        let mut events = Vec::new();
        for (id, visitor) in &mut self.visitors {
            let npc = visitor.click.as_ref().and_then(|click| self.engine.npc_place(&click.to)?.1);
            let is_beside =
                |tile: Tile| npc.is_none_or(|npc| (npc.x - tile.x).abs() + (npc.y - tile.y).abs() <= 1.0);
            if let Some(npc) = npc {
                visitor.goal =
                    if is_beside(visitor.tile) { visitor.tile } else { Tile::new(npc.x, npc.y - 1.0) };
            }
            visitor.tile = step(step(visitor.tile, visitor.goal), visitor.goal);
            events.push(Event::Player(ActorUpdate::new(id).tile(visitor.tile)));
            let click = visitor.click.take_if(|_| is_beside(visitor.tile));
            events.extend(click.map(|Click { to, verb, value }| Interact::new(id, to, verb, value).into()));
        }
        events.into_iter().for_each(|event| self.report(event));
    }

    fn move_bots(&mut self) -> Vec<Value> {
        let (bank, now, mut sprites) = (self.map.bank(), self.engine.tick_count(), Vec::new());
        for (index, (id, bot)) in self.bots.iter_mut().enumerate() {
            let booth = bank
                .and_then(|bank| bank.tile())
                .map_or(bot.tile, |tile| Tile::new(tile.x + (index % 5) as f32 - 2.0, tile.y - 2.0));
            let is_talking = self.spoke_at.get(id).is_some_and(|at| now - at < TALKING_TICKS);
            let doing =
                bot.advance(booth, is_talking, |player| Some(self.visitors.get(player)?.tile)).to_owned();
            let destination = match &bot.task {
                Task::Lead { place, .. } => Some(place.as_str()),
                Task::Bank => bank.map(|bank| bank.id()),
                _ => None,
            };
            let mut update = ActorUpdate::new(id).tile(bot.tile);
            update.facts = Some(Some([("destination".into(), destination.map(Fact::from))].into()));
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

    fn deliver(&mut self, output: &Output) {
        let mut shown = json!(output);
        let is_public = match output {
            Output::Say(say) if say.npc.is_none() => {
                self.spoke_at.insert(say.from.clone(), say.tick);
                true
            }
            Output::Trace(trace) => {
                shown["line"] = self.untraced.drain(..self.untraced.len().min(1)).next().into();
                if trace.intent == "unknown" {
                    self.unknowns.add(&trace.text, &trace.tokens.join(" "));
                }
                true
            }
            Output::Action(action) => {
                self.carry_out(action);
                false
            }
            _ => false,
        };
        if is_public || output.player().is_some() {
            self.show(output.player().filter(|_| !is_public), &shown);
        }
    }

    fn carry_out(&mut self, action: &Action) -> Option<()> {
        let text = |key: &str| {
            if let Some(Fact::Text(text)) = action.args.get(key) { Some(text.clone()) } else { None }
        };
        let player = action.to.clone();
        let task = match action.action.as_str() {
            "follow" => Task::Follow { player },
            "lead" => Task::Lead { player, tile: self.map.tile_of(&text("place")?)?, place: text("place")? },
            "stop" => Task::Linger,
            "replan" => Task::Work,
            "trade" => {
                let (item, actor) = (text("give")?, self.engine.actor(&player)?);
                self.report(Event::Player(
                    ActorUpdate::new(player).item(&item, actor.item_count(&item).saturating_add(1)),
                ));
                return Some(());
            }
            _ => return None,
        };
        self.bots.get_mut(&action.from).map(|bot| bot.start(task))
    }

    fn report(&mut self, event: Event) {
        if let Err(error) = self.engine.handle(event) {
            tracing::debug!(%error, "the demo sent an event that was refused");
        }
    }

    /// Shows one visitor, or all. One that is too slow to read misses it.
    fn show(&self, to: Option<&str>, message: &Value) {
        let visitors = self.visitors.iter().filter(|(id, _)| to.is_none_or(|to| to == *id));
        visitors.for_each(|(_, visitor)| _ = visitor.screen.try_send(message.to_string()));
    }
}

fn visitor_id(number: u64) -> String {
    format!("visitor-{number}")
}

fn sprite(id: &str, name: Option<&str>, kind: &str, tile: Tile, doing: &str) -> Value {
    json!({ "id": id, "name": name, "kind": kind, "x": tile.x, "y": tile.y, "doing": doing })
}
