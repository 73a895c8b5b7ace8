//! Plays the conversation tests in packs.

use std::sync::Arc;

use super::expectations::check;
use crate::content::Content;
use crate::content::scenes::Test;
use crate::engine::Engine;
use crate::message::settings::Settings;
use crate::message::{Chat, Event, Host, Output, QuickChat, Tick};
use crate::pack::Fault;
use crate::pack::files::StepEntry;
use crate::quick_chat::{Choice, Direction, PhraseBook};

const SEED_COUNT: u64 = 8;
/// The longest that a step waits for the engine to fall idle. In a crowded scene, chatter may never stop.
const MAX_WAIT_MS: u32 = 900_000;

/// Plays the tests in the last of the content's packs, and returns the first failure of each.
pub(super) fn failures(content: &Arc<Content>, settings: &Settings) -> Vec<Fault> {
    let first_failure =
        |test| (0..SEED_COUNT).find_map(|seed| play(content, settings, test, seed).err());
    content
        .scenes
        .tests
        .iter()
        .filter_map(first_failure)
        .collect()
}

fn play(content: &Arc<Content>, settings: &Settings, test: &Test, seed: u64) -> Result<(), Fault> {
    // A test is of the packs, so nothing waits for a language model.
    let settings = Settings {
        llm_url: String::new(),
        llm_timeout_ms: 0,
        ..settings.clone()
    };
    let mut engine = Engine::with_settings(content.clone(), seed, settings)
        .map_err(|error| test.origin.error(format!("in the settings: {error}")))?;
    let scene = content.scene(&test.scene).unwrap_or_default();
    for event in [&Host::default().acks().into()].into_iter().chain(scene) {
        engine.handle(event.clone()).map_err(|error| {
            test.origin
                .error(format!("in scene `{}`: {error}", test.scene))
        })?;
    }
    let first_player = scene.iter().find_map(|event| {
        if let Event::Player(player) = event {
            Some(&player.id)
        } else {
            None
        }
    });
    for (origin, step) in &test.steps {
        let outputs = perform(
            &mut engine,
            step,
            step.from
                .as_ref()
                .or(first_player)
                .map_or("", String::as_str),
        );
        let checked = outputs.and_then(|outputs| check(step, &outputs));
        checked
            .map_err(|cause| origin.error(format!("test `{}`, seed {seed}: {cause}", test.name)))?;
    }
    Ok(())
}

/// Does what the step says, and waits for whatever follows.
fn perform(engine: &mut Engine, step: &StepEntry, from: &str) -> Result<Vec<Output>, String> {
    let channel = step.channel.clone();
    let to = step.to.clone();
    let event: Event = match (
        &step.say,
        &step.quick_chat,
        &step.event,
        step.wait_ms,
        &step.chatter,
    ) {
        (Some(text), None, None, None, None) => Chat {
            to,
            channel,
            ..Chat::new(from, text)
        }
        .into(),
        (None, Some(phrase), None, None, None) => QuickChat {
            to,
            channel,
            ..pick_phrase(from, &phrase.0, &step.with.0, &engine.content().book)?
        }
        .into(),
        (None, None, Some(event), None, None) => event.clone(),
        (None, None, None, Some(milliseconds), None) => {
            Tick::new(engine.settings().ticks(milliseconds)).into()
        }
        (None, None, None, None, Some(script)) => {
            engine.play_script(script, from, channel.as_deref())?;
            Tick::new(0).into()
        }
        _ => {
            return Err(
                "a step needs exactly one of `say`, `quick_chat`, `event`, `wait_ms` and `chatter`"
                    .into(),
            );
        }
    };
    let mut outputs = engine.handle(event).map_err(|error| error.to_string())?;
    acknowledge(engine, &outputs)?;
    for _ in 0..engine.settings().ticks(MAX_WAIT_MS) {
        if engine.is_idle() {
            break;
        }
        let due = engine.tick();
        acknowledge(engine, &due)?;
        outputs.extend(due);
    }
    Ok(outputs)
}

fn acknowledge(engine: &mut Engine, outputs: &[Output]) -> Result<(), String> {
    let keys = outputs
        .iter()
        .filter_map(|output| output.payment()?.key.as_ref());
    let acked = engine.handle(Event::ack(keys));
    acked.map(drop).map_err(|error| error.to_string())
}

fn pick_phrase(
    from: &str,
    text: &str,
    with: &[String],
    book: &PhraseBook,
) -> Result<QuickChat, String> {
    let phrase = book
        .find(text)
        .ok_or_else(|| format!("unknown phrase \"{text}\""))?;
    let choices: Vec<_> = with
        .iter()
        .map(|value| Choice::Text(value.into()))
        .collect();
    let values = book.chosen_values(phrase, &choices)?;
    let values: Vec<_> = values.iter().map(|value| value.unwrap_or(0)).collect();
    let data = phrase.encode(&values, Direction::ToServer);
    Ok(QuickChat::new(
        from,
        phrase.id(),
        data.map_err(|error| error.to_string())?,
    ))
}
