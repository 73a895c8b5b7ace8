//! Fits the weights of `language/signs.rs` to the tuning lines, by logistic regression.

use std::sync::Arc;

use botchat_core::message::Rival;
use botchat_core::{Content, Output};
use serde_json::json;

use crate::answer_accuracy::{ENTRIES, content_of, read, with_first_questions};
use crate::harness::{CONTENT, World};
use crate::live::{TUNING, play};

const CHAT_FILE: &str = "tests/chat/validation.tsv";
const STEP_COUNT: usize = 4000;
/// How firmly each weight is held near 0, for signs that the lines seldom show.
const PENALTY: f32 = 0.3;

/// A line of `CHAT_FILE` lists only one meaning, though others may be acceptable. So being unlisted counts for less.
const UNLISTED_SHARE: f32 = 0.2;

/// A candidate, whether it was acceptable, and how much it counts.
type Case = (Rival, bool, f32);

fn live_cases(content: &Arc<Content>, weight: f32) -> Vec<Case> {
    let mut cases = Vec::new();
    for heard in play(TUNING, content) {
        for rival in heard
            .trace
            .rivals
            .into_iter()
            .filter(|_| heard.acceptable[0] != "nobody")
        {
            let is_right = heard
                .acceptable
                .contains(&rival.name.trim_start_matches("theme:"));
            cases.push((rival, is_right, weight));
        }
    }
    cases
}

/// Single lines, each the first of a conversation. `is_judged` picks the candidates that count, by
/// their name and the right one.
fn single_cases(
    content: &Arc<Content>,
    file: &str,
    weight: f32,
    is_judged: impl Fn(&str, &str) -> bool,
) -> Vec<Case> {
    let mut cases = Vec::new();
    for line in read(file) {
        let mut world = World::with_ivy(content, 1);
        world.settings(json!({"max_chat_length": 1000}));
        world.send(
            json!({"type": "chat", "from": "p", "to": "ivy", "text": line.text, "trace": true}),
        );
        world.settle();
        for report in world.reports {
            let Output::Trace(trace) = report else {
                continue;
            };
            for rival in trace
                .rivals
                .into_iter()
                .filter(|it| is_judged(&it.name, &line.intent))
            {
                let is_right = rival.name == line.intent;
                let is_doubtful = !is_right && file == CHAT_FILE;
                let share = if is_doubtful { UNLISTED_SHARE } else { 1.0 };
                cases.push((rival, is_right, weight * share));
            }
        }
    }
    cases
}

/// Whether the candidate has a written answer for a rival.
fn has_overlap(rival: &Rival) -> bool {
    let mut terms = rival.terms.iter();
    terms.any(|(name, _, value)| name.contains("overlap") && *value > 0.0)
}

fn loss_and_slopes(weights: &[f32], cases: &[Case]) -> (f32, Vec<f32>) {
    let mut loss = weights
        .iter()
        .map(|weight| PENALTY * weight * weight / 20.0)
        .sum();
    let mut slopes: Vec<_> = weights
        .iter()
        .map(|weight| PENALTY * weight / 10.0)
        .collect();
    for (rival, is_right, share) in cases {
        let values = || rival.terms.iter().map(|term| term.2);
        let sum: f32 = values()
            .zip(weights)
            .map(|(value, weight)| value * weight)
            .sum();
        let chance = 1.0 / (1.0 + (-sum).exp());
        loss -= share * if *is_right { chance } else { 1.0 - chance }.max(1e-6).ln();
        for (slope, value) in slopes.iter_mut().zip(values()) {
            *slope += share * (chance - f32::from(*is_right)) * value;
        }
    }
    (loss, slopes)
}

#[test]
#[ignore = "prints the weights to copy into signs.rs"]
fn the_weights_are_the_best_fit() {
    let mut cases = live_cases(&CONTENT, 1.0);
    cases.extend(single_cases(&CONTENT, CHAT_FILE, 0.5, |name, _| {
        !name.contains(':')
    }));
    let every_twentieth = ENTRIES.clone().into_iter().step_by(20).collect();
    for entries in [&*ENTRIES, &with_first_questions(1), &every_twentieth] {
        let content = content_of(entries);
        let mut chat = single_cases(&content, "tests/answers/validation.tsv", 0.5, |_, right| {
            entries.contains_key(right)
        });
        chat.extend(live_cases(&content, 0.3));
        chat.extend(single_cases(&content, CHAT_FILE, 0.5, |name, _| {
            !name.contains(':')
        }));
        chat.retain(|(rival, ..)| has_overlap(rival));
        cases.extend(chat);
    }
    // A line that is an example needs no weights.
    cases.retain(|(rival, ..)| rival.confidence != 0.98);
    // The weights of written answers, which come last, are fitted with those of `answers/comparison.rs`.
    cases.retain(|(rival, ..)| !rival.name.starts_with("answer_"));
    let terms = &cases[0].0.terms;
    let learnt = terms.iter().take_while(|term| term.0 != "written");
    let mut weights: Vec<_> = learnt.map(|term| term.1).collect();
    let (loss_before, _) = loss_and_slopes(&weights, &cases);
    // RMSProp, as the signs differ greatly in how often they occur.
    let mut squares = vec![1.0; weights.len()];
    for step in 0..STEP_COUNT {
        let rate = 0.03 * (1.0 - step as f32 / STEP_COUNT as f32);
        let (_, slopes) = loss_and_slopes(&weights, &cases);
        for ((weight, square), slope) in weights.iter_mut().zip(&mut squares).zip(slopes) {
            *square = 0.99 * *square + 0.01 * slope * slope;
            *weight -= rate * slope / f32::sqrt(*square + 1e-6);
        }
    }
    for ((name, ..), weight) in terms.iter().zip(&weights) {
        println!("(\"{name}\", {weight:.2},");
    }
    let (loss, _) = loss_and_slopes(&weights, &cases);
    assert!(
        loss_before < 1.005 * loss,
        "the loss could fall from {loss_before} to {loss}"
    );
}
