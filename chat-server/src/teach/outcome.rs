//! Finds out what a change to the lessons has done.

use std::sync::Arc;

use botchat_core::tooling::Labelled;
use botchat_core::{
    ActorUpdate, Chat, Content, Engine, Event, Host, Output, Settings, Tick, Utterance,
};
use serde::Serialize;

use super::changes::Comparison;
use super::{Lesson, MAX_TEXT_LENGTH};

/// How many seeds are tried to get an answer from a bot, since a rule may draw silence.
const ATTEMPT_COUNT: u64 = 16;
/// How many ticks to wait for the reply. It is longer than any reply takes to type.
const WAIT_TICKS: u64 = 1000;

#[derive(Serialize)]
pub(crate) struct Outcome {
    /// The lesson as it is written in the file, or was before its removal.
    lesson: Lesson,
    /// The earlier lessons for the same line, which this one replaced.
    pub replaced: Vec<Lesson>,
    /// How the line is understood now.
    intent: String,
    confidence: f32,
    /// What a bot says or does when it hears the line.
    answer: Option<String>,
    answers_as_taught: bool,
    #[serde(flatten)]
    other_examples: Comparison,
}

struct Answer {
    /// The intent that the bot answered.
    intent: String,
    text: String,
}

impl Outcome {
    pub fn of(
        lesson: Lesson,
        examples: &[Labelled],
        before: &Content,
        after: &Arc<Content>,
        settings: &Settings,
    ) -> Self {
        let other_examples =
            Comparison::of(&lesson.text, examples, before, after, settings.threshold);
        let mut utterance = Utterance::default();
        after.understand(&lesson.text, &mut utterance);
        let intent = utterance.intent(settings.threshold).to_owned();
        let answer = (0..ATTEMPT_COUNT).find_map(|seed| ask(&lesson.text, after, settings, seed));
        Self {
            answers_as_taught: answer.as_ref().is_some_and(|it| it.intent == lesson.intent),
            lesson,
            replaced: Vec::new(),
            intent,
            confidence: utterance.confidence(),
            answer: answer.map(|answer| answer.text),
            other_examples,
        }
    }
}

/// Says the line to a bot in a world of its own, so that no player sees it.
fn ask(text: &str, content: &Arc<Content>, settings: &Settings, seed: u64) -> Option<Answer> {
    let mut settings = settings.clone();
    settings.muted = false;
    settings.max_chat_length = MAX_TEXT_LENGTH;
    let mut engine = Engine::with_settings(content.clone(), seed, settings).ok()?;
    let (bot, player) = ("testbot", "testplayer");
    let mut chat = Chat::new(player, text);
    chat.to = Some(bot.into());
    chat.trace = true;
    let mut host = Host::default();
    host.actions = Some(content.actions().into_iter().map(Into::into).collect());
    let events = [
        host.into(),
        Event::Bot(ActorUpdate::new(bot)),
        Event::Player(ActorUpdate::new(player)),
        chat.into(),
        Tick::new(WAIT_TICKS).into(),
    ];
    let (mut intent, mut said, mut done) = (None, None, None);
    for event in events {
        for output in engine.handle(event).ok()? {
            match output {
                Output::Trace(trace) => intent = Some(trace.intent),
                // A vague reply is not an answer to the intent.
                Output::Say(say) if say.from == bot && say.intent != "unknown" => {
                    said = said.or(Some(say.text))
                }
                Output::Action(it) if it.from == bot => done = Some(format!("({})", it.action)),
                _ => {}
            }
        }
    }
    Some(Answer {
        intent: intent?,
        text: said.or(done)?,
    })
}
