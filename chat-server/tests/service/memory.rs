//! What the service's bots remember through restarts, and while its store is failing.

use std::time::Duration;

use rusqlite::Connection;
use serde_json::json;
use tempfile::TempDir;

use crate::harness::{folder, run_in};
use crate::scene::{after_scene, chat};
use crate::server::{Server, eventually};
use crate::store::{store, stored_players};

fn is_ignored(server: &Server, world: &str) -> bool {
    server.events(world, &after_scene(&["hello"])) == json!([])
}

fn offend(server: &Server) {
    assert_eq!(
        server.events("w", &after_scene(&["you suck", "stupid noob"]))[1]["intent"],
        "annoyed"
    );
}

fn stored_count(home: &TempDir) -> usize {
    stored_players(&Connection::open(store(home)).unwrap()).len()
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
    let forget = json!({"type": "forget", "id": "secret-player"});
    offend(&server);
    eventually(|| stored_count(&home) == 1);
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
    let lock = Connection::open(store(&home)).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    offend(&server);
    eventually(|| server.request("GET /healthz", "", "").1.contains("locked"));
    drop(lock);
    eventually(|| {
        stored_count(&home) == 1 && server.request("GET /healthz", "", "").1.contains("\"ok\"")
    });
    assert!(server.stop("TERM").contains("the store is failing"));

    // Now the record cannot even be read. The player is taken for a stranger, but the record is kept.
    let lock = Connection::open(store(&home)).unwrap();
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
    Connection::open(store(&home))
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
    Connection::open(store(&home))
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
