//! The ledger of trades and rewards.

use botchat_core::message::ErrorCode;
use botchat_core::{Engine, PlayerMemory};
use serde_json::{Value, json};

use crate::harness::{MANOR, NPCS, World, builtin_with};

const KEY: &str = "p/wizard/trade/1@.1";

/// The player has just given the wizard a gem, and no tick has passed.
fn after_trade() -> World {
    let mut world = World::empty(&MANOR, 1);
    world.engine.track_memory();
    world.send(
        json!({"type": "player", "id": "p", "tile": null, "room": "study", "items": {"gem": 1}}),
    );
    world.chat("p", "give gem to wizard");
    world
}

/// The keys that come in this time.
fn paid(world: &mut World, seconds: u64) -> Vec<String> {
    world.wait_seconds(seconds);
    world
        .actions
        .drain(..)
        .filter_map(|action| action.key)
        .collect()
}

fn record(world: &mut World) -> PlayerMemory {
    let mut records = world.engine.take_changed_memory().into_iter();
    let (_, record) = records.find(|(id, _)| id == "p").unwrap();
    serde_json::from_value(json!(record)).unwrap()
}

fn with_gems(count: u32) -> Value {
    json!({"type": "player", "id": "p", "room": "study", "items": {"gem": count}})
}

fn trades(world: &mut World) -> bool {
    world.text("give gem to wizard").contains("You receive")
}

#[test]
fn a_payment_comes_until_it_is_acknowledged() {
    let mut world = after_trade();
    assert_eq!(paid(&mut world, 1), [KEY]);
    assert!(paid(&mut world, 3).is_empty());
    assert_eq!(paid(&mut world, 600), [KEY]);

    world.send(json!({"type": "leave", "id": "p"}));
    assert!(paid(&mut world, 60).is_empty());
    world.player("p", "Wren", 0);
    assert_eq!(paid(&mut world, 1), [KEY]);

    world.engine = Engine::restore(MANOR.clone(), &world.engine.snapshot().unwrap()).unwrap();
    assert_eq!(paid(&mut world, 6), [KEY]);
    world.send(json!({"type": "ack", "keys": [KEY, KEY, "no such key"]}));
    assert!(paid(&mut world, 600).is_empty() && !world.engine.is_owed("p"));
}

#[test]
fn without_acks_an_npc_declines_and_nothing_is_lost() {
    let clues = json!({"type": "grant", "player": "p", "clues": ["letter", "boots"]});
    for line in ["give gem to wizard", "accuse jenkins"] {
        let mut world = World::empty(&MANOR, 1);
        for event in [
            with_gems(1),
            clues.clone(),
            json!({"type": "host", "acks": false}),
        ] {
            world.send(event);
        }
        world.settle();
        world.reports.clear();
        let chat = json!({"type": "chat", "from": "p", "text": line});
        let error = world.try_send(chat).unwrap_err();
        assert_eq!(error.code, ErrorCode::NeedsAcks);
        assert!(error.message.contains(r#"{"type":"host","acks":true}"#));
        let reply = world.only_reply().unwrap();
        assert!(
            reply.from == "wizard" && reply.text.starts_with("That will have to wait"),
            "{reply:?}"
        );
        assert!(paid(&mut world, 60).is_empty() && world.reports.is_empty());

        world.send(json!({"type": "host", "acks": true}));
        world.chat("p", line);
        assert_eq!(paid(&mut world, 1).len(), 1, "{line}");
    }
}

#[test]
fn a_released_debt_keeps_its_key_and_waits_for_acks() {
    let key = "p/wizard/trade/1";
    let payment = json!({"tick": 0, "from": "wizard", "to": "p", "action": "trade", "key": key});
    for debt in [
        json!({"payment": payment}),
        json!({"payment": payment, "needs_ack": true}),
    ] {
        let mut world = World::empty(&MANOR, 1);
        world.send(json!({"type": "host", "acks": false, "key_scope": "new"}));
        let record = serde_json::from_value(json!({"bots": [], "owed": [debt]}));
        world.engine.load_memory("p", record.unwrap());
        assert!(paid(&mut world, 60).is_empty());
        world.send(json!({"type": "host", "acks": true}));
        assert_eq!(paid(&mut world, 1), [key]);
    }
}

#[test]
fn a_payment_in_a_snapshot_without_a_ledger_becomes_a_debt() {
    let snapshot = String::from_utf8(after_trade().engine.snapshot().unwrap()).unwrap();
    let snapshot = snapshot.replace(r#""owed":"#, r#""unread":"#);
    let mut world = World::new();
    world.engine = Engine::restore(MANOR.clone(), snapshot.as_bytes()).unwrap();
    assert_eq!(paid(&mut world, 1), [KEY]);
    assert_eq!(paid(&mut world, 6), [KEY]);
}

#[test]
fn what_is_owed_counts_against_what_is_held() {
    let ack = json!({"type": "ack", "keys": [KEY]});
    let leave = json!({"type": "leave", "id": "p"});
    let histories = [
        (vec![with_gems(1)], false),
        (vec![leave, with_gems(1)], false),
        (vec![with_gems(2)], true),
        (vec![ack.clone()], false),
        // The player has found a second gem, and the count already allows for the first.
        (vec![with_gems(1), ack], true),
    ];
    for (events, has_a_gem) in histories {
        let mut world = after_trade();
        world.settle();
        for event in &events {
            world.send(event.clone());
        }
        world.settle();
        assert_eq!(trades(&mut world), has_a_gem, "{events:?}");
        assert!(!trades(&mut world), "{events:?}");
    }
}

#[test]
fn an_erased_player_earns_under_new_keys() {
    let mut world = after_trade();
    assert_eq!(paid(&mut world, 1), [KEY]);
    world.send(json!({"type": "forget", "id": "p"}));
    world.send(with_gems(1));
    world.chat("p", "give gem to wizard");
    assert_eq!(paid(&mut world, 1), ["p/wizard/trade/1@.2"]);
}

#[test]
fn unloading_a_player_before_the_tick_pays_once() {
    let mut world = after_trade();
    let stored = record(&mut world);
    world.engine.unload_memory("p");
    assert!(paid(&mut world, 1).is_empty());
    world.engine.load_memory("p", stored);
    assert_eq!(paid(&mut world, 1), [KEY]);
}

#[test]
fn small_talk_evicts_no_payment() {
    let once = NPCS.replace("gives_item", "once = true\ngives_item");
    let mut world = World::with_ivy(&builtin_with(&[("manor.npcs.toml", &once)]), 1);
    world.settings(json!({"max_remembered_players": 1}));
    for round in 0..2 {
        world.send(json!({"type": "player", "id": "p", "room": "study", "items": {"gem": 1}}));
        world.chat("p", "give gem to wizard");
        let keys = paid(&mut world, 10);
        assert_eq!(keys.len(), 1 - round);
        world.send(json!({"type": "ack", "keys": keys}));
        for other in ["q", "r"] {
            world.player(other, other, 0);
            world.chat(other, "ivy whats ur mining lvl");
            world.settle();
        }
    }
}

#[test]
fn rewording_an_option_with_an_id_pays_nobody_again() {
    let with = |keys: &str| {
        let npc = format!(
            "[npc.sage]\nname = 'Sage'\nnodes.start = {{ text = 'Yes?', options = [{{ {keys}, reward = {{ xp = 1 }} }}, {{ text = 'tea' }}] }}"
        );
        builtin_with(&[("sage.npcs.toml", &npc)])
    };
    let released = with("text = 'the moon'");
    assert!(
        released.warnings()[0]
            .to_string()
            .contains("id = \"the_moon\"")
    );
    let ask = |world: &mut World, player: &str| {
        world.send(json!({"type": "player", "id": player}));
        for (verb, value) in [("talk", ""), ("choose", "1"), ("leave", "")] {
            world.send(json!({"type": "interact", "from": player, "to": "sage", "verb": verb, "value": value}));
        }
        let keys = paid(world, 1);
        world.send(json!({"type": "ack", "keys": keys}));
        keys
    };
    let mut world = World::empty(&released, 1);
    assert_eq!(ask(&mut world, "p"), ["p/sage/start/the_moon@.1"]);

    let editions = [
        "text = 'the moon', id = 'sky'",
        "text = 'that pale thing', id = 'the_moon'",
        "text = 'luna', id = 'sky', was = 'The moon'",
    ];
    for keys in editions {
        let content = with(keys);
        assert!(content.warnings().is_empty());
        world.engine.set_content(content);
        assert!(ask(&mut world, "p").is_empty(), "{keys}");
    }
    assert_eq!(ask(&mut world, "q"), ["q/sage/start/sky@.2"]);
}
