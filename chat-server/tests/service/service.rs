//! The real service's routes and batches, on loopback sockets.

use serde_json::{Value, json};

use crate::harness::{blocks, folder, page, run};
use crate::scene::{after_scene, chat, says};
use crate::server::{Server, receive};

#[test]
fn http_and_sockets_give_what_replay_gives() {
    let home = folder::<&str>(&[]);
    let server = Server::start(&home, "");
    let batch = after_scene(&["hi", "whats ur mining lvl", "how are you"]);
    let lines: Vec<_> = batch
        .as_array()
        .unwrap()
        .iter()
        .map(Value::to_string)
        .collect();
    let expected = json!(run("replay -", lines.join("\n")).json_lines());
    assert_eq!(expected.as_array().unwrap().len(), 3, "{expected}");
    assert_eq!(server.events("one", &batch), expected);
    let mut socket = server.socket("two", "");
    socket.send(batch.to_string().into()).unwrap();
    assert_eq!(receive(&mut socket), Some(expected));
    socket.send("nonsense".into()).unwrap();
    assert_eq!(receive(&mut socket).unwrap()[0]["code"], "malformed");

    let mixed = server.events("one", &json!([7, {"type": "chat", "from": "ghost"}, chat("whats ur mining lvl"), {"type": "tick", "count": 5}]));
    assert_eq!(
        json!([
            mixed[0]["index"],
            mixed[1]["index"],
            mixed[1]["code"],
            mixed[2]["text"]
        ]),
        json!([0, 1, "unknown_actor", "My Mining level is 45."])
    );
    let metrics = server.request("GET /metrics", "", "").1;
    for expected in [
        "botchat_messages_total{intent=\"ask_level\"} 3",
        "botchat_worlds 2",
        "botchat_actors 4",
        "botchat_tick_seconds_count 3",
    ] {
        assert!(metrics.contains(expected), "{expected}\n{metrics}");
    }
    assert!(!server.stop("TERM").contains("mining"));
}

#[test]
fn the_documented_request_and_schemas_are_current() {
    let home = folder::<&str>(&[]);
    let server = Server::start(&home, "");
    let example = blocks("docs/service.md", "sh").remove(0);
    assert!(
        server
            .request(
                "POST /v1/worlds/main/events",
                "",
                example.split('\'').nth(1).unwrap()
            )
            .1
            .contains("My Mining level is 45.")
    );
    for (route, name) in [("openapi", "openapi"), ("schema", "messages")] {
        let printed = run(&format!("schema {name}"), "").ok();
        assert!(
            printed == page(&format!("docs/api/{name}.json")),
            "run chat-server/clients/generate.sh"
        );
        let served = server.request(&format!("GET /v1/{route}.json"), "", "").1;
        assert_eq!(
            served.parse::<Value>().unwrap(),
            printed.parse::<Value>().unwrap()
        );
    }
    let shown: botchat_server::ServiceSettings =
        toml::from_str(&blocks("docs/settings.md", "toml")[1]).unwrap();
    assert!(shown == botchat_server::ServiceSettings::default());
}

#[test]
fn repeating_a_numbered_batch_applies_nothing_twice() {
    let home = folder::<&str>(&[]);
    let server = Server::start(&home, "");
    let batch = json!({"seq": 5, "events": after_scene(&["hi"])});
    let first = server.events("w", &batch);
    assert_eq!(
        (&first["seq"], server.events("w", &batch)),
        (&json!(5), first.clone())
    );
    let second = server.events("w", &json!({"seq": 6, "events": says(&["hello"])}));
    let tick = second["outputs"][0]["tick"].as_u64().expect("a reply");
    assert!((13..=24).contains(&tick), "{second}");
    for stale in [batch, json!({"seq": 6, "events": []})] {
        assert_eq!(
            server
                .request("POST /v1/worlds/w/events", "", &stale.to_string())
                .0,
            409
        );
    }
    assert_eq!(
        server.events("w", &json!({"seq": 1, "events": [{"type": "reset"}]}))["seq"],
        1
    );
}

#[test]
fn the_service_can_keep_time_for_the_newest_socket() {
    let home = folder::<&str>(&[]);
    let server = Server::start(
        &home,
        "--set tick_ms=10 --set beat_ms=10 --set log_chat=true",
    );
    let mut socket = server.socket("w", "?clock=service");
    socket
        .send(after_scene(&["whats ur\nmining lvl"]).to_string().into())
        .unwrap();
    assert_eq!(receive(&mut socket).unwrap()[0]["code"], "invalid");
    assert_eq!(
        receive(&mut socket).unwrap()[0]["text"],
        "My Mining level is 45."
    );
    let _newer = server.socket("w", "?clock=service");
    assert_eq!(receive(&mut socket), None);
    assert!(
        server
            .stop("TERM")
            .contains(r#"text="whats ur\nmining lvl""#)
    );
}
