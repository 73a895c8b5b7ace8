//! The demo world: a small game that hosts the engine through its public API, as any other would.

mod catalogue;
mod game;
mod levels;
mod map;
mod trade;
mod walker;

use std::sync::Arc;

use botchat_core::Settings;
use botchat_core::message::Verb;
use game::Game;
use serde::Deserialize;
use tokio::sync::{mpsc, oneshot};
pub use trade::{Goods, Shortfall, Trade};

use crate::clock::Clock;
use crate::llm::Desk;
use crate::reload::Reloader;
use crate::teach::Review;

const QUEUE_LENGTH: usize = 256;

/// What a browser sends.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Command {
    Walk {
        x: f32,
        y: f32,
    },
    /// Moves the end of the walk by so many tiles.
    Step {
        east: f32,
        north: f32,
    },
    /// Walks up to a bot or a player.
    Meet {
        id: String,
    },
    Chat {
        text: String,
        #[serde(flatten)]
        address: Address,
    },
    QuickChat {
        phrase: u16,
        values: Vec<u64>,
        #[serde(flatten)]
        address: Address,
    },
    Interact(Click),
    Inspect {
        id: String,
    },
    AnswerOffer {
        number: u64,
        accepts: bool,
    },
    LeaveGroup,
}

/// Where a line is sent. With neither field, it is said to those nearby.
#[derive(Deserialize)]
pub(crate) struct Address {
    channel: Option<String>,
    /// The bot that it is whispered to.
    to: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Click {
    to: String,
    #[serde(default)]
    verb: Verb,
    #[serde(default)]
    value: String,
}

/// One socket's stay in the world.
pub(crate) struct Visit {
    pub number: u64,
    /// A secret that the page has made up. A later visit with the same ticket is the same player.
    pub ticket: Option<u128>,
}

/// A handle to the running demo game. A visitor is known by its number, and leaves by dropping its receiver.
#[derive(Clone)]
pub(crate) struct Playground(mpsc::Sender<Request>);

enum Request {
    Join(Visit, mpsc::Sender<String>),
    Do(u64, Command),
    RemoveAddress(String, oneshot::Sender<String>),
}

impl Playground {
    pub fn start(
        reloader: &Reloader,
        settings: Settings,
        review: Arc<Review>,
        mut desk: Desk,
    ) -> Result<Self, String> {
        let mut content = reloader.content.clone();
        let trouble = reloader.trouble.clone();
        let mut game = Game::new(content.borrow_and_update().clone(), settings, review)?;
        let (requests, mut queue) = mpsc::channel(QUEUE_LENGTH);
        tokio::spawn(async move {
            let mut clock = Clock::start();
            loop {
                let request = tokio::select! {
                    biased;
                    _ = clock.next(&game.engine) => None,
                    request = queue.recv() => match request {
                        None => return,
                        request => request,
                    },
                };
                if content.has_changed().unwrap_or(false) {
                    game.set_content(content.borrow_and_update().clone());
                }
                match request {
                    Some(Request::Join(visit, screen)) => game.join(visit, screen),
                    Some(Request::Do(number, command)) => game.obey(number, command),
                    Some(Request::RemoveAddress(text, reply)) => {
                        drop(reply.send(game.engine.without_address(&text)))
                    }
                    None => game.tick(&trouble.borrow(), &mut desk),
                }
            }
        });
        Ok(Self(requests))
    }

    /// Adds a visitor, and returns the messages to show them. The channel closes if the game turns them away.
    pub async fn join(&self, visit: Visit) -> mpsc::Receiver<String> {
        let (screen, shown) = mpsc::channel(QUEUE_LENGTH);
        let _ = self.0.send(Request::Join(visit, screen)).await;
        shown
    }

    pub async fn send(&self, number: u64, command: Command) {
        let _ = self.0.send(Request::Do(number, command)).await;
    }

    /// The line without the name by which it calls one of the demo's bots.
    pub async fn without_address(&self, text: String) -> String {
        let (reply, answer) = oneshot::channel();
        let _ = self
            .0
            .send(Request::RemoveAddress(text.clone(), reply))
            .await;
        answer.await.unwrap_or(text)
    }
}
