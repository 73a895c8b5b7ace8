//! The figures that `evaluate` prints.

use std::io::{self, Write};

use botchat_core::tooling::TaggedWord;
use botchat_model::evaluation::{Outcome, Report};
use serde::Serialize;

const OTHER: &str = "other";
const SHOWN_PAIR_COUNT: usize = 10;

/// How the tested lines were chosen.
pub struct Method {
    pub description: String,
    pub also_in_training: usize,
}

#[derive(Serialize)]
pub struct Summary {
    /// The share of lines whose top intent is right, ignoring the threshold.
    pub accuracy: f64,
    pub tested: usize,
    pub method: String,
    /// How many lines of the test files are also training examples.
    pub also_in_training: usize,
    pub threshold: f32,
    /// The share of lines not labelled `other` that are right and reach the threshold.
    pub on_topic_right: Option<f64>,
    /// The share of `other` lines that reach the threshold as another intent.
    pub off_topic_taken: Option<f64>,
    pub intents: Vec<IntentScore>,
    pub confusions: Vec<Confusion>,
    pub mistakes: Vec<Mistake>,
    /// The confidence of every line, in the order tested.
    confidences: Vec<f32>,
    tagged_words: Vec<Tagged>,
}

#[derive(Serialize)]
pub struct IntentScore {
    pub intent: String,
    pub tested: usize,
    pub precision: f64,
    pub recall: f64,
}

#[derive(Serialize)]
pub struct Confusion {
    pub expected: String,
    pub predicted: String,
    pub count: usize,
}

#[derive(Serialize)]
pub struct Mistake {
    pub text: String,
    pub expected: String,
    pub predicted: String,
    pub confidence: f32,
}

#[derive(Serialize)]
struct Tagged {
    word: String,
    r#type: String,
    id: String,
    count: usize,
}

impl Summary {
    pub fn new(
        report: &Report,
        method: Method,
        threshold: f32,
        tagged_words: Vec<TaggedWord>,
    ) -> Self {
        let among = |off_topic: bool, test: &dyn Fn(&Outcome) -> bool| {
            let is_counted = |outcome: &Outcome| (outcome.expected == OTHER) == off_topic;
            let whole = Some(report.share_where(is_counted)).filter(|whole| *whole > 0.0)?;
            Some(
                report.share_where(|outcome| {
                    is_counted(outcome) && outcome.confidence >= threshold && test(outcome)
                }) / whole,
            )
        };
        let intents = report
            .label_scores()
            .into_iter()
            .map(|(intent, score)| IntentScore {
                intent: intent.into(),
                tested: score.expected_count,
                precision: score.precision(),
                recall: score.recall(),
            });
        let confusion = |(expected, predicted, count): (&str, &str, usize)| Confusion {
            expected: expected.into(),
            predicted: predicted.into(),
            count,
        };
        let mistake = |Outcome {
                           text,
                           expected,
                           predicted,
                           confidence,
                           ..
                       }| Mistake {
            text,
            expected,
            predicted,
            confidence,
        };
        let tagged = |TaggedWord {
                          word,
                          kind,
                          id,
                          count,
                          ..
                      }| Tagged {
            word,
            r#type: kind,
            id,
            count,
        };
        Self {
            accuracy: report.accuracy(),
            tested: report.outcomes().len(),
            method: method.description,
            also_in_training: method.also_in_training,
            threshold,
            on_topic_right: among(false, &Outcome::is_right),
            off_topic_taken: among(true, &|outcome| !outcome.is_right()),
            intents: intents.collect(),
            confusions: report.confusions().into_iter().map(confusion).collect(),
            mistakes: report.mistakes().cloned().map(mistake).collect(),
            confidences: report
                .outcomes()
                .iter()
                .map(|outcome| outcome.confidence)
                .collect(),
            tagged_words: tagged_words.into_iter().map(tagged).collect(),
        }
    }

    /// The sentences that end the text report and open the HTML one.
    pub fn headlines(&self) -> Vec<String> {
        let threshold = format!("at the {:.0}% threshold", self.threshold * 100.0);
        let on_topic = self
            .on_topic_right
            .map(|share| format!("On-topic lines right {threshold}: {:.1}%", share * 100.0));
        let off_topic = self.off_topic_taken.map(|share| {
            format!(
                "Off-topic lines taken for an intent {threshold}: {:.1}%",
                share * 100.0
            )
        });
        let accuracy = format!(
            "Accuracy: {:.1}% of {} lines ({})",
            self.accuracy * 100.0,
            self.tested,
            self.method
        );
        [accuracy]
            .into_iter()
            .chain(on_topic)
            .chain(off_topic)
            .collect()
    }

    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "Mistakes ({}):", self.mistakes.len())?;
        for Mistake {
            text,
            expected,
            predicted,
            confidence,
        } in &self.mistakes
        {
            writeln!(
                out,
                "  {expected} -> {predicted} ({:.0}%): {text:?}",
                confidence * 100.0
            )?;
        }
        writeln!(
            out,
            "\nTraining words tagged as items or NPCs (an everyday word belongs in stop_words):"
        )?;
        for Tagged {
            word,
            r#type,
            id,
            count,
        } in &self.tagged_words
        {
            writeln!(out, "  {word} -> {type} {id} ({count})")?;
        }
        writeln!(
            out,
            "\n{:<32} {:>6} {:>10} {:>7}",
            "Intent", "Lines", "Precision", "Recall"
        )?;
        for IntentScore {
            intent,
            tested,
            precision,
            recall,
        } in &self.intents
        {
            writeln!(
                out,
                "  {intent:<30} {tested:>6} {:>9.1}% {:>6.1}%",
                precision * 100.0,
                recall * 100.0
            )?;
        }
        writeln!(out, "\nMost confused:")?;
        for Confusion {
            expected,
            predicted,
            count,
        } in self.confusions.iter().take(SHOWN_PAIR_COUNT)
        {
            writeln!(out, "  {expected} -> {predicted} ({count})")?;
        }
        writeln!(out, "\n{}", self.headlines().join("\n"))
    }
}
