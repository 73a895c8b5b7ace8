//! The people who play: joining, walking and talking.

use std::collections::BTreeMap;

use botchat_core::message::{Interact, QuickChat, Verb};
use botchat_core::quick_chat::Direction;
use botchat_core::{ActorUpdate, Chat, Engine, Event, Fact, Tile};
use serde_json::json;
use tokio::sync::mpsc;

use super::Game;
use crate::play::map::in_front_of;
use crate::play::walker::step;
use crate::play::{Address, Click, Command, catalogue, levels};

const MAX_VISITOR_COUNT: usize = 32;

pub(super) struct Visitor {
    pub screen: mpsc::Sender<String>,
    pub tile: Tile,
    goal: Tile,
    /// What to do on reaching an NPC.
    click: Option<Click>,
    /// The totals of the visitor's rewards other than money, such as `experience`.
    pub earnings: BTreeMap<String, i64>,
}

impl Game {
    pub fn join(&mut self, number: u64, screen: mpsc::Sender<String>) {
        let mut player = self.newcomer.clone();
        player.id = visitor_id(number);
        if !self.visitors.is_empty() {
            player = player.name(format!("Guest{number}"));
        }
        let id = player.id.clone();
        let tile = player.tile.flatten().unwrap_or(self.map.clamp(0.0, 0.0));
        let tile = self
            .map
            .clamp(tile.x - (self.visitors.len() % 4) as f32, tile.y);
        if self.visitors.len() >= MAX_VISITOR_COUNT
            || self
                .engine
                .handle(Event::Player(player.tile(tile)))
                .is_err()
        {
            let _ = screen.try_send(
                json!({ "type": "error", "message": "the demo world is full" }).to_string(),
            );
            return;
        }
        if let Some(actor) = self.engine.actor(&id) {
            self.report(Event::Player(levels::missing(actor, self.engine.content())));
        }
        let mut welcome = self.map.describe();
        welcome["type"] = "welcome".into();
        welcome["you"] = id.as_str().into();
        welcome["tick_ms"] = self.engine.settings().tick_ms.into();
        welcome["max_chat_length"] = self.engine.settings().max_chat_length.into();
        welcome["channels"] = json!(self.newcomer.channels.clone().flatten().unwrap_or_default());
        welcome["phrases"] = catalogue::phrases(self.engine.content());
        self.visitors.insert(
            id.clone(),
            Visitor {
                screen,
                tile,
                goal: tile,
                click: None,
                earnings: BTreeMap::new(),
            },
        );
        self.show(Some(&id), &welcome);
    }

    pub fn obey(&mut self, number: u64, command: Command) {
        let id = visitor_id(number);
        if let Err(message) = self.try_obey(&id, command) {
            self.show(Some(&id), &json!({ "type": "error", "message": message }));
        }
    }

    fn try_obey(&mut self, id: &str, command: Command) -> Result<(), String> {
        let visitor = self
            .visitors
            .get_mut(id)
            .ok_or("you are not in the world")?;
        match command {
            Command::Walk { x, y } => {
                visitor.goal = self.map.clamp(x, y);
                visitor.click = None;
            }
            Command::Interact(click) => {
                self.engine
                    .npc_place(&click.to)
                    .ok_or("there is no such NPC")?;
                visitor.click = Some(click);
            }
            Command::Inspect { id: bot } => {
                self.show(
                    Some(id),
                    &catalogue::inspect(&self.engine, &bot, id).ok_or("there is no such bot")?,
                );
            }
            Command::AnswerOffer { number, accepts } => self.answer_offer(id, number, accepts)?,
            Command::LeaveGroup => self.disband(id),
            Command::Chat { text, address } => {
                let mut chat = Chat::new(id, &text).traced();
                (chat.channel, chat.to) = (address.channel.clone(), address.to.clone());
                self.speak(id, chat.into(), &text, address)?;
            }
            Command::QuickChat {
                phrase,
                values,
                address,
            } => {
                let book = self.engine.content().phrase_book();
                let found = book.get(phrase).ok_or("there is no such phrase")?;
                let data = found
                    .encode(&values, Direction::ToServer)
                    .map_err(|error| error.to_string())?;
                let mut chat = QuickChat::new(id, phrase, data).traced();
                (chat.channel, chat.to) = (address.channel.clone(), address.to.clone());
                let text = self
                    .engine
                    .shown_text(&chat)
                    .map_err(|error| error.to_string())?;
                self.speak(id, chat.into(), &text, address)?;
            }
        }
        Ok(())
    }

    /// Hands the engine a visitor's line, and shows it to those who may read it.
    fn speak(
        &mut self,
        id: &str,
        event: Event,
        text: &str,
        address: Address,
    ) -> Result<(), String> {
        let Address { channel, to } = address;
        if channel.is_some() && to.is_some() {
            return Err("a whisper is on no channel".into());
        }
        self.engine
            .handle(event)
            .map_err(|error| error.to_string())?;
        self.listener.follow(&mut self.engine, &[]);
        let is_private = to.is_some();
        let line = self.numbering.add_visitors_line(is_private).to_string();
        let heard = json!({
            "type": "heard", "line": line, "from": id, "text": text, "channel": channel, "to": to, "private": is_private,
        });
        self.show(is_private.then_some(id), &heard);
        Ok(())
    }

    /// Money goes into the visitor's purse, where it can be spent.
    pub(super) fn reward(&mut self, id: &str, reward: &BTreeMap<String, Fact>) {
        for (name, amount) in reward {
            let Fact::Integer(amount) = *amount else {
                continue;
            };
            if name == self.money() {
                self.give(id, name, amount.clamp(0, u32::MAX.into()) as u32);
            } else if let Some(visitor) = self.visitors.get_mut(id) {
                let total = visitor.earnings.entry(name.clone()).or_default();
                *total = total.saturating_add(amount);
            }
        }
    }

    /// A visitor who speaks to an NPC from too far away walks over to it.
    pub(super) fn approach(&mut self, id: &str, npc: &str) {
        if let Some(visitor) = self.visitors.get_mut(id) {
            visitor.click.get_or_insert(Click {
                to: npc.into(),
                verb: Verb::Talk,
                value: String::new(),
            });
        }
    }

    pub(super) fn move_visitors(&mut self) {
        for (id, visitor) in &mut self.visitors {
            let can_reach = |engine: &Engine, click: &Click| {
                let near = engine.npcs_near(id);
                near.iter().any(|npc| npc.eq_ignore_ascii_case(&click.to))
            };
            if let Some(click) = &visitor.click {
                let npc = self.engine.npc_place(&click.to).and_then(|(_, tile)| tile);
                let npc = npc.filter(|_| !can_reach(&self.engine, click));
                visitor.goal = npc.map_or(visitor.tile, in_front_of);
            }
            visitor.tile = step(step(visitor.tile, visitor.goal), visitor.goal);
            let _ = self
                .engine
                .handle(Event::Player(ActorUpdate::new(id).tile(visitor.tile)));
            if let Some(Click { to, verb, value }) = visitor
                .click
                .take_if(|click| can_reach(&self.engine, click))
            {
                // A further step would end the interview that this opens.
                visitor.goal = visitor.tile;
                let _ = self.engine.handle(Interact::new(id, to, verb, value));
            }
        }
    }
}

fn visitor_id(number: u64) -> String {
    format!("visitor-{number}")
}
