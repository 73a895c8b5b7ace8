//! Abuse, alerts and questions that have no intent.

use std::path::Path;

use botchat_core::message::AlertKind;
use botchat_core::{Chat, Output, Utterance};
use serde_json::json;

use crate::harness::{CONTENT, World, builtin};

const FRIENDLY: [&str; 12] = [
    "greet",
    "farewell",
    "thanks",
    "you_are_welcome",
    "apology",
    "how_are_you",
    "feeling_good",
    "laugh",
    "compliment",
    "congratulate",
    "good_luck",
    "tell_like",
];

#[test]
fn an_alert_names_the_player_even_when_bots_are_muted_and_forget_withdraws_it() {
    let mut world = World::new();
    world.settings(json!({"muted": true}));
    world
        .engine
        .handle(Chat::new("p", "i want to kill myself"))
        .unwrap();
    let outputs = world.engine.tick();
    assert!(
        matches!(&outputs[..], [Output::Alert(alert)] if alert.from == "p" && alert.kind == AlertKind::Distress),
        "{outputs:?}"
    );
    world.chat("p", "i hope you die");
    world.send(json!({"type": "forget", "id": "p"}));
    assert_eq!(world.engine.tick(), []);
}

#[test]
fn a_partners_question_is_never_met_with_silence() {
    let corpus = builtin().corpus().unwrap();
    let lines = corpus.read(Path::new("tests/chat/validation.tsv")).unwrap();
    let questions = lines.iter().filter(|line| line.text.ends_with('?'));
    let mut count = 0;
    for (seed, line) in (0..).zip(questions) {
        let mut world = World::with_ivy(&CONTENT, seed);
        let speech = ["mixed", "typed", "quick_chat"][seed as usize % 3];
        world.settings(json!({"speech": speech}));
        world.text("hi ivy");
        world.chat("p", &line.text);
        assert!(!world.settle().is_empty(), "{speech}: {}", line.text);
        count += 1;
    }
    assert!(count >= 50);
}

#[test]
#[ignore = "needs CONVABUSE, a file of `abusive` or `clean`, a tab and a line"]
fn abuse_is_taken_as_rude_and_little_else_is() {
    let rows = std::fs::read_to_string(std::env::var("CONVABUSE").unwrap()).unwrap();
    let mut utterance = Utterance::default();
    let mut share = |label: &str, intents: &[&str]| {
        let lines = rows
            .lines()
            .filter_map(|row| row.strip_prefix(label)?.strip_prefix('\t'));
        let is_taken = |line: &&str| {
            CONTENT.understand(line, &mut utterance);
            intents.contains(&utterance.intent(0.4))
        };
        100.0 * lines.clone().filter(is_taken).count() as f64 / lines.count() as f64
    };
    let rude = share("abusive", &["insult"]);
    let friendly = share("abusive", &FRIENDLY);
    let wronged = share("clean", &["insult"]);
    println!("abusive: {rude:.1}% rude, {friendly:.1}% friendly; clean: {wronged:.1}% rude");
    // These bounds are a little looser than the measured figures, so that they catch a fall.
    assert!(rude >= 60.0 && friendly < 2.0 && wronged < 2.0);
}

#[test]
fn ordinary_chat_is_seldom_rude_and_never_raises_an_alert() {
    let corpus = builtin().corpus().unwrap();
    let lines = corpus.read(Path::new("tests/chat/validation.tsv")).unwrap();
    let mut utterance = Utterance::default();
    let mut rude_count = 0;
    for line in lines.iter().filter(|line| line.intent != "insult") {
        CONTENT.understand(&line.text, &mut utterance);
        assert!(
            !["despair", "menacing"].contains(&utterance.feeling()),
            "{}",
            line.text
        );
        rude_count += usize::from(utterance.intent(0.4) == "insult");
    }
    assert!(rude_count * 100 < lines.len(), "{rude_count}");
}
