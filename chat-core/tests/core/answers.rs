//! What bots do with the entries of answer files.

use std::sync::{Arc, LazyLock};

use botchat_core::message::Say;
use botchat_core::{Content, Pack, Settings, Utterance};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::answer_accuracy::{FAQ_ENTRIES, content_of};
use crate::harness::{World, builtin, builtin_with, pack};

const FAQ: &str = r#"
[vote]
ask = ["how do i vote", "where can i vote", "whats the vote link"]
answer = "Type ::vote, or see Example.org/Vote {daily}!"

[clan]
ask = ["how do i make a clan", "can i start my own clan"]
answer = ["Talk to the registrar.", "The registrar does that."]

[password]
ask = ["how do i change my password", "can i get a new password"]
answer = "Use the account page."
open = false

[varrock]
ask = ["how do i get to varrock", "where is varrock"]
answer = "Take the north portal."

[falador]
ask = ["how do i get to falador", "where is falador"]
answer = "Take the west portal."

[insure]
ask = "can i insure my {item}"
answer = "Nothing can be insured."

[age]
ask = "how old is the server"
answer = 5
"#;
const VOTE: &str = "Type ::vote, or see Example.org/Vote {daily}!";

static WITH_FAQ: LazyLock<Arc<Content>> =
    LazyLock::new(|| builtin_with(&[("a.answers.toml", FAQ)]));

static WITH_PAGE: LazyLock<Arc<Content>> = LazyLock::new(|| content_of(&FAQ_ENTRIES));

pub fn says_it_does_not_know(say: &Say) -> bool {
    let text = say.text.to_lowercase().replace('\'', "");
    text.contains("dont know") || text.contains("idk")
}

pub fn ask(content: &Arc<Content>, question: &str) -> Say {
    let reply = World::with_ivy(content, 1).say(&format!("ivy {question}"));
    reply.unwrap_or_else(|| panic!("no reply to {question:?}"))
}

fn stacked(files: &[(&str, &str)]) -> Arc<Content> {
    let first = builtin().pack(pack(&[("a.answers.toml", FAQ)]));
    first.pack(pack(files)).build().unwrap().into()
}

#[test]
fn any_bot_says_an_answer_exactly() {
    for seed in 0..8 {
        let mut world = World::with_ivy(&WITH_FAQ, seed);
        world.update("ivy", json!({"persona": {"slang": 1, "typing": 0}}));
        // A bot that never types may say so here.
        world.say("ivy whats your name");
        assert_eq!(world.text("ivy how do i vote"), VOTE);
    }
}

#[test]
fn endings_synonyms_typos_and_other_clauses_do_not_hide_a_question() {
    for (question, intent) in [
        ("How does VOTING work?", "answer_vote"),
        ("how can i create a guild", "answer_clan"),
        ("how do i set up a clan", "answer_clan"),
        ("how do i change my passwrod", "answer_password"),
        ("thanks mate, how do i vote", "answer_vote"),
        (
            "my cousin told me about this place, how do i vote",
            "answer_vote",
        ),
        ("can i insure my rune scimitar", "answer_insure"),
    ] {
        assert_eq!(ask(&WITH_FAQ, question).intent, intent, "{question}");
    }
}

#[test]
fn a_near_question_is_told_that_the_bot_does_not_know() {
    for question in [
        "how do i rename my clan",
        "how do i leave my clan",
        "can i undo my vote",
        "how long can my password be",
    ] {
        let reply = ask(&WITH_FAQ, question);
        assert!(
            reply.intent == "unknown" && says_it_does_not_know(&reply),
            "{question}: {reply:?}"
        );
    }
}

#[test]
fn an_entry_for_one_place_leaves_other_places_and_other_chat_alone() {
    for (line, intent) in [
        ("how can i get to varrock", "answer_varrock"),
        ("how can i get to fally", "answer_falador"),
        ("how do i get to ardougne", "lost"),
        ("are you in varrock right now", "ask_location"),
        ("how old are you", "ask_personal"),
        ("whats your password", "scam_offer"),
    ] {
        assert_eq!(ask(&WITH_FAQ, line).intent, intent, "{line}");
    }
    assert_eq!(WITH_FAQ.warnings(), []);
}

#[test]
fn a_word_that_the_entry_lacks_makes_a_different_question() {
    for (question, intent) in [
        ("when do the raids reset", "answer_raid_reset"),
        ("can i sell a boost for irl money", "answer_boosts"),
    ] {
        assert_eq!(ask(&WITH_PAGE, question).intent, intent, "{question}");
    }
    for question in [
        "when do dailies reset",
        "when do the quests reset",
        "can i sell boosts for gold",
        "can i buy boosts for real money",
        "when does the arena season start",
    ] {
        let reply = ask(&WITH_PAGE, question);
        assert!(
            !reply.intent.starts_with("answer_"),
            "{question}: {reply:?}"
        );
    }
}

#[test]
fn the_words_of_an_answer_help_to_find_it() {
    for (question, intent) in [
        ("when does the nether reset", "answer_end"),
        ("how do i earn vote points", "answer_vote"),
        ("are macros allowed", "answer_botting"),
    ] {
        assert_eq!(ask(&WITH_PAGE, question).intent, intent, "{question}");
    }
    assert!(
        !ask(&WITH_PAGE, "is it wednesday")
            .intent
            .starts_with("answer_")
    );
}

#[test]
fn an_answer_that_fits_beats_a_built_in_intent_but_not_a_question_about_the_bot() {
    let sheet = "Are bots allowed?,No.\nCan I use a macro?,No.\n";
    let content = builtin_with(&[("a.answers.csv", sheet)]);
    for line in [
        "is botting allowed",
        "is botting against the rules",
        "can i bot here",
        "is it ok to use a macro",
    ] {
        assert_eq!(ask(&content, line).text, "No.", "{line}");
    }
    for line in [
        "are you botting",
        "r u a bot",
        "bot?",
        "is anyone here not a bot",
    ] {
        assert_eq!(ask(&content, line).intent, "are_you_bot", "{line}");
    }
}

#[test]
fn an_owners_example_keeps_a_line_from_an_answer_that_fits() {
    let line = "how can i create a guild";
    let content = stacked(&[("b.intents.toml", &format!("ask_help.examples = [{line:?}]"))]);
    assert_eq!(ask(&WITH_FAQ, line).intent, "answer_clan");
    assert_eq!(ask(&content, line).intent, "ask_help");
}

#[test]
fn a_stranger_joins_in_only_on_an_open_entry_that_fits() {
    let overhear = |line| World::with_ivy(&WITH_FAQ, 1).say(line).map(|say| say.text);
    assert_eq!(overhear("how do i vote").as_deref(), Some(VOTE));
    assert_eq!(overhear("how do i change my password"), None);
    assert_eq!(overhear("how do i rename my clan"), None);
}

#[test]
fn every_answer_of_an_entry_is_used() {
    let answer = |seed| World::with_ivy(&WITH_FAQ, seed).text("ivy how do i make a clan");
    let mut answers: Vec<_> = (0..16).map(answer).collect();
    answers.sort();
    answers.dedup();
    assert_eq!(
        answers,
        ["Talk to the registrar.", "The registrar does that."]
    );
}

#[test]
fn a_later_pack_corrects_extends_and_switches_off_entries() {
    let content = stacked(&[
        (
            "b.answers.toml",
            "clan.answer = \"Clans are closed.\"\nvote.ask = \"toplist\"\nage.enabled = false",
        ),
        (
            "b.intents.toml",
            "answer_password.examples = [\"my login leaked\"]",
        ),
        (
            "b.words.toml",
            "questions.synonyms = [[\"clan\", \"fellowship\"]]",
        ),
    ]);
    for seed in 0..8 {
        let answer = World::with_ivy(&content, seed).text("ivy how do i make a fellowship");
        assert_eq!(answer, "Clans are closed.");
    }
    assert_eq!(ask(&content, "toplist").text, VOTE);
    assert_eq!(
        ask(&content, "my login leaked").text,
        "Use the account page."
    );
    let has_intent = |name: &str| content.intents().contains(&name.into());
    assert!(has_intent("answer_vote") && !has_intent("answer_age") && !has_intent("unknown"));
}

#[test]
fn answers_need_no_other_pack() {
    let alone = Pack::new("faq").with_file("a.answers.csv", "how do i vote,On the site.\n");
    let content = Content::builder().pack(alone).build().unwrap().into();
    assert_eq!(ask(&content, "how do i vote?").text, "On the site.");
}

#[test]
fn check_names_the_answers_that_the_settings_forbid() {
    let sheet = format!(
        "how do i vote,::vote\nwhat are the rules,{}\n",
        "x".repeat(81)
    );
    let builder = builtin().pack(pack(&[("a.answers.csv", &sheet)]));
    let faults = builder.check(&Settings::default()).faults;
    let faults: Vec<_> = faults.iter().map(ToString::to_string).collect();
    assert_eq!(faults.len(), 2, "{faults:?}");
    assert!(
        faults[0]
            .starts_with("a.answers.csv:1: mistake: this answer is never said: it starts with `:`")
    );
    assert!(
        faults[1].starts_with("a.answers.csv:2:") && faults[1].contains("max_chat_length is 80")
    );

    let mut settings = Settings::default();
    settings.max_chat_length = 81;
    settings.command_prefixes = "/".into();
    assert_eq!(builder.check(&settings).faults, []);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_line_gets_a_confidence_from_0_to_1(
        line in "(how |do |i |vote|clan|varrock |ing|set up|ééé|, |\\?| |\\PC){0,30}",
    ) {
        let mut utterance = Utterance::default();
        WITH_FAQ.understand(&line, &mut utterance);
        prop_assert!((0.0..=1.0).contains(&utterance.confidence()));
    }
}
