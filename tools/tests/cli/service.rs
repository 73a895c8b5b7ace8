//! The real service, on loopback sockets and a real SQLite file.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{folder, run, run_in};
use crate::server::{Server, eventually, receive};

fn scene() -> Vec<Value> {
    vec![
        json!({"type": "bot", "id": "b", "levels": {"mining": 45}, "persona": {"patience": 1}}),
        json!({"type": "player", "id": "secret-player"}),
    ]
}

fn chat(text: &str) -> Value {
    json!({"type": "chat", "from": "secret-player", "to": "b", "text": text})
}

fn says(texts: &[&str]) -> Vec<Value> {
    texts
        .iter()
        .flat_map(|text| [chat(text), json!({"type": "tick", "count": 12})])
        .collect()
}

fn after_scene(texts: &[&str]) -> Value {
    json!([scene(), says(texts)].concat())
}

fn is_ignored(server: &Server, world: &str) -> bool {
    server.events(world, &after_scene(&["hello"])) == json!([])
}

fn offend(server: &Server) {
    assert_eq!(
        server.events("w", &after_scene(&["you suck", "stupid noob"]))[1]["intent"],
        "annoyed"
    );
}

fn stored_count(store: &std::path::Path) -> i64 {
    rusqlite::Connection::open(store)
        .unwrap()
        .query_row("SELECT count(*) FROM players", [], |row| row.get(0))
        .unwrap()
}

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
    let example = crate::docs::blocks("docs/service.md", "sh").remove(0);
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
            printed == crate::docs::page(&format!("docs/api/{name}.json")),
            "run: botchat schema {name} > docs/api/{name}.json"
        );
        let served = server.request(&format!("GET /v1/{route}.json"), "", "").1;
        assert_eq!(
            served.parse::<Value>().unwrap(),
            printed.parse::<Value>().unwrap()
        );
    }
    let shown: botchat_server::ServiceSettings =
        toml::from_str(&crate::docs::blocks("docs/settings.md", "toml")[1]).unwrap();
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

#[test]
fn memory_survives_sigterm_and_kill_and_stays_in_its_world() {
    for signal in ["TERM", "KILL"] {
        let home = folder::<&str>(&[]);
        let server = Server::start(&home, "");
        offend(&server);
        if signal == "KILL" {
            std::thread::sleep(Duration::from_secs(1));
        }
        server.stop(signal);
        let server = Server::start(&home, "");
        assert_eq!(
            server.events("w", &json!([chat("hello")]))[0]["code"],
            "unknown_actor"
        );
        assert!(is_ignored(&server, "w") && !is_ignored(&server, "other"));
        server.events("w", &json!([{"type": "leave", "id": "secret-player"}]));
        assert!(is_ignored(&server, "w"));
    }
}

#[test]
fn forgetting_erases_the_record_and_any_queued_write() {
    let home = folder::<&str>(&[]);
    let server = Server::start(&home, "");
    let store = home.path().join("memory.sqlite");
    let forget = json!({"type": "forget", "id": "secret-player"});
    offend(&server);
    eventually(|| stored_count(&store) == 1);
    server.events("w", &json!([forget]));
    assert!(!is_ignored(&server, "w"));
    server.events("w", &json!([forget]));
    server.stop("TERM");
    for file in std::fs::read_dir(&home)
        .unwrap()
        .flatten()
        .filter(|file| file.file_name() != "log")
    {
        assert!(
            !String::from_utf8_lossy(&std::fs::read(file.path()).unwrap())
                .contains("secret-player"),
            "{file:?}"
        );
    }
}

#[test]
fn a_locked_store_is_reported_while_chat_goes_on_and_nothing_is_lost() {
    let home = folder::<&str>(&[]);
    let server = Server::start(&home, "");
    let store = home.path().join("memory.sqlite");
    let lock = rusqlite::Connection::open(&store).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    offend(&server);
    eventually(|| server.request("GET /healthz", "", "").1.contains("locked"));
    drop(lock);
    eventually(|| {
        stored_count(&store) == 1 && server.request("GET /healthz", "", "").1.contains("\"ok\"")
    });
    assert!(server.stop("TERM").contains("the store is failing"));

    // Now the record cannot even be read. The player is taken for a stranger, but the record is kept.
    let lock = rusqlite::Connection::open(&store).unwrap();
    lock.execute_batch("PRAGMA locking_mode = exclusive; BEGIN EXCLUSIVE")
        .unwrap();
    let server = Server::start(&home, "");
    assert!(!is_ignored(&server, "w"));
    drop(lock);
    eventually(|| is_ignored(&server, "w"));
}

#[test]
fn a_store_that_cannot_grow_is_reported_while_chat_goes_on() {
    let home = folder::<&str>(&[]);
    let server = Server::start(&home, "");
    let sabotage = "CREATE TRIGGER full BEFORE INSERT ON players BEGIN SELECT RAISE(FAIL, 'database or disk is full'); END";
    rusqlite::Connection::open(home.path().join("memory.sqlite"))
        .unwrap()
        .execute_batch(sabotage)
        .unwrap();
    offend(&server);
    eventually(|| {
        server
            .request("GET /healthz", "", "")
            .1
            .contains("disk is full")
    });
    assert!(is_ignored(&server, "w") && !is_ignored(&server, "other"));
}

#[test]
fn a_file_that_is_not_our_store_is_refused_untouched() {
    let home = folder(&[("notes.txt", "not a database, but somebody's notes")]);
    assert!(
        run_in(&home, "serve --listen 127.0.0.1:0 --store notes.txt", "")
            .failure()
            .contains("not a botchat store")
    );
    assert_eq!(
        std::fs::read_to_string(home.path().join("notes.txt")).unwrap(),
        "not a database, but somebody's notes"
    );
    assert!(
        run_in(
            &home,
            "serve --listen 127.0.0.1:0 --store notes.txt/a/b",
            ""
        )
        .failure()
        .contains("with --store")
    );
    Server::start(&home, "").stop("TERM");
    rusqlite::Connection::open(home.path().join("memory.sqlite"))
        .unwrap()
        .pragma_update(None, "user_version", 9)
        .unwrap();
    assert!(
        run_in(
            &home,
            "serve --listen 127.0.0.1:0 --store memory.sqlite",
            ""
        )
        .failure()
        .contains("version 9")
    );
}

#[test]
fn an_edit_reloads_with_conversations_kept_and_a_broken_one_changes_nothing() {
    let rule = |text: &str| {
        format!(
            "[x]\non = \"ask_level\"\npriority = 9\nreplies = [{{ type = \"{text}\", exact = true }}]"
        )
    };
    let home = folder(&[("pack/x.replies.toml", rule("Old {skill}"))]);
    let server = Server::start(&home, "--pack pack");
    let file = home.path().join("pack/x.replies.toml");
    let reply = |text| server.events("w", &after_scene(&[text]))[0]["text"].clone();
    assert_eq!(reply("whats ur mining lvl"), "Old Mining");
    std::fs::write(&file, rule("New {skill}")).unwrap();
    eventually(|| {
        !server
            .request("GET /metrics", "", "")
            .1
            .contains("botchat_reloads_total 0")
    });
    assert_eq!(reply("and wc?"), "New Woodcutting");

    std::fs::write(&file, rule("Broken {skil}")).unwrap();
    let (status, body) = server.request("POST /v1/reload", "", "");
    assert!(
        status == 422 && body.contains("x.replies.toml:4: error: unknown value `skil`"),
        "{body}"
    );
    assert!(
        server
            .request("GET /healthz", "", "")
            .1
            .contains("degraded")
    );
    assert_eq!(reply("and fishing?"), "New Fishing");
}

#[test]
fn a_saved_sheet_of_answers_is_reloaded() {
    let home = folder(&[("pack/faq.answers.csv", "whats the xp rate,It is 5x.")]);
    let server = Server::start(&home, "--pack pack");
    let reply = |world| {
        server.events(world, &after_scene(&["ivy what are the xp rates"]))[0]["text"].clone()
    };
    assert_eq!(reply("before"), "It is 5x.");
    std::fs::write(
        home.path().join("pack/faq.answers.csv"),
        "whats the xp rate,It is 9x.",
    )
    .unwrap();
    eventually(|| {
        !server
            .request("GET /metrics", "", "")
            .1
            .contains("botchat_reloads_total 0")
    });
    assert_eq!(reply("after"), "It is 9x.");
}

#[test]
fn strangers_and_other_sites_are_kept_out() {
    let home = folder::<&str>(&[]);
    assert!(
        run_in(&home, "serve --listen 0.0.0.0:0 --store s", "")
            .failure()
            .contains("needs a token")
    );
    let server = Server::start(
        &home,
        "--set token=1234567890123456 --set allowed_origins=[\"https://ours.example\"]",
    );
    let token = "Authorization: Bearer 1234567890123456\r\n";
    for (headers, expected) in [
        (String::new(), 401),
        ("Authorization: Bearer 1234567890123457\r\n".into(), 401),
        (token.into(), 200),
        (format!("{token}Origin: http://{}\r\n", server.address), 200),
        (format!("{token}Origin: https://ours.example\r\n"), 200),
        (format!("{token}Origin: http://evil.example\r\n"), 403),
        (format!("{token}Origin: http://127.0.0.1:1\r\n"), 403),
        (format!("{token}Origin: null\r\n"), 403),
        (
            format!("{token}Host: evil.example\r\nOrigin: http://evil.example\r\n"),
            403,
        ),
    ] {
        assert_eq!(
            server.request("POST /v1/worlds/w/events", &headers, "[]").0,
            expected,
            "{headers}"
        );
    }
    assert_eq!(
        server
            .request(
                "GET /v1/worlds/w/socket",
                &format!("{token}Origin: http://evil.example\r\n"),
                ""
            )
            .0,
        403
    );
    assert_eq!(
        [
            server.request("GET /healthz", "", "").0,
            server.request("GET /metrics", "", "").0
        ],
        [200, 401]
    );
}

#[test]
fn each_limit_gives_a_clear_refusal() {
    let home = folder(&[(
        "a.toml",
        "max_body_bytes = 2000\nmax_worlds = 9\nmax_actors = 2\nmax_messages_per_second = 2",
    )]);
    let server = Server::start(
        &home,
        "--config a.toml --set max_worlds=1 --set max_connections=3",
    );
    let post = |world: &str, body: &str| {
        server.request(&format!("POST /v1/worlds/{world}/events"), "", body)
    };
    let outputs = server.events(
        "w",
        &json!(
            [
                scene(),
                vec![
                    json!({"type": "bot", "id": "c"}),
                    chat("a"),
                    chat("b"),
                    chat("c")
                ]
            ]
            .concat()
        ),
    );
    assert_eq!(
        json!([outputs[0]["code"], outputs[1]["code"], outputs[1]["index"]]),
        json!(["limit", "rate_limited", 5])
    );
    for (world, body, status, cause) in [
        ("w", &*" ".repeat(2001), 413, "max_body_bytes"),
        ("x", "[]", 503, "max_worlds"),
        ("a%20b", "[]", 400, "name"),
        ("w", "{", 400, "array"),
    ] {
        assert!(
            matches!(post(world, body), (found, text) if found == status && text.contains(cause)),
            "{cause}"
        );
    }
    assert_eq!(
        [
            server.request("DELETE /v1/worlds/w", "", "").0,
            post("x", "[]").0
        ],
        [204, 200]
    );

    let mut sockets = [(); 3].map(|()| server.socket("x", ""));
    assert!(post("x", "[]").1.contains("max_connections"));
    sockets[0].send(" ".repeat(2001).into()).unwrap();
    assert_eq!(receive(&mut sockets[0]), None);
    eventually(|| post("x", "[]").0 == 200);
}

#[test]
fn a_full_queue_refuses_and_an_idle_world_closes() {
    let home = folder::<&str>(&[]);
    let server = Server::start(&home, "--set max_queued_batches=1 --set world_idle_ms=300");
    let long = json!(vec![
        json!({"type": "bot", "id": "b", "name": "x", "levels": {"Wood cutting": 1}});
        20_000
    ])
    .to_string();
    let is_refused = || server.request("POST /v1/worlds/w/events", "", &long).0 == 429;
    eventually(|| {
        std::thread::scope(|scope| {
            [(); 8]
                .map(|()| scope.spawn(is_refused))
                .into_iter()
                .any(|post| post.join().unwrap())
        })
    });
    eventually(|| {
        server
            .request("GET /metrics", "", "")
            .1
            .contains("botchat_worlds 0")
    });
}

#[test]
fn slow_and_dead_clients_are_cut_off_and_hold_up_nobody() {
    let home = folder::<&str>(&[]);
    let server = Server::start(&home, "--set client_timeout_ms=1000");
    let mut stalled = [
        "POST /v1/worlds/w/ev",
        "POST /v1/worlds/w/events HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n[",
    ]
    .map(|start| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(30)))
            .unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    });
    // This one asks for far more errors than the socket's buffers hold, and reads none of them.
    let mut deaf = server.socket("w", "");
    deaf.send(json!(vec![0; 200_000]).to_string().into())
        .unwrap();
    assert_eq!(
        server.events("w", &after_scene(&["hi"]))[0]["intent"],
        "greet"
    );
    let answers = stalled.each_mut().map(|stream| {
        let mut answer = String::new();
        stream.read_to_string(&mut answer).map(|_| answer).unwrap()
    });
    assert!(answers[1].starts_with("HTTP/1.1 408"));
    eventually(|| deaf.send("[]".into()).is_err());
}

/// What each release stored must open in every later one, so that file is never edited.
#[test]
fn a_store_of_version_1_opens_whole() {
    let home = folder(&[("memory.sqlite", include_bytes!("../formats/store-1.sqlite"))]);
    let server = Server::start(&home, "");
    assert!(is_ignored(&server, "w") && !is_ignored(&server, "other"));
    let grant = json!({"type": "grant", "player": "secret-player", "flags": ["met_wizard", "new"], "clues": ["letter"]});
    let news = server.events("w", &json!([grant, {"type": "tick"}]));
    assert_eq!(
        (news.as_array().unwrap().len(), &news[0]["name"]),
        (1, &json!("new"))
    );
}

#[test]
fn a_refused_event_leaves_the_worlds_flags_alone() {
    let home = folder::<&str>(&[]);
    let options = r#"--set world_flags=["bell"]"#;
    let ring = json!([{"type": "grant", "flags": ["bell"]}, {"type": "tick"}]);
    let server = Server::start(&home, options);
    assert_eq!(server.events("w", &ring)[0]["name"], "bell");
    for kind in ["forget", "leave", "player"] {
        let refused = server.events("w", &json!([{"type": kind, "id": ""}]));
        assert_eq!(refused[0]["code"], "invalid");
        assert_eq!(server.events("w", &ring), json!([]), "{kind}");
    }
    server.stop("TERM");
    assert_eq!(Server::start(&home, options).events("w", &ring), json!([]));
}
