//! `botchat evaluate`: how well the examples teach the classifier.

mod html;
mod summary;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use botchat_core::tooling::{Corpus, Labelled};
use botchat_model::evaluation::Report;
use summary::{Method, Summary};

use crate::progress;
use crate::setup::Setup;

#[derive(clap::Args)]
pub struct Args {
    /// Train on this file instead of the packs' examples
    #[arg(long, value_name = "FILE")]
    train: Vec<PathBuf>,
    /// Test on this file instead of a held-out 15%
    #[arg(long, value_name = "FILE")]
    test: Vec<PathBuf>,
    /// Cross-validate: hold out each of this many parts in turn
    #[arg(long, value_name = "K", conflicts_with = "test")]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=100))]
    folds: Option<u32>,
    /// Fail below this accuracy, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_accuracy: Option<f64>,
    /// Also write a self-contained report to this file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, setup: &Setup) -> Result<()> {
    let corpus = setup.builder(&setup.packs()?).corpus()?;
    let read = |paths: &[PathBuf]| {
        paths
            .iter()
            .map(|path| corpus.read(path))
            .collect::<Result<Vec<_>, _>>()
    };
    let examples = if args.train.is_empty() {
        corpus.examples().to_vec()
    } else {
        read(&args.train)?.concat()
    };
    let mut report = Report::default();
    let method = if args.test.is_empty() {
        hold_out(&corpus, &examples, args.folds, &mut report)?
    } else {
        test_on(&corpus, &examples, &read(&args.test)?.concat(), &mut report)?
    };

    let trained: std::collections::HashSet<_> = examples
        .iter()
        .map(|example| example.intent.as_str())
        .collect();
    let untrained: Vec<_> = report
        .label_scores()
        .into_iter()
        .filter(|(intent, score)| score.expected_count > 0 && !trained.contains(intent))
        .map(|(intent, _)| intent)
        .collect();
    if let Some(first) = untrained.first() {
        let count = untrained.len();
        eprintln!("warning: {count} tested intent(s), such as `{first}`, have no examples");
        eprintln!("Is the intent in the first column?");
    }
    let summary = Summary::new(
        &report,
        method,
        setup.settings.threshold,
        corpus.tagged_words(&examples),
    );
    if let Some(path) = &args.html {
        std::fs::write(path, html::render(&summary, &report))
            .with_context(|| path.display().to_string())?;
    }
    let mut out = BufWriter::new(io::stdout().lock());
    if args.json {
        writeln!(out, "{}", serde_json::to_string(&summary)?)?;
    } else {
        summary.print(&mut out)?;
    }
    out.flush()?;
    let minimum = args.min_accuracy.unwrap_or(0.0);
    ensure!(
        summary.accuracy >= minimum,
        "the accuracy is {:.4}, under the minimum of {minimum}",
        summary.accuracy
    );
    Ok(())
}

/// Tests on the lines that are not also training examples, and returns a description of the method.
fn test_on(
    corpus: &Corpus,
    examples: &[Labelled],
    lines: &[Labelled],
    report: &mut Report,
) -> Result<Method> {
    let unseen = corpus.unseen(examples, lines);
    let also_in_training = lines.len() - unseen.len();
    let trained = format!("trained on {} examples", examples.len());
    let (tested, description) = if unseen.is_empty() {
        (
            lines,
            format!("{trained}; every line is one of them, so this says nothing of new lines"),
        )
    } else {
        (
            &unseen[..],
            format!(
                "{trained}; {also_in_training} more lines are also training examples, and are left out"
            ),
        )
    };
    corpus.evaluate(examples, tested, report, &mut progress::training())?;
    Ok(Method {
        description,
        also_in_training,
    })
}

/// Tests on a part of the examples, or on each of several parts in turn, and returns a description of the
/// method.
fn hold_out(
    corpus: &Corpus,
    examples: &[Labelled],
    folds: Option<u32>,
    report: &mut Report,
) -> Result<Method> {
    corpus.hold_out(examples, folds, report, &mut progress::training())?;
    ensure!(
        !report.outcomes().is_empty(),
        "there are too few examples to hold any out; try --folds or --test"
    );
    let description = match folds {
        Some(count) => format!("{count}-fold cross-validation"),
        None => format!("held out of {} examples", examples.len()),
    };
    Ok(Method {
        description,
        also_in_training: 0,
    })
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1, such as 0.85")
}
