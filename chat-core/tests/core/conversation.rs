use botchat_core::{Content, Pack};
use serde_json::json;

use crate::harness::{CONTENT, MODEL_CACHE, World, pack};

#[test]
fn follow_ups_reuse_the_question() {
    let mut world = World::new();
    assert_eq!(world.text("whats ur minnig lvl?"), "My Mining level is 45.");
    assert_eq!(world.text("and wc?"), "My Woodcutting level is 31.");
    assert_eq!(world.intent("where do i train mining"), "ask_where_train");
    assert_eq!(world.intent("what about fishing"), "ask_where_train");
    assert_eq!(world.intent("just got 70 wc"), "level_up");
    assert_eq!(world.text("you?"), "My Woodcutting level is 31.");
}

#[test]
fn messages_in_one_tick_are_all_answered_in_order_at_a_human_pace() {
    let mut world = World::new();
    world.player("q", "Quillon", 2);
    world.chat("p", "whats ur mining lvl");
    world.chat("p", "and wc?");
    world.chat("q", "ivy whats ur combat");
    assert!(
        world
            .engine
            .conversation("ivy", "p")
            .unwrap()
            .turns()
            .iter()
            .all(|turn| !turn.is_by_bot())
    );
    let said = world.settle();
    let texts: Vec<_> = said.iter().map(|say| say.text.as_str()).collect();
    assert_eq!(
        texts,
        [
            "My Mining level is 45.",
            "My Woodcutting level is 31.",
            "My combat level is: 30."
        ]
    );
    assert!(
        (1..=2).contains(&said[0].tick)
            && (2..=3).contains(&(said[1].tick - said[0].tick))
            && said[2].tick > said[1].tick
    );
}

#[test]
fn a_reply_and_its_action_are_dropped_if_either_side_leaves() {
    for id in ["p", "ivy"] {
        let mut world = World::new();
        world.send(json!({"type": "host", "actions": ["follow"]}));
        world.chat("p", "ivy follow me");
        world.send(json!({"type": "leave", "id": id}));
        world.player("p", "Wren", 0);
        world.bot("ivy", "Iron Ivy", 1);
        assert!(world.settle().is_empty() && world.actions.is_empty());
        assert_eq!(world.engine.take_stats().dropped, 1);
    }
}

#[test]
fn a_bot_warns_then_ignores_even_after_a_logout() {
    for declared in [vec![], vec!["ignore"]] {
        let mut world = World::new();
        world.send(json!({"type": "host", "actions": declared}));
        assert_eq!(world.intent("ivy you suck"), "insult");
        assert_eq!(world.intent("stupid noob"), "annoyed");
        assert_eq!(world.intent("whats ur mining lvl"), "ask_level");
        assert_eq!(world.intent("ur trash"), "annoyed");
        assert_eq!(
            world
                .actions
                .iter()
                .map(|action| action.action.as_str())
                .collect::<Vec<_>>(),
            declared
        );
        world.send(json!({"type": "reset"}));
        world.wait_seconds(7200);
        world.player("p", "Wren", 0);
        world.bot("ivy", "Iron Ivy", 1);
        assert_eq!(world.answerer("hi ivy"), "nobody");
    }
}

#[test]
fn a_burst_of_insults_still_gets_a_warning_first() {
    let mut world = World::new();
    for _ in 0..4 {
        world.chat("p", "ivy you suck");
    }
    world.settle();
    assert_eq!(world.answerer("hi ivy"), "ivy");
}

#[test]
fn only_real_rudeness_annoys_and_it_fades() {
    let annoyance = |world: &World| world.engine.conversation("ivy", "p").unwrap().annoyance();
    let mut world = World::new();
    world.say("hi ivy");
    for line in [
        "lol",
        "lol",
        "lol",
        "yes",
        "yes",
        "yes",
        "whats ur combat",
        "whats ur combat",
    ] {
        world.say(line);
    }
    for _ in 0..3 {
        world.chat("p", "whats ur wc lvl");
    }
    world.settle();
    world.settings(json!({"rude_threshold": 1}));
    world.say("ur bad");
    assert_eq!(annoyance(&world), 0);
    world.wait_seconds(60);
    for _ in 0..3 {
        world.say("ivy whats ur mining lvl");
    }
    assert_eq!(annoyance(&world), 1);
    world.wait_seconds(121);
    world.say("hi ivy");
    assert_eq!(annoyance(&world), 0);
}

#[test]
fn sessions_are_five_minutes_apart_and_outlive_the_conversation() {
    let mut world = World::new();
    for (gap, sessions) in [(0, 1), (290, 1), (301, 2), (4000, 3)] {
        world.wait_seconds(gap);
        assert_eq!(
            world.engine.conversation_count(),
            usize::from(gap == 290 || gap == 301)
        );
        world.say("hi ivy");
        assert_eq!(
            world.engine.conversation("ivy", "p").unwrap().sessions(),
            sessions
        );
    }
    world.send(json!({"type": "forget", "id": "p"}));
    world.player("p", "Wren", 0);
    world.say("hi ivy");
    assert_eq!(world.engine.conversation("ivy", "p").unwrap().sessions(), 1);
}

#[test]
fn memory_is_bounded_oldest_first() {
    let mut world = World::new();
    world.settings(json!({"max_conversations": 3, "max_remembered_players": 2}));
    for id in ["a", "b", "c", "d", "d", "d", "d", "d", "a"] {
        world.player(id, id, 0);
        world.chat(id, "hi ivy");
        world.wait_seconds(61);
    }
    assert_eq!(world.engine.conversation_count(), 3);
    assert!(world.engine.conversation("ivy", "b").is_none());
    assert_eq!(
        world.engine.conversation("ivy", "d").unwrap().turns().len(),
        8
    );
    assert_eq!(world.engine.conversation("ivy", "a").unwrap().sessions(), 1);
}

#[test]
fn a_persona_follows_from_the_id_alone() {
    let mut world = World::empty(&CONTENT, 1);
    world.update("b1", json!({"name": "Anything"}));
    let persona = *world.engine.actor("b1").unwrap().persona();
    assert_eq!(persona, botchat_core::Persona::of("b1"));
    assert_eq!(
        format!(
            "{:.3} {:.3} {}",
            persona.friendliness, persona.typing, persona.patience
        ),
        "0.031 0.420 2"
    );
    for persona in (0..500).map(|id| botchat_core::Persona::of(&id.to_string())) {
        assert!(
            (0.2..=0.8).contains(&persona.chattiness)
                && [1.0, 2.0, 3.0, 4.0].contains(&persona.patience)
        );
    }
}

#[test]
fn an_unknown_name_is_not_answered_with_the_topic() {
    let mut world = World::new();
    world.say("whats ur wc lvl");
    assert!(!world.text("whats ur zorbing lvl").contains("31"));
}

#[test]
fn a_refusal_is_no_request_and_manners_are_not_rude() {
    let mut world = World::new();
    world.send(json!({"type": "host", "actions": ["add_friend", "lead", "follow"]}));
    for line in [
        "ivy never add me",
        "do not take me to fally",
        "never follow me",
        "ty",
        "ty",
        "ty",
        "ty",
    ] {
        world.say(line);
    }
    assert_eq!(
        (
            world.actions.len(),
            world.engine.conversation("ivy", "p").unwrap().annoyance()
        ),
        (0, 0)
    );
}

const PORTS: [(&str, &str); 3] = [
    (
        "a.entities.toml",
        "[skill]\nsailing = {}\n[location]\nnassau = {}\ntortuga = {}",
    ),
    (
        "a.knowledge.toml",
        "[whereabouts.location]\nnassau = \"past the reef\"",
    ),
    (
        "a.replies.toml",
        "[offer]\non = \"lost\"\nwhen = [\"words has please\"]\npriority = 9\n\
         replies = [{ type = \"Shall we?\", ask = \"lead\" }]",
    ),
];

/// A game with rooms and one skill, on `base` alone.
fn tortuga() -> World {
    let content = Content::builder()
        .pack(Pack::builtin("base").unwrap())
        .pack(pack(&PORTS));
    let mut world = World::empty(&content.model_cache(MODEL_CACHE).build().unwrap().into(), 1);
    world.send(json!({"type": "host", "actions": ["lead"]}));
    world.send(json!({"type": "player", "id": "p", "room": "tortuga", "tile": null}));
    world.update(
        "anne",
        json!({"name": "Anne99", "room": "tortuga", "levels": {"sailing": 62}}),
    );
    world
}

#[test]
fn in_a_game_of_rooms_bots_know_where_they_are_and_what_level() {
    let mut world = tortuga();
    assert!(
        world
            .text("anne where are you")
            .to_lowercase()
            .contains("tortuga")
    );
    assert!(world.text("wheres nassau").contains("past the reef"));
    assert!(world.text("what lvl are u").contains("62"));
}

#[test]
fn a_skill_that_the_game_lacks_does_not_get_the_level_of_the_last() {
    let mut world = tortuga();
    assert!(world.text("anne whats ur sailing lvl").contains("62"));
    assert!(world.text("what lvl is it now").contains("62"));
    assert!(!world.text("whats ur cooking lvl").contains("62"));
}

#[test]
fn yes_accepts_what_was_offered_and_not_what_was_mentioned_since() {
    let mut world = tortuga();
    assert!(
        world
            .text("anne where is nassau please")
            .to_lowercase()
            .starts_with("shall we")
    );
    world.say("my brother lives in tortuga");
    world.say("yes");
    assert_eq!(world.actions[0].args["place"], "nassau".into());
}

#[test]
fn a_line_that_starts_with_yes_or_no_answers_the_question() {
    for (answer, is_yes) in [
        ("yes we got turned around hours ago", true),
        ("yep, u ready?", true),
        ("no but my cousin might", false),
        ("ok where is tortuga", false),
    ] {
        let mut world = tortuga();
        world.say("anne where is nassau please");
        world.say(answer);
        assert_eq!(world.actions.len(), usize::from(is_yes), "{answer}");
    }
}
