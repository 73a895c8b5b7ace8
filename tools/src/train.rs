//! `botchat train`: fills the model cache ahead of time.

use std::io::{self, Write};

use anyhow::{Context, Result};

use crate::setup::Setup;

pub fn run(setup: &Setup) -> Result<()> {
    let content = setup.content()?;
    let file = content
        .model_file()
        .context("the model could not be cached; set --model-cache to a writable folder")?;
    let examples = content.example_count();
    let intents = content.intents().len();
    Ok(writeln!(
        io::stdout(),
        "The model of {examples} examples in {intents} intents is in {}",
        file.display()
    )?)
}
