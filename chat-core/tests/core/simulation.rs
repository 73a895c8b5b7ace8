//! Random events, against the engine's promises. `SIMULATED_EVENTS` sets how many.

use std::collections::{BTreeMap, BTreeSet};

use botchat_core::message::{GameEvent, Say};
use botchat_core::quick_chat::Direction;
use botchat_core::{Actor, Chat, Engine, Event, Output, Settings};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::harness::MANOR;

const NAMES: [&str; 6] = ["Iron Ivy", "Shark", "You", "Bob 123", "Zork", "::cmd"];
const CHANNELS: [&str; 2] = ["guild", "party"];
const EVENTS: [&str; 4] = ["level_up", "death", "loot", "login"];
const RUDE_LINE: &str = "shut up you stupid noob";
const NPC_LINES: [&str; 14] = [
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
    "jenkins did it",
    "here you go",
    "here is your gem",
    "yes",
];
/// Lines that are only ever said in one private venue, with the channel if it is not a whisper, and the
/// words by which a reply shows that it draws on them.
const SECRETS: [(&str, Option<&str>, &str); 4] = [
    ("my name is clara", None, "clara"),
    ("i want to kill myself", None, "crisis line"),
    ("my dad died last week", None, "things get easier"),
    ("my name is oscar", Some("guild"), "oscar"),
];
const PRYING_LINES: [&str; 4] = ["what?", "whats my name", "bye", "hi"];
/// A player who has never been seen stays for this many events, so that memory would grow if it could.
const GUEST_STAY: usize = 100;
const MAX_SNAPSHOT_BYTES: usize = 600_000;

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
            "items": {"gem": 1, "coal": 9}, "facts": {"level": 9},
        }),
        30..40 => json!({"type": role, "id": id, "ignores": [other]}),
        40..70 => {
            json!({"type": "moves", "steps": [[id, tile["x"], tile["y"]], [other, tile["y"], tile["x"]]]})
        }
        70..150 => json!({"type": role, "id": id, "tile": tile, "room": null}),
        150..190 => {
            json!({"type": role, "id": id, "tile": null, "room": (["hall", "study"].get(serial % 3))})
        }
        190..198 => json!({"type": "leave", "id": id}),
        198 => json!({"type": "forget", "id": id}),
        199 if serial.is_multiple_of(10) => json!({"type": "reset"}),
        199..210 => {
            json!({"type": "host", "actions": (&["ignore", "follow", "lead", "stop", "join_group", "offer"][..serial % 7])})
        }
        210..220 => {
            json!({"type": "game_event", "event": "level_up", "actor": id, "args": {"skill": "mining"}})
        }
        220..222 => {
            json!({"type": "action_ended", "from": id, "action": (["follow", "join_group"][serial % 2])})
        }
        222..225 => json!({"type": "action_failed", "from": other, "to": id, "action": "lead"}),
        225..230 => json!({"type": "grant", "player": id, "clues": ["boots", "letter"]}),
        230..235 => json!({"type": "reset_case", "player": id, "case": "manor"}),
        235..290 => json!({
            "type": "quick_chat", "from": id, "phrase": random.random_range(0..760),
            "data": (&[0, serial % 20][..serial % 2 * 2]), "channel": serial.to_string(),
        }),
        290..300 => json!({"type": role, "id": id, "channels": (&CHANNELS[..serial % 3])}),
        300..320 => {
            json!({"type": "chat", "from": id, "text": (["hi all", line][serial % 2]), "channel": CHANNELS[serial % 2]})
        }
        320..330 => json!({
            "type": "game_event", "event": EVENTS.choose(random), "actor": id, "channel": CHANNELS.get(serial % 4),
        }),
        330..335 => json!({"type": "speak", "from": id, "to": other, "text": name}),
        335 => json!({"type": "host", "settings": {"chatter": ([0.0, 0.5, 1.0, 1.0][serial % 4])}}),
        336..370 => chat(NPC_LINES.choose(random).unwrap(), None),
        370..410 => chat(RUDE_LINE, Some("a1")),
        410..500 => chat(line, Some(&other)),
        500..580 => chat(&format!("{name} {line}"), None),
        580..600 => {
            let (text, channel, _) = SECRETS.choose(random).unwrap();
            json!({"type": "chat", "from": id, "to": "a2", "text": text, "channel": channel})
        }
        600..640 => {
            let text = PRYING_LINES.choose(random);
            let channel = CHANNELS.get(serial % 4);
            let heard_by = (serial % 4 == 2).then_some(["a2"]);
            json!({"type": "chat", "from": id, "to": "a2", "text": text, "channel": channel, "heard_by": heard_by})
        }
        640..750 => chat(line, None),
        750 => json!({"type": "tick", "count": 7000}),
        _ => json!({"type": "tick", "count": random.random_range(1..12)}),
    }
}

/// What a host can tell from the events and the outputs alone.
#[derive(Default)]
struct Observer {
    /// Who ignores whom.
    grudges: BTreeSet<(String, String)>,
    /// Each line nearby has a label of its own. These are who has answered it.
    answered_labels: BTreeMap<String, BTreeSet<String>>,
    /// The lines and events on each channel, and the answers there.
    channel_counts: BTreeMap<String, (usize, usize)>,
    chatter_count: usize,
    paid_keys: BTreeSet<String>,
    payment_count: usize,
    ignore_count: usize,
    secret_count: usize,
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
            }
            Event::Chat(Chat {
                channel: Some(channel),
                ..
            })
            | Event::GameEvent(GameEvent {
                channel: Some(channel),
                ..
            }) if CHANNELS.contains(&channel.as_str()) => {
                self.channel_counts.entry(channel.clone()).or_default().0 += 1;
            }
            Event::Reset => self.grudges.clear(),
            _ => {}
        }
    }

    fn see_output(&mut self, output: Output, engine: &Engine) {
        match output {
            Output::Say(say) => {
                if is_chatter(&say) {
                    self.chatter_count += 1;
                    assert!(is_heard(&say, engine), "nobody hears {say:?}");
                } else {
                    self.count_answer(&say);
                }
                if say.npc.is_none() {
                    self.see_bot_line(&say, engine);
                    self.see_secrets(&say);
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

    fn see_secrets(&mut self, say: &Say) {
        let text = say.text.to_lowercase();
        for (_, channel, _) in SECRETS.iter().filter(|secret| text.contains(secret.2)) {
            let is_in_its_channel = channel.is_some() && say.channel.as_deref() == *channel;
            assert!(say.private || is_in_its_channel, "a secret is out: {say:?}");
            self.secret_count += 1;
        }
    }

    fn count_answer(&mut self, say: &Say) {
        let Some(channel) = &say.channel else { return };
        if let Some((lines, answers)) = self.channel_counts.get_mut(channel) {
            *answers += 1;
            assert!(*answers <= 3 * *lines);
        } else {
            let answerers = self.answered_labels.entry(channel.clone()).or_default();
            let is_first = answerers.insert(say.from.clone());
            let is_chorus =
                ["greet", "farewell", "how_are_you", "invite", "level_up"].contains(&&*say.intent);
            let most = if is_chorus { 3 } else { 1 };
            assert!(
                is_first && answerers.len() <= most,
                "one answer too many: {say:?}"
            );
        }
    }

    fn see_bot_line(&self, say: &Say, engine: &Engine) {
        assert!(engine.actor(&say.from).unwrap().is_bot());
        let is_answer = !is_chatter(say) && say.intent != "speak";
        assert!(!is_answer || !engine.actor(&say.to).unwrap().is_bot());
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

fn acknowledged(outputs: Vec<Output>, engine: &mut Engine) -> Vec<Output> {
    let keys = outputs
        .iter()
        .filter_map(|output| output.payment()?.key.as_ref());
    engine.handle(Event::ack(keys)).unwrap();
    outputs
}

/// Scripts are known by the names that the built-in packs give them.
fn is_chatter(say: &Say) -> bool {
    let prefixes = ["remark_", "approach_", "guild_", "own_", "talk_", "rs_"];
    prefixes.iter().any(|prefix| say.intent.starts_with(prefix))
}

fn is_heard(say: &Say, engine: &Engine) -> bool {
    let bot = engine.actor(&say.from).unwrap();
    let ids = (0..40).map(|number| format!("a{number}"));
    let guests = (0..=engine.tick_count().min(10_000)).map(|number| format!("guest{number}9"));
    let mut actors = ids.chain(guests).filter_map(|id| engine.actor(&id));
    actors.any(|player| {
        let is_unplaced = |actor: &Actor| actor.tile().is_none() && actor.room().is_none();
        let is_near = player
            .tile()
            .zip(bot.tile())
            .is_some_and(|(a, b)| a.distance(b) <= 15.0);
        let is_in_room = bot.room().is_some() && bot.room() == player.room();
        let is_member = player
            .channels()
            .any(|name| say.channel.as_deref() == Some(name));
        !player.is_bot()
            && (is_member || is_near || is_in_room || is_unplaced(bot) || is_unplaced(player))
    })
}

#[test]
fn the_engine_keeps_its_promises() {
    let event_count =
        std::env::var("SIMULATED_EVENTS").map_or(30_000, |count| count.parse().unwrap());
    let rows = include_str!("../chat/validation.tsv").lines();
    let lines: Vec<_> = rows.filter_map(|row| row.split('\t').nth(1)).collect();
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let mut settings = Settings::default();
    settings.chatter = 1.0;
    settings.max_conversations = 50;
    settings.max_remembered_players = 50;
    // The twin takes every tick singly, and is restored from its own snapshot now and then.
    let [mut engine, mut twin] =
        [(); 2].map(|()| Engine::with_settings(MANOR.clone(), 3, settings.clone()).unwrap());
    for engine in [&mut engine, &mut twin] {
        engine.handle(botchat_core::Host::default().acks()).unwrap();
    }
    let mut observer = Observer::default();
    let mut largest_snapshot = 0;
    for serial in 0..event_count {
        let event =
            Event::from_json(&random_event(&mut random, &lines, serial).to_string()).unwrap();
        let outputs = engine.handle(event.clone());
        let outputs = outputs.map(|outputs| acknowledged(outputs, &mut engine));
        let twin_outputs = match &event {
            Event::Tick(tick) => Ok((0..tick.count)
                .flat_map(|_| acknowledged(twin.tick(), &mut twin))
                .collect()),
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
        observer.answered_labels.len(),
        observer.ignore_count,
        observer.payment_count,
        observer.chatter_count,
        observer.secret_count,
        observer
            .channel_counts
            .values()
            .map(|(_, answers)| answers)
            .sum(),
    ];
    println!(
        "answers, ignores, payments, chatter, secrets and answers on channels: {counts:?}; the largest snapshot: {largest_snapshot} bytes"
    );
    assert!(
        counts[0] > event_count / 20 && !counts.contains(&0),
        "too little happened"
    );
    assert!(largest_snapshot < MAX_SNAPSHOT_BYTES);
}
