//! Random events, against the engine's promises. `SIMULATED_EVENTS` sets how many.

use std::collections::BTreeSet;

use botchat_core::message::Say;
use botchat_core::quick_chat::Direction;
use botchat_core::{Engine, Event, Output, Settings};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::harness::MANOR;

const NAMES: [&str; 6] = ["Iron Ivy", "Shark", "You", "Bob 123", "Zork", "::cmd"];
const RUDE_LINE: &str = "shut up you stupid noob";
const NPC_LINES: [&str; 10] = [
    "talk to jenkins",
    "1",
    "2",
    "more",
    "back to questions",
    "goodbye",
    "ask the wizard about the quest",
    "give gem to wizard",
    "confront jenkins with the letter",
    "accuse jenkins",
];
/// A player who has never been seen stays for this many events, so that memory would grow if it could.
const GUEST_STAY: usize = 100;
const MAX_SNAPSHOT_BYTES: usize = 100_000;

fn random_event(random: &mut ChaCha8Rng, lines: &[&str], serial: usize) -> Value {
    let guest = |serial: usize| format!("guest{}9", serial / GUEST_STAY);
    let [id, other] = [(); 2].map(|()| match random.random_range(0..48) {
        40.. => guest(serial),
        number => format!("a{number}"),
    });
    // Now and then an actor changes its kind.
    let is_bot = id.ends_with(['0', '1', '2', '3', '4']) != serial.is_multiple_of(97);
    let role = if is_bot { "bot" } else { "player" };
    let tile = json!({"x": random.random_range(3190..3215), "y": random.random_range(3190..3215)});
    let name = NAMES.choose(random).unwrap();
    let line = lines.choose(random).unwrap();
    let chat = |text: &str, to: Option<&str>| json!({"type": "chat", "from": id, "to": to, "text": text, "channel": serial.to_string()});
    match random.random_range(0..1000) {
        _ if serial.is_multiple_of(GUEST_STAY) => {
            json!({"type": "player", "id": guest(serial), "tile": tile})
        }
        _ if (serial + 1).is_multiple_of(GUEST_STAY) => {
            json!({"type": "leave", "id": guest(serial)})
        }
        0..30 => json!({
            "type": role, "id": id, "name": name, "levels": {"mining": random.random_range(1..300)},
            "items": {"gem": 1}, "facts": {"level": 9},
        }),
        30..40 => json!({"type": role, "id": id, "ignores": [other]}),
        40..150 => json!({"type": role, "id": id, "tile": tile, "room": null}),
        150..190 => {
            json!({"type": role, "id": id, "tile": null, "room": (["hall", "study"].get(serial % 3))})
        }
        190..198 => json!({"type": "leave", "id": id}),
        198 => json!({"type": "forget", "id": id}),
        199 if serial.is_multiple_of(10) => json!({"type": "reset"}),
        199..210 => {
            json!({"type": "host", "actions": (&["ignore", "follow", "lead", "stop"][..serial % 5])})
        }
        210..220 => {
            json!({"type": "game_event", "event": "level_up", "actor": id, "args": {"skill": "mining"}})
        }
        220..225 => json!({"type": "action_failed", "from": other, "to": id, "action": "lead"}),
        225..230 => json!({"type": "grant", "player": id, "clues": ["boots", "letter"]}),
        230..235 => json!({"type": "reset_case", "player": id, "case": "manor"}),
        235..290 => json!({
            "type": "quick_chat", "from": id, "phrase": random.random_range(0..760),
            "data": (&[0, serial % 20][..serial % 2 * 2]), "channel": serial.to_string(),
        }),
        290..370 => chat(NPC_LINES.choose(random).unwrap(), None),
        370..410 => chat(RUDE_LINE, Some("a1")),
        410..500 => chat(line, Some(&other)),
        500..580 => chat(&format!("{name} {line}"), None),
        580..750 => chat(line, None),
        750 => json!({"type": "tick", "count": 7000}),
        _ => json!({"type": "tick", "count": random.random_range(1..12)}),
    }
}

/// What a host can tell from the events and the outputs alone.
#[derive(Default)]
struct Observer {
    /// Who ignores whom.
    grudges: BTreeSet<(String, String)>,
    answered_channels: BTreeSet<String>,
    paid_keys: BTreeSet<String>,
    payment_count: usize,
    ignore_count: usize,
}

impl Observer {
    fn see_event(&mut self, event: &Event) {
        match event {
            Event::Bot(update) | Event::Player(update) => {
                let Some(Some(list)) = &update.ignores else {
                    return;
                };
                self.grudges.retain(|(who, _)| *who != update.id);
                self.grudges
                    .extend(list.iter().map(|whom| (update.id.clone(), whom.clone())));
            }
            Event::Leave(actor) => self.grudges.retain(|(who, _)| *who != actor.id),
            Event::Forget(actor) => {
                self.grudges
                    .retain(|(who, whom)| *who != actor.id && *whom != actor.id);
                // An erased player is a new one, who may earn everything again.
                let own_keys = format!("{}/", actor.id);
                self.paid_keys.retain(|key| !key.starts_with(&own_keys));
            }
            Event::Reset => self.grudges.clear(),
            _ => {}
        }
    }

    fn see_output(&mut self, output: Output, engine: &Engine) {
        match output {
            Output::Say(say) => {
                let is_first = say
                    .channel
                    .clone()
                    .is_none_or(|channel| self.answered_channels.insert(channel));
                assert!(is_first, "two answers to one message: {say:?}");
                if say.npc.is_none() {
                    self.see_bot_line(&say, engine);
                }
            }
            Output::Action(action) if action.action == "ignore" => {
                self.grudges.insert((action.from, action.to));
                self.ignore_count += 1;
            }
            Output::Action(action) => {
                if let Some(key) = action.key {
                    self.payment_count += 1;
                    assert!(self.paid_keys.insert(key.clone()), "{key} was paid twice");
                }
            }
            _ => {}
        }
    }

    fn see_bot_line(&self, say: &Say, engine: &Engine) {
        assert!(
            engine.actor(&say.from).unwrap().is_bot() && !engine.actor(&say.to).unwrap().is_bot()
        );
        for (who, whom) in [(&say.from, &say.to), (&say.to, &say.from)] {
            assert!(
                !self.grudges.contains(&(who.clone(), whom.clone())),
                "{who} ignores {whom}: {say:?}"
            );
        }
        let Some(encoded) = &say.quick_chat else {
            return assert!(
                !say.text.starts_with(':') && say.text.chars().count() <= 80,
                "{say:?}"
            );
        };
        let phrase = MANOR.phrase_book().get(encoded.phrase).unwrap();
        let values = phrase
            .decode(&encoded.to_client, Direction::ToClient)
            .unwrap();
        assert_eq!(MANOR.phrase_book().render(phrase, &values), say.text);
        phrase
            .decode(&encoded.to_server, Direction::ToServer)
            .unwrap();
    }
}

#[test]
fn the_engine_keeps_its_promises() {
    let event_count =
        std::env::var("SIMULATED_EVENTS").map_or(30_000, |count| count.parse().unwrap());
    let rows = include_str!("../chat/validation.tsv").lines();
    let lines: Vec<_> = rows.filter_map(|row| row.split('\t').nth(1)).collect();
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let mut settings = Settings::default();
    settings.max_conversations = 50;
    settings.max_remembered_players = 50;
    // The twin takes every tick singly, and is restored from its own snapshot now and then.
    let [mut engine, mut twin] =
        [(); 2].map(|()| Engine::with_settings(MANOR.clone(), 3, settings.clone()).unwrap());
    let mut observer = Observer::default();
    let mut largest_snapshot = 0;
    for serial in 0..event_count {
        let event =
            Event::from_json(&random_event(&mut random, &lines, serial).to_string()).unwrap();
        let outputs = engine.handle(event.clone());
        let twin_outputs = match &event {
            Event::Tick(tick) => Ok((0..tick.count).flat_map(|_| twin.tick()).collect()),
            event => twin.handle(event.clone()),
        };
        assert_eq!(outputs, twin_outputs, "event {serial}");
        if serial % 997 == 0 {
            let snapshot = twin.snapshot().unwrap();
            largest_snapshot = snapshot.len().max(largest_snapshot);
            twin = Engine::restore(MANOR.clone(), &snapshot).unwrap();
        }
        let Ok(outputs) = outputs else { continue };
        observer.see_event(&event);
        for output in outputs {
            observer.see_output(output, &engine);
        }
    }
    let counts = [
        observer.answered_channels.len(),
        observer.ignore_count,
        observer.payment_count,
    ];
    println!(
        "answers, ignores and payments: {counts:?}; the largest snapshot: {largest_snapshot} bytes"
    );
    assert!(
        counts[0] > event_count / 20 && !counts.contains(&0),
        "too little happened"
    );
    assert!(largest_snapshot < MAX_SNAPSHOT_BYTES);
}
