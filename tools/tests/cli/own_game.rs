//! A pack for an owner's own game: what it builds on, and its settings.

use serde_json::{Value, json};

use crate::harness::{folder, run_in};

/// Whispers the lines to a bot, and returns all that comes of them.
fn outputs(home: &tempfile::TempDir, flags: &str, lines: &[&str]) -> String {
    let mut events = vec![
        json!({"type": "bot", "id": "b", "combat_level": 80, "levels": {"mining": 300}}),
        json!({"type": "player", "id": "p"}),
    ];
    for line in lines {
        events.push(json!({"type": "chat", "from": "p", "to": "b", "text": line}));
        events.push(json!({"type": "tick", "count": 50}));
    }
    let events: Vec<_> = events.iter().map(Value::to_string).collect();
    run_in(home, &format!("replay - {flags}"), events.join("\n")).ok()
}

#[test]
fn a_new_pack_knows_only_its_own_game() {
    let home = folder::<&str>(&[]);
    for (game, knows_runescape) in [
        ("", false),
        ("--game WoW", false),
        ("--game runescape", true),
    ] {
        let name = format!("pack{}", game.len());
        run_in(&home, format!("new {name} {game}").trim(), "").ok();
        let said = outputs(&home, &format!("--pack {name}"), &["where do i find cows"]);
        assert_eq!(
            said.contains("Lumbridge"),
            knows_runescape,
            "{game}: {said}"
        );
    }
}

#[test]
fn flags_override_what_a_pack_says() {
    let manifest = "builds_on = 'Base'\n[settings]\nmarkup = 'WoW'";
    let home = folder(&[("wow/pack.toml", manifest)]);
    let lines = ["where do i find cows", &"hello there ".repeat(15)];
    let said = outputs(&home, "--pack wow", &lines);
    assert!(
        !said.contains("Lumbridge") && !said.contains("too_long"),
        "{said}"
    );
    let said = outputs(
        &home,
        "--pack wow --builtin base,runescape --set max_chat_length=80",
        &lines,
    );
    assert!(
        said.contains("Lumbridge") && said.contains("too_long"),
        "{said}"
    );
    assert!(!outputs(&home, "--set markup=wow", &lines).contains("too_long"));
}

#[test]
fn a_pack_that_does_not_say_keeps_runescape_and_is_told_so() {
    let home = folder(&[
        ("old/pack.toml", "format = 1"),
        ("rs/pack.toml", "builds_on = ['runescape']"),
    ]);
    assert!(outputs(&home, "--pack old", &["where do i find cows"]).contains("Lumbridge"));
    assert!(
        run_in(&home, "chat --pack old", "")
            .stderr
            .contains("builds_on")
    );
    assert!(
        !run_in(&home, "chat --pack rs", "")
            .stderr
            .contains("builds_on")
    );
}

#[test]
fn a_fault_in_pack_toml_names_its_line() {
    let manifest = "builds_on = ['bsae']\n[settings]\nmarkpu = 'wow'\nearshot = -1\nllm_url = 'http://127.0.0.1:1/v1'";
    let report = run_in(folder(&[("pack.toml", manifest)]), "check .", "").stdout;
    for (line, cause) in [
        (1, "`base`"),
        (3, "`markup`"),
        (4, "earshot is -1"),
        (5, "cannot set"),
    ] {
        let place = format!("pack.toml:{line}:");
        assert!(
            report
                .lines()
                .any(|it| it.contains(&place) && it.contains(cause)),
            "{report}"
        );
    }
}
