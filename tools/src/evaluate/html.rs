//! The self-contained HTML report.

use botchat_model::evaluation::{Outcome, Report};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::summary::Summary;

const MATRIX_SIZE: f64 = 760.0;
const LABEL_SPACE: f64 = 190.0;

pub fn render(summary: &Summary, report: &Report) -> String {
    let headlines = summary.headlines();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "botchat evaluation" }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { (headlines[0]) }
                @for line in &headlines[1..] { p { (line) } }
                h2 { "Answers against mistakes" }
                p.note { "A higher threshold answers fewer lines, and fewer of them wrongly. Both are shares of all lines." }
                (threshold_plot(report, summary.threshold))
                h2 { "Confusion matrix" }
                p.note { "A row is the right intent, and a column what the model said. Point at a square for its count." }
                (matrix(summary, report))
                h2 { "Most confused" }
                (table(["Right intent", "Taken for", "Lines"], summary.confusions.iter().take(15).map(|pair| {
                    [pair.expected.clone(), pair.predicted.clone(), pair.count.to_string()]
                })))
                h2 { "Intents" }
                (table(["Intent", "Lines", "Precision", "Recall"], summary.intents.iter().map(|score| {
                    [score.intent.clone(), score.tested.to_string(), percent(score.precision), percent(score.recall)]
                })))
                h2 { "Every mistake" }
                (table(["Line", "Right intent", "Taken for", "Confidence"], summary.mistakes.iter().map(|line| {
                    [line.text.clone(), line.expected.clone(), line.predicted.clone(), percent(line.confidence.into())]
                })))
            }
        }
    };
    page.into_string()
}

fn table<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Markup {
    html! {
        table {
            tr { @for heading in headings { th { (heading) } } }
            @for row in rows { tr { @for cell in row { td { (cell) } } } }
        }
    }
}

fn threshold_plot(report: &Report, threshold: f32) -> Markup {
    let x = |share: f64| 50.0 + share * 640.0;
    let y = |share: f64| 270.0 - share * 250.0;
    let curve = |counts: fn(&Outcome) -> bool| {
        let point = |step: u8| {
            let threshold = f32::from(step) / 100.0;
            let share =
                report.share_where(|outcome| outcome.confidence >= threshold && counts(outcome));
            format!("{:.1},{:.1} ", x(threshold.into()), y(share))
        };
        (0..100).map(point).collect::<String>()
    };
    html! {
        svg viewBox="0 0 720 320" role="img" aria-label="Lines answered, and answered wrongly, by threshold" {
            @for share in [0.0, 0.2, 0.4, 0.6, 0.8, 1.0] {
                line.grid x1=(x(0.0)) x2=(x(1.0)) y1=(y(share)) y2=(y(share)) {}
                text x=(x(0.0) - 8.0) y=(y(share) + 4.0) text-anchor="end" { (format!("{:.0}%", share * 100.0)) }
                text x=(x(share)) y="290" text-anchor="middle" { (format!("{:.0}%", share * 100.0)) }
            }
            text x=(x(0.5)) y="312" text-anchor="middle" { "Threshold (the dashed line is yours)" }
            line.marker x1=(x(threshold.into())) x2=(x(threshold.into())) y1=(y(0.0)) y2=(y(1.0)) {}
            polyline.right points=(curve(|_| true)) {}
            polyline.wrong points=(curve(|outcome| !outcome.is_right())) {}
            text.right x=(x(0.02)) y=(y(0.87)) { "Answered" }
            text.wrong x=(x(0.02)) y=(y(1.0 - report.accuracy()) - 10.0) { "Answered wrongly" }
        }
    }
}

fn matrix(summary: &Summary, report: &Report) -> Markup {
    let intents = &summary.intents;
    let cell = (MATRIX_SIZE / intents.len() as f64).clamp(10.0, 28.0);
    let size = LABEL_SPACE + cell * intents.len() as f64;
    let index = |name: &str| intents.partition_point(|score| score.intent.as_str() < name);
    let offset = |index: usize| LABEL_SPACE + cell * index as f64;
    let right = report
        .label_scores()
        .into_iter()
        .map(|(intent, score)| (intent, intent, score.right_count));
    html! {
        .scroll { svg.matrix width=(size) height=(size) role="img" aria-label="Confusion matrix" {
            rect.frame x=(LABEL_SPACE) y=(LABEL_SPACE) width=(size - LABEL_SPACE) height=(size - LABEL_SPACE) {}
            @for (position, score) in intents.iter().enumerate() {
                @let middle = offset(position) + cell / 2.0 + 3.0;
                text x=(LABEL_SPACE - 6.0) y=(middle) text-anchor="end" { (score.intent) }
                text transform=(format!("translate({middle} {}) rotate(-90)", LABEL_SPACE - 6.0)) { (score.intent) }
            }
            @for (expected, predicted, count) in right.chain(report.confusions()).filter(|square| square.2 > 0) {
                @let share = count as f64 / intents[index(expected)].tested as f64;
                rect class=(if expected == predicted { "right" } else { "wrong" }) opacity=(format!("{:.2}", 0.15 + 0.85 * share.sqrt()))
                    x=(offset(index(predicted))) y=(offset(index(expected))) width=(cell - 1.0) height=(cell - 1.0) {
                    title { (expected) " → " (predicted) ": " (count) }
                }
            }
        } }
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}
