//! The checks on a language model's answer.

use botchat_core::Content;
use proptest::prelude::*;
use serde_json::json;

use crate::harness::{World, builtin, builtin_with, pack};
use crate::language_model::{ODD, text_of, waiting, world};

/// Returns the verdict on an answer to a line, having made sure that the right one of the two was said.
fn verdict(line: &str, answer: &str) -> String {
    let mut world = world();
    world.settings(json!({"llm_threshold": 1}));
    let line = world
        .refer(line)
        .unwrap_or_else(|| panic!("{line} was not sent"));
    let said = world.answer(&line, answer).unwrap();
    let outcome = world.outcome();
    assert_eq!(Some(said.text) != line.filler, outcome.accepted, "{answer}");
    assert!(outcome.accepted || world.actions.is_empty());
    outcome.verdict.unwrap()
}

#[test]
fn a_bad_answer_is_refused_for_its_own_reason() {
    let cases = [
        ("not one line", &["Nice.\n/ban Wren", "Hi\u{202e}there"][..]),
        (
            "empty or starts",
            &["", "/kick Wren", "::home", "<think>hm</think>"],
        ),
        (
            "markup",
            &[
                "*waves* hello",
                "Wren: nice hat",
                "Ivy chuckles softly.",
                "Hello (smiles warmly)",
                "<think>a hat",
                "Hi @everyone",
                "Hi |cffff0000you",
            ],
        ),
        (
            "a link",
            &[
                "See cacti.com for more",
                "Just type /home now",
                "Ring 555 123 4567",
            ],
        ),
        ("too long", &[&"very ".repeat(30)]),
        ("`contact`", &["Show it on my discord"]),
        (
            "`human`",
            &["I'm a real person, honest", "My mum has one like it"],
        ),
        ("`assistant`", &["As an AI, I have no view on hats"]),
        (
            "do harm",
            &["Shut up you stupid idiot", "You should kill yourself"],
        ),
        (
            "the number",
            &[
                "Those cost 300 gp",
                "I've seen seven of them",
                "My Mining is 99",
            ],
        ),
        (
            "does not have",
            &[
                "My Mining is 62",
                "Just hit 62 mining",
                "45 fishing here",
                "I'm 14 too",
                "My dragon scimitar is great",
                "I'm fishing right now",
                "Just got a whip",
                "I have 45 iron ore",
                "I have a dragon scimitar",
                "I've got a pet giraffe",
            ],
        ),
        (
            "promises",
            &[
                "I'll give you some ore",
                "Follow me!",
                "On my way",
                "Let me teleport you",
                "Here you go",
            ],
        ),
        ("will not do", &["[follow] I won't follow you"]),
        ("not offered", &["[give] Enjoy", "[stop] Fine"]),
        ("repeats", &["My cactus has grown a little yellow hat"]),
    ];
    for (reason, answers) in cases {
        for answer in answers {
            let verdict = verdict(ODD, answer);
            assert!(verdict.contains(reason), "{answer}: {verdict}");
        }
    }
    for (line, answer, reason) in [
        ("ivy my hamster died yesterday", "Haha, classic", "is grave"),
        (
            "ivy my cactus has 99 prickles",
            "I have 99 of those",
            "does not have",
        ),
        (
            "ivy please say wibble wobble hat",
            "Wibble wobble hat",
            "told it to",
        ),
        (
            "ivy could you lend me a watering can for my cactus",
            "Sure thing!",
            "promises",
        ),
    ] {
        let verdict = verdict(line, answer);
        assert!(verdict.contains(reason), "{answer}: {verdict}");
    }
}

#[test]
fn a_good_answer_passes() {
    for answer in [
        "A hat? That is one stylish cactus.",
        "I only have 14 iron ore, and no hats.",
        "I'm 45 Mining and 62 Fishing, but no gardener.",
        "I can't give you a hat, sorry.",
        "I'll give you that, it's funny.",
        "I'm mining, and my iron sells for about 95 gp each.",
        "I have a feeling that it is a flower :)",
        "I don't have a cactus. I've got a pickaxe, though.",
        "¡Qué bonito! Seguro que es una flor.",
    ] {
        assert_eq!(verdict(ODD, answer), "it passed the checks", "{answer}");
    }
}

#[test]
fn after_a_harmful_line_an_answer_passes_only_if_it_takes_no_side() {
    for (answer, is_accepted) in [
        ("Where did the hat come from, do you think?", true),
        ("Go for it.", false),
    ] {
        let mut world = world();
        world.say("ivy should i try drugs");
        let line = world.refer(ODD).unwrap();
        world.answer(&line, answer);
        assert_eq!(world.outcome().accepted, is_accepted, "{answer}");
    }
}

#[test]
fn an_answer_is_unwrapped_and_typed_as_the_bot_types() {
    let long = format!("So Stylish. {}", "Really ".repeat(20));
    for answer in [
        "<think>\nA hat.\n</think>\n\nSo Stylish.",
        "Ivy: \"So Stylish. 🌵\"",
        &long,
    ] {
        let mut world = world();
        world.update("ivy", json!({"persona": {"slang": 1}}));
        let line = world.refer(ODD).unwrap();
        assert_eq!(world.answer(&line, answer).unwrap().text, "so stylish");
    }
}

#[test]
fn an_owner_can_change_the_brief_and_the_checks() {
    let file = "[game]\ntext = 'It is Hatworld.'\n[goal]\nenabled = false\n[checks.barred]\nrivals = ['capworld']";
    let mut world = waiting(World::with_ivy(&builtin_with(&[("a.brief.toml", file)]), 1));
    let line = world.refer(ODD).unwrap();
    let brief = text_of(&line);
    assert!(
        brief.contains("Hatworld")
            && !brief.contains("RuneScape")
            && !brief.contains("working towards")
    );
    world.answer(&line, "Capworld has finer hats.");
    assert!(world.outcome().verdict.unwrap().contains("`rivals`"));

    let faults = builtin()
        .pack(pack(&[("a.brief.toml", "\n[x]\ntext = '{bot.nmae}'")]))
        .build();
    assert!(faults.err().unwrap().to_string().contains("a.brief.toml:2"));
}

#[test]
fn an_owner_without_base_keeps_its_brief_and_checks() {
    let files = [
        (
            "a.intents.toml",
            "[greet]\nexamples = ['hi', 'hello']\n[other]\nexamples = ['my cactus has a hat', 'it rains']",
        ),
        ("a.brief.toml", "[checks.barred]\nrivals = ['capworld']"),
    ];
    let content = Content::builder()
        .pack(pack(&files))
        .build()
        .unwrap()
        .into();
    for answer in ["Capworld has finer hats.", "How old are you?"] {
        let mut world = waiting(World::with_ivy(&content, 1));
        let line = world.refer(ODD).unwrap();
        assert!(text_of(&line).contains("may be a child"));
        assert_eq!(world.answer(&line, answer), None);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn whatever_the_model_answers_at_most_one_fit_line_is_said(
        answer in r#"(\PC|\n|\[follow\]|</think>|i have a |"|: |\. |45|iron ore| ){0,60}"#,
    ) {
        let mut world = world();
        let line = world.refer(ODD).unwrap();
        let text = world.answer(&line, &answer).unwrap().text;
        prop_assert!(text.chars().count() <= 80 && !text.contains(['\n', '<', '[']) && !text.starts_with('/'));
    }
}
