use serde_json::{Value, json};

use crate::harness::folder;
use crate::server::Server;
use crate::teaching::answer_to;

#[test]
fn live_lines_are_collected_taught_and_untaught_with_the_file_kept_as_it_was() {
    let original = "# Mine.\r\n[greet]\r\nexamples = [\r\n    \"ahoy\", # a pirate\r\n]\r\n";
    let home = folder(&[("pack/taught.intents.toml", original)]);
    let server = Server::start(&home, "--pack pack --set collect_unknown=true");
    let file = home.path().join("pack/taught.intents.toml");
    let call = |route: &str, body: Value| {
        server
            .request(route, "", &body.to_string())
            .1
            .parse::<Value>()
            .unwrap()
    };
    let line = "zorble \"fnord\" \\ [xq]";
    let chats = [line, "qwpeorj", line, "zorble fnordd xq", "hello"]
        .map(|text| json!({"type": "chat", "from": "secret", "to": "b", "heard_by": ["b"], "text": text}));
    let actors = [
        json!({"type": "player", "id": "secret"}),
        json!({"type": "bot", "id": "b"}),
    ];
    server.events("w", &json!([&actors[..], &chats[..]].concat()));
    let review = call("GET /v1/teach", json!(null));
    assert_eq!(
        json!([
            review["groups"][0]["count"],
            review["groups"][0]["lines"][0]["text"],
            review["groups"][1]["count"]
        ]),
        json!([3, line, 1])
    );
    assert!(!review.to_string().contains("secret"));

    let lesson = json!({"text": line, "intent": "greet"});
    assert_eq!(
        server
            .request(
                "POST /v1/teach/add",
                "Origin: http://evil.example\r\n",
                &lesson.to_string()
            )
            .0,
        403
    );
    assert_eq!(
        call("POST /v1/teach/add", json!({"text": "a", "intent": "../x"}))["code"],
        "invalid"
    );
    let learnt = call("POST /v1/teach/add", lesson.clone());
    assert_eq!(learnt["intent"], "greet");
    assert!(learnt["confidence"].as_f64().unwrap() >= 0.4, "{learnt}");
    let answer = answer_to(&server, &format!("ivy {line}"));
    assert_eq!([&answer["from"], &answer["intent"]], ["ivy", "greet"]);
    let taught = std::fs::read_to_string(&file).unwrap();
    assert!(
        taught.starts_with(original.trim_end_matches("]\r\n")),
        "{taught:?}"
    );
    assert_eq!(
        taught.parse::<toml::Table>().unwrap()["greet"]["examples"][1].as_str(),
        Some(line)
    );
    assert_ne!(call("POST /v1/teach/remove", lesson)["intent"], "greet");
    assert_ne!(
        answer_to(&server, &format!("ivy {line}"))["intent"],
        "greet"
    );
    assert_eq!(std::fs::read_to_string(&file).unwrap(), original);
}

#[test]
fn the_service_collects_nothing_unless_asked() {
    let home = folder::<&str>(&[]);
    let server = Server::start(&home, "");
    assert_eq!(
        ["GET /", "GET /v1/teach"].map(|route| server.request(route, "", "").0),
        [404, 404]
    );
}
