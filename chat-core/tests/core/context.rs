//! An owner's own intents get context, memory and errands.

use std::sync::{Arc, LazyLock};

use botchat_core::{Chat, Content, Engine, Output, Pack, Utterance};
use proptest::prelude::*;
use serde_json::json;

use crate::harness::{CONTENT, World, builtin, builtin_with, pack};

const INTENTS: &str = r#"
[ask_temper]
examples = ["can you temper a {item}", "temper my {item} please", "could you temper this {item}", "i need a {item} tempered", "will you temper the {item}"]
about = ["item"]

[ask_guard]
examples = ["guard me", "please guard me", "be my bodyguard", "can you guard me", "i need a guard"]
"#;

const REPLIES: &str = r#"
[ask_temper]
replies = [{ type = "Tempering {said.item}.", exact = true }]

[ask_guard]
replies = [{ type = "On guard.", exact = true, errand = true, then = { action = "guard" } }]
"#;

const THINGS: &str =
    "[location]\nforge = { name = \"Forge\" }\n[item]\ntongs = { name = \"Tongs\" }";

static SMITHY: LazyLock<Arc<Content>> = LazyLock::new(|| {
    builtin_with(&[
        ("a.intents.toml", INTENTS),
        ("a.replies.toml", REPLIES),
        ("a.entities.toml", THINGS),
        ("a.knowledge.toml", "[source.item]\ntongs = \"the forge\""),
    ])
});

fn typing(content: &Arc<Content>) -> World {
    let mut world = World::with_ivy(content, 1);
    world.settings(json!({"speech": "typed"}));
    world.send(json!({"type": "host", "actions": ["follow", "lead", "stop", "guard"]}));
    world
}

fn last_action(world: &World) -> (&str, &str) {
    let action = world.actions.last().unwrap();
    (&action.from, &action.action)
}

#[test]
fn it_is_the_topic_in_an_owners_intent_and_the_trace_says_so() {
    let mut world = typing(&SMITHY);
    world.text("ivy how much is a rune scimitar");
    let mut chat = Chat::new("p", "can you temper it");
    chat.trace = true;
    world.engine.handle(chat).unwrap();
    let Output::Trace(trace) = world.engine.tick().remove(0) else {
        panic!("no trace");
    };
    assert_eq!(trace.context, ["the pronoun means item=rune_scimitar"]);
    assert_eq!(world.only_reply().unwrap().text, "Tempering Rune scimitar.");
}

#[test]
fn a_smith_in_the_forge_does_not_send_the_player_there() {
    let mut world = typing(&SMITHY);
    assert!(
        world
            .text("ivy where can i get tongs")
            .contains("the forge")
    );
    for id in ["ivy", "p"] {
        let role = if id == "p" { "player" } else { "bot" };
        world.send(json!({"type": role, "id": id, "room": "forge"}));
    }
    assert!(!world.text("where do i buy tongs").contains("the forge"));
}

#[test]
fn it_leads_to_and_not_from() {
    let mut world = typing(&CONTENT);
    world.text("ivy take me from falador to varrock");
    assert_eq!(world.actions[0].args["place"], "varrock".into());
}

#[test]
fn only_the_bot_on_the_errand_stops() {
    let mut world = typing(&SMITHY);
    world.bot("oak", "Sir Oakley", 2);
    assert_eq!(world.text("ivy guard me"), "On guard.");
    assert_eq!(world.answerer("hi oakley"), "oak");
    assert_eq!(world.answerer("stop"), "ivy");
    assert_eq!(last_action(&world), ("ivy", "stop"));
    assert_eq!(world.actions.len(), 2);
}

#[test]
fn an_errand_survives_a_snapshot_and_ends_at_its_place() {
    let mut world = typing(&CONTENT);
    world.player("tam", "Tamsin", 0);
    world.text("ivy take me to varrock");
    world.engine = Engine::restore(CONTENT.clone(), &world.engine.snapshot().unwrap()).unwrap();
    let ask = |world: &mut World| {
        world.send(json!({"type": "chat", "from": "tam", "to": "ivy", "text": "follow me"}));
        world.settle();
    };
    ask(&mut world);
    assert_eq!(last_action(&world), ("ivy", "lead"));
    world.update("ivy", json!({"tile": {"x": 3212, "y": 3428}}));
    world.wait_seconds(1);
    ask(&mut world);
    assert_eq!(last_action(&world), ("ivy", "follow"));
}

#[test]
fn a_name_within_a_line_does_not_take_over_another_bots_talk() {
    let mut world = typing(&CONTENT);
    world.bot("oak", "Sir Oakley", 2);
    assert_eq!(world.answerer("hi oakley"), "oak");
    assert_eq!(world.answerer("you should do ivy or teaks"), "oak");
    assert_eq!(world.answerer("hey ivy whats ur mining lvl"), "ivy");
}

#[test]
fn notes_travel_in_a_stored_record_and_hold_none_of_the_players_text() {
    let mut world = typing(&CONTENT);
    world.engine.track_memory();
    world.text("ivy my name is sarah");
    world.text("i want to finish dragon slayer with xqzzy");
    let (player, record) = world.engine.take_changed_memory().remove(0);
    let stored = serde_json::to_string(&record).unwrap();
    assert!(!stored.contains("xqzzy"), "{stored}");

    let mut later = typing(&CONTENT);
    let record = serde_json::from_str(&stored).unwrap();
    later.engine.load_memory(&player, record);
    assert!(later.text("ivy whats my name").contains("Sarah"));
}

#[test]
fn a_bots_story_is_the_same_whatever_the_seed_and_differs_between_bots() {
    let colour = |id: &str, seed| {
        let mut world = World::empty(&CONTENT, seed);
        world.bot(id, "Iron Ivy", 1);
        let reply = world.text("ivy whats your favourite colour");
        let colours = ["Green", "Blue", "Red", "Purple", "Black"];
        colours.into_iter().find(|colour| reply.starts_with(colour))
    };
    assert!((1..8).all(|seed| colour("a", seed) == colour("a", 0)));
    assert!(
        ["b", "c", "d", "e"]
            .iter()
            .any(|id| colour(id, 0) != colour("a", 0))
    );
}

#[test]
fn every_long_skill_name_is_known_with_a_letter_missing() {
    let mut utterance = Utterance::default();
    for (typo, skill) in [
        ("atack", "attack"),
        ("fishin", "fishing"),
        ("cookin", "cooking"),
        ("minin", "mining"),
    ] {
        CONTENT.understand(&format!("whats ur {typo} lvl"), &mut utterance);
        assert_eq!(utterance.first("skill").map(|tag| tag.id()), Some(skill));
    }
}

#[test]
fn an_owners_names_and_switches_do_not_break_the_built_in_rules() {
    let files = [
        (
            "a.intents.toml",
            "[invite]\nenabled = false\n[laugh]\nenabled = false\n[tell_level]\nenabled = false",
        ),
        ("a.entities.toml", "[item]\ncoin = {}\nmold = {}"),
    ];
    let base = Content::builder().pack(Pack::builtin("base").unwrap());
    let content = base.pack(pack(&files)).build().unwrap();
    assert_eq!(content.warnings(), []);
}

#[test]
fn an_owners_rule_comes_before_a_built_in_theme() {
    let line = "ivy awful day at work";
    let rule = "[honest]\non = [\"sad\", \"other\", \"unknown\"]\npriority = 10\nreplies = [{ type = \"Beep.\", exact = true }]";
    assert_ne!(typing(&CONTENT).text(line), "Beep.");
    assert_eq!(
        typing(&builtin_with(&[("a.replies.toml", rule)])).text(line),
        "Beep."
    );
}

#[test]
fn slips_in_the_new_keys_are_named_with_their_line() {
    let replies = "[a]\non = \"theme:no_such\"\n[b]\non = \"greet\"\nrejoinders.whyy = \"x\"\nreplies = [{ type = \"{self.gaol}\" }]";
    let files = [("a.replies.toml", replies), ("a.feelings.toml", "[gloomy]")];
    let faults = builtin().pack(pack(&files)).build().unwrap_err();
    let text = faults.to_string();
    let errors: Vec<_> = text.lines().collect();
    let expected = [
        ("a.feelings.toml:1", "`gloomy`"),
        ("a.replies.toml:2", "unknown theme"),
        ("a.replies.toml:5", "did you mean `why`"),
        ("a.replies.toml:6", "did you mean `self.goal`"),
    ];
    assert_eq!(errors.len(), expected.len(), "{errors:?}");
    for (error, (place, cause)) in errors.iter().zip(expected) {
        assert!(error.starts_with(place) && error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_sum_is_right(left in 0..1000i64, right in 0..1000i64, operator in 0..6usize) {
        let sign = ["+", " plus ", " - ", " minus ", "*", " times "][operator];
        let result = [left + right, left - right, left * right][operator / 2];
        let reply = typing(&CONTENT).text(&format!("ivy whats {left}{sign}{right}"));
        let mut words = reply.split([' ', '.', ',']);
        prop_assert!(words.any(|word| word == result.to_string()), "{reply}");
    }
}
