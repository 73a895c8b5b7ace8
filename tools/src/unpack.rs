//! `botchat new` and `botchat dump-packs`: write files that the binary holds into a new folder.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use botchat_core::tooling::file_schemas;

use crate::setup::Setup;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make; if it exists, it must be empty
    folder: PathBuf,
}

#[derive(rust_embed::Embed)]
#[folder = "starter/"]
struct Starter;

pub fn starter_pack(Args { folder }: &Args, setup: &Setup) -> Result<()> {
    let examples = Starter::iter().filter_map(|path| Some((Starter::get(&path)?.data, path)));
    let schemas = file_schemas().map(|(kind, schema)| {
        let text = format!("{:#}\n", schema.as_value()).into_bytes();
        (text.into(), format!("schemas/{kind}.json").into())
    });
    write(folder, examples.chain(schemas))?;
    let name = folder.display();
    let builtin = if setup.builtin == ["base"] {
        "--builtin base "
    } else {
        ""
    };
    let flags = format!("{builtin}--pack {name}");
    let hint = format!("Try `botchat check {flags}`, then `botchat play {flags}`.");
    Ok(writeln!(io::stdout(), "Started a pack in {name}. {hint}")?)
}

pub fn builtin_packs(Args { folder }: &Args) -> Result<()> {
    write(
        folder,
        botchat_data::FILES.iter().map(|(path, text)| (text, path)),
    )?;
    Ok(writeln!(
        io::stdout(),
        "Wrote the built-in packs to {}, for reading.",
        folder.display()
    )?)
}

fn write(
    folder: &Path,
    files: impl Iterator<Item = (impl AsRef<[u8]>, impl AsRef<str>)>,
) -> Result<()> {
    let has_files = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some());
    ensure!(!has_files, "{} is not empty", folder.display());
    for (contents, path) in files {
        let path = folder.join(path.as_ref());
        let written = fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, contents));
        written.with_context(|| path.display().to_string())?;
    }
    Ok(())
}
