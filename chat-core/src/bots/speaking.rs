//! Queues a line that the host has written for a bot.

use super::thinking::resume;
use crate::language::lines;
use crate::language::sayable::has_hidden_character;
use crate::message::settings::Speech;
use crate::message::{ErrorCode, EventError, Speak};
use crate::routing::{self, Envelope};
use crate::rules::{Filler, Reference};
use crate::world::WorldState;
use crate::world::conversation::{Answer, Line, SPEAK};
use crate::world::outbox::Waiting;
use crate::world::pacing::{self, Booking};
use crate::world::roster::Actor;

/// Queues the line of a `speak` event. Returns the number of waiting stock replies that it replaced.
pub(crate) fn speak(
    event: &Speak,
    reference: Reference,
    world: &mut WorldState,
) -> Result<usize, EventError> {
    let settings = &world.settings;
    let bot = world.roster.require(&event.from)?;
    let addressee = event
        .to
        .as_ref()
        .map(|id| world.roster.require(id))
        .transpose()?;
    check_parties(event, bot, addressee, world)?;
    let line = line(event.text.trim(), bot, reference, world)?;
    let whispered_to = event.to.as_deref().filter(|_| event.private);
    let envelope = Envelope::new(&event.from, whispered_to, None, event.channel.as_deref());
    let mut venue = routing::venue(envelope, bot, world);
    venue.is_private = event.private;
    let line_limit = settings.area_lines_per_minute;
    let has_room = world.lines_near(&venue, line_limit).count < line_limit;
    let start = world.outbox.pacing.free_at(&bot.id, world.tick, settings);
    let Some(start) = start.filter(|_| has_room) else {
        let message = "the bot, or the bots around it, are over their limit of lines";
        return Err(EventError::new(ErrorCode::RateLimited, message));
    };
    let due = start.saturating_add(pacing::delay(&line, 1, settings));

    let player = addressee.filter(|actor| !actor.is_bot());
    if let Some(player) = player {
        let forum = venue.memory_forum();
        let conversation = resume(bot, player, forum, world);
        *world
            .memory
            .conversation_mut(&bot.id, &player.id, forum, settings) = conversation;
        let attention = world.memory.attention_mut(&player.id, &venue.forum);
        attention.turn_to(&bot.id, false, world.tick);
    }
    let waiting = Waiting {
        bot: bot.this_visit(),
        addressee: addressee.map(Actor::this_visit),
        answer: Answer::unprompted(line, SPEAK),
        action: None,
        channel: event.channel.clone(),
        forum: venue.forum.clone(),
        is_private: event.private,
        is_as_member: venue.forum.has_member(bot),
        is_filler: false,
        is_for_bot: addressee.is_some_and(Actor::is_bot),
        emote: None,
        hold: None,
        is_continuation: false,
    };
    let booking = Booking {
        bot: &bot.id,
        line: &waiting.answer.line,
        is_excuse: false,
        is_surplus: false,
        venue,
        due,
    };
    world.outbox.pacing.book(booking, world.tick, settings);
    let replaced_count = world.outbox.drop_replies(|reply| {
        (reply.is_filler || reply.hold.is_some())
            && reply.bot == waiting.bot
            && reply.addressee == waiting.addressee
    });
    world.outbox.delay_until(due, waiting);
    Ok(replaced_count)
}

fn check_parties(
    event: &Speak,
    bot: &Actor,
    addressee: Option<&Actor>,
    world: &WorldState,
) -> Result<(), EventError> {
    let cause = if !bot.is_bot() {
        "`from` is a player, and only a bot can be made to speak"
    } else if world.settings.muted {
        "bots are muted"
    } else if event.private && addressee.is_none() {
        "a private line needs `to`"
    } else if addressee.is_some_and(|actor| world.memory.are_estranged(bot, actor)) {
        "one of the two ignores the other"
    } else {
        return Ok(());
    };
    Err(EventError::new(ErrorCode::Invalid, cause))
}

/// Makes the bot's line from the host's text. The text is typed unchanged, unless bots have only Quick Chat,
/// in which case it must be a phrase.
fn line(
    text: &str,
    bot: &Actor,
    reference: Reference,
    world: &WorldState,
) -> Result<Line, EventError> {
    let invalid = |cause: &str| EventError::new(ErrorCode::Invalid, cause);
    if world.settings.speech == Speech::QuickChat {
        let book = reference.book;
        let phrase = book.find(text);
        let phrase = phrase
            .ok_or_else(|| invalid("bots have only Quick Chat, and the text is no phrase"))?;
        let said = Filler { book, speaker: bot }.say(phrase, &[]);
        let (text, encoded) = said.map_err(|cause| invalid(&cause))?;
        Ok(Line {
            text,
            quick_chat: Some(encoded),
        })
    } else if world.settings.is_command_or_empty(text) {
        Err(invalid(
            "the text is empty, or starts with one of command_prefixes",
        ))
    } else if let Err(cause) = lines::cut(text, 1, &world.settings) {
        Err(EventError::new(ErrorCode::TooLong, cause.to_string()))
    } else if has_hidden_character(text) {
        Err(invalid(
            "the text holds a line break or an invisible character",
        ))
    } else {
        Ok(Line {
            text: text.into(),
            quick_chat: None,
        })
    }
}
