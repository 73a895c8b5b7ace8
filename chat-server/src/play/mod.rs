//! The demo world: a small game that hosts the engine through its public API, as any other would.

mod catalogue;
mod game;
mod map;
mod walker;

use std::sync::Arc;

use botchat_core::message::Verb;
use botchat_core::{Content, Settings};
use game::Game;
use serde::Deserialize;
use tokio::sync::{mpsc, watch};

use crate::clock::Clock;
use crate::teach::Unknowns;

const QUEUE_LENGTH: usize = 256;

/// What a browser sends.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Command {
    Walk { x: f32, y: f32 },
    Chat { text: String },
    QuickChat { phrase: u16, values: Vec<u64> },
    Interact(Click),
    Inspect { id: String },
}

#[derive(Deserialize)]
pub(crate) struct Click {
    to: String,
    #[serde(default)]
    verb: Verb,
    #[serde(default)]
    value: String,
}

/// The way into the game. A visitor is known by its number, and leaves by dropping its receiver.
#[derive(Clone)]
pub(crate) struct Playground(mpsc::Sender<(u64, Request)>);

enum Request {
    Join(mpsc::Sender<String>),
    Do(Command),
}

impl Playground {
    pub fn start(
        mut content: watch::Receiver<Arc<Content>>,
        settings: Settings,
        unknowns: Arc<Unknowns>,
    ) -> Result<Self, String> {
        let mut game = Game::new(content.borrow_and_update().clone(), settings, unknowns)?;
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
                    game.engine.set_content(content.borrow_and_update().clone());
                }
                match request {
                    Some((number, Request::Join(screen))) => game.join(number, screen),
                    Some((number, Request::Do(command))) => game.obey(number, command),
                    None => game.tick(),
                }
            }
        });
        Ok(Self(requests))
    }

    /// What the visitor should be shown, until the game turns it away.
    pub async fn join(&self, number: u64) -> mpsc::Receiver<String> {
        let (screen, shown) = mpsc::channel(QUEUE_LENGTH);
        let _ = self.0.send((number, Request::Join(screen))).await;
        shown
    }

    pub async fn send(&self, number: u64, command: Command) {
        let _ = self.0.send((number, Request::Do(command))).await;
    }
}
