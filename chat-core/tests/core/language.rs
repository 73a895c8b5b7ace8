use botchat_core::{Content, Utterance};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::harness::{CONTENT, builtin_with};

fn understand(content: &Content, text: &str) -> Utterance {
    let mut utterance = Utterance::default();
    content.understand(text, &mut utterance);
    utterance
}

fn tokens(text: &str) -> String {
    understand(&CONTENT, text)
        .tokens()
        .collect::<Vec<_>>()
        .join(" ")
}

fn entities(content: &Content, text: &str) -> String {
    let utterance = understand(content, text);
    utterance
        .entities()
        .iter()
        .map(|tag| format!("{}={}", tag.kind(), tag.id()))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn lines_are_normalised() {
    for (typed, expected) in [
        ("whats ur minnig lvl?", "what is your minnig level ?"),
        ("what’s ur lvl???", "what is your level ?"),
        ("what´s  UR\tlvl", "what is your level"),
        ("selling 1000 coal", "selling 1000 coal"),
        ("goood heyyyy loooool sooooo tooo", "good hey lol so too"),
        (
            "1.5m 50k 2,500gp 1,5m 1.000.000 16.25 4.1k",
            "1500000 50000 2500 gp 1500000 1000000 16.25 4100",
        ),
        ("1,2 99wc lvl99 any1 1v1", "1 2 99 wc level 99 anyone 1v1"),
        ("99999999999999999999k", "99999999999999999999 k"),
        (".5m wait...5", "500000 wait 5"),
        ("hi,ivy", "hi ivy"),
        ("HÉLLO He\u{301}llo ＨＩ", "hello hello hi"),
        ("Привет мой друг", "привет мой друг"),
        (
            "thanks:) :D <3 price:pls",
            "thanks smile grin heart price please",
        ),
        ("!kc", "! kc"),
        ("{skill}", "skill"),
    ] {
        assert_eq!(tokens(typed).replace("okay", "k"), expected, "{typed}");
    }
}

#[test]
fn entities_are_tagged() {
    for (typed, expected) in [
        ("whats ur minnig lvl", "skill=mining"),
        ("where is varrok", "location=varrock"),
        ("way to seers vilage", "location=seers_village"),
        ("oodcutting", "skill=woodcutting"),
        ("selling 50k sharks", "number=50000 item=shark"),
        ("magic logs or magic", "item=magic_logs skill=magic"),
        ("one yew log", "item=yew_logs"),
        ("done Cook's Assistant?", "quest=cooks_assistant"),
        ("shilo village", "location=shilo_village"),
        ("lobstor", ""),
        ("share", ""),
        ("wishing the player was looking", ""),
    ] {
        assert_eq!(entities(&CONTENT, typed), expected, "{typed}");
    }
}

#[test]
fn new_names_are_understood_without_retraining() {
    let content = builtin_with(&[(
        "x.entities.toml",
        "[skill]\nzorbing = {}\n[item]\nzog_berry = {}",
    )]);
    assert_eq!(content.model_file(), CONTENT.model_file());
    assert_eq!(
        understand(&content, "whats ur zorbnig lvl").top_intent(),
        "ask_level"
    );
    assert_eq!(
        entities(&content, "zorbnig zog berries"),
        "skill=zorbing item=zog_berry"
    );
}

#[test]
fn stop_words_and_training_words_are_left_alone() {
    let content = builtin_with(&[
        (
            "x.entities.toml",
            "[item]\nzonk = {}\nzonk_hat = {}\n[location]\nwhero = { name = \"Whero\" }",
        ),
        ("x.words.toml", "stop_words = [\"zonk\"]"),
    ]);
    assert_eq!(entities(&content, "zonk zonks zonk hat"), "item=zonk_hat");
    assert_eq!(entities(&content, "where"), "");
    assert_eq!(entities(&content, "wheroo"), "location=whero");
}

#[test]
fn text_unlike_training_is_no_request() {
    for text in [
        "qwpeorjaslkd",
        "de kat zit op het dak",
        "my cousin fixed his van",
        "привет",
        "",
        "...",
        "zxqv wrtp",
    ] {
        assert!(
            ["unknown", "other"].contains(&understand(&CONTENT, text).intent(0.4)),
            "{text}"
        );
    }
    assert!(understand(&CONTENT, "qwpeorjaslkd").confidence() < 0.4);
}

#[test]
fn an_aside_gives_way() {
    for (text, intent) in [
        ("hi, whats ur wc lvl", "ask_level"),
        ("ty, bye", "farewell"),
        ("thank you so very much, follow me", "follow_request"),
    ] {
        assert_eq!(understand(&CONTENT, text).intent(0.4), intent, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn any_text_gives_plain_tokens(text in "\\PC{0,40}|[a-ekm0-9 ,.:;'?!{}()é]{0,60}") {
        let utterance = understand(&CONTENT, &text);
        prop_assert!((0.0..=1.0).contains(&utterance.confidence()));
        prop_assert!(utterance.tokens().all(|token| !token.is_empty() && !token.contains([' ', '{'])), "a token is empty or odd");
    }

    #[test]
    fn whole_numbers_survive(number in 0..1_000_000_000u64) {
        let grouped = number.to_string().as_bytes().rchunks(3).rev().map(|group| str::from_utf8(group).unwrap()).collect::<Vec<_>>().join(",");
        prop_assert_eq!(tokens(&format!("{number} {grouped} {number}k")), format!("{number} {number} {}", number * 1000));
    }
}

#[test]
fn the_commonest_lines_are_sure_enough_for_a_stranger_to_answer() {
    for (text, intent) in [
        ("whats ur lvl", "ask_combat"),
        ("lol", "laugh"),
        ("hi", "greet"),
        ("got some food?", "ask_for_item"),
    ] {
        assert_eq!(
            understand(&CONTENT, text)
                .intent(botchat_core::Settings::default().unaddressed_threshold),
            intent,
            "{text}"
        );
    }
}
