//! What the service needs for teaching: each line that a player typed, and how well a bot dealt with it.

use super::Engine;
use crate::bots::{Grasp, has_contact_details};
use crate::content::Content;
use crate::language::intent::{ANNOYED, UNKNOWN, is_specific};
use crate::language::screen::Screening;
use crate::routing::{Envelope, NameRemover, Reason, Stimulus, Turn};
use crate::world::WorldState;
use crate::world::roster::{Actor, Role};
use crate::world::venue::Venue;

/// A line that a player typed.
pub struct HeardLine {
    /// The id of the player.
    pub player: String,
    /// The channel that it was said on.
    pub channel: Option<String>,
    /// It was for one bot alone.
    pub is_whisper: bool,
    /// What may be known of it.
    pub heard: Heard,
}

/// What may be known of a line.
pub enum Heard {
    /// It tells of grief, danger or despair.
    Grave,
    /// The screen finds it suspect, or it may give away something of real life, such as an address.
    Sensitive,
    /// Any other line.
    Plain {
        /// The line without the name by which it calls a bot, and without any player's name.
        text: String,
        /// How it went.
        verdict: Verdict,
        /// The engine would keep it from a language model.
        is_withheld: bool,
    },
}

/// How a line went.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    /// The bot had a sure answer.
    Understood,
    /// No bot had one.
    Unsure,
    /// It says what the player's last line meant.
    Correction,
    /// It finds fault with the bot's reply.
    Complaint,
}

#[doc(hidden)]
impl Engine {
    /// From now on, keeps the lines that bots hear. Take them after each chat event.
    pub fn keep_heard_lines(&mut self) {
        self.heard_lines.get_or_insert_default();
    }

    /// The lines that bots have heard since the last call.
    pub fn take_heard_lines(&mut self) -> Vec<HeardLine> {
        let lines = self.heard_lines.as_mut();
        lines.map(std::mem::take).unwrap_or_default()
    }

    /// The text without the name by which it calls one of this world's bots.
    pub fn without_address(&self, text: &str) -> String {
        name_remover(&self.content, &self.world).without_address(text, None)
    }

    /// The text with a mark in place of each player's name.
    pub fn without_players(&self, text: &str) -> String {
        name_remover(&self.content, &self.world).without_players(text)
    }
}

/// Describes the turn's line, unless it is none of the bots' business. `grasp` is what a bot made of it.
pub(super) fn heard_line(
    turn: &Turn,
    venue: &Venue,
    (reason, grasp): (&Reason, Option<Grasp>),
    content: &Content,
    world: &WorldState,
) -> Option<HeardLine> {
    let Stimulus::Typed(text) = turn.stimulus else {
        return None;
    };
    let mood = turn.reading.mood;
    let heard = if mood.feeling.needs_care() {
        Heard::Grave
    } else if mood.screening == Screening::Suspect || has_contact_details(text) {
        Heard::Sensitive
    } else {
        let is_missed = was_missed(turn, venue, reason, world);
        let verdict = match grasp {
            Some(grasp) => verdict_on(turn, &grasp, is_missed, content),
            None => is_missed.then_some(Verdict::Unsure)?,
        };
        let names = name_remover(content, world);
        let text = match turn.called_name() {
            Some(name) => names.without_address(text, Some(name)),
            None => text.trim().into(),
        };
        Heard::Plain {
            text: names.without_players(&text),
            verdict,
            is_withheld: content.bots().withholds(turn.reading),
        }
    };
    Some(HeardLine {
        player: turn.envelope.from.into(),
        channel: turn.envelope.channel.map(String::from),
        is_whisper: venue.is_private,
        heard,
    })
}

fn verdict_on(turn: &Turn, grasp: &Grasp, is_missed: bool, content: &Content) -> Verdict {
    let language = &content.language;
    let grammar = &language.lexicon.grammar;
    if grammar.correction_end(&turn.reading.line.tokens).is_some() {
        Verdict::Correction
    } else if grasp.is_complaint {
        Verdict::Complaint
    } else if is_missed || grasp.is_unsure {
        Verdict::Unsure
    } else {
        Verdict::Understood
    }
}

/// Whether bots could have answered the line, but did not understand it.
fn was_missed(turn: &Turn, venue: &Venue, reason: &Reason, world: &WorldState) -> bool {
    let threshold = world.settings.threshold;
    match reason {
        _ if turn.guess.is_understood(threshold) => false,
        Reason::BotAnswers(_)
        | Reason::ChoseSilence
        | Reason::NoUsableReply
        | Reason::OverShare
        | Reason::OverLimit => !was_clear_in_context(turn.envelope.from, venue, world),
        // Most overheard chat is correctly classified as `other`, so only `unknown` counts as missed.
        Reason::NotForStrangers | Reason::TooDoubtfulToJoinIn | Reason::NobodyIsClose => {
            turn.guess.intent(threshold) == UNKNOWN && !is_among_players(turn.envelope, world)
        }
        _ => false,
    }
}

/// Whether no bot hears the line. A speaker who is alone in the world does not count, as they are trying
/// lines out.
fn is_among_players(envelope: Envelope, world: &WorldState) -> bool {
    let roster = &world.roster;
    if let Some(ids) = envelope.heard_by {
        let mut hearers = ids.iter().filter_map(|id| roster.get(id));
        return !hearers.any(Actor::is_bot);
    } else if let Some(members) = envelope.channel.and_then(|name| roster.channels.get(name)) {
        return members.bots.is_empty();
    }
    let earshot = world.settings.earshot;
    let speaker = roster.get(envelope.from);
    let has_bot = speaker.is_some_and(|it| roster.has_hearer(Role::Bot, it, earshot));
    !has_bot && roster.len() > 1
}

/// Whether the conversation gave the line an intent. After "Where to?", a line that names a place is
/// understood, whatever the model made of it.
fn was_clear_in_context(player: &str, venue: &Venue, world: &WorldState) -> bool {
    let last_turn = || {
        let (bot, _) = world.memory.attention(player, &venue.forum)?.last_bot()?;
        world
            .memory
            .conversation(bot, &player.into(), venue.memory_forum())?
            .turns()
            .last()
    };
    last_turn().is_some_and(|turn| is_specific(turn.intent()) && turn.intent() != ANNOYED)
}

fn name_remover<'a>(content: &'a Content, world: &'a WorldState) -> NameRemover<'a> {
    NameRemover {
        lexicon: &content.language.lexicon,
        roster: &world.roster,
    }
}
