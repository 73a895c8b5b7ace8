//! Heap use, by a counting allocator: `cargo bench --bench memory`.

mod shared;

use std::alloc::System;
use std::sync::Arc;

use botchat_core::{Chat, Content, Engine, Event, Settings, Tick};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use shared::Crowd;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const BOT_COUNT: usize = 500;

fn live_bytes() -> f64 {
    let stats = ALLOCATOR.stats();
    (stats.bytes_allocated - stats.bytes_deallocated) as f64
}

fn main() {
    let content = Arc::new(shared::builtin().build().unwrap());
    for scale in [1, 10] {
        let before = live_bytes();
        let mut crowd = Crowd::spread(&content, scale, Settings::default());
        for _ in 0..300 {
            let lines = crowd.plan();
            crowd.play(lines);
        }
        println!(
            "{scale} x the usual world, after 300 ticks: {:.1} MB",
            (live_bytes() - before) / 1e6
        );
    }

    let mut visits = Visits::new(&content);
    let before = live_bytes();
    for _ in 0..20_000 {
        visits.next(8, 0);
    }
    let count = visits.engine.conversation_count();
    println!(
        "A full conversation, with its long-term memory: {:.0} bytes (mean of {count})",
        (live_bytes() - before) / count as f64
    );

    let before = live_bytes();
    let mut visits = Visits::new(&content);
    for day in 1..=7 {
        for _ in 0..72_000 {
            visits.next(2, 2);
        }
        println!(
            "Day {day}, {} players so far: {:.1} MB",
            visits.count,
            (live_bytes() - before) / 1e6
        );
    }
}

/// Players who have never been seen before join, talk to one bot, and leave.
struct Visits {
    engine: Engine,
    count: usize,
    lines: Vec<String>,
    random: ChaCha8Rng,
}

impl Visits {
    fn new(content: &Arc<Content>) -> Self {
        let mut settings = Settings::default();
        // With replies on the next tick, twenty thousand conversations fit in the hour that one lives.
        settings.beat_ms = 0;
        settings.bot_lines_per_minute = 10_000;
        settings.tick_ms = 10;
        let mut engine = Engine::with_settings(content.clone(), 1, settings).unwrap();
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for index in 0..BOT_COUNT {
            engine
                .handle(Event::Bot(
                    shared::actor(&format!("b{index}"), &mut random).persona("patience", 100.0),
                ))
                .unwrap();
        }
        Self {
            engine,
            count: 0,
            lines: shared::chat_lines(),
            random,
        }
    }

    /// One visit, after which `game_ticks` of 600 ms pass.
    fn next(&mut self, line_count: usize, game_ticks: u64) {
        let id = format!("player-{}", self.count);
        let bot = format!("b{}", self.random.random_range(0..BOT_COUNT));
        self.count += 1;
        self.engine
            .handle(Event::Player(shared::actor(&id, &mut self.random)))
            .unwrap();
        for _ in 0..line_count {
            self.engine
                .handle(Chat::new(&id, self.lines.choose(&mut self.random).unwrap()).to(&bot))
                .unwrap();
            self.engine.tick();
        }
        self.engine.handle(Event::leave(id)).unwrap();
        self.engine.handle(Tick::new(game_ticks * 60)).unwrap();
    }
}
