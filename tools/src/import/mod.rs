//! `botchat import`: turns a game's own data into a pack.

mod output;
mod world;

use std::path::PathBuf;

use anyhow::Result;

use crate::setup::Setup;

#[derive(clap::Args)]
pub struct Args {
    /// What sort of data it is
    source: Source,
    /// Its folder, or for a world its file
    path: PathBuf,
    /// The pack to write into; its other files are left alone
    #[arg(long, value_name = "PACK")]
    out: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Source {
    /// NPCs as JSON: a whole world, or conversation trees with their characters
    World,
}

pub fn run(args: &Args, setup: &Setup) -> Result<()> {
    let import = match args.source {
        Source::World => world::import(&args.path)?,
    };
    import.write(&args.out, setup)
}
