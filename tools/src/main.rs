//! The `botchat` command.

mod chat;
mod check;
mod console;
mod dump;
mod evaluate;
mod help;
mod import;
mod layers;
mod lines;
mod new;
mod progress;
mod replay;
mod serve;
mod setup;
mod signals;
mod train;
mod trial;
mod unpack;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::setup::Setup;

/// Loading packs and parsing events are mostly small allocations, which mimalloc does much faster than the
/// system allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Lets a game's bots chat like players.
#[derive(Parser)]
#[command(name = "botchat", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: setup::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the demo world to a browser, where you see why bots answer and teach them
    #[command(after_help = help::PLAY)]
    Play(serve::PlayArgs),
    /// Start a pack, with example files and schemas for editors
    #[command(after_help = help::NEW)]
    New(new::Args),
    /// Talk to bots in the terminal
    #[command(after_help = help::CHAT)]
    Chat(chat::Args),
    /// Show how each line of standard input is understood
    #[command(after_help = help::CONSOLE)]
    Console(console::Args),
    /// Run a file of events through the engine, and print the outputs
    #[command(after_help = help::REPLAY)]
    Replay(replay::Args),
    /// Train the model, and write it to the cache
    #[command(after_help = help::TRAIN)]
    Train,
    /// Measure accuracy on held-out examples, and list every mistake
    #[command(after_help = help::EVALUATE)]
    Evaluate(evaluate::Args),
    /// Report every fault in the packs, and run their conversation tests
    #[command(after_help = help::CHECK)]
    Check(check::Args),
    /// Turn a game's own data into a pack
    #[command(after_help = help::IMPORT)]
    Import(import::Args),
    /// Print every Quick Chat phrase with its options
    #[command(after_help = help::DUMP_QUICK_CHAT)]
    DumpQuickChat(dump::Args),
    /// Write the built-in packs to a folder, to read their intents, rules and names
    #[command(after_help = help::DUMP_PACKS)]
    DumpPacks(unpack::Args),
    /// Run the service for game servers
    #[command(after_help = help::SERVE)]
    Serve(serve::Args),
    /// Print a description of the protocol
    #[command(after_help = help::SCHEMA)]
    Schema {
        /// Which to print
        document: Document,
    },
    /// Print completions for a shell
    #[command(after_help = help::COMPLETIONS)]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, clap::ValueEnum)]
enum Document {
    /// The OpenAPI description of the service
    Openapi,
    /// The JSON Schema of events and outputs
    Messages,
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // A broken pipe is no failure: the reader, such as `head`, has all that it wants.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            let prefix = if error.is::<botchat_core::Faults>() || error.is::<botchat_core::Fault>()
            {
                ""
            } else {
                "error: "
            };
            eprintln!("{prefix}{error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> Result<()> {
    let more_packs = match &cli.command {
        Command::Check(args) => &args.folders[..],
        _ => &[],
    };
    let setup = Setup::read(cli.options, more_packs)?;
    match cli.command {
        Command::Play(args) => serve::play(args, &setup),
        Command::New(args) => new::run(&args, &setup),
        Command::DumpPacks(args) => unpack::builtin_packs(&args),
        Command::Chat(args) => chat::run(args, &setup),
        Command::Console(args) => console::run(&args, &setup),
        Command::Replay(args) => replay::run(&args, &setup),
        Command::Completions { shell } => {
            // Generating straight into a closed pipe would panic.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "botchat", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
        Command::Train => train::run(&setup),
        Command::Evaluate(args) => evaluate::run(&args, &setup),
        Command::Check(args) => check::run(&args, &setup),
        Command::Import(args) => import::run(&args, &setup),
        Command::DumpQuickChat(args) => dump::run(&args, &setup),
        Command::Serve(args) => serve::run(args, &setup),
        Command::Schema {
            document: Document::Openapi,
        } => Ok(writeln!(io::stdout(), "{:#}", botchat_server::openapi())?),
        Command::Schema {
            document: Document::Messages,
        } => Ok(writeln!(
            io::stdout(),
            "{:#}",
            botchat_server::message_schema()
        )?),
    }
}
