//! Training stays sound whatever the shape of the examples.

use botchat_model::{Example, Model, Scratch, Training};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

const STARTS: [&str; 5] = ["how do i", "where can i", "i want to", "help me", "may i"];

/// A made-up word, different for every number.
fn word(number: usize) -> String {
    const SYLLABLES: [&str; 16] = [
        "ba", "ce", "di", "fo", "gu", "ha", "je", "ki", "lo", "mu", "na", "pe", "ri", "so", "tu",
        "vy",
    ];
    let mixed = number.wrapping_mul(40_503);
    [0, 4, 8, 12]
        .map(|shift| SYLLABLES[mixed >> shift & 15])
        .concat()
}

/// Labels like "buy the iron sword", each of which differs from dozens of others by one word.
fn templated(label_count: usize, starts: &[&str]) -> Vec<Example> {
    let examples = |label: usize| {
        let [verb, material, thing] =
            [label % 16, 16 + label / 16 % 16, 32 + label / 256].map(word);
        starts.iter().map(move |start| {
            Example::new(
                label.to_string(),
                format!("{start} {verb} the {material} {thing}"),
            )
        })
    };
    (0..label_count).flat_map(examples).collect()
}

/// Trains, and checks what holds for any examples: the file loads, and confidences add up to at most 1.
fn train_soundly(examples: &[Example], training: &Training) -> Model {
    let mut file = Vec::new();
    Model::train(examples, training, &mut |_, _| {})
        .unwrap()
        .write(&mut file)
        .unwrap();
    let model = Model::read(&file[..]).unwrap();
    let mut scratch = Scratch::default();
    let own = examples
        .iter()
        .take(20)
        .map(|example| example.tokens.as_str());
    for text in own.chain(["", "hello", &examples[0].tokens.repeat(500)]) {
        let confidence = model
            .predict(text.split_whitespace(), &mut scratch)
            .confidence;
        let total: f32 = (0..model.labels().len())
            .map(|label| scratch.confidence_in(label))
            .sum();
        assert!(
            confidence > 0.0 && confidence <= 1.0 && total < 1.001,
            "{confidence} of {total}"
        );
    }
    model
}

/// The share of the examples that get their label, with a confidence that a bot would act on.
fn share_learnt(model: &Model, examples: &[Example]) -> f32 {
    let is_learnt = |example: &&Example| {
        let prediction = model.predict(example.tokens.split_whitespace(), &mut Scratch::default());
        model.labels()[prediction.label] == example.label && prediction.confidence >= 0.4
    };
    examples.iter().filter(is_learnt).count() as f32 / examples.len() as f32
}

fn confidence(model: &Model, text: &str) -> f32 {
    model
        .predict(text.split_whitespace(), &mut Scratch::default())
        .confidence
}

#[test]
fn near_identical_labels_are_told_apart_up_to_the_limit() {
    // Fewer passes keep the biggest quick.
    for (label_count, epochs) in [(400, 20), (900, 20), (4096, 4)] {
        let mut training = Training::default();
        training.epochs = epochs;
        let model = train_soundly(&templated(label_count, &STARTS), &training);
        let share = share_learnt(&model, &templated(label_count, &["how can i"]));
        assert!(share > 0.99, "{share} of {label_count}");
        assert!(confidence(&model, "hello") < 0.1);
    }
}

#[test]
fn one_example_is_enough_for_a_label() {
    for label_count in [1, 2, 17, 200] {
        let examples = templated(label_count, &STARTS[..1]);
        let model = train_soundly(&examples, &Training::default());
        assert_eq!(share_learnt(&model, &examples), 1.0, "{label_count}");
    }
}

#[test]
fn tiny_labels_and_a_huge_one_of_the_same_words_are_all_learnt() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut line = || {
        [(); 5]
            .map(|()| word(random.random_range(0..300u32) as usize))
            .join(" ")
    };
    let huge: Vec<_> = (0..20_000).map(|_| Example::new("huge", line())).collect();
    let tiny: Vec<_> = (0..20)
        .map(|label| Example::new(label.to_string(), line()))
        .collect();
    let model = train_soundly(&[&huge[..], &tiny].concat(), &Training::default());
    assert_eq!(share_learnt(&model, &tiny), 1.0);
    assert!(share_learnt(&model, &huge) > 0.98);
}

#[test]
fn a_line_under_many_labels_gets_little_confidence_and_spoils_no_other() {
    let distinct = templated(20, &STARTS);
    let copies = (0..300).map(|label| Example::new(format!("copy {label}"), "the very same line"));
    let examples: Vec<_> = copies.chain(distinct.clone()).collect();
    let model = train_soundly(&examples, &Training::default());
    assert!(confidence(&model, "the very same line") < 0.4);
    assert_eq!(share_learnt(&model, &distinct), 1.0);
}

#[test]
fn empty_and_endless_examples_spoil_no_other() {
    let usual = templated(20, &STARTS);
    let odd = [
        Example::new("empty", ""),
        Example::new("one word again and again", "the ".repeat(10_000)),
        Example::new("one long word", "ab".repeat(10_000)),
        Example::new(
            "many words",
            Vec::from_iter((100..2000).map(word)).join(" "),
        ),
    ];
    let model = train_soundly(&[&usual[..], &odd].concat(), &Training::default());
    assert_eq!(share_learnt(&model, &usual), 1.0);
}

#[test]
fn a_clear_label_is_learnt_among_random_ones_of_any_shape() {
    for seed in 0..24 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut pick = |choices: &[u32]| *choices.choose(&mut random).unwrap();
        let label_count = pick(&[1, 3, 16, 40, 150, 530]);
        let word_count = pick(&[1, 4, 50, 5000]);
        let longest_line = pick(&[1, 4, 12]);
        let biggest_label = pick(&[1, 5, 100, 2000]);
        let clear = [Example::new("clear", "quixotic zebra waltz")];
        let mut examples = clear.to_vec();
        for label in 1..=label_count {
            for _ in 0..biggest_label.div_ceil(label) {
                let words: Vec<_> = (0..random.random_range(1..=longest_line))
                    .map(|_| word(random.random_range(0..word_count) as usize))
                    .collect();
                examples.push(Example::new(label.to_string(), words.join(" ")));
            }
        }
        let mut training = Training::default();
        training.seed = seed;
        let model = train_soundly(&examples, &training);
        assert_eq!(share_learnt(&model, &clear), 1.0, "seed {seed}");
    }
}
