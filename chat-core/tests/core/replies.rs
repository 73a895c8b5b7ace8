use std::collections::BTreeSet;

use botchat_core::{Pack, Settings};
use serde_json::json;

use crate::harness::{CONTENT, World, builtin, builtin_with};

#[test]
fn the_built_in_packs_have_no_faults_and_pass_their_conversation_tests() {
    let report = builtin()
        .pack(Pack::builtin("demo").unwrap())
        .check(&Settings::default());
    assert_eq!(report.faults, []);
    assert!(report.test_count > builtin().check(&Settings::default()).test_count);
}

#[test]
fn every_intent_gets_an_answer_from_any_bot_in_any_manner_of_speech() {
    let corpus = builtin().corpus().unwrap();
    for intent in CONTENT.intents() {
        let example = corpus
            .examples()
            .iter()
            .find(|example| example.intent == *intent && !example.text.contains('{'))
            .unwrap();
        for (seed, speech) in (0..24).zip(["mixed", "typed", "quick_chat"].into_iter().cycle()) {
            let mut world = World::empty(&CONTENT, seed);
            world.settings(json!({"speech": speech}));
            world.update("b", json!({"persona": {"slang": seed & 1, "friendliness": seed >> 1 & 1, "typing": seed >> 2 & 1}}));
            world.send(json!({"type": "chat", "from": "p", "to": "b", "text": example.text}));
            let reply = world
                .only_reply()
                .unwrap_or_else(|| panic!("{intent}, {speech}, {seed}"));
            assert!(
                speech == "mixed" || reply.quick_chat.is_some() == (speech == "quick_chat"),
                "{reply:?}"
            );
        }
    }
}

#[test]
fn bots_avoid_their_own_lines_and_those_just_said_nearby() {
    let mut world = World::new();
    let mut lines = BTreeSet::new();
    for index in 0..6 {
        let id = format!("b{index}");
        world.bot(&id, &id, 2);
        world.send(json!({"type": "chat", "from": "p", "to": id, "text": "how are you"}));
        lines.insert(world.only_reply().unwrap().text);
    }
    assert_eq!(lines.len(), 6);
    let mut own_line = || {
        world.wait_seconds(70);
        world.text("thanks ivy")
    };
    assert_eq!((0..5).map(|_| own_line()).collect::<BTreeSet<_>>().len(), 5);
}

#[test]
fn a_crowd_cannot_make_bots_flood() {
    let mut world = World::empty(&CONTENT, 1);
    for index in 0..100 {
        // The crowd straddles the corner of four map cells.
        world.bot(&format!("b{index}"), "Nameless", index % 5 - 2);
        world.player(&format!("p{index}"), "Someone", index % 5 - 2);
    }
    let mut said = Vec::new();
    for tick in 0..100 {
        world.send(
            json!({"type": "chat", "from": format!("p{tick}"), "to": format!("b{tick}"), "text": "hello"}),
        );
        said.extend(world.send(json!({"type": "tick"})));
    }
    assert_eq!(said.len(), 40);
}

#[test]
fn one_bot_has_a_limit_and_drops_what_would_be_late() {
    let mut world = World::new();
    for index in 0..200 {
        world.player(&format!("p{index}"), "Someone", 0);
        world.chat(&format!("p{index}"), "ivy whats ur mining lvl");
    }
    assert!(world.settle().last().unwrap().tick <= 17);
    let mut count = 0;
    for index in 0..80 {
        world.chat(&format!("p{index}"), "ivy whats ur combat");
        count += world.send(json!({"type": "tick"})).len();
    }
    assert!((5..15).contains(&count), "{count}");
}

#[test]
fn one_switch_mutes_everything() {
    let mut world = World::new();
    world.chat("p", "hi ivy");
    world.settings(json!({"muted": true}));
    assert_eq!(world.answerer("hi ivy"), "nobody");
    world.settings(json!({"muted": false}));
    assert_eq!(world.answerer("hi ivy"), "ivy");
}

#[test]
fn a_bot_that_has_typed_never_claims_that_it_cannot_and_the_reverse() {
    let mut claims = 0;
    for seed in 0..60 {
        let mut world = World::with_ivy(&CONTENT, seed);
        world.settings(json!({"admit_bot": false}));
        let lines = [
            "ivy are you a bot",
            "ivy qwpeorjaslkd",
            "how are you",
            "ivy zxqv wrtp",
            "hello",
        ];
        let said: Vec<_> = lines
            .into_iter()
            .zip(
                [0.0, 1.0, 1.0, 0.0, 0.0]
                    .into_iter()
                    .cycle()
                    .skip(seed as usize),
            )
            .filter_map(|(line, typing)| {
                world.update("ivy", json!({"persona": {"typing": typing}}));
                world.say(line)
            })
            .collect();
        let has_claimed = said
            .iter()
            .any(|say| say.quick_chat.is_some() && say.text.contains("Quick Chat"));
        assert!(
            !has_claimed || said.iter().all(|say| say.quick_chat.is_some()),
            "{said:?}"
        );
        claims += usize::from(has_claimed);
    }
    assert!(claims > 5);
}

#[test]
fn no_reply_starts_with_a_command_even_from_a_name() {
    let rule = "[echo]\non = \"greet\"\npriority = 9\nreplies = [{ type = \"{speaker.name}, Hello.\", exact = true }]";
    let content = builtin_with(&[("x.replies.toml", rule)]);
    for (name, is_used) in [
        ("Wren_1", true),
        ("::ban me", false),
        ("/kick", false),
        ("!drop", false),
    ] {
        let mut world = World::with_ivy(&content, 1);
        world.player("p", name, 0);
        assert_eq!(
            world.text("hi ivy") == format!("{name}, Hello."),
            is_used,
            "{name}"
        );
    }
}

#[test]
fn typed_lines_follow_the_persona() {
    let content = builtin_with(&[(
        "x.replies.toml",
        "[x]\non = \"greet\"\npriority = 9\nreplies = [{ type = \"well, I'm Ivy.\" }]",
    )]);
    for (slang, expected) in [
        (0.0, "Well, I'm Ivy."),
        (0.4, "Well, I'm Ivy"),
        (0.7, "well, i'm ivy"),
        (1.0, "well im ivy"),
    ] {
        let mut world = World::with_ivy(&content, 1);
        world.update("ivy", json!({"persona": {"slang": slang}}));
        assert_eq!(world.text("hi ivy"), expected);
    }
}

#[test]
fn conditions_see_the_whole_situation() {
    for (condition, holds) in [
        ("said.skill = wc | fishing", true),
        ("topic.skill = mining", true),
        ("bot.level >= {said.number}", false),
        ("bot.levels.mining > 44", true),
        ("speaker.items.coins >= 5", true),
        ("speaker.facts.guild = Red Hand", true),
        ("not speaker.facts.banned", true),
        ("bot.activity.product = iron_ore", true),
        ("bot.place = lumbridge", true),
        ("persona.slang <= 0.5", true),
        ("conversation.last_intent = ask_level", true),
        ("conversation.turns = 2", true),
        ("date.days_from_easter = -1", true),
        ("date.weekday = 6", true),
        ("date.hour = 23", true),
        ("addressed = partner", true),
        ("words has u have", true),
        ("words has have you", false),
        ("channel", false),
        ("bot.total_level > 0", false),
    ] {
        let rule = format!(
            "[x]\non = \"ask_level\"\npriority = 9\nwhen = [\"said.number\", \"{condition}\"]\nreplies = [{{ say = \"Hello!\" }}]"
        );
        let mut world = World::with_ivy(&builtin_with(&[("x.replies.toml", &rule)]), 1);
        world.send(json!({"type": "tick", "now": "2026-04-04T23:30:00-05:00"}));
        world.send(json!({"type": "player", "id": "p", "items": {"gp": 5}, "facts": {"guild": "red_hand", "banned": false}}));
        world.update(
            "ivy",
            json!({"activity": {"skill": "mining", "product": "iron_ore"}}),
        );
        world.say("whats ur mining lvl");
        assert_eq!(
            world.text("do u have 99 wc?") == "Hello!",
            holds,
            "{condition}"
        );
    }
}

#[test]
fn advice_is_one_of_the_two_best_spots_for_the_asker() {
    let rows = "[advice.skill]\nmining = [{ level = 1, text = \"aa\" }, { level = 10, text = \"bb\" }, { level = 20, text = \"cc\" }, { level = 60, text = \"dd\" }]";
    let rule = "[x]\non = \"ask_where_train\"\npriority = 9\nreplies = [{ type = \"{advice}\", exact = true }]";
    let content = builtin_with(&[("x.knowledge.toml", rows), ("x.replies.toml", rule)]);
    for (level, expected) in [
        (json!(null), "aa"),
        (json!(20), "bb cc"),
        (json!(99), "cc dd"),
    ] {
        let advice = |seed| {
            let mut world = World::with_ivy(&content, seed);
            world.send(json!({"type": "player", "id": "p", "levels": {"mining": level}}));
            world.text("where should i train mining")
        };
        assert_eq!(
            Vec::from_iter((0..20).map(advice).collect::<BTreeSet<_>>()).join(" "),
            expected
        );
    }
}

#[test]
fn an_axis_counts_in_directions_when_it_is_over_half_the_other() {
    let place = "[location]\nvarrock = { tile = { x = 0, y = 0 } }";
    let rule =
        "[x]\non = \"lost\"\npriority = 9\nreplies = [{ type = \"{direction}\", exact = true }]";
    let content = builtin_with(&[("x.entities.toml", place), ("x.replies.toml", rule)]);
    for (x, y, expected) in [
        (0, -100, "north"),
        (-50, -100, "north"),
        (-51, -100, "north-east"),
        (100, 10, "west"),
        (90, 100, "south-west"),
    ] {
        let mut world = World::with_ivy(&content, 1);
        world.send(json!({"type": "player", "id": "p", "tile": {"x": x, "y": y}}));
        world.send(json!({"type": "chat", "from": "p", "to": "ivy", "text": "where is varrock"}));
        assert_eq!(world.only_reply().unwrap().text, expected);
    }
}

#[test]
fn a_games_own_id_for_a_thing_is_said_as_its_name() {
    let npcs = "[npc]\nzog_77 = { name = \"Zog\", aka = [\"zog_red_2\"] }";
    let mut world = World::with_ivy(&builtin_with(&[("a.entities.toml", npcs)]), 1);
    world.update("ivy", json!({"activity": {"target": "zog_red_2"}}));
    let reply = world.text("ivy what are you killing").to_lowercase();
    assert!(reply.contains("zog") && !reply.contains("red"), "{reply}");
}
