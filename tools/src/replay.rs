//! `botchat replay`: events in, outputs out.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use botchat_core::message::ErrorCode;
use botchat_core::{Engine, Event, EventError};

use crate::lines::{self, BadLine};
use crate::setup::Setup;

#[derive(clap::Args)]
pub struct Args {
    /// Events as JSON Lines; - is standard input
    file: PathBuf,
    /// Seeds the bots' choices
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Fail if any event is refused
    #[arg(long)]
    strict: bool,
}

pub fn run(args: &Args, setup: &Setup) -> Result<()> {
    let name = args.file.display().to_string();
    let source: Box<dyn Read> = match name.as_str() {
        "-" => Box::new(io::stdin()),
        _ => Box::new(File::open(&args.file).with_context(|| name.clone())?),
    };
    // A replay has no clock, so a model's answers must be among its events.
    let mut settings = setup.settings.clone();
    settings.llm_url.clear();
    let mut engine = Engine::with_settings(setup.content()?, args.seed, settings)?;
    let mut out = BufWriter::new(io::stdout().lock());
    let mut refused_count = 0;
    let lines = lines::Lines::new(source)
        .zip(1..)
        .filter(|(line, _)| !matches!(line, Ok(Ok(text)) if text.is_empty()));
    for (index, (line, number)) in lines.enumerate() {
        let event = match line.with_context(|| name.clone())? {
            Ok(json) => Event::from_json(&json),
            Err(bad @ BadLine::TooLong) => Err(EventError::new(ErrorCode::Limit, bad.to_string())),
            Err(bad) => Err(EventError::new(ErrorCode::Malformed, bad.to_string())),
        };
        let outputs = event
            .and_then(|event| engine.handle(event))
            .unwrap_or_else(|error| {
                refused_count += 1;
                eprintln!("{name}:{number}: error: {error}");
                vec![EventError::new(error.code, format!("line {number}: {error}")).at(index)]
            });
        for output in &outputs {
            writeln!(out, "{}", serde_json::to_string(output)?)?;
        }
        // A host on the other end of a pipe is waiting for these.
        out.flush()?;
    }
    ensure!(
        !args.strict || refused_count == 0,
        "{refused_count} event(s) were refused"
    );
    Ok(())
}
