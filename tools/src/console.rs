//! `botchat console`: one line in, one out.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::thread;

use anyhow::Result;
use botchat_core::{Content, Tag, Utterance};
use serde::{Serialize, Serializer};

use crate::lines::{BadLine, Lines};
use crate::setup::Setup;

/// Longer than chat, so that data sets can be piped through.
const MAX_LINE_BYTES: usize = 4000;
/// Fewer lines than this are not worth a thread.
const MIN_SHARE_LENGTH: usize = 500;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy)]
struct Console<'a> {
    content: &'a Content,
    threshold: f32,
    is_json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    text: &'a str,
    #[serde(serialize_with = "tokens")]
    tokens: &'a Utterance,
    #[serde(serialize_with = "tagged")]
    tagged: &'a Utterance,
    intent: &'a str,
    confidence: f64,
    form: &'a str,
    theme: &'a str,
    feeling: &'a str,
    #[serde(serialize_with = "entities")]
    entities: &'a [Tag],
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize)]
struct Entity<'a> {
    r#type: &'a str,
    id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<serde_json::Value>,
}

/// It answers all the lines that have come before it waits for more, so it is prompt at a terminal. A file
/// comes in large batches, which the processor's cores share.
pub fn run(args: &Args, setup: &Setup) -> Result<()> {
    // The process ends with this function, and freeing the content first would only delay that.
    let content = ManuallyDrop::new(setup.content()?);
    let console = Console {
        content: &content,
        threshold: setup.settings.threshold,
        is_json: args.json,
    };
    let core_count = thread::available_parallelism().map_or(1, usize::from);
    let mut lines = Lines::new(io::stdin());
    let mut out = io::stdout().lock();
    loop {
        let batch = lines.next_batch()?;
        if batch.is_empty() {
            return Ok(());
        }
        let share_length = batch.len().div_ceil(core_count).max(MIN_SHARE_LENGTH);
        thread::scope(|scope| {
            let start = |share| scope.spawn(move || console.answer(share));
            let workers: Vec<_> = batch.chunks(share_length).map(start).collect();
            for worker in workers {
                let answers = worker
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                out.write_all(&answers?)?;
            }
            out.flush()
        })?;
    }
}

impl Console<'_> {
    fn answer(self, lines: &[Result<String, BadLine>]) -> io::Result<Vec<u8>> {
        let mut utterance = Utterance::default();
        let mut out = Vec::new();
        for line in lines {
            let (text, error) = match line {
                Ok(text) if text.len() <= MAX_LINE_BYTES => (text.as_str(), None),
                Ok(_) => (
                    "",
                    Some(format!(
                        "the line is over the limit of {MAX_LINE_BYTES} bytes"
                    )),
                ),
                Err(bad) => ("", Some(bad.to_string())),
            };
            self.content.understand(text, &mut utterance);
            let report = Report {
                text,
                tokens: &utterance,
                tagged: &utterance,
                intent: utterance.intent(self.threshold),
                confidence: (f64::from(utterance.confidence()) * 1e6).round() / 1e6,
                form: utterance.form(),
                theme: utterance.theme(),
                feeling: utterance.feeling(),
                entities: utterance.entities(),
                error,
            };
            if self.is_json {
                serde_json::to_writer(&mut out, &report)?;
            } else {
                write_plainly(&report, &mut out)?;
            }
            out.push(b'\n');
        }
        Ok(out)
    }
}

fn write_plainly(report: &Report, out: &mut Vec<u8>) -> io::Result<()> {
    if let Some(error) = &report.error {
        return write!(out, "error: {error}");
    }
    let tagged = report.tagged.tagged().collect::<Vec<_>>().join(" ");
    let percent = report.tagged.confidence() * 100.0;
    write!(out, "{} {percent:.0}% [{tagged}]", report.intent)?;
    let mut tags = report.entities.iter();
    tags.try_for_each(|tag| write!(out, " {}={}", tag.kind(), tag.id()))
}

fn tokens<S: Serializer>(utterance: &Utterance, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(utterance.tokens())
}

fn tagged<S: Serializer>(utterance: &Utterance, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(utterance.tagged())
}

fn entities<S: Serializer>(tags: &[Tag], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(tags.iter().map(|tag| {
        let whole_number = || tag.id().parse::<u64>().ok().map(Into::into);
        Entity {
            r#type: tag.kind(),
            id: tag.id(),
            value: tag
                .number()
                .map(|number| whole_number().unwrap_or(number.into())),
        }
    }))
}
