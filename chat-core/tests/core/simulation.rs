//! Random events, against the engine's promises. `SIMULATED_EVENTS` sets how many.

use std::collections::BTreeMap;

use botchat_core::quick_chat::Direction;
use botchat_core::{Engine, Event, Output};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::harness::CONTENT;

const NAMES: [&str; 6] = ["Iron Ivy", "Shark", "You", "Bob 123", "Zork", "::cmd"];
/// Ignores everyone and is ignored by everyone.
const HERMIT: &str = "a0";

fn random_event(random: &mut ChaCha8Rng, lines: &[&str], serial: usize) -> Event {
    let [id, other] = [(); 2].map(|()| format!("a{}", random.random_range(0..40)));
    let role = if id.ends_with(['0', '1', '2', '3', '4']) { "bot" } else { "player" };
    let tile = json!({"x": random.random_range(3190..3215), "y": random.random_range(3190..3215)});
    let name = NAMES.choose(random).unwrap();
    let line = lines.choose(random).unwrap();
    let ignores = if id == HERMIT { (0..40).map(|index| format!("a{index}")).collect() } else { Vec::new() };
    let event = match random.random_range(0..100) {
        0..4 => {
            json!({"type": role, "id": id, "name": name, "levels": {"mining": random.random_range(1..300)}, "ignores": ignores})
        }
        4..16 if id != HERMIT => json!({"type": role, "id": id, "tile": tile}),
        16 if id != HERMIT => {
            json!({"type": role, "id": id, "tile": null, "room": (["inn", "cave"].get(serial % 3))})
        }
        17 => json!({"type": "leave", "id": id}),
        18 => {
            json!({"type": "host", "actions": (&["follow", "lead", "stop"][..serial % 4]), "settings": {"max_conversations": 50}})
        }
        19 => {
            json!({"type": "game_event", "event": "level_up", "actor": id, "args": {"skill": "mining", "level": 99}})
        }
        20..25 => {
            json!({"type": "quick_chat", "from": id, "phrase": random.random_range(0..760), "channel": serial.to_string()})
        }
        25..35 => {
            json!({"type": "chat", "from": id, "to": other, "text": line, "channel": serial.to_string()})
        }
        35..45 => {
            json!({"type": "chat", "from": id, "text": format!("{name} {line}"), "channel": serial.to_string()})
        }
        45..70 => json!({"type": "chat", "from": id, "text": line, "channel": serial.to_string()}),
        _ => {
            json!({"type": "tick", "count": if serial.is_multiple_of(500) { 7000 } else { random.random_range(1..12) }})
        }
    };
    Event::from_json(&event.to_string()).unwrap()
}

#[test]
fn the_engine_keeps_its_promises() {
    let event_count = std::env::var("SIMULATED_EVENTS").map_or(20_000, |count| count.parse().unwrap());
    let lines: Vec<_> =
        include_str!("../chat/validation.tsv").lines().filter_map(|line| line.split('\t').nth(1)).collect();
    let mut random = ChaCha8Rng::seed_from_u64(7);
    // The twin takes every tick singly, and is restored from its own snapshot now and then.
    let [mut engine, mut twin] = [(); 2].map(|()| Engine::new(CONTENT.clone(), 3));
    let mut answers = BTreeMap::new();
    for serial in 0..event_count {
        let event = random_event(&mut random, &lines, serial);
        let outputs = engine.handle(event.clone());
        let twin_outputs = match event {
            Event::Tick(tick) => Ok((0..tick.count).flat_map(|_| twin.tick()).collect()),
            event => twin.handle(event),
        };
        assert_eq!(outputs, twin_outputs, "event {serial}");
        if serial % 997 == 0 {
            twin = Engine::restore(CONTENT.clone(), &twin.snapshot().unwrap()).unwrap();
            assert!(twin.snapshot().unwrap().len() < 300_000);
        }
        for output in outputs.unwrap_or_default() {
            let Output::Say(say) = output else { continue };
            assert!(
                engine.actor(&say.from).unwrap().is_bot()
                    && !engine.actor(&say.to).unwrap().is_bot()
                    && say.from != HERMIT
            );
            assert!(
                say.channel.is_none_or(|channel| answers.insert(channel, ()).is_none()),
                "two answers to one message"
            );
            match say.quick_chat {
                Some(encoded) => {
                    let phrase = CONTENT.phrase_book().get(encoded.phrase).unwrap();
                    let values = phrase.decode(&encoded.to_client, Direction::ToClient).unwrap();
                    assert_eq!(CONTENT.phrase_book().render(phrase, &values), say.text);
                    phrase.decode(&encoded.to_server, Direction::ToServer).unwrap();
                }
                None => assert!(!say.text.starts_with(':') && say.text.chars().count() <= 80),
            }
        }
    }
    assert!(answers.len() > event_count / 20 && engine.conversation_count() <= 50, "{}", answers.len());
}
