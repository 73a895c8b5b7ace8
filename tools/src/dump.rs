//! `botchat dump-quick-chat`: the phrase book.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use botchat_core::quick_chat::{OptionList, Slot};
use serde_json::json;

use crate::setup::Setup;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object a phrase
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, setup: &Setup) -> Result<()> {
    let content = setup.content()?;
    let book = content.phrase_book();
    let options = |slot: &Slot| {
        slot.option_list()
            .and_then(|list| book.options(list))
            .into_iter()
            .flat_map(OptionList::iter)
    };
    let mut out = BufWriter::new(io::stdout().lock());
    for phrase in book.phrases() {
        if args.json {
            let slot = |slot: &Slot| {
                let options: Vec<_> = options(slot)
                    .map(|(key, text)| json!({ "key": key, "text": text }))
                    .collect();
                let parameters = &slot.parameters[..slot.kind.parameter_count()];
                json!({ "type": slot.kind.name(), "parameters": parameters, "options": options })
            };
            let slots: Vec<_> = phrase.slots().iter().map(slot).collect();
            let replies = phrase.replies();
            let line = json!({ "id": phrase.id(), "text": phrase.text(), "slots": slots, "replies": replies });
            writeln!(out, "{line}")?;
            continue;
        }
        writeln!(out, "{:>5}  {}", phrase.id(), phrase.text())?;
        for slot in phrase
            .slots()
            .iter()
            .filter(|slot| slot.option_list().is_some())
        {
            let options: Vec<_> = options(slot)
                .map(|(key, text)| format!("{key}={text}"))
                .collect();
            writeln!(out, "       {slot} {}", options.join(", "))?;
        }
    }
    Ok(out.flush()?)
}
