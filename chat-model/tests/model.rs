//! Tests of training, prediction and the model file.

use std::io::{Read, Write};
use std::sync::LazyLock;

use botchat_model::evaluation::Report;
use botchat_model::{Example, FileError, Model, Scratch, TrainError, Training};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

static MODEL: LazyLock<Model> = LazyLock::new(|| train(&Training::default()));
static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| file(&MODEL));

/// Twenty-two labels, so that the output layer has a whole block and a part of one.
fn examples() -> Vec<Example> {
    let mut examples = vec![
        Example::new("yours", "what is your {skill} level"),
        Example::new("mine", "what is my {skill} level"),
    ];
    for word in "apple banana cherry damson elder fennel grape hazel indigo juniper kiwi lemon mango nutmeg olive peach quince radish sorrel ёлка".split(' ') {
        examples.extend(["i like the", "give me a", "one"].map(|start| Example::new(word, format!("{start} {word}"))));
    }
    examples
}

fn train(training: &Training) -> Model {
    Model::train(&examples(), training, &mut |_, _| {}).unwrap()
}

fn file(model: &Model) -> Vec<u8> {
    let mut bytes = Vec::new();
    model.write(&mut bytes).unwrap();
    bytes
}

fn payload(file: &[u8]) -> Vec<u8> {
    let mut payload = Vec::new();
    GzDecoder::new(file).read_to_end(&mut payload).unwrap();
    payload
}

fn read_payload(payload: &[u8]) -> Result<Model, FileError> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(payload).unwrap();
    Model::read(&gzip.finish().unwrap()[..])
}

fn predict(text: &str) -> (&'static str, f32) {
    let prediction = MODEL.predict(text.split_whitespace(), &mut Scratch::default());
    (&MODEL.labels()[prediction.label], prediction.confidence)
}

#[test]
fn it_learns_word_pairs_and_survives_typos() {
    for (text, label) in [
        ("your {skill} level", "yours"),
        ("my {skill} level", "mine"),
        ("give me a junipper", "juniper"),
        ("ёлка", "ёлка"),
    ] {
        assert!(
            matches!(predict(text), (found, 0.3..) if found == label),
            "{text}: {:?}",
            predict(text)
        );
    }
}

#[test]
fn unfamiliar_text_has_little_confidence() {
    assert!(predict("zxqv wrtp").1 < 0.1 && predict("").1 < 0.1);
}

#[test]
fn the_weights_are_the_same_on_every_machine_and_instruction_set() {
    let mut scalar = Training::default();
    scalar.vectorised = false;
    assert!(payload(&file(&train(&scalar))) == payload(&FILE));
    // If this changes on purpose, raise the trainer's RECIPE_VERSION.
    assert_eq!(
        xxhash_rust::xxh3::xxh3_64(&payload(&FILE)),
        8_875_862_339_305_905_583
    );
}

#[test]
fn the_fingerprint_follows_the_examples_and_the_settings() {
    let mut reseeded = Training::default();
    reseeded.seed += 1;
    assert_eq!(
        MODEL.fingerprint(),
        Training::default().fingerprint(&examples())
    );
    assert_ne!(MODEL.fingerprint(), reseeded.fingerprint(&examples()));
    assert_ne!(
        MODEL.fingerprint(),
        Training::default().fingerprint(&examples()[1..])
    );
}

#[test]
fn training_needs_examples_and_has_a_limit_on_labels() {
    let train =
        |examples: &[Example]| Model::train(examples, &Training::default(), &mut |_, _| {}).err();
    assert_eq!(train(&[]), Some(TrainError::NoExamples));
    let many: Vec<_> = (0..5000)
        .map(|label| Example::new(label.to_string(), "a"))
        .collect();
    assert_eq!(train(&many), Some(TrainError::TooManyLabels(5000)));
}

#[test]
fn a_file_of_another_version_says_so() {
    let mut bytes = payload(&FILE);
    bytes[8] = 9;
    assert!(matches!(read_payload(&bytes), Err(FileError::Version(9))));
}

#[test]
fn a_file_with_a_weight_that_is_not_finite_is_refused() {
    let sound = payload(&FILE);
    let doubt_at = 20;
    // Only a rarity and a row for each bucket follow the output layer.
    let last_output_weight_at = sound.len() - 65_536 * (1 + 64) - 4;
    for at in [doubt_at, last_output_weight_at] {
        for weight in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            let mut bytes = sound.clone();
            bytes[at..at + 4].copy_from_slice(&weight.to_le_bytes());
            assert!(matches!(read_payload(&bytes), Err(FileError::Damaged(_))));
        }
    }
}

#[test]
fn a_report_counts_by_label() {
    let mut report = Report::default();
    for (expected, predicted) in [("a", "a"), ("a", "b"), ("a", "b"), ("b", "b")] {
        report.add("text", expected, predicted, 1.0);
    }
    let scores = report.label_scores();
    assert_eq!(
        (
            report.accuracy(),
            scores["a"].precision(),
            scores["b"].recall()
        ),
        (0.5, 1.0, 1.0)
    );
    assert_eq!(
        (scores["a"].recall(), report.confusions()),
        (1.0 / 3.0, vec![("a", "b", 2)])
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(40) })]

    #[test]
    fn a_cached_model_and_the_scalar_path_predict_alike(words in prop::collection::vec("one|apple|[a-zё]{1,9}", 0..12)) {
        let cached = Model::read(&FILE[..]).unwrap();
        let words = || words.iter().map(String::as_str);
        prop_assert_eq!(cached.predict(words(), &mut Scratch::scalar()), MODEL.predict(words(), &mut Scratch::default()));
    }

    #[test]
    fn a_cut_or_flipped_file_is_refused(at in any::<prop::sample::Index>()) {
        let at = 10 + at.index(FILE.len() - 10);
        let mut flipped = FILE.clone();
        flipped[at] ^= 0xff;
        prop_assert!(Model::read(&FILE[..at]).is_err() && Model::read(&flipped[..]).is_err());
    }

    #[test]
    fn a_wrong_payload_with_a_right_checksum_never_gives_a_bad_label(at in 0..700usize, byte: u8) {
        let mut bytes = payload(&FILE);
        bytes[at] = byte;
        if let Ok(model) = read_payload(&bytes) {
            prop_assert!(model.predict(["apple"], &mut Scratch::default()).label < model.labels().len());
        }
    }
}
