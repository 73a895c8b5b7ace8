//! `botchat chat`: talk to bots in the terminal, on a running tick.

mod actions;
mod host;
mod showing;
mod terminal;
mod why;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, IsTerminal};

use anyhow::{Context, Result};
use botchat_core::message::{QuickChat, Trace};
use botchat_core::{Chat, Engine, Event, Tick};
use botchat_server::TickLoop;

use self::host::Host;
use self::terminal::Terminal;
use crate::setup::{Setup, print_warnings};

const HELP: &str = "\
Type to chat. Use a bot's name to talk to that one, or `talk to NAME` for an NPC.
  /why              how the last line was understood and answered, or why a bot spoke first
  /bag              what you carry
  /g TEXT           say it to your guild
  /w NAME TEXT      whisper it to a bot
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
    /// The first of the player's channels.
    guild: Option<String>,
    names: BTreeMap<String, String>,
    last_trace: Option<Trace>,
    /// The traces of chatter lines that are still to be said.
    chatter_traces: Vec<Trace>,
    /// The bots in the player's group.
    group: BTreeSet<String>,
    host: Host,
    terminal: Terminal,
}

pub fn run(args: Args, setup: &Setup) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()?;
    runtime.block_on(async { Session::start(&args, setup)?.run().await })
}

impl Session {
    fn start(args: &Args, setup: &Setup) -> Result<Self> {
        let mut setup = setup.clone();
        // The demo pack is loaded only if the owner's packs lack the scene, as its NPCs would wander into an
        // owner's scene.
        let own = if setup.folders.is_empty() {
            None
        } else {
            setup.build().ok()
        };
        let (content, is_own_scene) = match own {
            Some(content) if content.scene(&args.scene).is_some() => (content, true),
            _ => {
                setup.has_demo = true;
                (setup.build()?, false)
            }
        };
        print_warnings(&content);
        if let Some(note) = setup.note_on_foundations() {
            eprintln!("{note}");
        }
        setup.settings = setup.demo_settings();
        // The rate limits are lifted, since one player who waits for each reply cannot flood the chat.
        setup.settings.bot_lines_per_minute = 10_000;
        setup.settings.area_lines_per_minute = 10_000;
        setup.settings.trace_chatter = true;
        let scene = content
            .scene(&args.scene)
            .with_context(|| format!("no pack has a scene `{}`", args.scene))?;
        let seed = args
            .seed
            .unwrap_or_else(|| chrono::Local::now().timestamp_micros() as u64);
        let mut engine = Engine::with_settings(content.clone(), seed, setup.settings)?;
        engine.handle(Tick::new(0).at(chrono::Local::now().to_rfc3339()))?;
        engine.handle(botchat_core::Host::default().acks())?;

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
            // Declares every action that the packs use, so that an owner can try their own. The terminal can
            // show any action.
            engine.handle(botchat_core::Host::with_actions(content.actions()))?;
        }
        let player = player
            .with_context(|| format!("scene `{}` has no player for you to be", args.scene))?;
        eprintln!(
            "Nearby: {}.",
            names.values().cloned().collect::<Vec<String>>().join(", ")
        );
        let guild = engine
            .actor(&player)
            .and_then(|you| you.channels().next().map(String::from));
        let host = Host::new(&engine, &player);
        names.extend(content.npcs().map(|(id, name)| (id.into(), name.into())));
        Ok(Self {
            world: TickLoop::spawn(engine),
            player,
            guild,
            names,
            last_trace: None,
            chatter_traces: Vec::new(),
            group: BTreeSet::new(),
            host,
            terminal: Terminal::open()?,
        })
    }

    async fn run(mut self) -> Result<()> {
        if io::stdin().is_terminal() {
            eprintln!("{HELP}");
        }
        while let Some(line) = self.next_line().await? {
            if !self.take(line.trim()).await? {
                break;
            }
        }
        Ok(())
    }

    /// Shows the bots' chatter until the player has typed a line.
    async fn next_line(&mut self) -> Result<Option<String>> {
        let mut line = self.terminal.ask();
        loop {
            tokio::select! {
                biased;
                line = &mut line => return line?,
                tick = self.world.next() => self.show(tick?.1).await?,
            }
        }
    }

    /// Acts on one line of input. Returns `false` if the player has quit.
    async fn take(&mut self, line: &str) -> Result<bool> {
        let words: Vec<_> = line.split_whitespace().collect();
        match words[..] {
            [] => {}
            ["/quit" | "/exit"] => return Ok(false),
            ["/why"] => match &self.last_trace {
                Some(trace) => why::print(trace, &mut io::stdout())?,
                None => eprintln!("Say something first."),
            },
            ["/bag"] => {
                let bag = self.bag().await?;
                self.terminal.print(&bag)?;
            }
            ["/go", ref name @ ..] => match self.host.walk_to(&name.join(" ")) {
                Ok(step) => self.world.send(step).await??,
                Err(choices) => eprintln!("You can go to: {choices}."),
            },
            ["/g", ref text @ ..] => match &self.guild {
                Some(guild) => {
                    self.say(self.chat(&text.join(" ")).on(guild).into())
                        .await?
                }
                None => eprintln!("In this scene you have no `channels`."),
            },
            ["/w", name, ref text @ ..] => match self.find(name) {
                Some(id) => self.say(self.chat(&text.join(" ")).to(id).into()).await?,
                None => eprintln!("Nobody is called {name}."),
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
            _ => self.say(self.chat(line).into()).await?,
        }
        Ok(true)
    }

    fn chat(&self, text: &str) -> Chat {
        Chat::new(&self.player, text).traced()
    }

    /// The id of whoever has this word in their name.
    fn find(&self, word: &str) -> Option<&str> {
        let has_word = |name: &str| name.split(' ').any(|part| part.eq_ignore_ascii_case(word));
        let (id, _) = self.names.iter().find(|(_, name)| has_word(name))?;
        Some(id)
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
            if self.last_trace.as_ref().is_some_and(|trace| {
                trace.from == self.player && trace.due.is_none_or(|due| tick >= due)
            }) {
                return Ok(());
            }
        }
    }
}
