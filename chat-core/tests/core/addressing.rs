use serde_json::json;

use crate::harness::{CONTENT, World};

const QUESTION: &str = "whats ur mining lvl";

#[test]
fn the_named_bot_then_the_partner_then_the_closest_answers() {
    let mut world = World::new();
    world.bot("bob", "Bob 123", 12);
    assert_eq!(world.answerer(QUESTION), "ivy");
    assert_eq!(world.answerer("bob 123 whats ur wc lvl"), "bob");
    assert_eq!(world.answerer(QUESTION), "bob");
    world.wait_seconds(31);
    assert_eq!(world.answerer("whats ur combat"), "ivy");
}

#[test]
fn a_bot_answers_to_any_form_of_its_name_without_it_swaying_the_intent() {
    for (name, line) in [
        ("Shark", "shark whats ur mining lvl"),
        ("Shark", "whats ur mining lvl, Shark?"),
        ("Shark", "whats ur mining lvl shark?"),
        ("Bob 123", "bob whats ur mining lvl"),
        ("Bob 123", "bob123 whats ur mining lvl"),
        ("Rusty Fern", "hi,fern whats ur mining lvl"),
        ("Noob Slayer", "noob slayer whats ur mining lvl"),
        ("Zoë_77", "whats ur mining lvl ZOE 77"),
        ("Will", "will, whats ur mining lvl"),
        ("Борис", "борис whats ur mining lvl"),
    ] {
        let mut world = World::new();
        world.bot("named", name, 10);
        assert_eq!(world.answerer("hello"), "ivy");
        let reply = world.say(line).unwrap();
        assert_eq!(
            (reply.from.as_str(), reply.text.as_str()),
            ("named", "My Mining level is 45."),
            "{line}"
        );
    }
}

#[test]
fn a_word_that_happens_to_be_a_name_does_not_steal_the_conversation() {
    let mut world = World::new();
    for name in ["Mining", "You", "Shark", "Iron Duke"] {
        world.bot(name, name, 3);
    }
    world.settings(json!({"bot_lines_per_minute": 100}));
    for line in [
        "hi ivy",
        QUESTION,
        "how are you",
        "mining lvl?",
        "mining?",
        "thank you",
        "where can i get a shark",
        "where do i get iron",
    ] {
        assert_eq!(world.answerer(line), "ivy", "{line}");
    }
}

#[test]
fn a_part_shared_by_two_names_addresses_neither() {
    let mut world = World::empty(&CONTENT, 1);
    world.bot("a", "Zork One", 10);
    world.bot("b", "Zork Two", 11);
    assert_eq!(world.answerer("zork whats ur mining lvl"), "nobody");
    assert_eq!(world.answerer("zork two whats ur mining lvl"), "b");
}

#[test]
fn a_line_for_another_player_is_left_to_them() {
    let mut world = World::new();
    world.player("q", "Quillon", 2);
    assert_eq!(world.answerer("hi ivy"), "ivy");
    assert_eq!(world.answerer("quillon whats ur mining lvl"), "nobody");
}

#[test]
fn distance_decides_who_joins_in_and_who_hears() {
    for (east, plane, line, expected) in [
        (6, 0, QUESTION, "ivy"),
        (7, 0, QUESTION, "nobody"),
        (-15, 0, "hi ivy", "ivy"),
        (16, 0, "hi ivy", "nobody"),
        (1, 1, "hi ivy", "nobody"),
    ] {
        let mut world = World::new();
        world.update(
            "ivy",
            json!({"tile": {"x": 3200 + east, "y": 3194, "plane": plane}}),
        );
        assert_eq!(world.answerer(line), expected, "{east} {plane}");
    }
}

#[test]
fn hearers_come_from_the_list_then_the_room_then_everyone() {
    let mut world = World::new();
    world.bot("far", "Farley", 500);
    world.send(json!({"type": "chat", "from": "p", "text": "hi farley", "heard_by": ["far", "gone"], "channel": "clan"}));
    let reply = world.only_reply().unwrap();
    assert_eq!(
        (reply.from.as_str(), reply.channel.as_deref()),
        ("far", Some("clan"))
    );

    world.send(json!({"type": "player", "id": "p", "room": "inn", "tile": null}));
    world.update("far", json!({"room": "inn"}));
    assert_eq!(world.answerer("hi ivy"), "nobody");
    assert_eq!(world.answerer("hi"), "far");
    world.send(json!({"type": "player", "id": "p", "room": null}));
    assert_eq!(world.answerer("hi ivy"), "ivy");
}

#[test]
fn to_reaches_a_bot_at_any_distance() {
    let mut world = World::new();
    world.bot("far", "Farley", 500);
    world.send(json!({"type": "chat", "from": "p", "to": "far", "text": QUESTION}));
    assert_eq!(world.only_reply().unwrap().from, "far");
}

#[test]
fn chattiness_is_the_chance_of_joining_in() {
    let answers = |seed: &u64| {
        let mut world = World::with_ivy(&CONTENT, *seed);
        world.update(
            "ivy",
            json!({"persona": {"chattiness": 0.3}, "tile": {"x": 3203, "y": 3200}}),
        );
        world.say(QUESTION).is_some()
    };
    assert!((90..150).contains(&(0..400).filter(answers).count()));
}

#[test]
fn a_stranger_keeps_out_of_what_is_not_for_it_and_is_no_partner() {
    let mut world = World::new();
    for line in [
        "my cousin fixed his van",
        "qwpeorjaslkd",
        "yes",
        "thanks",
        "and wc?",
        "what?",
    ] {
        assert_eq!(world.answerer(line), "nobody", "{line}");
    }
    assert!(world.engine.conversation("ivy", "p").is_none());
    world.update("ivy", json!({"persona": {"chattiness": 0}}));
    assert_eq!(world.answerer(QUESTION), "nobody");
}

#[test]
fn bots_never_answer_bots() {
    let mut world = World::new();
    world.bot("bob", "Bob", 2);
    world.chat("bob", "hi ivy");
    assert!(world.settle().is_empty());
}

#[test]
fn ignoring_either_way_means_silence_even_by_name() {
    let mut world = World::new();
    world.bot("bob", "Bob", 2);
    world.update("ivy", json!({"ignores": ["p"]}));
    assert_eq!(world.answerer("ivy whats ur mining lvl"), "nobody");
    assert_eq!(world.answerer(QUESTION), "bob");
    world.update("ivy", json!({"ignores": []}));
    assert_eq!(world.answerer("hi ivy"), "ivy");
    world.send(json!({"type": "player", "id": "p", "ignores": ["ivy"]}));
    assert_eq!(world.answerer("hi ivy"), "nobody");
}

#[test]
fn not_you_makes_a_bot_stand_back_for_a_minute_or_until_named() {
    for is_named in [false, true] {
        let mut world = World::new();
        world.say("hello");
        assert_eq!(world.intent("not you"), "not_you");
        world.wait_seconds(40);
        assert_eq!(world.answerer(QUESTION), "nobody");
        if is_named {
            assert_eq!(world.answerer("hi ivy"), "ivy");
        } else {
            world.wait_seconds(21);
        }
        assert_eq!(world.answerer(QUESTION), "ivy");
    }
}

#[test]
fn not_you_with_the_right_bots_name_is_for_the_partner() {
    let mut world = World::new();
    world.bot("zappo", "Zappo", 2);
    world.say("hi ivy");
    assert_eq!(world.answerer("not you, zappo"), "ivy");
    assert_eq!(world.answerer(QUESTION), "zappo");
}
