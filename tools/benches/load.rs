//! Loads the real service over loopback for a fixed time: `cargo bench --bench load -- [MINUTES] [turnover]`.
//!
//! Twenty worlds each send a tick every 600 ms, with 600 lines and a step by one actor in five. Half
//! way through, an example is added to a pack, so that the service retrains and reloads. With `turnover`,
//! each player leaves after ten minutes, and one who has never played takes their place.

mod shared;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use botchat_core::{Chat, Event, Moves, Tick, Tile};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

const WORLD_COUNT: u32 = 20;
const BOT_COUNT: usize = 2000;
const PLAYER_COUNT: usize = 2000;
const ACTOR_COUNT: usize = BOT_COUNT + PLAYER_COUNT;
const NEWCOMERS_PER_TICK: usize = 2;
const LINES_PER_TICK: usize = 600;
const TICK: Duration = Duration::from_millis(600);
const USUAL_MINUTES: u32 = 3;
const SIDE: i32 = 360;

fn main() {
    let minutes = std::env::args().find_map(|argument| argument.parse().ok());
    let tick_count = minutes.unwrap_or(USUAL_MINUTES) * 100;
    let home = tempfile::tempdir().unwrap();
    let pack = home.path().join("pack");
    std::fs::create_dir(&pack).unwrap();
    std::fs::write(pack.join("pack.toml"), "format = 1").unwrap();
    // Conversations live for an hour, so only a low cap lets a short run reach its steady state.
    let arguments = "serve --listen 127.0.0.1:0 --store memory.sqlite --pack pack --model-cache models --set max_conversations=4000";
    let mut command = Command::new(env!("CARGO_BIN_EXE_botchat"));
    let mut service = command
        .current_dir(&home)
        .args(arguments.split(' '))
        .env("RUST_LOG", "warn")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let line = BufReader::new(service.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    let address = line.rsplit('/').next().unwrap();
    let start = Instant::now() + Duration::from_secs(3);

    let mut times: Vec<Duration> = std::thread::scope(|scope| {
        let hosts: Vec<_> = (0..WORLD_COUNT)
            .map(|world| {
                scope.spawn(move || {
                    host(
                        address,
                        world,
                        start + TICK / WORLD_COUNT * world,
                        tick_count,
                    )
                })
            })
            .collect();
        for tenth in 1..=10 {
            std::thread::sleep(
                (start + TICK * tick_count / 10 * tenth).saturating_duration_since(Instant::now()),
            );
            let status = std::fs::read_to_string(format!("/proc/{}/status", service.id()))
                .unwrap_or_default();
            println!(
                "{:>4} s  {}",
                start.elapsed().as_secs(),
                status
                    .lines()
                    .find(|line| line.starts_with("VmRSS"))
                    .unwrap_or_default()
            );
            if tenth == 5 {
                std::fs::write(
                    pack.join("new.intents.toml"),
                    "[greet]\nexamples = [\"well met, wanderer\"]",
                )
                .unwrap();
            }
        }
        hosts
            .into_iter()
            .flat_map(|host| host.join().unwrap())
            .collect()
    });

    let mut stream = TcpStream::connect(address).unwrap();
    stream
        .write_all(b"GET /metrics HTTP/1.0\r\nHost: localhost\r\n\r\n")
        .unwrap();
    let mut metrics = String::new();
    stream.read_to_string(&mut metrics).unwrap();
    service.kill().and_then(|()| service.wait()).unwrap();
    let total = |name: &str| -> f64 {
        metrics
            .lines()
            .filter(|line| line.starts_with(name))
            .map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap())
            .sum()
    };
    times.sort();
    let messages = total("botchat_messages_total");
    println!(
        "{:.0} messages a second; {:.1}% answered",
        messages / (TICK * tick_count).as_secs_f64(),
        total("botchat_replies_total") / messages * 100.0
    );
    println!(
        "round trip: median {:.1?}, 99th {:.1?}, longest {:.1?}",
        times[times.len() / 2],
        times[times.len() * 99 / 100],
        times[times.len() - 1]
    );
    let missed = times.iter().filter(|time| **time > TICK).count();
    println!(
        "{} reload(s); {missed} tick(s) missed; {} event(s) refused",
        total("botchat_reloads_total"),
        total("botchat_events_refused_total")
    );
}

/// One game server. Returns the round trip of each tick.
fn host(address: &str, world: u32, start: Instant, tick_count: u32) -> Vec<Duration> {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_nodelay(true).unwrap();
    let (mut socket, _) =
        tungstenite::client(format!("ws://{address}/v1/worlds/w{world}/socket"), stream).unwrap();
    let mut exchange = |events: Vec<Event>, at: Instant| {
        let batch = serde_json::to_string(&events).unwrap();
        std::thread::sleep(at.saturating_duration_since(Instant::now()));
        let sent = Instant::now();
        socket.send(batch.into()).unwrap();
        while !socket.read().unwrap().is_text() {}
        sent.elapsed()
    };
    let mut random = ChaCha8Rng::seed_from_u64(world.into());
    let lines = shared::chat_lines();
    let event = |index: usize, update| {
        if index < BOT_COUNT {
            Event::Bot(update)
        } else {
            Event::Player(update)
        }
    };
    let mut tiles: Vec<_> = (0..ACTOR_COUNT)
        .map(|_| {
            Tile::new(
                random.random_range(0..SIDE) as f32,
                random.random_range(0..SIDE) as f32,
            )
        })
        .collect();
    let mut ids: Vec<_> = (0..ACTOR_COUNT).map(|index| format!("a{index}")).collect();
    let join = |(index, tile): (usize, &Tile)| {
        event(index, shared::actor(&ids[index], &mut random).tile(*tile))
    };
    exchange(tiles.iter().enumerate().map(join).collect(), Instant::now());

    let has_turnover = std::env::args().any(|argument| argument == "turnover");
    let newcomers_per_tick = if has_turnover { NEWCOMERS_PER_TICK } else { 0 };
    let mut visit_count = 0;
    let play = |tick: u32| {
        let mut moves = Moves::default();
        for (index, tile) in tiles
            .iter_mut()
            .enumerate()
            .skip(tick as usize % 5)
            .step_by(5)
        {
            *tile = Tile::new(
                tile.x + random.random_range(-1..=1) as f32,
                tile.y + random.random_range(-1..=1) as f32,
            );
            moves.push(&ids[index], *tile);
        }
        let mut events = vec![Event::from(moves)];
        for _ in 0..newcomers_per_tick {
            let index = BOT_COUNT + visit_count % PLAYER_COUNT;
            events.push(Event::leave(&ids[index]));
            ids[index] = format!("a{}", ACTOR_COUNT + visit_count);
            let newcomer = shared::actor(&ids[index], &mut random).tile(tiles[index]);
            events.push(Event::Player(newcomer));
            visit_count += 1;
        }
        for _ in 0..LINES_PER_TICK {
            let player = &ids[random.random_range(BOT_COUNT..ACTOR_COUNT)];
            events.push(Chat::new(player, lines.choose(&mut random).unwrap()).into());
        }
        events.push(Tick::new(1).into());
        exchange(events, start + TICK * tick)
    };
    (0..tick_count).map(play).collect()
}
