//! Tries the owner's language model on a few lines, as a bot would use it.

use std::io::Write;

use anyhow::{Result, bail, ensure};
use botchat_core::message::TracedModel;
use botchat_core::{ActorUpdate, Chat, Engine, Event, Output};
use botchat_server::TickLoop;

use crate::setup::Setup;

const LINES: [&str; 6] = [
    "i bought a pineapple today and have no idea how to cut it",
    "what would you name a pet rock",
    "would you rather live in a castle or a treehouse",
    "my cat keeps walking across the keyboard",
    "which is the nicest sound in this game",
    "i tried to bake bread and it came out like a brick",
];
/// The first line may have to wait for the model to load.
const PATIENCE_MS: u32 = 120_000;

pub fn run(setup: &Setup, out: &mut impl Write) -> Result<()> {
    let (name, allowed_ms) = (&setup.settings.llm_model, setup.settings.llm_wait_ms());
    writeln!(out, "Trying the language model `{name}`:")?;
    let mut settings = setup.settings.clone();
    (settings.llm_timeout_ms, settings.llm_threshold) = (PATIENCE_MS, 1.0);
    (settings.tick_ms, settings.beat_ms, settings.muted) = (20, 0, false);
    let engine = Engine::with_settings(setup.build()?, 0, settings)?;
    let runtime = tokio::runtime::Runtime::new()?;
    let mut world = runtime.block_on(async { TickLoop::spawn(engine) });
    let (mut tried_count, mut refused_count, mut slow_count) = (0, 0, 0);
    for (index, line) in LINES.into_iter().enumerate() {
        let Some(model) = runtime.block_on(ask(&mut world, index, line))? else {
            continue;
        };
        let (verdict, took_ms) = (
            model.verdict.unwrap_or_default(),
            model.took_ms.unwrap_or(0),
        );
        let Some(answer) = model.answer else {
            bail!("from the language model, {verdict}");
        };
        writeln!(out, "> {line}\n  {answer:?} ({took_ms} ms): {verdict}")?;
        tried_count += 1;
        refused_count += u32::from(!model.accepted);
        slow_count += u32::from(took_ms > allowed_ms.into());
        ensure!(
            slow_count < 3,
            "the language model is too slow: bots wait {allowed_ms} ms for it; raise llm_timeout_ms, or use a quicker one"
        );
    }
    ensure!(
        tried_count > 0,
        "these packs and settings send the language model none of the lines"
    );
    ensure!(
        2 * refused_count <= tried_count,
        "the language model's answers are mostly refused: {refused_count} of {tried_count}; use a larger one"
    );
    let passed_count = tried_count - refused_count;
    Ok(writeln!(
        out,
        "The language model works: {passed_count} of {tried_count} answers passed the checks"
    )?)
}

/// Has a new player say a line to a new bot. Returns `None` if the packs keep the line from the model.
async fn ask(world: &mut TickLoop, index: usize, line: &str) -> Result<Option<TracedModel>> {
    let (bot, player) = (format!("bot{index}"), format!("player{index}"));
    world
        .send(Event::Bot(
            ActorUpdate::new(&bot).name("Ivy").persona("typing", 1.0),
        ))
        .await??;
    world
        .send(Event::Player(ActorUpdate::new(&player)))
        .await??;
    world
        .send(Chat::new(&player, line).to(&bot).traced())
        .await??;
    loop {
        for output in world.next().await?.1 {
            if let Output::Trace(trace) = output
                && trace.from == player
                && trace.model.as_ref().is_none_or(|it| it.verdict.is_some())
            {
                return Ok(trace.model);
            }
        }
    }
}
