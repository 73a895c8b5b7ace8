use std::path::Path;

use botchat_core::Utterance;
use botchat_core::tooling::Labelled;
use botchat_model::evaluation::Report;

use crate::harness::{CONTENT, builtin};

#[test]
fn held_out_examples_are_at_least_80_percent_right() {
    let corpus = builtin().corpus().unwrap();
    let mut report = Report::default();
    corpus
        .hold_out(corpus.examples(), None, &mut report, &mut |_, _| {})
        .unwrap();
    assert!(
        (0.13..0.17).contains(&(report.outcomes().len() as f64 / corpus.examples().len() as f64))
    );
    assert!(report.accuracy() >= 0.8, "{}", report.accuracy());
}

#[test]
fn near_copies_fall_on_the_same_side_of_a_split() {
    let lines = [
        "whats ur mining lvl",
        "What's your Fishing level?!",
        "what is your {skill} level",
    ];
    let positions = builtin()
        .corpus()
        .unwrap()
        .split_positions(&lines.map(|line| Labelled::new("x", line)));
    assert_eq!(positions, [positions[0]; 3]);
}

#[test]
fn the_separate_test_set_keeps_its_figures() {
    let corpus = builtin().corpus().unwrap();
    let lines = corpus.read(Path::new("tests/chat/test.tsv")).unwrap();
    let lines = corpus.unseen(corpus.examples(), &lines);
    let (off_topic, on_topic): (Vec<_>, Vec<_>) =
        lines.iter().partition(|line| line.intent == "other");
    let mut utterance = Utterance::default();
    let mut intent = |text: &str| {
        CONTENT.understand(text, &mut utterance);
        utterance.intent(0.4).to_owned()
    };
    let right = on_topic
        .iter()
        .filter(|line| intent(&line.text) == line.intent)
        .count() as f64
        / on_topic.len() as f64;
    let taken = off_topic
        .iter()
        .filter(|line| !["other", "unknown"].contains(&intent(&line.text).as_str()))
        .count() as f64
        / off_topic.len() as f64;
    assert!(on_topic.len() >= 300 && off_topic.len() >= 300);
    println!("test.tsv: {right:.3} right, {taken:.3} of off-topic lines taken");
    assert!(right >= 0.91, "{right}");
    // Any edit to the examples reshuffles training, which moves this by up to a point.
    assert!(taken <= 0.05, "{taken}");
}

#[test]
fn a_line_that_the_model_sees_as_a_training_example_is_not_a_test() {
    let labelled = |text| Labelled::new("x", text);
    let train = [labelled("whats ur mining lvl")];
    let test = ["What's your FISHING level", "what is your best skill"].map(labelled);
    assert_eq!(builtin().corpus().unwrap().unseen(&train, &test), test[1..]);
}

#[test]
fn every_intent_has_enough_examples() {
    let corpus = builtin().corpus().unwrap();
    assert!(corpus.examples().len() >= 6000);
    for intent in CONTENT.intents() {
        assert!(
            corpus
                .examples()
                .iter()
                .filter(|example| example.intent == *intent)
                .count()
                >= 60,
            "{intent}"
        );
    }
}
