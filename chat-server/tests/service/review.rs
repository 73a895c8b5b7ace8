//! The list of talk that went badly: what it holds, and what it must never hold.

use std::path::Path;

use serde_json::{Value, json};

use crate::harness::folder;
use crate::server::{Server, eventually};
use crate::teaching::{review, unknown_lines};

const FLAGS: &str = "--set collect_unknown=true --set bot_lines_per_minute=1000";

/// A player says each line to Ivy, and waits for her reply. A line that starts with `>` is whispered.
fn talk(server: &Server, player: &str, lines: &[&str]) {
    let mut events = vec![
        json!({"type": "bot", "id": "ivy", "name": "Ivy", "levels": {"mining": 45}}),
        json!({"type": "player", "id": player, "name": player}),
    ];
    for line in lines {
        events.push(match line.strip_prefix('>') {
            Some(text) => json!({"type": "chat", "from": player, "to": "ivy", "text": text}),
            None => json!({"type": "chat", "from": player, "text": format!("ivy {line}")}),
        });
        events.push(json!({"type": "tick", "count": 30}));
    }
    server.events("w", &json!(events));
}

fn players_lines(talk: &Value) -> Vec<&str> {
    let lines = talk.as_array().unwrap().iter();
    let typed = lines.filter(|it| it["by"] == "player");
    typed.map(|it| it["text"].as_str().unwrap()).collect()
}

fn is_on_disk(home: &Path, text: &str) -> bool {
    ["memory.sqlite", "memory.sqlite-wal"].iter().any(|name| {
        let bytes = std::fs::read(home.join(name)).unwrap_or_default();
        String::from_utf8_lossy(&bytes).contains(text)
    })
}

#[test]
fn bad_talk_is_listed_with_the_lines_around_it_and_outlasts_a_kill() {
    let home = folder::<&str>(&[]);
    let server = Server::start(&home, FLAGS);
    talk(
        &server,
        "Zedrick",
        &["hi", "when do dailies reset", "thanks"],
    );
    talk(
        &server,
        "Quillon",
        &["when do dailies reset", "When do dailies reset?"],
    );
    talk(
        &server,
        "Brakka",
        &["whats ur mining lvl", "no i meant the guild rank"],
    );
    talk(
        &server,
        "Ondine",
        &["tell me a joke", "lol what, that reply made no sense"],
    );
    talk(&server, "Tamsk", &["hi", "whats your name", "bye"]);
    let groups = review(&server)["groups"].clone();
    let summary = |it: &Value| json!([it["lines"][0]["text"], it["count"], it["causes"]]);
    let expected = [
        json!(["when do dailies reset", 3, ["unsure"]]),
        json!(["whats ur mining lvl", 1, ["corrected"]]),
        json!(["tell me a joke", 1, ["complaint"]]),
    ];
    assert_eq!(
        Vec::from_iter(groups.as_array().unwrap().iter().map(summary)),
        expected
    );
    let talk = &groups[0]["talks"][0];
    assert_eq!(
        players_lines(talk),
        ["hi", "when do dailies reset", "thanks"]
    );
    assert_eq!([&talk[1]["by"], &talk[3]["by"]], ["bot"; 2]);
    assert!(
        groups[1]["talks"][0][1]["text"]
            .as_str()
            .unwrap()
            .contains("45")
    );
    assert!(!groups.to_string().to_lowercase().contains("zedrick"));

    server.stop("KILL");
    assert_eq!(review(&Server::start(&home, FLAGS))["groups"], groups);
}

#[test]
fn forget_erases_a_players_lines_and_their_context_from_the_disk_even_after_collecting_has_stopped()
{
    let home = folder::<&str>(&[]);
    let server = Server::start(&home, FLAGS);
    talk(
        &server,
        "Zedrick",
        &["nice pickaxe", "when do dailies reset"],
    );
    talk(&server, "Quillon", &["when do dailies reset"]);
    server.stop("TERM");
    assert!(is_on_disk(home.path(), "nice pickaxe"));

    let server = Server::start(&home, "");
    let events = json!([{"type": "forget", "id": "Zedrick"}, {"type": "player", "id": "Zedrick"}]);
    server.events("w", &events);
    eventually(|| !is_on_disk(home.path(), "nice pickaxe"));
    server.stop("KILL");
    assert_eq!(
        review(&Server::start(&home, FLAGS))["groups"][0]["count"],
        1
    );
}

#[test]
fn private_and_grave_talk_stays_out_as_context_too() {
    let home = folder::<&str>(&[]);
    let server = Server::start(&home, FLAGS);
    for (player, lines) in [
        (
            "Zedrick",
            &[
                ">nice pickaxe",
                "when do dailies reset",
                ">is my base hidden",
            ][..],
        ),
        (
            "Quillon",
            &[
                "how do i transmog",
                "my dog died today",
                "his name was biscuit",
            ],
        ),
        (
            "Brakka",
            &[
                ">i want to kill myself",
                "nobody would notice",
                "when is the raid",
            ],
        ),
        (
            "Ondine",
            &[
                "i live at 12 baker street",
                "call me on 07700900123",
                "mail zork@example.com",
            ],
        ),
        ("Tamsk", &["my name is sarah", "is there a bounty board"]),
    ] {
        talk(&server, player, lines);
    }
    let listed = [
        "how do i transmog",
        "is there a bounty board",
        "when do dailies reset",
    ];
    assert_eq!(unknown_lines(&server), listed);
    server.stop("TERM");
    let file = rusqlite::Connection::open(home.path().join("memory.sqlite")).unwrap();
    let sql = "SELECT lower(group_concat(text || talk)) FROM misses";
    let stored: String = file.query_row(sql, [], |row| row.get(0)).unwrap();
    for word in [
        "pickaxe", "hidden", "died", "biscuit", "kill", "notice", "baker", "0770", "zork", "sarah",
        "tamsk",
    ] {
        assert!(!stored.contains(word), "{word} is in {stored}");
    }
}

#[test]
fn lines_are_erased_when_their_days_are_up_or_whispers_are_no_longer_collected() {
    let home = folder::<&str>(&[]);
    let server = Server::start(&home, &format!("{FLAGS} --set collect_whispers=true"));
    talk(&server, "Zedrick", &[">is my base hidden"]);
    talk(&server, "Quillon", &["how do i transmog"]);
    talk(&server, "Brakka", &["when do dailies reset"]);
    assert_eq!(unknown_lines(&server).len(), 3);
    server.stop("TERM");
    let file = rusqlite::Connection::open(home.path().join("memory.sqlite")).unwrap();
    let sql = "UPDATE misses SET since = since - 86400 * iif(text LIKE '%transmog', 3, 2)";
    file.execute(sql, []).unwrap();
    drop(file);

    let server = Server::start(&home, &format!("{FLAGS} --set collect_days=3"));
    assert_eq!(unknown_lines(&server), ["when do dailies reset"]);
    eventually(|| !is_on_disk(home.path(), "transmog") && !is_on_disk(home.path(), "hidden"));
}

#[test]
fn a_flood_of_new_lines_is_bounded_and_does_not_push_out_a_common_one() {
    let home = folder::<&str>(&[]);
    let server = Server::start(
        &home,
        &format!("{FLAGS} --set max_messages_per_second=100000"),
    );
    talk(&server, "Zedrick", &["when do dailies reset"; 2]);
    let junk = |number: u32| {
        let letters = number.to_string().into_bytes().into_iter();
        let word: String = letters
            .map(|digit| char::from(b"bcdfgjkpqz"[usize::from(digit - b'0')]))
            .collect();
        let player = format!("p{}", number % 500);
        [
            json!({"type": "player", "id": player}),
            json!({"type": "chat", "from": player, "text": format!("ivy xq{word}v wuzzock")}),
        ]
    };
    server.events("w", &(0..13_000).flat_map(junk).collect());
    assert!(unknown_lines(&server).contains(&"when do dailies reset".into()));
    let file = rusqlite::Connection::open(home.path().join("memory.sqlite")).unwrap();
    let count: u32 = file
        .query_row("SELECT count(*) FROM misses", [], |row| row.get(0))
        .unwrap();
    assert!((9000..=10_000).contains(&count), "{count}");
}

/// This file is never edited.
#[test]
fn a_store_with_talk_opens_whole() {
    let store = include_bytes!("../formats/store-1-with-talk.sqlite");
    let home = folder(&[("memory.sqlite", store)]);
    let flags = format!("{FLAGS} --set collect_days=100000 --set collect_whispers=true");
    let server = Server::start(&home, &flags);
    talk(&server, "Brakka", &["krandle blorf"]);
    assert_eq!(unknown_lines(&server), ["wuzzock plimbo", "yoxxim qwup"]);
    let group = &review(&server)["groups"][0];
    assert_eq!(
        json!([group["count"], group["causes"]]),
        json!([2, ["unsure", "corrected"]])
    );
    assert_eq!(
        players_lines(&group["talks"][0]),
        ["hi", "wuzzock plimbo", "no i meant the bank"]
    );
    server.events("w", &json!([{"type": "forget", "id": "Zedrick"}]));
    assert_eq!(review(&server)["groups"][0]["count"], 1);
}

#[test]
fn a_store_of_an_earlier_release_starts_to_collect() {
    let home = folder(&[("memory.sqlite", include_bytes!("../formats/store-1.sqlite"))]);
    let server = Server::start(&home, FLAGS);
    assert_eq!(unknown_lines(&server), [""; 0]);
    talk(&server, "Zedrick", &["when do dailies reset"]);
    assert_eq!(unknown_lines(&server), ["when do dailies reset"]);
}
