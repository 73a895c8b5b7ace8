//! Says a reply whose tick has come, and remembers that it was said.

use smol_str::SmolStr;

use super::errands;
use crate::language::lines::{self, MAX_LINE_COUNT};
use crate::message::{Action, Fact, Output, Say};
use crate::world::WorldState;
use crate::world::conversation::{Answer, Line};
use crate::world::outbox::{EMOTE, IGNORE, Waiting};
use crate::world::pacing;
use crate::world::roster::Actor;

/// Says a reply. Returns `false` if it can no longer be said, as things may have changed while it waited.
pub(crate) fn say(reply: Waiting, world: &mut WorldState, outputs: &mut Vec<Output>) -> bool {
    let Some(bot) = world.roster.still_on(&reply.bot).filter(|bot| bot.is_bot()) else {
        return false;
    };
    if reply.is_as_member && !reply.forum.has_member(bot) {
        return false;
    }
    let is_listening = |visit| {
        world.roster.still_on(visit).is_some_and(|actor| {
            actor.is_bot() == reply.is_for_bot && !world.memory.are_estranged(bot, actor)
        })
    };
    let action = reply.action.as_ref();
    let is_ignoring = action.is_some_and(|action| action.name == IGNORE);
    let is_declared = action.is_none_or(|action| world.host.allow(bot, &action.name));
    if !reply.addressee.as_ref().is_none_or(is_listening) || !(is_declared || is_ignoring) {
        return false;
    }

    let to = reply.addressee.as_ref().map(|visit| visit.id.clone());
    if let Some((action, player)) = action.zip(to.as_ref()) {
        // Another player may have been quicker to ask.
        let is_taken = world
            .memory
            .is_taken(&bot.id, player, &action.name, action.is_errand);
        let cost = action.cost.as_ref();
        if is_taken || cost.is_some_and(|(item, count)| bot.item_count(item) < *count) {
            return false;
        }
        errands::record(action, &bot.id, player, &mut world.memory);
    }
    let mut line = Say {
        channel: reply.channel.clone(),
        private: reply.is_private,
        ..reply.answer.shown(&bot.id, to.as_deref(), world.tick)
    };
    let action = action.filter(|_| is_declared);
    let request = action.map(|action| Action::with_line(&line, &action.name, action.args.clone()));
    let gesture = emote(reply.emote.as_ref(), &line, bot, world);
    if line.quick_chat.is_none() && !lines::fits(&line.text, &world.settings) {
        line.text = queue_later_lines(&reply, world).unwrap_or(line.text);
    }
    outputs.push(Output::Say(line));
    outputs.extend(request.into_iter().chain(gesture).map(Output::Action));
    if let Some(player) = to.filter(|_| !reply.is_for_bot && !reply.is_continuation) {
        remember(reply, &player, is_ignoring, world);
    }
    true
}

/// Cuts a long answer into lines, queues all but the first, and returns that.
fn queue_later_lines(reply: &Waiting, world: &mut WorldState) -> Option<String> {
    let texts = lines::cut(&reply.answer.line.text, MAX_LINE_COUNT, &world.settings).ok()?;
    let (first, later) = texts.split_first()?;
    let mut due = world.tick;
    for text in later {
        let line = Line {
            text: (*text).into(),
            quick_chat: None,
        };
        due = due.saturating_add(pacing::delay(&line, 0, &world.settings));
        world
            .outbox
            .pacing
            .book_continuation(&reply.bot.id, &line, due);
        let continuation = Waiting {
            bot: reply.bot.clone(),
            addressee: reply.addressee.clone(),
            answer: Answer::unprompted(line, &reply.answer.intent),
            action: None,
            channel: reply.channel.clone(),
            forum: reply.forum.clone(),
            emote: None,
            is_filler: false,
            is_continuation: true,
            hold: None,
            ..*reply
        };
        world.outbox.delay_until(due, continuation);
    }
    Some((*first).into())
}

/// The action that goes with a line, if the line has an emote and the host has declared emotes.
pub(super) fn emote(
    name: Option<&SmolStr>,
    line: &Say,
    bot: &Actor,
    world: &WorldState,
) -> Option<Action> {
    let name = name.filter(|_| world.host.allow(bot, EMOTE))?;
    let args = [("name".into(), Fact::from(name.as_str()))];
    Some(Action::with_line(line, EMOTE, args.into()))
}

fn remember(reply: Waiting, player: &SmolStr, is_ignoring: bool, world: &mut WorldState) {
    let WorldState {
        memory,
        roster,
        settings,
        tick,
        transcripts,
        ..
    } = world;
    let bot = &reply.bot.id;
    let forum = reply.forum.of_memory(reply.is_private);
    if settings.refers_lines() {
        let talk = transcripts.open(player, &reply.bot, forum, *tick, settings);
        talk.add_said(&reply.answer.line.text);
    }
    let conversation = memory.conversation_mut(bot, player, forum, settings);
    conversation.record_said(reply.answer, *tick);
    let sessions = conversation.sessions;
    let known = memory.long_term.meet(bot, player, settings);
    known.sessions = known.sessions.max(sessions);
    known.ignoring = is_ignoring;
    if is_ignoring {
        roster.add_ignore(bot, player);
    }
    memory
        .attention_mut(player, &reply.forum)
        .hear_from(bot, *tick);
}
