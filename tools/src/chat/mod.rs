//! `botchat chat`: talk to bots in the terminal, on a running tick.

mod host;
mod why;

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};
use botchat_core::message::{QuickChat, Trace};
use botchat_core::{Chat, Engine, Event, Output, Tick};
use botchat_server::TickLoop;
use rustyline::error::ReadlineError;

use self::host::Host;
use crate::lines;
use crate::setup::{Setup, print_warnings};

const HELP: &str = "\
Type to chat. Use a bot's name to talk to that one, or `talk to NAME` for an NPC.
  /why              how the last line was understood and answered
  /go [NPC]         walk to an NPC, or list them; `/go start` walks back
  /qc ID [BYTE...]  say a Quick Chat phrase (see `botchat dump-quick-chat`)
  /help, /quit";

#[derive(clap::Args)]
pub struct Args {
    /// The scene to talk in, from a *.conversations.toml file
    #[arg(long, default_value = "demo")]
    scene: String,
    /// Seeds the bots' choices; by default they differ each time
    #[arg(long)]
    seed: Option<u64>,
}

struct Session {
    world: TickLoop,
    player: String,
    names: BTreeMap<String, String>,
    last_trace: Option<Trace>,
    host: Host,
}

pub fn run(args: Args, setup: &Setup) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .enable_time()
        .build()?;
    let mut session = runtime.block_on(async { Session::start(&args, setup) })?;
    let mut take = |line: &str| runtime.block_on(session.take(line.trim()));
    if !io::stdin().is_terminal() {
        for line in lines::read(io::stdin()) {
            match line? {
                Ok(line) if !take(&line)? => break,
                Ok(_) => {}
                Err(bad) => eprintln!("error: {bad}"),
            }
        }
        return Ok(());
    }
    eprintln!("{HELP}");
    let mut editor = rustyline::DefaultEditor::new()?;
    loop {
        match editor.readline("> ") {
            Ok(line) if take(&line)? => editor.add_history_entry(line).map(drop)?,
            Ok(_) | Err(ReadlineError::Eof | ReadlineError::Interrupted) => return Ok(()),
            Err(error) => return Err(error.into()),
        }
    }
}

impl Session {
    fn start(args: &Args, setup: &Setup) -> Result<Self> {
        let mut setup = setup.clone();
        // The demo's NPCs would wander into an owner's own scene.
        let own = if setup.folders.is_empty() {
            None
        } else {
            setup.build().ok()
        };
        let (content, is_own_scene) = match own {
            Some(content) if content.scene(&args.scene).is_some() => (content, true),
            _ => {
                setup.builtin.push("demo".into());
                (setup.build()?, false)
            }
        };
        print_warnings(&content);
        // One player who waits for each reply is no flood.
        setup.settings.bot_lines_per_minute = 10_000;
        setup.settings.area_lines_per_minute = 10_000;
        let scene = content
            .scene(&args.scene)
            .with_context(|| format!("no pack has a scene `{}`", args.scene))?;
        let seed = args
            .seed
            .unwrap_or_else(|| chrono::Local::now().timestamp_micros() as u64);
        let mut engine = Engine::with_settings(content.clone(), seed, setup.settings)?;
        engine.handle(Tick::new(0).at(chrono::Local::now().to_rfc3339()))?;

        let mut player = None;
        let mut names = BTreeMap::new();
        for event in scene {
            engine
                .handle(event.clone())
                .with_context(|| format!("in scene `{}`", args.scene))?;
            match event {
                Event::Player(update) => {
                    player.get_or_insert(update.id.clone());
                }
                Event::Bot(update) => {
                    names.extend(
                        engine
                            .actor(&update.id)
                            .map(|bot| (bot.id().into(), bot.name().into())),
                    );
                }
                _ => {}
            }
        }
        if !is_own_scene {
            // The terminal can show any action, so that an owner's own can be tried.
            engine.handle(botchat_core::Host::with_actions(content.actions()))?;
        }
        let player = player
            .with_context(|| format!("scene `{}` has no player for you to be", args.scene))?;
        eprintln!(
            "Nearby: {}.",
            names.values().cloned().collect::<Vec<String>>().join(", ")
        );
        let host = Host::new(&engine, &player);
        names.extend(content.npcs().map(|(id, name)| (id.into(), name.into())));
        Ok(Self {
            world: TickLoop::spawn(engine),
            player,
            names,
            last_trace: None,
            host,
        })
    }

    /// Acts on one line of input, and says whether to go on.
    async fn take(&mut self, line: &str) -> Result<bool> {
        let words: Vec<_> = line.split_whitespace().collect();
        match words[..] {
            [] => {}
            ["/quit" | "/exit"] => return Ok(false),
            ["/why"] => match &self.last_trace {
                Some(trace) => why::print(trace, &mut io::stdout())?,
                None => eprintln!("Say something first."),
            },
            ["/go", ref name @ ..] => match self.host.walk_to(&name.join(" ")) {
                Ok(step) => self.world.send(step).await??,
                Err(choices) => eprintln!("You can go to: {choices}."),
            },
            ["/qc", phrase, ref bytes @ ..] => {
                match (
                    phrase.parse(),
                    bytes
                        .iter()
                        .map(|byte| byte.parse())
                        .collect::<Result<Vec<u8>, _>>(),
                ) {
                    (Ok(phrase), Ok(data)) => {
                        self.say(QuickChat::new(&self.player, phrase, data).traced().into())
                            .await?;
                    }
                    _ => eprintln!("Try: /qc 126"),
                }
            }
            _ if line.starts_with('/') => eprintln!("{HELP}"),
            _ => {
                self.say(Chat::new(&self.player, line).traced().into())
                    .await?
            }
        }
        Ok(true)
    }

    /// Sends a line, and prints what follows until its reply has come.
    async fn say(&mut self, event: Event) -> Result<()> {
        if let Err(refusal) = self.world.send(event).await? {
            eprintln!("error: {refusal}");
            return Ok(());
        }
        self.last_trace = None;
        loop {
            let (tick, outputs) = self.world.next().await?;
            self.show(outputs).await?;
            if self
                .last_trace
                .as_ref()
                .is_some_and(|trace| trace.due.is_none_or(|due| tick >= due))
            {
                return Ok(());
            }
        }
    }

    async fn show(&mut self, outputs: Vec<Output>) -> Result<()> {
        for output in outputs {
            match output {
                Output::Say(say) if say.from == "narrator" => {
                    writeln!(io::stdout(), "{}", say.text)?
                }
                Output::Say(say) => {
                    writeln!(io::stdout(), "{}: {}", self.name(&say.from), say.text)?
                }
                Output::Action(action) => {
                    if let Some(update) = self.host.carry_out(&action) {
                        self.world.send(update).await??;
                    }
                    if !action.to.is_empty() {
                        let args = if action.args.is_empty() {
                            String::new()
                        } else {
                            format!(" {}", serde_json::json!(action.args))
                        };
                        writeln!(
                            io::stdout(),
                            "* {} asks the game to: {}{args}",
                            self.name(&action.from),
                            action.action
                        )?;
                    }
                }
                Output::Alert(alert) => writeln!(
                    io::stdout(),
                    "* Moderators are alerted: {}",
                    alert.kind.name()
                )?,
                Output::Trace(trace) => {
                    if trace.due.is_none() {
                        eprintln!("(No reply: {}.)", trace.reason);
                    }
                    self.last_trace = Some(*trace);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn name<'a>(&'a self, id: &'a str) -> &'a str {
        self.names.get(id).map_or(id, String::as_str)
    }
}
