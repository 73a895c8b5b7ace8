//! What real games send: colours, links, and numbers and tables as Lua writes them.

use botchat_core::message::ErrorCode;
use botchat_core::{Event, Output};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::harness::{CONTENT, World};

fn world_with(markup: &str) -> World {
    let mut world = World::new();
    world.settings(json!({"markup": markup, "speech": "typed"}));
    world
}

/// A player's name is read as their lines are, and can be read back.
fn as_seen(markup: &str, name: &str) -> String {
    let mut world = World::empty(&CONTENT, 1);
    world.settings(json!({"markup": markup}));
    world.player("q", name, 0);
    world.engine.actor("q").unwrap().name().into()
}

#[test]
fn codes_go_and_the_rest_stays() {
    for (markup, sent, seen) in [
        (
            "runescape",
            "<col=ff0000>hello</col> <lt>3 @gre@ivy",
            "hello <3 ivy",
        ),
        ("runescape", "<img=1><SHAD=0>Mod<nbsp>Ivy", "Mod Ivy"),
        (
            "runescape",
            "<3 you > me <<u>@ivy@ <",
            "<3 you > me <@ivy@ <",
        ),
        (
            "wow",
            "got |cff1eff00|Hitem:1333|h[Rune scimitar]|h|r{skull}",
            "got [Rune scimitar]",
        ),
        (
            "wow",
            "|cnIQ2:|Hquest:7|h[Wolves |A:icon:1|a]|h|r|Tpath:0|t",
            "[Wolves ]",
        ),
        ("wow", "a || b | c |cold {it} |H", "a | b | c |cold {it} |H"),
        ("minecraft", "§6ivy §r§x§f§f§0§0§0§0hi &a§", "ivy hi &a"),
        ("none", "§aIvy <u>|r", "§aIvy <u>|r"),
    ] {
        assert_eq!(as_seen(markup, sent), seen);
    }
}

#[test]
fn a_marked_line_is_answered_as_the_plain_one_is() {
    let rainbow: String = "ivy whats ur mining lvl"
        .chars()
        .map(|letter| format!("§a§l{letter}"))
        .collect();
    for (markup, marked, plain) in [
        ("runescape", "<col=ff0000>hello</col>", "hello"),
        ("runescape", "red:wave:hello", "hello"),
        ("runescape", "Glow2:ivy <lt>3", "ivy <3"),
        ("minecraft", "§6ivy §rhi", "ivy hi"),
        ("minecraft", &rainbow, "ivy whats ur mining lvl"),
        (
            "wow",
            "ivy how much is |cff1eff00|Hitem:440:0:0:0:0:0:0:0:0:0:0:0:0|h[Rune scimitar]|h|r",
            "ivy how much is rune scimitar",
        ),
        (
            "wow",
            "ivy how much is |Hitem:440|h[Eisenerz]|h",
            "ivy how much is iron ore",
        ),
    ] {
        assert_eq!(
            world_with(markup).text(marked),
            world_with("none").text(plain),
            "{marked}"
        );
    }
}

#[test]
fn a_coloured_name_can_be_called_whenever_the_setting_came() {
    let mut world = World::empty(&CONTENT, 1);
    world.bot("b1", "§aIvy", 10);
    world.settings(json!({"markup": "minecraft"}));
    world.bot("b2", &format!("{}Dax", "§a".repeat(100)), 10);
    assert_eq!(world.answerer("ivy hi"), "b1");
    assert_eq!(world.answerer("dax hi"), "b2");
}

#[test]
fn limits_still_hold() {
    let mut world = world_with("minecraft");
    for text in ["a".repeat(257), "§a".repeat(3000)] {
        let refusal = world.try_send(json!({"type": "chat", "from": "p", "text": text}));
        assert_eq!(refusal.unwrap_err().code, ErrorCode::TooLong);
    }
    let refusal = world.try_send(json!({"type": "player", "id": "q", "name": "a".repeat(201)}));
    assert_eq!(refusal.unwrap_err().code, ErrorCode::Limit);
}

#[test]
fn events_may_be_written_as_lua_writes_them() {
    let mut world = World::new();
    for event in [
        r#"{"type":"host","settings":{"tick_ms":500.0,"chatter":0.0}}"#,
        r#"{"type":"host","actions":{},"settings":[],"seed":3.0}"#,
        r#"{"type":"bot","id":"ivy","levels":{"mining":50.0},"items":[],"channels":{}}"#,
    ] {
        let outputs: Vec<Output> = world
            .engine
            .handle(Event::from_json(event).unwrap())
            .unwrap();
        assert!(outputs.is_empty());
    }
    assert_eq!(world.engine.settings().tick_ms, 500);
    assert!(world.text("ivy mining lvl?").contains("50"));
    assert!(
        world
            .try_send(json!({"type": "host", "settings": {"tick_ms": 500.5}}))
            .is_err()
    );
}

#[test]
fn a_third_axis_is_explained() {
    let event = json!({"type": "player", "id": "p", "tile": {"x": 1, "y": 64, "z": 2}});
    let message = World::new().try_send(event).unwrap_err().to_string();
    assert!(
        message.contains("leave the height out") && !message.contains("did you mean"),
        "{message}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn codes_between_any_letters_are_unseen(word in "[a-zé日]{1,9}") {
        for (markup, code) in [("runescape", "<col=0>"), ("wow", "|cff00ff00"), ("minecraft", "§k")] {
            let marked: String = word.chars().map(|letter| format!("{code}{letter}")).collect();
            prop_assert_eq!(as_seen(markup, &marked), word.clone());
        }
    }

    #[test]
    fn broken_codes_never_add_text(text in "([|<>@{}§:é/=]|c|n|H|h|T|t|col|red|ff){0,30}") {
        for markup in ["runescape", "wow", "minecraft"] {
            prop_assert!(as_seen(markup, &text).len() <= text.len());
        }
    }
}
