//! Accuracy and speed. The peer is given our normalised and tagged tokens, so it gains from them too.

use std::hint::black_box;
use std::path::Path;

use botchat_core::tooling::{Corpus, Labelled};
use botchat_core::{Content, Utterance};
use botchat_model::evaluation::Report;
use botchat_model::{Example, Model, Scratch, Training};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use crate::peer::{Peer, Shape, as_line};
use crate::{percentile, seconds, shared};

struct DataSet {
    name: &'static str,
    train: Vec<Labelled>,
    test: Vec<Labelled>,
    out_of_scope: Vec<Labelled>,
}

pub fn run(folder: Option<&Path>) {
    let corpus = shared::builtin().corpus().unwrap();
    let test = corpus
        .read(Path::new(&shared::CHAT_FILE.replace("validation", "test")))
        .unwrap();
    let chat = DataSet {
        name: "built-in packs",
        train: corpus.examples().to_vec(),
        test: corpus.unseen(corpus.examples(), &test),
        out_of_scope: Vec::new(),
    };
    let peers = compare(&corpus, &chat);
    whole_pipeline(&shared::with_many_names(), &peers);

    let Some(folder) = folder else { return };
    for name in ["clinc150", "banking77"] {
        let read = |file: &str| corpus.read(&folder.join(name).join(file)).unwrap();
        let out_of_scope = if name == "clinc150" {
            read("out_of_scope_test.tsv")
        } else {
            Vec::new()
        };
        compare(
            &corpus,
            &DataSet {
                name,
                train: read("train.tsv"),
                test: read("test.tsv"),
                out_of_scope,
            },
        );
    }
}

/// Returns the peers, with letter n-grams and without.
fn compare(corpus: &Corpus, data: &DataSet) -> [Peer; 2] {
    println!(
        "\n{:<44}{:>10}{:>20}{:>20}",
        data.name, "botchat", "fasttext, letters", "fasttext, words"
    );
    let examples = corpus.prepare(&data.train, &data.train);
    let trained = [Shape::WithLetters, Shape::WordsOnly]
        .map(|shape| Peer::train_at_its_best(&examples, shape));
    let (model, our_seconds) =
        seconds(|| Model::train(&examples, &Training::default(), &mut |_, _| {}).unwrap());
    row("training, s", [our_seconds, trained[0].1, trained[1].1]);
    let peers = trained.map(|(peer, _)| peer);

    let reports = |lines: &[Labelled]| {
        let mut reports = [(); 3].map(|()| Report::default());
        corpus
            .evaluate(&data.train, lines, &mut reports[0], &mut |_, _| {})
            .unwrap();
        for Example { label, tokens, .. } in corpus.prepare(&data.train, lines) {
            for (peer, report) in peers.iter().zip(&mut reports[1..]) {
                let (predicted, confidence) = peer.predict(&tokens);
                report.add(&tokens, &label, &predicted, confidence);
            }
        }
        reports
    };
    let clean = reports(&data.test);
    let mistyped = reports(&with_typos(&data.test));
    row(
        "accuracy, %",
        clean.each_ref().map(|report| report.accuracy() * 100.0),
    );
    row(
        "points lost to one typo a line",
        [0, 1, 2].map(|side| (clean[side].accuracy() - mistyped[side].accuracy()) * 100.0),
    );
    if !data.out_of_scope.is_empty() {
        let strays = reports(&data.out_of_scope);
        row(
            "out-of-scope refused, keeping 95%, %",
            [0, 1, 2].map(|side| refused(&clean[side], &strays[side]) * 100.0),
        );
    }

    let prepared = corpus.prepare(&data.train, &data.test).into_iter();
    let texts: Vec<_> = prepared.map(|example| example.tokens).collect();
    let mut scratch = Scratch::default();
    let ours = microseconds(&texts, |text| {
        model.predict(text.split_ascii_whitespace(), &mut scratch)
    });
    race("classifying a line, µs", ours, &peers, &texts);
    peers
}

fn whole_pipeline(content: &Content, peers: &[Peer; 2]) {
    let lines = shared::chat_lines();
    let mut utterance = Utterance::default();
    let ours = microseconds(&lines, |line| content.understand(line, &mut utterance));
    race(
        "every step and model, 30,000 names, µs",
        ours,
        peers,
        &lines,
    );
}

fn race(name: &str, our_time: f64, peers: &[Peer; 2], texts: &[String]) {
    let lines: Vec<_> = texts.iter().map(|text| as_line(text)).collect();
    let time = |peer: &Peer| microseconds(&lines, |line| peer.predict_line(line));
    row(name, [our_time, time(&peers[0]), time(&peers[1])]);
}

fn row(name: &str, [ours, with_letters, words_only]: [f64; 3]) {
    println!("  {name:<42}{ours:>10.2}{with_letters:>20.2}{words_only:>20.2}");
}

/// The time for one text, in the median of several passes over all.
fn microseconds<T>(texts: &[String], mut work: impl FnMut(&str) -> T) -> f64 {
    let mut pass = || {
        seconds(|| {
            texts
                .iter()
                .for_each(|text| drop(black_box(work(black_box(text)))))
        })
        .1
    };
    percentile(&mut [(); 31].map(|()| pass()), 0.5) * 1e6 / texts.len() as f64
}

fn refused(in_scope: &Report, strays: &Report) -> f64 {
    let mut confidences: Vec<_> = in_scope
        .outcomes()
        .iter()
        .map(|outcome| f64::from(outcome.confidence))
        .collect();
    let threshold = percentile(&mut confidences, 0.05);
    strays.share_where(|outcome| f64::from(outcome.confidence) < threshold)
}

/// Drops, doubles, changes or swaps one letter of each line.
fn with_typos(lines: &[Labelled]) -> Vec<Labelled> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mistype = |line: &Labelled| {
        let mut letters: Vec<_> = line.text.chars().collect();
        let spots: Vec<_> = (1..letters.len())
            .filter(|&at| letters[at].is_alphabetic() && letters[at - 1].is_alphabetic())
            .collect();
        if let Some(&at) = spots.choose(&mut random) {
            match random.random_range(0..4) {
                0 => {
                    letters.remove(at);
                }
                1 => letters.insert(at, letters[at]),
                2 => letters[at] = random.random_range('a'..='z'),
                _ => letters.swap(at - 1, at),
            }
        }
        Labelled::new(&line.intent, String::from_iter(letters))
    };
    lines.iter().map(mistype).collect()
}
