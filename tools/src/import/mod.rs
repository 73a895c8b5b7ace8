//! `botchat import`: turns a game's own data into a pack.

mod cache;
mod json;
mod names;
mod output;
mod void;
mod world;

use std::path::PathBuf;

use anyhow::Result;

use self::names::Names;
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
    /// A RuneScape cache of revision 634-667: Quick Chat, and the names of things
    Cache,
    /// The data folder of the Void server
    Void,
    /// NPCs as JSON: a whole world, or conversation trees with their characters
    World,
}

pub fn run(args: &Args, setup: &Setup) -> Result<()> {
    // The pack being written is left out, so that an earlier import does not affect this one.
    let mut setup = setup.clone();
    setup.folders.retain(|folder| *folder != args.out);
    let import = match args.source {
        Source::Cache => cache::import(&args.path, Names::new(&setup)?)?,
        Source::Void => void::import(&args.path, Names::new(&setup)?)?,
        Source::World => world::import(&args.path, Names::new(&setup)?)?,
    };
    import.write(&args.out, &setup)
}
