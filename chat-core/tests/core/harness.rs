//! A world with a fake clock.

use std::sync::{Arc, LazyLock};

use botchat_core::message::{Action, Say};
use botchat_core::{Content, ContentBuilder, Engine, Event, EventError, Output, Pack};
use serde_json::{Value, json};

pub const MODEL_CACHE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/models");
pub static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(|| builtin().build().unwrap().into());

pub const GUILD: [(&str, &str); 6] = [
    ("ivy", "Iron Ivy"),
    ("dax", "Dax"),
    ("oakley", "Sir Oakley"),
    ("zappo", "Zappo 99"),
    ("quill", "Lady Quill"),
    ("fennick", "Fennick"),
];

pub fn builtin() -> ContentBuilder {
    Content::builtin().unwrap().model_cache(MODEL_CACHE)
}

pub fn pack(files: &[(&str, &str)]) -> Pack {
    files.iter().fold(Pack::new("test"), |pack, (path, text)| {
        pack.with_file(path, *text)
    })
}

pub fn builtin_with(files: &[(&str, &str)]) -> Arc<Content> {
    builtin().pack(pack(files)).build().unwrap().into()
}

pub struct World {
    pub engine: Engine,
    pub actions: Vec<Action>,
    /// Every output but lines and actions.
    pub reports: Vec<Output>,
}

impl World {
    /// The player `p` at 3200, 3200, and nobody else.
    pub fn empty(content: &Arc<Content>, seed: u64) -> Self {
        let mut world = Self {
            engine: Engine::new(content.clone(), seed),
            actions: Vec::new(),
            reports: Vec::new(),
        };
        world.send(json!({"type": "host", "acks": true}));
        world.player("p", "Wren", 0);
        world
    }

    /// The player `p`, and one tile away the eager bot `ivy`.
    pub fn with_ivy(content: &Arc<Content>, seed: u64) -> Self {
        let mut world = Self::empty(content, seed);
        world.bot("ivy", "Iron Ivy", 1);
        world
    }

    pub fn new() -> Self {
        Self::with_ivy(&CONTENT, 1)
    }

    /// The player `p` and six bots, who stand `east` of the player and share the channel `guild`.
    pub fn with_guild(content: &Arc<Content>, seed: u64, east: i32) -> Self {
        let mut world = Self::empty(content, seed);
        world.send(json!({"type": "player", "id": "p", "channels": ["guild"]}));
        for (id, name) in GUILD {
            world.bot(id, name, east);
            world.update(id, json!({"channels": ["guild"]}));
        }
        world
    }

    pub fn player(&mut self, id: &str, name: &str, east: i32) {
        self.send(json!({"type": "player", "id": id, "name": name, "tile": {"x": 3200 + east, "y": 3200}}));
    }

    pub fn bot(&mut self, id: &str, name: &str, east: i32) {
        self.send(json!({
            "type": "bot", "id": id, "name": name, "tile": {"x": 3200 + east, "y": 3200},
            "levels": {"mining": 45, "wc": 31}, "combat_level": 30,
            "persona": {"chattiness": 1, "helpfulness": 1, "patience": 2, "typing": 0.5, "slang": 0.5, "friendliness": 0.5},
        }));
    }

    pub fn update(&mut self, bot: &str, mut fields: Value) {
        fields["type"] = "bot".into();
        fields["id"] = bot.into();
        self.send(fields);
    }

    pub fn settings(&mut self, settings: Value) {
        self.send(json!({"type": "host", "settings": settings}));
    }

    pub fn try_send(&mut self, event: Value) -> Result<Vec<Say>, EventError> {
        let outputs = self.engine.handle(Event::from_json(&event.to_string())?)?;
        Ok(self.sort(outputs))
    }

    pub fn send(&mut self, event: Value) -> Vec<Say> {
        self.try_send(event).unwrap()
    }

    pub fn chat(&mut self, from: &str, text: &str) {
        self.send(json!({"type": "chat", "from": from, "text": text}));
    }

    /// Ticks until nothing is waiting.
    pub fn settle(&mut self) -> Vec<Say> {
        let mut said = Vec::new();
        while !self.engine.is_idle() {
            let outputs = self.engine.tick();
            said.extend(self.sort(outputs));
        }
        said
    }

    /// The one reply to a line from `p`, if there is one.
    pub fn say(&mut self, text: &str) -> Option<Say> {
        self.chat("p", text);
        self.only_reply()
    }

    pub fn only_reply(&mut self) -> Option<Say> {
        let mut said = self.settle();
        assert!(said.len() <= 1, "{said:?}");
        said.pop()
    }

    pub fn text(&mut self, text: &str) -> String {
        self.say(text)
            .unwrap_or_else(|| panic!("no reply to {text:?}"))
            .text
    }

    pub fn intent(&mut self, text: &str) -> String {
        self.say(text)
            .unwrap_or_else(|| panic!("no reply to {text:?}"))
            .intent
    }

    /// Who answers a line from `p`; "nobody" if none does.
    pub fn answerer(&mut self, text: &str) -> String {
        self.say(text).map_or("nobody".into(), |say| say.from)
    }

    pub fn wait_seconds(&mut self, seconds: u64) -> Vec<Say> {
        self.send(json!({"type": "tick", "count": seconds * 1000 / 600}))
    }

    fn sort(&mut self, outputs: Vec<Output>) -> Vec<Say> {
        let mut said = Vec::new();
        for output in outputs {
            match output {
                Output::Say(say) => said.push(say),
                Output::Action(action) => self.actions.push(action),
                report => self.reports.push(report),
            }
        }
        said
    }
}

/// The built-in packs with NPCs.
pub static MANOR: LazyLock<Arc<Content>> =
    LazyLock::new(|| builtin_with(&[("manor.npcs.toml", NPCS)]));
pub const NPCS: &str = include_str!("manor.npcs.toml");
