//! Takes what is said or done through one turn: understood, routed, answered, queued.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{Engine, teaching, tracing};
use crate::bots;
use crate::language::intent::UNKNOWN;
use crate::language::markup::line_as_seen;
use crate::message::settings::Markup;
use crate::message::{
    Chat, ErrorCode, EventError, Fact, GameEvent, MAX_MARKED_BYTES, QuickChat, Speak,
};
use crate::npcs::{Encounter, check_player};
use crate::quick_chat::{Direction, Pick};
use crate::routing::{Audience, Envelope, Overheard, Reason, Route, Router, Stimulus, Turn};
use crate::rules::Filler;
use crate::text::slug;
use crate::world::WorldState;

const DEATH: &str = "death";

pub(super) fn hear_chat(engine: &mut Engine, chat: &Chat) -> Result<(), EventError> {
    let envelope = Envelope::new(
        &chat.from,
        chat.to.as_deref(),
        chat.heard_by.as_deref(),
        chat.channel.as_deref(),
    );
    let text = read_line(&chat.text, engine)?;
    take_turn(engine, envelope, Stimulus::Typed(&text), chat.trace)?;
    engine
        .content
        .scripted_npcs()
        .count_action(&chat.from, &mut engine.world);
    Ok(())
}

pub(super) fn hear_quick_chat(engine: &mut Engine, chat: &QuickChat) -> Result<(), EventError> {
    let envelope = Envelope::new(
        &chat.from,
        chat.to.as_deref(),
        chat.heard_by.as_deref(),
        chat.channel.as_deref(),
    );
    let (text, picks) = &read_phrase(engine, chat)?;
    take_turn(
        engine,
        envelope,
        Stimulus::Phrase {
            id: chat.phrase,
            text,
            picks,
        },
        chat.trace,
    )
}

pub(super) fn speak(engine: &mut Engine, line: &Speak) -> Result<(), EventError> {
    if let Some(id) = &line.answers {
        let is_accepted = engine.content.bots().settle(line, id, &mut engine.world)?;
        engine.stats.answers_refused += u64::from(!is_accepted && line.failure.is_none());
        return Ok(());
    }
    check_length(&line.text, &engine.world)?;
    let replaced_count = bots::speak(line, engine.content.reference(), &mut engine.world)?;
    engine.stats.count_dropped(replaced_count);
    Ok(())
}

pub(super) fn witness(engine: &mut Engine, event: &GameEvent) -> Result<(), EventError> {
    if engine.world.roster.require(&event.actor)?.is_bot() {
        return befall_bot(engine, event);
    }
    let envelope = Envelope::new(
        &event.actor,
        None,
        event.heard_by.as_deref(),
        event.channel.as_deref(),
    );
    react(engine, envelope, &event.event, &event.args, event.trace)
}

fn befall_bot(engine: &mut Engine, event: &GameEvent) -> Result<(), EventError> {
    let world = &mut engine.world;
    tracing::check_room(event.trace, world)?;
    let name = slug(&event.event);
    world.roster.note_event(&event.actor, &name, world.tick);
    if name == DEATH {
        engine.stats.count_dropped(world.silence(&event.actor));
    }
    let told = engine
        .content
        .bots()
        .tell_of(event, world, &mut engine.random);
    if event.trace {
        tracing::bots_event(event, told, world);
    }
    Ok(())
}

pub(super) fn react(
    engine: &mut Engine,
    envelope: Envelope,
    event: &str,
    args: &BTreeMap<String, Fact>,
    is_traced: bool,
) -> Result<(), EventError> {
    let name = &slug(event);
    if is_traced || engine.content.bots().reacts_to(name) {
        take_turn(engine, envelope, Stimulus::Event { name, args }, is_traced)
    } else {
        engine.world.roster.require(envelope.from)?;
        check_addressee(envelope, &engine.world)
    }
}

fn take_turn(
    engine: &mut Engine,
    envelope: Envelope,
    stimulus: Stimulus,
    is_traced: bool,
) -> Result<(), EventError> {
    let Engine {
        content,
        world,
        random,
        stats,
        buffers,
        heard_lines,
        ..
    } = engine;
    let reference = content.reference();
    let npcs = content.scripted_npcs();
    tracing::check_room(is_traced, world)?;
    let speaker = world.roster.require(envelope.from)?;
    let mut encounter = if npcs.may_be_for_one(envelope, stimulus, world) {
        npcs.listen(speaker, envelope.channel, world)
    } else {
        check_addressee(envelope, world)?;
        None
    };

    let audience = Audience::new(world, speaker, envelope);
    let mut turn = Turn::read(envelope, stimulus, &audience, reference, buffers);
    let router = Router {
        audience,
        reference,
    };
    let route = router.route(&turn, encounter.as_ref(), random);
    if matches!(route, Route::Npc(_)) {
        check_player(&speaker.id, world)?;
    }
    let overheard = Overheard::new(&turn, &route, &router);
    let venue = router.audience.venue.clone();

    let is_classified =
        stimulus.text().is_some() && !speaker.is_bot() && !matches!(route, Route::Npc(_));
    let threshold = world.settings.threshold;
    if is_classified {
        let is_understood = turn.reading.is_weighed() || turn.guess.name != UNKNOWN;
        stats.count_message(is_understood.then(|| turn.guess.intent(threshold)));
        if is_traced || heard_lines.is_some() {
            turn.weigh_anyway(reference.language, threshold);
        }
    }
    let mut trace = is_traced.then(|| tracing::start(&turn, is_classified, reference, world));
    let cue = match route {
        Route::Bot(cue) => Ok(*cue),
        Route::Nobody(reason) => Err(reason),
        Route::Player(companion) => Err(companion.reason()),
        Route::Npc(request) => {
            if let Some(encounter) = &mut encounter {
                encounter.answer(request);
            }
            Err(Reason::ForNpc)
        }
    };
    let changes = encounter.map(Encounter::finish);
    let outcome = changes.map_or(Ok(()), |changes| npcs.commit(changes, world));
    overheard.record(world);
    let (reason, grasp) = match cue {
        Ok(cue) => {
            let answered = content
                .bots()
                .answer(&turn, cue, world, random, trace.as_mut());
            stats.count_dropped(answered.dropped_count);
            (answered.reason, answered.grasp)
        }
        Err(reason) => (reason, None),
    };
    if let Some(lines) = heard_lines {
        let ending = (&reason, grasp);
        lines.extend(teaching::heard_line(&turn, &venue, ending, content, world));
    }
    if let Some(trace) = trace {
        tracing::finish(trace, &reason, world);
    }
    outcome
}

/// Returns a player's phrase as others see it, and the entities picked for its slots.
pub(super) fn read_phrase(
    engine: &Engine,
    chat: &QuickChat,
) -> Result<(String, Vec<Pick>), EventError> {
    let book = &engine.content.book;
    let speaker = engine.world.roster.require(&chat.from)?;
    let id = chat.phrase;
    let Some(phrase) = book.get(id) else {
        let message =
            format!("the book has no phrase {id}; import the game's own, or send `text` too");
        let text = chat
            .text
            .as_ref()
            .ok_or_else(|| EventError::new(ErrorCode::UnknownPhrase, message))?;
        return Ok((read_line(text, engine)?.into(), Vec::new()));
    };
    let invalid =
        |error| EventError::new(ErrorCode::Invalid, format!("data for phrase {id}: {error}"));
    let mut values = phrase
        .decode(&chat.data, Direction::ToServer)
        .map_err(invalid)?;
    for (value, slot) in values.iter_mut().zip(phrase.slots()) {
        *value = value.or_else(|| Filler { book, speaker }.own_value(slot));
    }
    Ok((book.render(phrase, &values), book.picks(phrase, &values)))
}

fn check_addressee(envelope: Envelope, world: &WorldState) -> Result<(), EventError> {
    envelope
        .to
        .map_or(Ok(()), |id| world.roster.require(id).map(drop))
}

/// Returns a player's line as others see it, without markup. Fails if it is too long.
fn read_line<'a>(text: &'a str, engine: &Engine) -> Result<Cow<'a, str>, EventError> {
    let markup = engine.world.settings.markup;
    if markup != Markup::None && text.len() > MAX_MARKED_BYTES {
        let message = format!(
            "the line has {} bytes with its markup, and the limit is {MAX_MARKED_BYTES}",
            text.len()
        );
        return Err(EventError::new(ErrorCode::TooLong, message));
    }
    let seen = line_as_seen(text, markup, &engine.content.language.lexicon.entities);
    check_length(&seen, &engine.world).map(|()| seen)
}

fn check_length(text: &str, world: &WorldState) -> Result<(), EventError> {
    let limit = world.settings.max_chat_length;
    if text.len() > limit && text.chars().nth(limit).is_some() {
        let length = text.chars().count();
        let message = format!("the line has {length} characters, and max_chat_length is {limit}");
        return Err(EventError::new(ErrorCode::TooLong, message));
    }
    Ok(())
}
