//! The people who play, and the commands that their pages send.

use std::collections::BTreeMap;

use botchat_core::message::{Interact, QuickChat};
use botchat_core::quick_chat::Direction;
use botchat_core::{Chat, Fact, Tile};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::Game;
use super::walking::{Course, Deed};
use crate::play::{Click, Command, Visit, catalogue};

pub(super) struct Visitor {
    pub visit: Visit,
    pub screen: mpsc::Sender<String>,
    pub tile: Tile,
    pub course: Course,
    /// The totals of the visitor's rewards other than money, such as `experience`.
    pub earnings: BTreeMap<String, i64>,
    /// The latest line from an NPC.
    pub last_told: Option<Value>,
    /// For each clue, the line that revealed it.
    pub testimony: BTreeMap<String, Value>,
}

impl Visitor {
    pub fn new(visit: Visit, screen: mpsc::Sender<String>, tile: Tile) -> Self {
        Self {
            visit,
            screen,
            tile,
            course: Course::To(tile),
            earnings: BTreeMap::new(),
            last_told: None,
            testimony: BTreeMap::new(),
        }
    }
}

impl Game {
    pub fn obey(&mut self, number: u64, command: Command) {
        let sender = self.visitors.iter().find(|it| it.1.visit.number == number);
        if let Some(id) = sender.map(|(id, _)| id.clone())
            && let Err(message) = self.try_obey(&id, command)
        {
            self.show_error(&id, &message);
        }
    }

    pub(super) fn show_error(&self, id: &str, message: &str) {
        self.show(Some(id), &json!({ "type": "error", "message": message }));
    }

    fn try_obey(&mut self, id: &str, command: Command) -> Result<(), String> {
        if let Command::Meet { id: other } = &command {
            self.tile_of(other).ok_or("there is nobody by that id")?;
        }
        let visitor = self
            .visitors
            .get_mut(id)
            .ok_or("you are not in the world")?;
        match command {
            Command::Walk { x, y } => visitor.course = Course::To(self.map.clamp(x, y)),
            Command::Step { east, north } => {
                let from = match visitor.course {
                    Course::Steps(goal) => goal,
                    _ => visitor.tile,
                };
                visitor.course = Course::Steps(self.map.clamp(from.x + east, from.y + north));
            }
            Command::Meet { id: other } => visitor.course = Course::Meet(other),
            Command::Interact(Click { to, verb, value }) => {
                self.engine.npc_place(&to).ok_or("there is no such NPC")?;
                let event = Interact::new(id, &to, verb, value).into();
                let deeds = vec![Deed { event, line: None }];
                visitor.course = Course::Call { npc: to, deeds };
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
}
