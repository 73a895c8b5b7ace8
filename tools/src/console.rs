//! `botchat console`: one line in, one out.

use std::io::{self, Write};

use anyhow::Result;
use botchat_core::{Tag, Utterance};
use serde_json::{Value, json};

use crate::lines;
use crate::setup::Setup;

/// Longer than chat, so that data sets can be piped through.
const MAX_LINE_BYTES: usize = 4000;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, setup: &Setup) -> Result<()> {
    let content = setup.content()?;
    let mut utterance = Utterance::default();
    let mut out = io::stdout().lock();
    for line in lines::read(io::stdin()) {
        let (text, error) = match line? {
            Ok(text) if text.len() <= MAX_LINE_BYTES => (text, None),
            Ok(_) => (
                String::new(),
                Some(format!(
                    "the line is over the limit of {MAX_LINE_BYTES} bytes"
                )),
            ),
            Err(bad) => (String::new(), Some(bad.to_string())),
        };
        content.understand(&text, &mut utterance);
        let intent = utterance.intent(setup.settings.threshold);
        if args.json {
            let mut object = json!({
                "text": text,
                "tokens": utterance.tokens().collect::<Vec<_>>(),
                "tagged": utterance.tagged().collect::<Vec<_>>(),
                "intent": intent,
                "confidence": (f64::from(utterance.confidence()) * 1e6).round() / 1e6,
                "form": utterance.form(),
                "theme": utterance.theme(),
                "feeling": utterance.feeling(),
                "entities": utterance.entities().iter().map(entity).collect::<Vec<_>>(),
            });
            if let Some(error) = error {
                object["error"] = error.into();
            }
            writeln!(out, "{object}")?;
        } else if let Some(error) = error {
            writeln!(out, "error: {error}")?;
        } else {
            let tagged = utterance.tagged().collect::<Vec<_>>().join(" ");
            let entities: String = utterance
                .entities()
                .iter()
                .map(|tag| format!(" {}={}", tag.kind(), tag.id()))
                .collect();
            writeln!(
                out,
                "{intent} {:.0}% [{tagged}]{entities}",
                utterance.confidence() * 100.0
            )?;
        }
    }
    Ok(())
}

fn entity(tag: &Tag) -> Value {
    let mut entity = json!({ "type": tag.kind(), "id": tag.id() });
    if let Some(number) = tag.number() {
        entity["value"] = tag.id().parse::<u64>().map_or(number.into(), Value::from);
    }
    entity
}
