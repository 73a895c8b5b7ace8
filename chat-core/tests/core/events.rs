use botchat_core::message::ErrorCode::{
    Invalid, Limit, Malformed, TooLong, UnknownActor, UnknownPhrase,
};
use botchat_core::{Engine, Event, Fact, SnapshotError};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::harness::{CONTENT, World};

#[test]
fn outputs_have_the_documented_shape() {
    let mut world = World::new();
    world.send(json!({"type": "quick_chat", "from": "p", "phrase": 126, "data": []}));
    let say = world.only_reply().unwrap();
    let expected = json!({
        "type": "say", "tick": say.tick, "from": "ivy", "to": "p", "intent": "ask_level", "text": "My Mining level is 45.",
        "quick_chat": {"phrase": 127, "to_server": [0], "to_client": [45]},
    });
    assert_eq!(json!(botchat_core::Output::Say(say)), expected);
}

#[test]
fn a_refused_event_names_its_cause_and_changes_nothing() {
    let mut world = World::new();
    world.settings(json!({"max_actors": 2}));
    let before = world.engine.snapshot().unwrap();
    for (event, code, cause) in [
        (
            json!({"type": "chat", "from": "p", "text": "é".repeat(81)}),
            TooLong,
            "81 characters",
        ),
        (
            json!({"type": "chat", "from": "nobody", "text": "hi"}),
            UnknownActor,
            "`nobody`",
        ),
        (
            json!({"type": "chat", "from": "p", "to": "nobody", "text": "hi"}),
            UnknownActor,
            "`nobody`",
        ),
        (json!({"type": "chat", "text": "hi"}), Malformed, "`from`"),
        (json!({"type": "dance"}), Malformed, "`dance`"),
        (
            json!({"type": "Chat", "from": "p"}),
            Malformed,
            "did you mean `chat`?",
        ),
        (
            json!({"type": "bot", "id": "ivy", "combat_level": 3.5}),
            Malformed,
            "combat_level",
        ),
        (json!(["reset"]), Malformed, "object"),
        (
            json!({"type": "bot", "id": "ivy", "lvls": {}}),
            Malformed,
            "`lvls`; did you mean `levels`?",
        ),
        (
            json!({"type": "bot", "id": "ivy", "levels": {"mining": -1}}),
            Malformed,
            "levels.mining",
        ),
        (
            json!({"type": "bot", "id": "ivy", "name": "New", "persona": {"slang": 2}}),
            Invalid,
            "persona.slang",
        ),
        (
            json!({"type": "bot", "id": "ivy", "name": "a\nb"}),
            Invalid,
            "control character",
        ),
        (
            json!({"type": "bot", "id": "ivy", "tile": {"x": 1e30, "y": 0}}),
            Invalid,
            "tile",
        ),
        (json!({"type": "bot", "id": ""}), Invalid, "empty"),
        (
            json!({"type": "bot", "id": "x".repeat(201)}),
            Limit,
            "201 bytes",
        ),
        (json!({"type": "bot", "id": "third"}), Limit, "max_actors"),
        (
            json!({"type": "quick_chat", "from": "p", "phrase": 60000}),
            UnknownPhrase,
            "60000",
        ),
        (
            json!({"type": "quick_chat", "from": "p", "phrase": 131, "data": [8]}),
            Invalid,
            "takes 2 bytes",
        ),
        (
            json!({"type": "quick_chat", "from": "p", "phrase": 131, "data": [0, 256]}),
            Malformed,
            "not a byte",
        ),
        (json!({"type": "tick", "count": 1_000_001}), Limit, "count"),
        (json!({"type": "tick", "now": "yesterday"}), Invalid, "now"),
        (
            json!({"type": "host", "seed": 5, "settings": {"tick_ms": 0}}),
            Invalid,
            "tick_ms",
        ),
        (
            json!({"type": "host", "settings": {"earshoot": 1}}),
            Invalid,
            "did you mean `earshot`",
        ),
        (
            json!({"type": "host", "settings": {"max_actors": 1_000_000}}),
            Invalid,
            "max_actors",
        ),
    ] {
        let error = world.try_send(event.clone()).unwrap_err();
        assert!(
            error.code == code && error.message.contains(cause),
            "{event}: {error:?}"
        );
        assert_eq!(world.engine.snapshot().unwrap(), before, "{event}");
    }
    world.chat("p", &"é".repeat(80));
}

#[test]
fn an_update_changes_only_what_it_carries() {
    let mut world = World::new();
    world.update(
        "ivy",
        json!({"activity": {"skill": "mining", "product": "coal"}, "facts": {"a": 1, "b": true}}),
    );
    world.update("ivy", json!({"levels": {"Woodcutting": null, "HP": 20}, "activity": {"tool": "pick"}, "facts": {"a": null}}));
    let ivy = world.engine.actor("ivy").unwrap();
    assert_eq!(
        [
            ivy.level("mining"),
            ivy.level("woodcutting"),
            ivy.level("constitution")
        ],
        [Some(45), None, Some(20)]
    );
    assert_eq!(
        (
            ivy.name(),
            ivy.activity("product"),
            ivy.fact("a"),
            ivy.fact("b")
        ),
        ("Iron Ivy", Some("coal"), None, Some(&Fact::Flag(true)))
    );
    world.update("ivy", json!({"activity": {"skill": "fishing"}}));
    assert_eq!(world.engine.actor("ivy").unwrap().activity("product"), None);
    world.send(json!({"type": "player", "id": "ivy"}));
    assert_eq!(world.answerer("hi ivy"), "nobody");
}

#[test]
fn whole_numbers_may_be_written_as_floats() {
    let mut world = World::new();
    world.update(
        "ivy",
        json!({"levels": {"mining": 46.0}, "tile": {"x": 3200.5, "y": 3200.0}}),
    );
    world.send(json!({"type": "quick_chat", "from": "p", "phrase": 126.0}));
    assert_eq!(
        world.send(json!({"type": "tick", "count": 5.0}))[0].text,
        "My Mining level is 46."
    );
}

#[test]
fn delays_are_the_same_in_milliseconds_at_any_tick_length() {
    let mut world = World::new();
    world.settings(json!({"tick_ms": 50}));
    assert!([12, 24].contains(&world.say("whats ur mining lvl").unwrap().tick));
}

#[test]
fn a_snapshot_of_another_version_or_cut_short_is_refused() {
    let snapshot = String::from_utf8(World::new().engine.snapshot().unwrap()).unwrap();
    let restore = |text: &str| Engine::restore(CONTENT.clone(), text.as_bytes()).err();
    assert_eq!(
        restore(&snapshot.replace("\"botchat_snapshot\":1", "\"botchat_snapshot\":9")),
        Some(SnapshotError::Version(9))
    );
    assert!(matches!(
        restore(&snapshot[..snapshot.len() / 2]),
        Some(SnapshotError::Damaged(_))
    ));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(1000) })]

    #[test]
    fn an_event_that_parses_survives_a_round_trip(position in 0..150usize, patch in "[0-9a-z\"{}:,-]{0,3}|null") {
        let json = r#"{"type":"bot","id":"b1","name":null,"tile":{"x":3200.5,"y":3200},"levels":{"mining":45,"wc":null},"facts":{"a":[],"b":1.5},"ignores":["p"],"combat_level":30}"#;
        let patched = format!("{}{patch}{}", &json[..position], &json[position + 1..]);
        match Event::from_json(&patched) {
            Ok(event) => prop_assert_eq!(Event::from_json(&json!(event).to_string()), Ok(event)),
            Err(error) => prop_assert_eq!(error.code, Malformed),
        }
    }
}
