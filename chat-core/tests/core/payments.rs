//! The ledger of trades and rewards.

use botchat_core::{Engine, PlayerMemory};
use serde_json::json;

use crate::harness::{MANOR, NPCS, World, builtin_with};

const KEY: &str = "p/wizard/trade/1";

/// The player has just given the wizard a gem, and no tick has passed.
fn after_trade(acks: bool) -> World {
    let mut world = World::empty(&MANOR, 1);
    world.engine.track_memory();
    world.send(json!({"type": "host", "acks": acks}));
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

fn restarted(record: PlayerMemory) -> World {
    let mut world = World::empty(&MANOR, 1);
    world.send(json!({"type": "reset"}));
    world.engine.load_memory("p", record);
    world
}

#[test]
fn with_acks_a_payment_comes_until_it_is_acknowledged() {
    let mut world = after_trade(true);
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
fn without_acks_it_comes_once_also_across_a_restart() {
    let mut world = after_trade(false);
    let before_the_tick = record(&mut world);
    assert_eq!(paid(&mut world, 1), [KEY]);
    assert!(paid(&mut world, 600).is_empty() && !record(&mut world).is_owed());

    let mut world = restarted(before_the_tick);
    assert!(paid(&mut world, 600).is_empty(), "nobody is there to pay");
    world.player("p", "Wren", 0);
    assert_eq!(paid(&mut world, 1), [KEY]);
    assert!(paid(&mut world, 600).is_empty());
}

#[test]
fn what_may_have_been_credited_waits_for_the_host_to_declare_acks_again() {
    let mut world = restarted(record(&mut after_trade(true)));
    world.player("p", "Wren", 0);
    assert!(paid(&mut world, 60).is_empty());
    world.send(json!({"type": "host", "acks": true}));
    assert_eq!(paid(&mut world, 1), [KEY]);
}

#[test]
fn unloading_a_player_before_the_tick_pays_once() {
    let mut world = after_trade(false);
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
        assert_eq!(paid(&mut world, 10).len(), 1 - round);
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
        paid(world, 1)
    };
    let mut world = World::empty(&released, 1);
    assert_eq!(ask(&mut world, "p"), ["p/sage/start/the_moon"]);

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
    assert_eq!(ask(&mut world, "q"), ["q/sage/start/sky"]);
}
