//! Says a line to a bot in a world of its own, so that no player sees it.

use std::sync::Arc;

use botchat_core::{ActorUpdate, Chat, Content, Engine, Event, Host, Output, Settings, Tick};

/// How many seeds are tried to get an answer from a bot, since a rule may draw silence.
const ATTEMPT_COUNT: u64 = 16;
/// How many ticks to wait for the reply. It is longer than any reply takes to type.
const WAIT_TICKS: u64 = 1000;
/// The bot's level in every skill, so that it has something to tell.
const LEVEL: u32 = 30;

pub(super) struct Reply {
    /// The intent that the bot answered.
    pub intent: String,
    pub text: String,
}

/// Returns `None` if the bot has only silence or a vague reply.
pub(super) fn ask(text: &str, content: &Arc<Content>, settings: &Settings) -> Option<Reply> {
    let mut settings = settings.clone();
    (settings.muted, settings.chatter) = (false, 0.0);
    (settings.llm_url, settings.llm_timeout_ms) = (String::new(), 0);
    settings.max_chat_length = settings.max_chat_length.max(text.chars().count());
    (0..ATTEMPT_COUNT).find_map(|seed| attempt(text, content, settings.clone(), seed))
}

fn attempt(text: &str, content: &Arc<Content>, settings: Settings, seed: u64) -> Option<Reply> {
    let mut engine = Engine::with_settings(content.clone(), seed, settings).ok()?;
    let (bot, player) = ("testbot", "testplayer");
    let mut chat = Chat::new(player, text).traced();
    chat.to = Some(bot.into());
    let skills = content.entities("skill").iter();
    let update = ActorUpdate::new(bot).name("Testbot").combat_level(LEVEL);
    let skilled = skills.fold(update.clone(), |it, skill| it.level(skill.id(), LEVEL));
    // A game may have more skills than an actor may.
    if engine.handle(Event::Bot(skilled)).is_err() {
        engine.handle(Event::Bot(update)).ok()?;
    }
    let events = [
        Host::with_actions(content.actions()).into(),
        Event::Player(ActorUpdate::new(player).name("Tester")),
        chat.into(),
        Tick::new(WAIT_TICKS).into(),
    ];
    let (mut intent, mut said, mut done) = (None, Vec::new(), None);
    for event in events {
        for output in engine.handle(event).ok()? {
            match output {
                Output::Trace(trace) => intent = Some(trace.intent),
                Output::Say(say) if say.from == bot && say.intent != "unknown" => {
                    said.push(say.text)
                }
                Output::Action(it) if it.from == bot => done = Some(format!("({})", it.action)),
                _ => {}
            }
        }
    }
    let said = (!said.is_empty()).then(|| said.join(" "));
    Some(Reply {
        intent: intent?,
        text: said.or(done)?,
    })
}
