//! How long a whole tick takes: handling every event, then sending what is due.

use std::sync::Arc;

use botchat_core::Settings;

use crate::shared::{self, Crowd};
use crate::{percentile, seconds};

const WARM_UP_COUNT: usize = 100;
const TICK_COUNT: usize = 500;

pub fn run() {
    let content = Arc::new(shared::builtin().build().unwrap());
    let mut usual = Settings::default();
    usual.chatter = 0.5;
    let mut unlimited = usual.clone();
    unlimited.area_lines_per_minute = 10_000;
    println!(
        "\n{:<52}{:>10}{:>10}{:>10}",
        "a tick, ms", "median", "99th", "answered"
    );
    measure(
        "10,000 bots, 2,000 players, 500 messages",
        Crowd::spread(&content, 1, usual.clone()),
    );
    measure("ten times that", Crowd::spread(&content, 10, usual.clone()));
    measure(
        "2,000 bots, 500 talking players, 16 tiles",
        Crowd::packed(&content, usual.clone()),
    );
    measure(
        "the same, with the area's limit at its highest",
        Crowd::packed(&content, unlimited),
    );
}

fn measure(name: &str, mut crowd: Crowd) {
    let mut times = Vec::new();
    for tick in 0..WARM_UP_COUNT + TICK_COUNT {
        if tick == WARM_UP_COUNT {
            times.clear();
            crowd.engine.take_stats();
        }
        let lines = crowd.plan();
        times.push(seconds(|| crowd.play(lines)).1 * 1e3);
    }
    let stats = crowd.engine.take_stats();
    let answered = stats.replies as f64 / stats.messages as f64 * 100.0;
    println!(
        "  {name:<50}{:>10.2}{:>10.2}{answered:>9.1}%",
        percentile(&mut times, 0.5),
        percentile(&mut times, 0.99)
    );
}
