//! What the service's store promises: nothing earned is lost or paid twice, and nothing erased stays.

use std::path::PathBuf;

use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::folder;
use crate::server::{Server, eventually};

/// Only what a trade needs, so that the service starts quickly.
pub const FLAGS: &str = "--builtin none --pack pack";
const ENGLISH: &str = include_str!("../../../data/base/english.npcs.toml");
const NPCS: &str = r#"
host = { items = ["gem", "ore"] }
npc.wizard = { name = "Wizard", accepts_item = "gem", gives_item = "map", once = true }
npc.smith = { name = "Smith", accepts_item = "ore", gives_item = "coin" }
"#;

pub fn home() -> TempDir {
    folder(&[
        ("pack/english.npcs.toml", ENGLISH),
        ("pack/shop.npcs.toml", NPCS),
        (
            "pack/a.intents.toml",
            "greet.examples = ['hello']\nother.examples = ['bananas']",
        ),
        ("pack/a.replies.toml", "greet.replies = [{ type = 'Hi' }]"),
    ])
}

pub fn store(home: &TempDir) -> PathBuf {
    home.path().join("memory.sqlite")
}

fn join(player: &str) -> Value {
    json!({"type": "player", "id": player, "items": {"gem": 1}})
}

fn acks() -> Value {
    json!({"type": "host", "acks": true})
}

fn give(player: &str) -> Value {
    json!({"type": "chat", "from": player, "text": "give gem to wizard"})
}

fn tick() -> Value {
    json!({"type": "tick"})
}

fn keys(outputs: &Value) -> Vec<&str> {
    let outputs = outputs.as_array().unwrap().iter();
    outputs
        .filter_map(|output| output["key"].as_str())
        .collect()
}

/// The keys without the part that differs on each run.
fn sources(outputs: &Value) -> Vec<&str> {
    let keys = keys(outputs).into_iter();
    keys.filter_map(|key| key.split('@').next()).collect()
}

/// Offers the gem, and acknowledges and returns the key of any payment that comes.
fn trade_in(server: &Server, world: &str, player: &str) -> Option<String> {
    let outputs = server.events(world, &json!([acks(), join(player), give(player), tick()]));
    server.events(world, &json!([{"type": "ack", "keys": keys(&outputs)}]));
    keys(&outputs).pop().map(String::from)
}

fn trades(server: &Server, player: &str) -> bool {
    trade_in(server, "w", player).is_some()
}

pub fn stored_players(connection: &Connection) -> Vec<String> {
    let mut query = connection
        .prepare("SELECT player FROM players ORDER BY player")
        .unwrap();
    let rows = query.query_map([], |row| row.get(0)).unwrap();
    rows.map(Result::unwrap).collect()
}

/// If the tests run under `nohup`, a service would inherit an ignored SIGHUP. A handled signal is not
/// inherited, so this gives the tests a handler.
fn keep_nohup_from_services() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let _context = runtime.enter();
        drop(signal(SignalKind::hangup()).unwrap());
    }
}

#[test]
fn what_is_earned_just_before_a_stop_comes_once_afterwards() {
    keep_nohup_from_services();
    for ending in ["TERM", "HUP", "close"] {
        let home = home();
        let mut server = Server::start(&home, FLAGS);
        server.events("w", &json!([acks(), join("p"), give("p")]));
        if ending == "close" {
            server.request("DELETE /v1/worlds/w", "", "");
        } else {
            server.stop(ending);
            server = Server::start(&home, FLAGS);
        }
        let outputs = server.events("w", &json!([acks(), join("p"), tick()]));
        assert_eq!(sources(&outputs), ["p/wizard/trade/1"]);
        server.events("w", &json!([{"type": "ack", "keys": keys(&outputs)}]));
        server.stop("KILL");
        assert!(!trades(&Server::start(&home, FLAGS), "p"), "{ending}");
    }
}

#[test]
fn a_payment_comes_after_a_kill_until_it_is_acknowledged() {
    let home = home();
    let hello = json!([acks(), tick()]);
    let server = Server::start(&home, FLAGS);
    let first = server.events("w", &json!([acks(), join("p"), give("p"), tick()]));
    assert_eq!(sources(&first), ["p/wizard/trade/1"]);
    server.stop("KILL");

    let server = Server::start(&home, FLAGS);
    let outputs = server.events("w", &json!([join("q"), give("q"), tick()]));
    assert_eq!(outputs[0]["code"], "needs_acks");
    assert!(outputs[1]["from"] == "wizard" && keys(&outputs).is_empty());
    assert_eq!(keys(&server.events("w", &hello)), keys(&first));
    server.events("w", &json!([{"type": "ack", "keys": keys(&first)}]));
    server.stop("TERM");
    assert_eq!(Server::start(&home, FLAGS).events("w", &hello), json!([]));
}

#[test]
fn keys_differ_between_worlds_and_after_a_backup_is_restored() {
    let (original, restored) = (home(), home());
    Server::start(&original, FLAGS).stop("TERM");
    std::fs::copy(store(&original), store(&restored)).unwrap();
    let [original, restored] = [&original, &restored].map(|home| Server::start(home, FLAGS));
    let keys = [(&original, "w"), (&original, "other"), (&restored, "w")]
        .map(|(server, world)| trade_in(server, world, "p").unwrap());
    assert_eq!(std::collections::BTreeSet::from(keys).len(), 3);
    let refused = original.events("w", &json!([{"type": "host", "key_scope": "mine"}]));
    assert_eq!(refused[0]["code"], "invalid");
}

#[test]
fn the_last_of_a_crowd_that_joins_at_once_is_paid() {
    let home = home();
    let server = Server::start(&home, FLAGS);
    let mut batch: Vec<_> = (0..5000)
        .map(|number| join(&format!("p{number}")))
        .collect();
    batch.extend([acks(), give("p4999"), tick()]);
    let mut outputs = server.events("w", &json!(batch));
    eventually(|| {
        let is_paid = sources(&outputs) == ["p4999/wizard/trade/1"];
        outputs = server.events("w", &json!([tick()]));
        is_paid
    });
}

#[test]
fn a_trade_waits_for_a_store_that_is_locked_at_the_start() {
    let home = home();
    Server::start(&home, FLAGS).stop("TERM");
    let lock = Connection::open(store(&home)).unwrap();
    lock.execute_batch("PRAGMA locking_mode = exclusive; BEGIN EXCLUSIVE")
        .unwrap();
    let server = Server::start(&home, FLAGS);
    let outputs = server.events("w", &json!([acks(), join("p"), give("p"), tick()]));
    assert!(!outputs.to_string().contains("You receive"), "{outputs}");
    drop(lock);
    eventually(|| sources(&server.events("w", &json!([tick()]))) == ["p/wizard/trade/1"]);
}

#[test]
fn a_damaged_row_costs_only_its_own_player() {
    let home = home();
    Server::start(&home, FLAGS).stop("TERM");
    let damage =
        "INSERT INTO players VALUES ('w', 'unlucky', '{\"owed\":'), ('w', 'hapless', x'ff00')";
    Connection::open(store(&home))
        .unwrap()
        .execute_batch(damage)
        .unwrap();
    let server = Server::start(&home, FLAGS);
    let outputs = server.events(
        "w",
        &json!([
            join("unlucky"),
            join("hapless"),
            join("p"),
            give("unlucky"),
            acks(),
            give("p"),
            tick()
        ]),
    );
    assert_eq!(sources(&outputs), ["p/wizard/trade/1"]);
    server.events("w", &json!([{"type": "ack", "keys": keys(&outputs)}]));
    assert_eq!(
        (&outputs[0]["code"], &outputs[0]["index"]),
        (&json!("unavailable"), &json!(3))
    );
    assert!(server.log().contains("unlucky") && server.log().contains("hapless"));

    server.events("w", &json!([{"type": "forget", "id": "unlucky"}]));
    assert!(trades(&server, "unlucky"));
}

#[test]
fn eviction_spares_progress_and_the_worlds_flags() {
    let home = home();
    let flags = format!("{FLAGS} --set max_stored_players=2 --set world_flags=['bell']");
    let server = Server::start(&home, &flags);
    server.events("w", &json!([{"type": "grant", "flags": ["bell"]}]));
    assert!(trades(&server, "p"));
    server.stop("TERM");

    let server = Server::start(&home, &flags);
    let mut batch = vec![json!({"type": "bot", "id": "b"})];
    for player in ["q", "r", "s"] {
        batch.extend([
            json!({"type": "player", "id": player}),
            json!({"type": "chat", "from": player, "to": "b", "text": "hello"}),
        ]);
    }
    batch.push(json!({"type": "tick", "count": 20}));
    assert_eq!(
        server.events("w", &json!(batch)).as_array().unwrap().len(),
        3
    );
    let connection = Connection::open(store(&home)).unwrap();
    eventually(|| stored_players(&connection).len() == 3);
    assert_eq!(stored_players(&connection)[..2], ["", "p"]);
}

#[test]
fn a_world_has_one_writer() {
    let home = home();
    let (first, second) = (Server::start(&home, FLAGS), Server::start(&home, FLAGS));
    assert!(trades(&first, "p"));
    let (status, refusal) = second.request("POST /v1/worlds/w/events", "", "[]");
    assert!(
        status == 409 && refusal.contains("world_in_use"),
        "{refusal}"
    );
    assert_eq!(second.events("another", &json!([])), json!([]));

    first.request("DELETE /v1/worlds/w", "", "");
    eventually(|| second.request("POST /v1/worlds/w/events", "", "[]").0 == 200);
    assert!(!trades(&second, "p"));
}

#[test]
fn a_copy_after_a_stop_and_a_live_backup_are_whole() {
    let (original, copied, restored) = (home(), home(), home());
    let server = Server::start(&original, FLAGS);
    assert!(trades(&server, "p"));
    let backup = [store(&restored).display().to_string()];
    Connection::open(store(&original))
        .unwrap()
        .execute("VACUUM INTO ?1", backup)
        .unwrap();
    server.stop("TERM");
    std::fs::copy(store(&original), store(&copied)).unwrap();
    for home in [copied, restored] {
        assert!(!trades(&Server::start(&home, FLAGS), "p"));
        let connection = Connection::open(store(&home)).unwrap();
        let mode =
            connection.pragma_query_value(None, "journal_mode", |row| row.get::<_, String>(0));
        assert_eq!(mode.unwrap(), "wal");
    }
}

#[test]
fn an_erased_id_leaves_the_log_once_a_reader_lets_go() {
    let home = home();
    let server = Server::start(&home, FLAGS);
    assert!(trades(&server, "secret-player"));
    let reader = Connection::open(store(&home)).unwrap();
    reader
        .execute_batch("BEGIN; SELECT count(*) FROM players")
        .unwrap();
    server.events("w", &json!([{"type": "forget", "id": "secret-player"}]));
    eventually(|| server.log().contains("another process has the store open"));
    drop(reader);
    eventually(|| {
        let files = ["memory.sqlite", "memory.sqlite-wal"]
            .map(|name| std::fs::read(home.path().join(name)).unwrap());
        !String::from_utf8_lossy(&files.concat()).contains("secret-player")
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_sound_store_opens_on_a_full_disk() {
    let home = home();
    Server::start(&home, FLAGS).stop("TERM");
    drop(stored_players(&Connection::open(store(&home)).unwrap()));
    let server = Server::start_after(
        &home,
        "trap '' XFSZ; ulimit -S -f 0; exec 2>/dev/null",
        FLAGS,
    );
    server.events("w", &json!([acks(), join("p"), give("p"), tick()]));
    assert!(
        server
            .request("GET /healthz", "", "")
            .1
            .contains("degraded")
    );
    server.limit_file_size(None);
    eventually(|| sources(&server.events("w", &json!([tick()]))) == ["p/wizard/trade/1"]);
}

#[test]
fn every_refusal_has_the_documented_form() {
    let home = home();
    let server = Server::start(&home, FLAGS);
    let requests = [
        ("GET /v1/worlds/w/socket?clock=bogus", 400),
        ("GET /v1/worlds/w/socket", 400),
        ("POST /v1/worlds/%FF/events", 400),
        ("DELETE /v1/worlds/%FF", 400),
        ("GET /v1/worlds/w/events", 405),
        ("PUT /healthz", 405),
    ];
    for (route, expected_status) in requests {
        let (status, body) = server.request(route, "", "");
        let refusal: Value = body.parse().unwrap();
        assert_eq!(
            json!([status, refusal["type"], refusal["code"]]),
            json!([expected_status, "error", "malformed"]),
            "{route}"
        );
        assert_ne!(refusal["message"].as_str().unwrap(), "");
    }
}

/// Version 1 has gained fields, which are all optional. This file has them, and is never edited.
#[test]
fn a_store_with_a_ledger_and_notes_opens_whole() {
    let store: &[u8] = include_bytes!("../formats/store-1-with-ledger.sqlite");
    let npcs = std::fs::read(format!(
        "{}/chat-core/tests/core/manor.npcs.toml",
        crate::harness::ROOT
    ))
    .unwrap();
    let home = folder(&[
        ("memory.sqlite", store),
        ("pack/manor.npcs.toml", &npcs[..]),
    ]);
    let server = Server::start(&home, "--pack pack");
    let events = json!([
        {"type": "host", "acks": true},
        {"type": "bot", "id": "ivy", "name": "Ivy"},
        {"type": "player", "id": "p", "room": "study"},
        {"type": "chat", "from": "p", "text": "accuse jenkins"},
        {"type": "chat", "from": "p", "to": "ivy", "text": "whats my name"},
    ]);
    let mut heard = server.events("w", &events).to_string();
    eventually(|| {
        heard += &server
            .events("w", &json!([{"type": "tick", "count": 20}]))
            .to_string()
            .to_lowercase();
        ["p/wizard/trade/1", "already closed", "sarah"]
            .iter()
            .all(|part| heard.contains(part))
    });
}

#[test]
fn a_store_with_whispered_notes_keeps_them_private() {
    let store = include_bytes!("../formats/store-1-with-whispers.sqlite");
    let home = folder(&[("memory.sqlite", store)]);
    let server = Server::start(&home, "");
    let answer = |to: Option<&str>| {
        let events = json!([
            {"type": "bot", "id": "ivy", "name": "Ivy"},
            {"type": "player", "id": "p"},
            {"type": "chat", "from": "p", "to": to, "text": "ivy whats my name"},
            {"type": "tick", "count": 20},
        ]);
        server.events("w", &events).to_string().to_lowercase()
    };
    eventually(|| answer(Some("ivy")).contains("sarah"));
    let in_public = answer(None);
    assert!(
        in_public.contains("\"say\"") && !in_public.contains("sarah"),
        "{in_public}"
    );
}
