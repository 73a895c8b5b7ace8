//! The content and the worlds that the benchmarks use.

// Each benchmark uses a part of this.
#![allow(dead_code)]

use std::fmt::Write;
use std::sync::Arc;

use botchat_core::{
    ActorUpdate, Chat, Content, ContentBuilder, Engine, Event, Moves, Pack, Settings, Tile,
};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

pub const CHAT_FILE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../chat-core/tests/chat/validation.tsv"
);

pub fn builtin() -> ContentBuilder {
    Content::builtin()
        .unwrap()
        .model_cache(concat!(env!("CARGO_TARGET_TMPDIR"), "/models"))
}

/// 1,200 varied lines that the model was not trained on, a third of them off-topic.
pub fn chat_lines() -> Vec<String> {
    let text = std::fs::read_to_string(CHAT_FILE).unwrap();
    text.lines()
        .filter_map(|line| line.split('\t').nth(1))
        .map(String::from)
        .collect()
}

/// The built-in packs and 30,000 more names, many of which start with an everyday word, as in a real game.
pub fn with_many_names() -> Content {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let starts = [
        "", "", "", "rune ", "big ", "the ", "old ", "fishing ", "gold ", "a ", "dragon ", "black ",
    ];
    let mut text = String::new();
    for (kind, count) in [
        ("location", 500),
        ("quest", 300),
        ("item", 19_200),
        ("npc", 10_000),
    ] {
        writeln!(text, "[{kind}]").unwrap();
        for index in 0..count {
            let start = starts.choose(&mut random).unwrap();
            let name = word(&mut random);
            let surname = word(&mut random);
            writeln!(
                text,
                "{name}_{index} = {{ name = \"{start}{name} {surname}\" }}"
            )
            .unwrap();
        }
    }
    builtin()
        .pack(Pack::new("names").with_file("many.entities.toml", text))
        .build()
        .unwrap()
}

pub fn word(random: &mut ChaCha8Rng) -> String {
    let syllables = [
        "ar", "bel", "cor", "dun", "eth", "fal", "gor", "hin", "ith", "kar", "lum", "mor", "nok",
        "or", "pra", "ros", "sar", "tor", "ul", "var", "wyn", "zan",
    ];
    (0..3).map(|_| *syllables.choose(random).unwrap()).collect()
}

pub fn actor(id: &str, random: &mut ChaCha8Rng) -> ActorUpdate {
    let named = ActorUpdate::new(id).name(format!("{} {}", word(random), word(random)));
    let skills = [
        "mining",
        "fishing",
        "woodcutting",
        "attack",
        "cooking",
        "magic",
    ];
    let skilled = skills.iter().fold(named, |actor, skill| {
        actor.level(skill, random.random_range(1..100))
    });
    skilled
        .combat_level(random.random_range(3..127))
        .activity("skill", "mining")
        .activity("product", "coal")
}

/// A square world in which everyone takes a step every tick, and some players talk.
pub struct Crowd {
    pub engine: Engine,
    bot_count: usize,
    message_count: usize,
    side: f32,
    ids: Vec<String>,
    tiles: Vec<Tile>,
    lines: Vec<String>,
    random: ChaCha8Rng,
}

impl Crowd {
    /// The usual world is `scale` times 10,000 bots, 2,000 players and 500 messages a tick, with a bot
    /// in every 64 tiles.
    pub fn spread(content: &Arc<Content>, scale: usize, settings: Settings) -> Self {
        let side = (640_000.0 * scale as f32).sqrt();
        Self::new(
            content,
            [10_000, 2_000, 500].map(|count| count * scale),
            side,
            settings,
        )
    }

    /// 2,000 bots and 500 talking players on sixteen tiles.
    pub fn packed(content: &Arc<Content>, settings: Settings) -> Self {
        Self::new(content, [2_000, 500, 500], 4.0, settings)
    }

    fn new(
        content: &Arc<Content>,
        [bot_count, player_count, message_count]: [usize; 3],
        side: f32,
        settings: Settings,
    ) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(2);
        let mut engine = Engine::with_settings(content.clone(), 1, settings).unwrap();
        let ids: Vec<_> = (0..bot_count + player_count)
            .map(|index| format!("a{index}"))
            .collect();
        let mut tiles = Vec::new();
        for (index, id) in ids.iter().enumerate() {
            let [x, y] = [(); 2].map(|()| (random.random::<f32>() * side).floor());
            let actor = actor(id, &mut random).tile(*tiles.push_mut(Tile::new(x, y)));
            engine
                .handle(if index < bot_count {
                    Event::Bot(actor)
                } else {
                    Event::Player(actor)
                })
                .unwrap();
        }
        Self {
            engine,
            bot_count,
            message_count,
            side,
            ids,
            tiles,
            lines: chat_lines(),
            random,
        }
    }

    /// Decides the next tick's steps and lines. One line in five names a bot.
    pub fn plan(&mut self) -> Vec<Chat> {
        for tile in &mut self.tiles {
            let mut step = |at: f32| {
                (at + self.random.random_range(-1..=1) as f32).clamp(0.0, self.side - 1.0)
            };
            *tile = Tile::new(step(tile.x), step(tile.y));
        }
        let line = |_| {
            let player = &self.ids[self.random.random_range(self.bot_count..self.ids.len())];
            let mut text = self.lines.choose(&mut self.random).unwrap().clone();
            if self.random.random_ratio(1, 5) {
                let bot = self
                    .engine
                    .actor(&self.ids[self.random.random_range(0..self.bot_count)])
                    .unwrap();
                text = format!("{} {text}", bot.name()).chars().take(80).collect();
            }
            Chat::new(player, text)
        };
        (0..self.message_count).map(line).collect()
    }

    /// Makes and handles a `moves` event, as a game loop would, then every line, then ticks.
    pub fn play(&mut self, lines: Vec<Chat>) -> usize {
        let moves: Moves = self.ids.iter().zip(self.tiles.iter().copied()).collect();
        self.engine.handle(moves).unwrap();
        for line in lines {
            self.engine.handle(line).unwrap();
        }
        self.engine.tick().len()
    }
}
