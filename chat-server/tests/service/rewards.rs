//! An interview's reward, through a locked store and a kill.

use serde_json::{Value, json};

use crate::harness::folder;
use crate::server::{Server, eventually};

const NPCS: &str = r#"
[npc.rose]
name = "Rose"
room = "inn"
nodes.vase.text = "It fell."
nodes.shard.text = "Sharp."
nodes.start.text = "Hello."
nodes.start.options = [
    { id = "vase", text = "the vase", next = "vase", reward = { gold = 50 } },
    { text = "the shard", next = "shard" },
]
"#;

fn lines(texts: &[&str]) -> Vec<Value> {
    let chat = |text| {
        [
            json!({"type": "chat", "from": "p", "text": text}),
            json!({"type": "tick"}),
        ]
    };
    [
        json!({"type": "host", "acks": true}),
        json!({"type": "player", "id": "p", "room": "inn"}),
    ]
    .into_iter()
    .chain(texts.iter().flat_map(chat))
    .collect()
}

fn reward_keys(outputs: &Value) -> Vec<Value> {
    let outputs = outputs.as_array().unwrap().iter();
    let rewards = outputs.filter(|output| output["action"] == "reward");
    rewards.map(|reward| reward["key"].clone()).collect()
}

#[test]
fn the_service_sends_a_reward_only_once_it_is_stored_and_under_one_key() {
    let home = folder(&[("pack/inn.npcs.toml", NPCS)]);
    let asking = json!(lines(&["talk to rose", "1"]));
    let server = Server::start(&home, "--pack pack");
    let lock = rusqlite::Connection::open(home.path().join("memory.sqlite")).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert!(reward_keys(&server.events("w", &asking)).is_empty());
    drop(lock);
    let keys = std::cell::RefCell::new(Vec::new());
    eventually(|| {
        keys.replace(reward_keys(&server.events("w", &json!([{"type": "tick"}]))));
        !keys.borrow().is_empty()
    });
    server.stop("KILL");

    let server = Server::start(&home, "--pack pack");
    let again = server.events("w", &asking);
    assert!(
        again.to_string().contains("Rose waits. Ask: the shard"),
        "{again}"
    );
    assert_eq!(reward_keys(&again), *keys.borrow());
    let elsewhere = reward_keys(&server.events("other", &asking));
    assert!(elsewhere.len() == 1 && elsewhere != *keys.borrow());
}
