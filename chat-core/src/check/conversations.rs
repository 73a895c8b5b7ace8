//! Plays the conversation tests in packs.

use std::sync::Arc;

use crate::content::Content;
use crate::content::scenes::Test;
use crate::engine::Engine;
use crate::message::settings::Settings;
use crate::message::{Chat, Event, Output, QuickChat, Say, Tick};
use crate::pack::Fault;
use crate::pack::files::{StepEntry, Texts};
use crate::quick_chat::{Choice, Direction};
use crate::text::{Pattern, fold, slug};

const SEED_COUNT: u64 = 8;

/// Plays the tests in the last of the content's packs, and gives the first failure of each.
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
    let mut engine = Engine::with_settings(content.clone(), seed, settings.clone())
        .map_err(|error| test.origin.error(format!("in the settings: {error}")))?;
    let scene = content.scene(&test.scene).unwrap_or_default();
    for event in scene {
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
    let to = step.to.clone();
    let event: Event = match (&step.say, &step.quick_chat, &step.event, step.wait_ms) {
        (Some(text), None, None, None) => Chat {
            to,
            ..Chat::new(from, text)
        }
        .into(),
        (None, Some(text), None, None) => {
            let book = &engine.content().book;
            let phrase = book
                .find(&text.0)
                .ok_or_else(|| format!("unknown phrase \"{}\"", text.0))?;
            let choices: Vec<_> = step
                .with
                .0
                .iter()
                .map(|value| Choice::Text(value.into()))
                .collect();
            let values: Vec<_> = book
                .chosen_values(phrase, &choices)?
                .iter()
                .map(|value| value.unwrap_or(0))
                .collect();
            let data = phrase
                .encode(&values, Direction::ToServer)
                .map_err(|error| error.to_string())?;
            QuickChat {
                to,
                ..QuickChat::new(from, phrase.id(), data)
            }
            .into()
        }
        (None, None, Some(event), None) => event.clone(),
        (None, None, None, Some(milliseconds)) => {
            Tick::new(engine.settings().ticks(milliseconds)).into()
        }
        _ => {
            return Err(
                "a step needs exactly one of `say`, `quick_chat`, `event` and `wait_ms`".into(),
            );
        }
    };
    let mut outputs = engine.handle(event).map_err(|error| error.to_string())?;
    while !engine.is_idle() {
        outputs.extend(engine.tick());
    }
    Ok(outputs)
}

fn check(step: &StepEntry, outputs: &[Output]) -> Result<(), String> {
    let lines: Vec<&Say> = outputs
        .iter()
        .filter_map(|output| {
            if let Output::Say(say) = output {
                Some(say)
            } else {
                None
            }
        })
        .collect();
    let actions: Vec<&str> = outputs
        .iter()
        .filter_map(|output| {
            if let Output::Action(action) = output {
                Some(action.action.as_str())
            } else {
                None
            }
        })
        .collect();
    let expect = |holds: bool, wanted: String| {
        let heard: Vec<_> = lines
            .iter()
            .map(|say| format!("{} said \"{}\" ({})", say.from, say.text, say.intent))
            .collect();
        let heard = if heard.is_empty() {
            "nobody replied".into()
        } else {
            heard.join(", ")
        };
        if holds {
            Ok(())
        } else {
            Err(format!("expected {wanted}, but {heard}"))
        }
    };
    let is_said = |Texts(patterns): &Texts| {
        lines
            .iter()
            .any(|say| patterns.iter().any(|pattern| is_like(&say.text, pattern)))
    };
    expect(!step.silent || lines.is_empty(), "silence".into())?;
    if let Some(intent) = &step.intent {
        expect(
            lines.iter().any(|say| say.intent == slug(intent)),
            format!("an answer to `{intent}`"),
        )?;
    }
    if let Some(intent) = &step.not_intent {
        expect(
            lines.iter().all(|say| say.intent != slug(intent)),
            format!("no answer to `{intent}`"),
        )?;
    }
    if let Some(bot) = &step.by {
        expect(
            lines.iter().any(|say| say.from.eq_ignore_ascii_case(bot)),
            format!("a reply by {bot}"),
        )?;
    }
    if let Some(patterns) = &step.reply {
        expect(is_said(patterns), format!("one of {:?}", patterns.0))?;
    }
    if let Some(patterns) = &step.not_reply {
        expect(
            !lines.is_empty() && !is_said(patterns),
            format!("a reply unlike {:?}", patterns.0),
        )?;
    }
    if let Some(kind) = &step.alert {
        let alert = outputs.iter().find_map(|output| match output {
            Output::Alert(alert) => Some(alert.kind.name()),
            _ => None,
        });
        let raised = alert.unwrap_or("none");
        expect(
            raised == slug(kind),
            format!("the alert `{kind}` (not `{raised}`)"),
        )?;
    }
    match step.action.as_deref() {
        Some("none") => expect(actions.is_empty(), format!("no action (not {actions:?})")),
        Some(action) => expect(actions.contains(&action), format!("the action `{action}`")),
        None => Ok(()),
    }
}

fn is_like(text: &str, pattern: &str) -> bool {
    let plain = |text: &str| {
        let spaced = fold(text).replace(
            |letter: char| !letter.is_alphanumeric() && letter != '*',
            " ",
        );
        let words = spaced.split_whitespace().collect::<Vec<_>>().join(" ");
        // A smiley is nothing but punctuation.
        if words.is_empty() {
            text.trim().into()
        } else {
            words
        }
    };
    Pattern::new(&plain(pattern)).matches(&plain(text))
}
