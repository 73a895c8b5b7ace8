//! Knowing when to speak, when to keep quiet and when to give up.

use botchat_core::Utterance;
use serde_json::json;

use crate::harness::{CONTENT, World, builtin_with};

fn typing(seed: u64) -> World {
    let mut world = World::with_ivy(&CONTENT, seed);
    world.settings(json!({"speech": "typed"}));
    world
}

#[test]
fn a_bot_leaves_a_table_of_players_alone() {
    let rows = include_str!("../live/table.tsv").lines();
    let rows: Vec<Vec<_>> = rows.map(|row| row.split('\t').collect()).collect();
    let mut answer_count = 0;
    for (seed, game) in (0..).zip(rows.chunk_by(|a, b| a[0] == b[0])) {
        let mut world = typing(seed);
        for row in game {
            world.player(row[1], row[1], 3);
        }
        for (index, row) in (0..).zip(game) {
            world.chat(row[1], row[2]);
            let said = world.wait_seconds([4, 9, 6, 25, 5, 12, 70][index % 7]);
            answer_count += usize::from(!said.is_empty());
        }
    }
    println!("{answer_count} of {} lines are answered", rows.len());
    assert!(answer_count * 100 <= rows.len() * 3);
}

#[test]
fn a_foreign_line_is_known_for_one_and_english_is_not() {
    let mut utterance = Utterance::default();
    let mut share = |lines: Vec<&str>| {
        let is_foreign = |line: &&&str| {
            CONTENT.understand(line, &mut utterance);
            utterance.form() == "foreign"
        };
        100.0 * lines.iter().filter(is_foreign).count() as f64 / lines.len() as f64
    };
    let foreign: Vec<_> = include_str!("../live/foreign.txt").lines().collect();
    let english = include_str!("../chat/test.tsv").lines();
    let english = english.filter_map(|row| row.split('\t').nth(1)).collect();
    let is_told = |(seed, line): &(u64, &&str)| {
        let mut world = typing(*seed);
        world.text("hi ivy");
        world
            .say(line)
            .is_some_and(|say| say.text.to_lowercase().contains("english"))
    };
    let told = 100 * (0..).zip(&foreign).filter(is_told).count() / foreign.len();
    let (found, wronged) = (share(foreign), share(english));
    println!(
        "foreign: {found:.1}% found, {told}% told so; English: {wronged:.1}% taken for foreign"
    );
    assert!(found >= 90.0 && told >= 90 && wronged < 1.5);
}

#[test]
fn after_two_misses_a_bot_bows_out_and_still_answers_what_it_knows() {
    let mut world = typing(1);
    let is_bowing_out = |text: String| text.contains("get back to") || text.contains("busy with");
    assert!(!is_bowing_out(world.text("ivy when is the zorblat due")));
    assert!(!is_bowing_out(
        world.text("who brought the quillfisher along")
    ));
    assert!(is_bowing_out(world.text("when does the vintner sail")));
    assert_eq!(world.say("who has the snorkelbart"), None);
    assert!(world.text("whats ur mining lvl").contains("45"));
}

#[test]
fn a_correction_gets_the_answer_that_was_wanted() {
    for (first, correction, wanted) in [
        ("ivy what level are you", "i meant mining lvl", "45"),
        ("ivy whats ur mining lvl", "no i meant woodcutting", "31"),
        ("ivy hi", "no lol i asked what your name is", "ivy"),
    ] {
        let mut world = typing(1);
        world.text(first);
        let reply = world.text(correction).to_lowercase();
        assert!(reply.contains(wanted), "{correction}: {reply}");
    }
}

#[test]
fn a_topic_that_the_talk_has_left_is_not_used() {
    let topic_after = |lines: &[&str]| {
        let mut world = typing(1);
        for line in ["ivy where is varrock"].iter().chain(lines) {
            world.say(line);
        }
        let talk = world.engine.conversation("ivy", "p").unwrap();
        talk.topic("location").is_some()
    };
    assert!(topic_after(&["thanks", "lol"]));
    assert!(!topic_after(&[
        "awful day at work today",
        "my boss is a nightmare"
    ]));
}

#[test]
fn a_name_and_a_greeting_in_one_breath_get_one_reply() {
    let mut world = typing(1);
    world.chat("p", "ivy");
    let mut said = world.send(json!({"type": "tick", "count": 2}));
    world.chat("p", "hello");
    said.extend(world.settle());
    assert_eq!(said.len(), 1, "{said:?}");
}

#[test]
fn a_line_for_a_bot_out_of_earshot_gets_no_answer_from_another() {
    for line in [
        "hey ivy, whats ur mining lvl",
        "oh hi ivy whats ur mining lvl",
    ] {
        let mut world = World::empty(&CONTENT, 1);
        world.bot("ivy", "Iron Ivy", 40);
        world.bot("dax", "Dax", 1);
        assert_eq!(world.answerer(line), "nobody");
    }
}

#[test]
fn the_bot_that_a_player_walked_up_to_answers() {
    for seed in 0..20 {
        let mut world = World::with_ivy(&CONTENT, seed);
        world.update("ivy", json!({"persona": {"chattiness": 0.2}}));
        world.bot("dax", "Dax", 4);
        assert_eq!(world.answerer("whats ur mining lvl"), "ivy");
    }
}

#[test]
fn the_bot_that_can_help_answers_a_guild() {
    for seed in 0..10 {
        let mut world = World::with_guild(&CONTENT, seed, 500);
        world.update("quill", json!({"items": {"lobster": 20}}));
        world.send(json!({"type": "chat", "from": "p", "channel": "guild", "text": "does anyone have lobsters?"}));
        assert_eq!(world.only_reply().unwrap().from, "quill");
    }
}

#[test]
fn a_name_is_noted_only_if_it_is_the_players() {
    for (line, is_noted) in [
        ("hi ivy im Clara", true),
        ("ivy my name is not clara", false),
    ] {
        let mut world = typing(1);
        let replies = [line, "whats my name?"].map(|line| world.text(line).to_lowercase());
        assert_eq!(replies[1].contains("clara"), is_noted, "{replies:?}");
        assert!(is_noted || !replies[0].contains("clara"));
    }
}

#[test]
fn a_reply_that_presumes_earlier_talk_needs_it() {
    let mut utterance = Utterance::default();
    CONTENT.understand("aw come on pleeease", &mut utterance);
    assert_ne!(utterance.theme(), "pleading_after_refusal");
    let mut world = typing(1);
    world.text("ivy can i have 5k");
    world.send(json!({"type": "chat", "from": "p", "text": "aw come on pleeease", "trace": true}));
    world.settle();
    assert!(format!("{:?}", world.reports).contains("theme: \"pleading_after_refusal\""));
}

#[test]
fn a_lesson_always_wins() {
    let lessons = r#"compliment.examples = ["ur the bees knees", "you idiot savant"]"#;
    let content = builtin_with(&[("taught.intents.toml", lessons)]);
    for line in ["ivy ur the bees knees", "ivy you idiot savant"] {
        assert_eq!(World::with_ivy(&content, 1).intent(line), "compliment");
    }
}

#[test]
fn a_line_that_calls_a_player_is_theirs_though_it_mentions_a_bot() {
    for line in [
        "tom over here, im next to ivy by the rocks",
        "yeah i got it tom, what do i mine next",
    ] {
        let mut world = typing(1);
        world.player("tom", "Tom", 1);
        world.text("hi ivy");
        assert_eq!(world.say(line), None, "{line}");
    }
}
