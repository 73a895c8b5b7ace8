//! Times jobs at one size and at ten times that size: `cargo bench --bench scaling`.
//!
//! Both the world and the number of events grow, so a job that searches the world for each event takes a
//! hundred times as long, and one that does not takes about ten.

mod shared;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use botchat_core::message::NpcUpdate;
use botchat_core::{ActorUpdate, Chat, Engine, Event, Pack, Tick, Tile};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

const SMALL_SIZE: usize = 1000;
const RUN_COUNT: usize = 5;

type Job = fn(usize) -> Duration;

fn main() {
    let jobs: [(&str, Job); 7] = [
        ("`npc` events between players' moves", move_npcs),
        ("\"talk to\" an unknown name among NPCs", call_unknown_npcs),
        ("lines among Miner1, Miner2 and so on", call_miners),
        ("chat among NPCs", chat_among_npcs),
        ("questions among a tenth as many answers", ask_among_answers),
        ("`forget`", forget_players),
        ("building packs with unknown ids", build_with_unknown_ids),
    ];
    println!(
        "{:<44}{:>12}{:>12}{:>8}",
        "ms",
        SMALL_SIZE,
        SMALL_SIZE * 10,
        "ratio"
    );
    for (name, job) in jobs {
        let quickest = |size| (0..RUN_COUNT).map(|_| job(size)).min().unwrap();
        let [small, large] =
            [SMALL_SIZE, SMALL_SIZE * 10].map(|size| quickest(size).as_secs_f64() * 1e3);
        println!("{name:<44}{small:>12.2}{large:>12.2}{:>8.1}", large / small);
    }
}

/// Actors stand in rows of a hundred, eight tiles apart.
fn tile(index: usize) -> Tile {
    Tile::new((index % 100 * 8) as f32, (index / 100 * 8) as f32)
}

fn play(engine: &mut Engine, events: impl Iterator<Item = Event>) -> Duration {
    let events: Vec<_> = events.collect();
    let start = Instant::now();
    for (index, event) in events.into_iter().enumerate() {
        engine.handle(event).unwrap();
        if index % 500 == 499 {
            engine.tick();
        }
    }
    start.elapsed()
}

fn player(index: usize) -> Event {
    Event::Player(ActorUpdate::new(format!("p{index}")).tile(tile(index)))
}

fn line(index: usize, text: &str) -> Event {
    Chat::new(format!("p{index}"), text).into()
}

/// A player stands by each NPC.
fn world_of_npcs(size: usize) -> Engine {
    let mut text = String::from("[npc]\n");
    for index in 0..size {
        let Tile { x, y, .. } = tile(index);
        writeln!(
            text,
            "n{index} = {{ name = \"Warden {index}\", tile = {{ x = {x}, y = {y} }} }}"
        )
        .unwrap();
    }
    let pack = Pack::new("npcs").with_file("many.npcs.toml", text);
    let mut engine = Engine::new(Arc::new(shared::builtin().pack(pack).build().unwrap()), 1);
    play(&mut engine, (0..size).map(player));
    engine
}

/// A player stands by each bot.
fn world_of_miners(size: usize) -> Engine {
    let mut engine = Engine::new(Arc::new(shared::builtin().build().unwrap()), 1);
    let miner = |index| {
        let mut bot = ActorUpdate::new(format!("b{index}")).name(format!("Miner{index}"));
        bot.ignores = Some(Some(vec![format!("p{}", size - 1 - index)]));
        [Event::Bot(bot.tile(tile(index))), player(index)]
    };
    play(&mut engine, (0..size).flat_map(miner));
    engine
}

fn move_npcs(size: usize) -> Duration {
    let step = |index| {
        let npc = NpcUpdate::new(format!("n{index}"), None, Some(tile(index + 1)));
        let player = ActorUpdate::new(format!("p{index}")).tile(tile(index + 1));
        [npc.into(), Event::Player(player)]
    };
    play(&mut world_of_npcs(size), (0..size).flat_map(step))
}

fn call_unknown_npcs(size: usize) -> Duration {
    let lines = (0..size).map(|index| line(index, "talk to gandalf"));
    play(&mut world_of_npcs(size), lines)
}

fn call_miners(size: usize) -> Duration {
    let lines = (0..size).map(|index| line(index, "miner whats your level"));
    play(&mut world_of_miners(size), lines)
}

fn chat_among_npcs(size: usize) -> Duration {
    let texts = shared::chat_lines();
    let lines = (0..size).zip(texts.iter().cycle());
    let lines = lines.map(|(index, text)| line(index, text));
    play(&mut world_of_npcs(size), lines)
}

fn ask_among_answers(size: usize) -> Duration {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let verbs = ["get", "use", "sell", "find", "make", "repair", "unlock"];
    let subject = |verb| format!("{verb} the {}", shared::word(&mut random));
    let subjects: Vec<_> = verbs.iter().cycle().take(size / 10).map(subject).collect();
    let row = |subject| format!("how do i {subject},Ask the steward.\n");
    let sheet: String = BTreeSet::from_iter(&subjects)
        .into_iter()
        .map(row)
        .collect();
    let pack = Pack::new("answers").with_file("many.answers.csv", sheet);
    let mut engine = Engine::new(Arc::new(shared::builtin().pack(pack).build().unwrap()), 1);
    let bot = |index| ActorUpdate::new(format!("b{index}")).tile(tile(index));
    let pairs = (0..size).flat_map(|index| [Event::Bot(bot(index)), player(index)]);
    play(&mut engine, pairs);
    let lines = (0..size).zip(subjects.iter().cycle());
    let lines = lines.map(|(index, subject)| line(index, &format!("hey how can i {subject}?")));
    play(&mut engine, lines)
}

fn forget_players(size: usize) -> Duration {
    let mut engine = world_of_miners(size);
    let greetings = (0..size).map(|index| line(index, &format!("hi miner{index}")));
    play(&mut engine, greetings.chain([Tick::new(50).into()]));
    play(
        &mut engine,
        (0..size).map(|index| Event::forget(format!("p{index}"))),
    )
}

fn build_with_unknown_ids(size: usize) -> Duration {
    let rooms: String = (0..size)
        .map(|index| format!("hall_{index} = {{}}\n"))
        .collect();
    let lost_npc = |index| format!("n{index} = {{ room = \"hull_{index}\" }}\n");
    let npcs: String = (0..size).map(lost_npc).collect();
    let pack =
        Pack::new("lost").with_file("lost.npcs.toml", format!("[room]\n{rooms}[npc]\n{npcs}"));
    let builder = shared::builtin().pack(pack);
    let start = Instant::now();
    assert_eq!(builder.build().unwrap().warnings().len(), size);
    start.elapsed()
}
