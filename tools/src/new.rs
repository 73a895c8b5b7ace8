//! `botchat new`: starts a pack for a game.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use botchat_core::tooling::file_schemas;

use crate::setup::Setup;
use crate::unpack::write;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make; if it exists, it must be empty
    folder: PathBuf,
    /// The game that it is for [default: other]
    #[arg(long, value_enum, ignore_case = true)]
    game: Option<Game>,
    /// Also write an example of each common kind of TOML file
    #[arg(long)]
    examples: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Game {
    Other,
    Runescape,
    Wow,
    Minecraft,
    Evennia,
}

/// Each folder holds files for the top of a new pack.
#[derive(rust_embed::Embed)]
#[folder = "starter/"]
struct Starter;

pub fn run(args: &Args, setup: &Setup) -> Result<()> {
    let is_on_runescape = setup
        .builtin
        .iter()
        .flatten()
        .any(|name| name == "runescape");
    let game = match args.game {
        Some(Game::Runescape) => "runescape",
        None if is_on_runescape => "runescape",
        Some(Game::Wow) => "wow",
        Some(Game::Minecraft) => "minecraft",
        Some(Game::Evennia) => "evennia",
        Some(Game::Other) | None => "other",
    };
    let is_wanted = |folder: &str| {
        [game, "every_game"].contains(&folder) || (args.examples && folder == "examples")
    };
    let files = Starter::iter().filter_map(|path| {
        let (_, name) = path
            .split_once('/')
            .filter(|(folder, _)| is_wanted(folder))?;
        Some((Starter::get(&path)?.data, name.to_owned()))
    });
    let schemas = file_schemas().map(|(kind, schema)| {
        let text = format!("{:#}\n", schema.as_value()).into_bytes();
        (text.into(), format!("schemas/{kind}.json"))
    });
    write(&args.folder, files.chain(schemas))?;
    let name = args.folder.display();
    Ok(writeln!(
        io::stdout(),
        "Started a pack in {name}. Put your questions in faq.answers.md and your game's things in \
         things.entities.csv.\nThen try `botchat check --pack {name}` and `botchat play --pack {name}`."
    )?)
}
