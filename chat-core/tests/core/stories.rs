//! The demo's quest and mystery, played in ordinary words.

use std::sync::{Arc, LazyLock};

use botchat_core::message::{QuickChat, Say};
use botchat_core::quick_chat::Direction;
use botchat_core::{Content, Output, Pack};
use serde_json::json;

use crate::harness::{World, builtin, builtin_with};

pub static DEMO: LazyLock<Arc<Content>> = LazyLock::new(|| {
    let demo = Pack::builtin("demo").unwrap();
    builtin().pack(demo).build().unwrap().into()
});

/// The player `p` has the hammer and three clues, and is talking to an NPC. The bot Ivy is beside them.
fn talking_to(npc: &str) -> World {
    let mut world = World::with_ivy(&DEMO, 1);
    world.settings(json!({"patrol_turn_ms": 3_600_000}));
    world.send(json!({"type": "player", "id": "p", "items": {"hammer": 1}}));
    world.send(json!({"type": "grant", "player": "p", "clues": ["splat", "recipe", "stirrup"]}));
    visit(&mut world, npc);
    world
}

pub fn visit(world: &mut World, npc: &str) -> Say {
    let tile = world.engine.npc_place(npc).unwrap().1.unwrap();
    world.send(json!({"type": "player", "id": "p", "tile": {"x": tile.x, "y": tile.y - 1.0}}));
    world.update("ivy", json!({"tile": {"x": tile.x, "y": tile.y - 2.0}}));
    click(world, npc, "talk", "")
}

pub fn click(world: &mut World, npc: &str, verb: &str, value: &str) -> Say {
    world.send(json!({"type": "interact", "from": "p", "to": npc, "verb": verb, "value": value}));
    world.only_reply().unwrap()
}

pub fn keys(say: &Say) -> Vec<&str> {
    let options = &say.npc.as_ref().unwrap().options;
    options.iter().map(|option| option.key.as_str()).collect()
}

pub fn has_had(world: &World, action: &str) -> bool {
    world.actions.iter().any(|had| had.action == action)
}

#[test]
fn an_item_is_handed_over_in_ordinary_words() {
    for line in [
        "give the hammer back",
        "hand over the hammer",
        "give mildred to brannoch",
        "here's your hammer",
        "give brannoch his hammer back",
        "give the hammer to you",
    ] {
        let mut world = talking_to("brannoch");
        let reply = world.text(line);
        assert!(has_had(&world, "trade"), "{line}: {reply}");
    }
}

#[test]
fn a_refusal_or_a_question_trades_nothing() {
    for line in [
        "i won't give you the hammer",
        "dont give the hammer to brannoch",
        "give me the hammer",
        "how do i give you the hammer",
        "do i give you the hammer?",
        "is this your hammer?",
        "this is a beautifully made hammer",
        "there's some writing on the hammer",
        "what will you give me for the hammer",
        "return the hammer to tobrik",
        "give the hammer to tobrik",
    ] {
        let mut world = talking_to("brannoch");
        let reply = world.text(line);
        assert!(!has_had(&world, "trade"), "{line}: {reply}");
    }
}

#[test]
fn a_gift_that_names_nothing_is_confirmed_first() {
    for (answer, is_traded) in [("yeah", true), ("no wait", false), ("the quest", false)] {
        let mut world = talking_to("brannoch");
        assert_eq!(keys(&world.say("here you go").unwrap()), ["yes", "no"]);
        world.say(answer);
        world.say("yes");
        assert_eq!(has_had(&world, "trade"), is_traded, "{answer}");
    }
}

#[test]
fn an_accusation_in_ordinary_words_is_confirmed_first() {
    for line in [
        "it was Jethro",
        "jethro did it",
        "i think the ostler is guilty",
    ] {
        let mut world = talking_to("hesper");
        assert!(world.text(line).contains("Do you accuse Jethro?"), "{line}");
        assert!(!has_had(&world, "reward"));
        click(&mut world, "hesper", "choose", "yes");
        assert!(has_had(&world, "reward"), "{line}");
    }
}

#[test]
fn a_question_about_a_suspect_spends_no_try() {
    for line in [
        "tell me about Osric?",
        "what about osric",
        "osric?",
        "not osric",
    ] {
        let mut world = talking_to("hesper");
        assert!(world.text("accuse").contains("Who do you accuse?"));
        assert_eq!(world.answerer(line), "hesper", "{line}");
        assert!(
            world.text("accuse jethro").contains("you are right"),
            "{line}"
        );
    }
}

#[test]
fn a_case_can_be_failed_and_started_again_by_clicks() {
    let mut world = talking_to("hesper");
    assert!(keys(&visit(&mut world, "hesper")).contains(&"accuse"));
    let suspects = click(&mut world, "hesper", "choose", "accuse");
    assert_eq!(keys(&suspects), ["1", "2", "3"]);
    let verdict = click(&mut world, "hesper", "choose", "2");
    assert!(verdict.text.contains("you are wrong") && keys(&verdict).contains(&"retry"));
    assert!(
        visit(&mut world, "hesper")
            .text
            .contains("You got it wrong")
    );
    click(&mut world, "hesper", "choose", "retry");
    assert_eq!(world.engine.clues("p"), []);
    assert!(visit(&mut world, "hesper").text.contains("Murder!"));
}

#[test]
fn a_question_is_chosen_in_other_words() {
    let line = "were you ringing the bell at midnight?";
    assert!(talking_to("osric").text(line).contains("I DID!"));
    let manor = "[npc.ned.nodes]\nstart = { options = [{ text = \"who rang the midnight bell\", next = \"bell\" }, \
        { text = \"were you asleep\" }] }\nbell = { text = \"I did.\" }";
    let mut world = World::empty(&builtin_with(&[("ned.npcs.toml", manor)]), 1);
    world.say("talk to ned");
    assert!(world.text(line).contains("I did."));
}

#[test]
fn an_npc_that_is_hailed_from_a_few_steps_away_answers() {
    let mut world = talking_to("brannoch");
    world.send(json!({"type": "player", "id": "p", "tile": {"x": 3285, "y": 3365}}));
    assert!(world.text("hi brannoch").contains("closer"));
}

#[test]
fn an_npc_stays_the_partner_through_missed_lines_and_silence() {
    let mut world = talking_to("brannoch");
    for line in ["nice hat", "lovely weather", "who are you", "blorp"] {
        assert_eq!(world.answerer(line), "brannoch", "{line}");
    }
    world.wait_seconds(90);
    assert_eq!(world.answerer("how are you"), "brannoch");
    visit(&mut world, "ludmila");
    world.wait_seconds(3600);
    assert!(world.text("2").contains("kneading"));
}

#[test]
fn the_menu_comes_with_every_line_until_the_talk_ends() {
    let mut world = talking_to("ludmila");
    let menu = visit(&mut world, "ludmila");
    for (verb, value) in [("examine", ""), ("confront", "recipe"), ("give", "hammer")] {
        let reply = click(&mut world, "ludmila", verb, value);
        assert_eq!(keys(&reply), keys(&menu));
        assert!(reply.npc.unwrap().open);
    }
    assert!(!click(&mut world, "ludmila", "leave", "").npc.unwrap().open);
}

#[test]
fn an_unasked_question_stays_within_reach() {
    let mut world = talking_to("ludmila");
    for line in ["1", "2", "3", "4", "the chutney recipe"] {
        world.say(line);
    }
    let again = visit(&mut world, "ludmila");
    assert!(again.text.contains("Ask: the chutney recipe"), "{again:?}");
    assert!(world.text("did you find anything").contains("A stirrup"));
    assert!(
        visit(&mut world, "ludmila")
            .text
            .contains("Ask: the chutney recipe")
    );
    assert!(world.text("whats the secret ingredient").contains("Spite"));
}

#[test]
fn a_finished_story_changes_only_for_its_own_player() {
    let mut world = talking_to("brannoch");
    let tobrik = world.engine.npc_place("tobrik");
    world.say("give hammer");
    assert!(world.text("the quest").contains("All done"));
    assert_eq!(world.engine.npc_place("tobrik"), tobrik);
    world.send(json!({"type": "player", "id": "q", "tile": {"x": 3285, "y": 3359}}));
    world.chat("q", "ask brannoch about the quest");
    assert!(
        world
            .only_reply()
            .unwrap()
            .text
            .contains("My hammer is gone")
    );
}

#[test]
fn every_quest_in_a_slot_is_an_entity() {
    let book = DEMO.phrase_book();
    let phrase = book.get(711).unwrap();
    let quests = book
        .options(phrase.slots()[0].option_list().unwrap())
        .unwrap();
    for (key, name) in quests.iter() {
        let mut world = World::with_ivy(&DEMO, 1);
        let data = phrase.encode(&[key as u64], Direction::ToServer).unwrap();
        let mut chat = QuickChat::new("p", 711, data).traced();
        chat.to = Some("ivy".into());
        world.engine.handle(chat).unwrap();
        let reply = world.only_reply().unwrap();
        let Output::Trace(trace) = &world.reports[0] else {
            panic!("no trace");
        };
        let trace = json!(trace);
        assert_eq!(trace["entities"].as_array().unwrap().len(), 1, "{name}");
        assert_eq!(trace["entities"][0]["type"], "quest", "{name}: {reply:?}");
    }
}

#[test]
fn a_question_or_a_pause_accuses_nobody() {
    for (before, line) in [
        ("hi", "can I accuse Osric?"),
        ("hi", "could i accuse osric"),
        ("hi", "accuse osric?"),
        ("accuse", "just a second"),
        ("accuse", "one sec"),
        ("accuse", "is it 2"),
        ("accuse", "just one"),
    ] {
        let mut world = talking_to("hesper");
        world.say(before);
        assert!(world.text(line).contains("ou accuse"), "{line}");
        assert!(world.text("accuse jethro").contains("are right"), "{line}");
    }
    let mut world = talking_to("brannoch");
    let asked = world.say("can i give you the hammer").unwrap();
    assert_eq!(keys(&asked), ["yes", "no"]);
}

#[test]
fn an_interview_lasts_while_the_player_is_within_reach() {
    let mut world = talking_to("ludmila");
    let tile = world.engine.npc_place("ludmila").unwrap().1.unwrap();
    world.send(json!({"type": "player", "id": "p", "tile": tile}));
    assert_eq!(world.settle(), []);
    assert!(
        click(&mut world, "ludmila", "choose", "2")
            .text
            .contains("kneading")
    );
}

#[test]
fn a_clue_says_whom_to_ask_and_can_be_read_again_anywhere() {
    let mut world = World::with_ivy(&DEMO, 1);
    visit(&mut world, "ludmila");
    let found = world.text("what did you hear");
    assert!(
        found.contains("You have a new question for Osric."),
        "{found}"
    );
    world.send(json!({"type": "player", "id": "p", "tile": {"x": 1, "y": 1}}));
    assert_eq!(world.text("my clues"), "Your clues: midnight splat.");
}

#[test]
fn a_suspect_answers_in_character_what_is_not_on_the_menu() {
    for (line, reply) in [
        ("did you do it?", "Jethro denies it."),
        ("thanks", "Jethro nods."),
        ("do you like turnips", "I don't know anything about that."),
    ] {
        let mut world = World::with_ivy(&DEMO, 1);
        visit(&mut world, "jethro");
        assert!(world.text(line).starts_with(reply), "{line}");
        assert_eq!(world.engine.clues("p"), []);
    }
}
