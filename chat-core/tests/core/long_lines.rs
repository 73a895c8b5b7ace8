//! A bot's lines fit the game's limits and its markup.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::harness::{World, builtin_with};

const RULES: &str = "Be kind to new players, and keep trade chat in the trade channel. Type ::rules for the rest of them, \
    or ask any member of staff who is online.";

/// A world whose bot has one written answer. Only the reply differs, so no model is trained again.
fn world(answer: &str, settings: Value) -> World {
    let file = format!(
        "[rules]\nask = 'what are the rules'\nanswer = {}",
        toml::Value::from(answer)
    );
    let mut world = World::with_ivy(&builtin_with(&[("a.answers.toml", &file)]), 1);
    world.settings(settings);
    world
}

fn lines(world: &mut World) -> Vec<String> {
    world.chat("p", "ivy what are the rules");
    world.settle().into_iter().map(|say| say.text).collect()
}

#[test]
fn a_long_answer_is_said_in_whole_sentences_before_anything_else() {
    let mut world = world(RULES, json!({}));
    world.chat("p", "ivy what are the rules");
    world.chat("p", "whats ur mining lvl");
    let said = world.settle();
    let texts: Vec<_> = said.iter().map(|say| &say.text).collect();
    assert!(
        texts.len() == 3 && texts[0].ends_with("channel.") && texts[2].contains("45"),
        "{texts:?}"
    );
    assert!(said.is_sorted_by(|a, b| a.tick < b.tick));
    assert_eq!(
        lines(&mut world).join(" "),
        RULES,
        "asking twice is not nagging"
    );
}

#[test]
fn every_line_of_a_whispered_answer_is_whispered() {
    let mut world = world(RULES, json!({}));
    world.send(json!({"type": "chat", "from": "p", "to": "ivy", "text": "what are the rules"}));
    assert_eq!(
        Vec::from_iter(world.settle().iter().map(|say| say.private)),
        [true; 2]
    );
}

#[test]
fn at_any_limit_an_answer_is_whole_and_no_line_is_a_command() {
    let mut world = world(RULES, json!({}));
    for limit in (52..150).step_by(3) {
        world.settings(json!({"max_chat_length": limit}));
        world.wait_seconds(600);
        let lines = lines(&mut world);
        assert_eq!(lines.join(" "), RULES, "{limit}");
        assert!(
            lines.len() <= 3
                && lines
                    .iter()
                    .all(|it| it.len() <= limit && !it.starts_with(':')),
            "{lines:?}"
        );
    }
}

#[test]
fn a_limit_in_bytes_counts_the_line_as_it_is_sent() {
    let answer = "Правила простые | читай их. ".repeat(6);
    let lines = lines(&mut world(answer.trim(), json!({"markup": "wow"})));
    assert!(
        lines.len() == 2 && lines.iter().all(|line| line.len() <= 255),
        "{lines:?}"
    );
    assert_eq!(lines.join(" "), answer.trim().replace('|', "||"));
}

fn sent(markup: &str, text: &str) -> Option<String> {
    let mut world = World::new();
    world.settings(json!({"markup": markup, "max_chat_length": 200}));
    world
        .try_send(json!({"type": "speak", "from": "ivy", "text": text}))
        .ok()?;
    Some(world.only_reply()?.text)
}

#[test]
fn a_line_is_escaped_but_for_the_codes_that_were_meant() {
    let link = "Get |cff1eff00|Hitem:1333|h[Rune scimitar]|h|r";
    for (markup, text, expected) in [
        (
            "wow",
            "tank|healer, yes|no | x",
            "tank||healer, yes||no || x",
        ),
        ("wow", &format!("{link} | now"), &*format!("{link} || now")),
        (
            "runescape",
            "Type <name> <col=ff0000>now</col> <3",
            "Type <lt>name<gt> <col=ff0000>now</col> <lt>3",
        ),
        ("minecraft", "see §6rule § 2", "see rule  2"),
        ("none", "a|b <3 §6", "a|b <3 §6"),
    ] {
        assert_eq!(sent(markup, text).unwrap(), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn escaping_twice_changes_nothing(
        text in "x(\\||\\|cff00ff00|\\|h|n|r|<|>|<lt>|col|§|é| x){0,12}",
        markup in "wow|runescape|minecraft",
    ) {
        let once = sent(&markup, &text).unwrap();
        prop_assert_eq!(sent(&markup, &once).unwrap(), once.trim());
    }
}
