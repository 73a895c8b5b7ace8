//! The `fasttext` crate, as a peer to measure against.

use std::io::Write;

use botchat_model::Example;
use fasttext::args::{Args, LossName, ModelName};
use fasttext::{FastText, Prediction};

use crate::seconds;

/// The learning rates and epoch counts to try. Ties go to the first, which is the quickest.
const SETTINGS: [(f64, i32); 6] = [
    (0.5, 25),
    (1.0, 25),
    (2.0, 25),
    (0.5, 50),
    (1.0, 50),
    (1.0, 100),
];

/// Letter n-grams make fastText more accurate, and slower.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    WithLetters,
    WordsOnly,
}

pub struct Peer(FastText);

impl Peer {
    /// Picks the settings that do best on a fifth of the examples, then trains on all. Also gives that
    /// last training's seconds.
    pub fn train_at_its_best(examples: &[Example], shape: Shape) -> (Self, f64) {
        let part = |held_out: bool| {
            examples
                .iter()
                .enumerate()
                .filter(move |(index, _)| (index % 5 == 0) == held_out)
                .map(|(_, example)| example)
        };
        let best = SETTINGS.into_iter().min_by_key(|&settings| {
            let (peer, _) = Self::train(part(false), shape, settings);
            part(true)
                .filter(|example| peer.predict(&example.tokens).0 != example.label)
                .count()
        });
        let (rate, epochs) = best.unwrap();
        println!("  (fasttext does best at rate {rate}, {epochs} epochs)");
        Self::train(examples.iter(), shape, (rate, epochs))
    }

    pub fn predict(&self, tokens: &str) -> (String, f32) {
        let best = self.predict_line(&as_line(tokens)).into_iter().next();
        best.map_or((String::new(), 0.0), |best| {
            (best.label.trim_start_matches("__label__").into(), best.prob)
        })
    }

    /// Its prediction for what [`as_line`] gave, with none of our work around it. The crate's own `predict`
    /// leaves out the pair of the last word and the end of the line, which training has.
    pub fn predict_line(&self, line: &str) -> Vec<Prediction> {
        let (mut words, mut labels) = (Vec::new(), Vec::new());
        self.0
            .dict()
            .get_line_from_str(line, &mut words, &mut labels);
        self.0.predict_on_words(&words, 1, 0.0)
    }

    fn train<'a>(
        examples: impl Iterator<Item = &'a Example>,
        shape: Shape,
        (lr, epoch): (f64, i32),
    ) -> (Self, f64) {
        use rand::{SeedableRng, seq::SliceRandom};
        // It reads its file in order, so a file sorted by label would cripple it.
        let mut lines: Vec<_> = examples
            .map(|example| format!("__label__{} {}\n", example.label, example.tokens))
            .collect();
        lines.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(1));
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(lines.concat().as_bytes()).unwrap();
        let (minn, maxn) = if shape == Shape::WithLetters {
            (3, 5)
        } else {
            (0, 0)
        };
        let args = Args {
            input: file.path().into(),
            model: ModelName::Supervised,
            loss: LossName::Softmax,
            lr,
            epoch,
            dim: 32,
            bucket: 65_536,
            word_ngrams: 2,
            minn,
            maxn,
            min_count: 1,
            thread: 1,
            verbose: 0,
            ..Args::default()
        };
        seconds(|| Self(FastText::train(args).unwrap()))
    }
}

/// Adds the token by which fastText marks the end of a line.
pub fn as_line(tokens: &str) -> String {
    format!("{tokens} </s>")
}
