//! `botchat new`: starts a pack.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make; if it exists, it must be empty
    folder: PathBuf,
}

#[derive(rust_embed::Embed)]
#[folder = "starter/"]
struct Starter;

pub fn run(Args { folder }: &Args) -> Result<()> {
    let name = folder.display();
    ensure!(!fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()), "{name} is not empty");
    for (path, file) in Starter::iter().filter_map(|path| Some((folder.join(&*path), Starter::get(&path)?))) {
        let write =
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, file.data));
        write.with_context(|| path.display().to_string())?;
    }
    Ok(writeln!(
        io::stdout(),
        "Started a pack in {name}. Try `botchat check --pack {name}`, then `botchat play --pack {name}`."
    )?)
}
