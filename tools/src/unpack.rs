//! `botchat dump-packs`: writes files that the binary holds into a new folder.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make; if it exists, it must be empty
    folder: PathBuf,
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

pub fn write(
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
