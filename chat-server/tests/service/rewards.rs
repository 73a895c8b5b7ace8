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
    [json!({"type": "player", "id": "p", "room": "inn", "items": {"gem": 1}})]
        .into_iter()
        .chain(texts.iter().flat_map(chat))
        .collect()
}

#[test]
fn the_service_sends_a_reward_only_once_it_is_stored_and_never_again() {
    let home = folder(&[("pack/inn.npcs.toml", NPCS)]);
    let is_paid = |server: &Server, events: Value| {
        server
            .events("w", &events)
            .to_string()
            .contains("\"reward\"")
    };
    let server = Server::start(&home, "--pack pack");
    let lock = rusqlite::Connection::open(home.path().join("memory.sqlite")).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert!(!is_paid(&server, json!(lines(&["talk to rose", "1"]))));
    drop(lock);
    eventually(|| is_paid(&server, json!([{"type": "tick"}])));
    server.stop("KILL");

    let server = Server::start(&home, "--pack pack");
    let again = server
        .events("w", &json!(lines(&["talk to rose", "1"])))
        .to_string();
    assert!(
        again.contains("Rose waits. Ask: the shard")
            && again.contains("It fell.")
            && !again.contains("\"reward\""),
        "{again}"
    );
    assert!(
        server
            .events("other", &json!(lines(&["talk to rose", "1"])))
            .to_string()
            .contains("\"reward\"")
    );
}
