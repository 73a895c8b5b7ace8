//! Says a reply whose tick has come, and remembers that it was said.

use smol_str::SmolStr;

use super::errands;
use crate::message::{Action, Output, Say};
use crate::world::WorldState;
use crate::world::conversation::Answer;
use crate::world::errands::STOP;
use crate::world::outbox::{IGNORE, Waiting};

/// Says whether it could, as things may have changed while the reply waited.
pub(crate) fn say(reply: Waiting, world: &mut WorldState, outputs: &mut Vec<Output>) -> bool {
    let Some(bot) = world.roster.still_on(&reply.bot).filter(|bot| bot.is_bot()) else {
        return false;
    };
    let is_listening = |visit| {
        let player = world.roster.still_on(visit);
        player.is_some_and(|player| !player.is_bot() && !world.memory.are_estranged(bot, player))
    };
    let action = reply.action.as_ref();
    let is_ignoring = action.is_some_and(|action| action.name == IGNORE);
    let is_declared = action.is_none_or(|action| world.host.allow(bot, &action.name));
    if !reply.addressee.as_ref().is_none_or(is_listening) || !(is_declared || is_ignoring) {
        return false;
    }

    let from = reply.bot.id;
    let to = reply.addressee.map(|visit| visit.id);
    if let Some((action, player)) = reply.action.as_ref().zip(to.as_ref()) {
        // Another player may have been quicker to ask.
        if (action.is_errand || action.name == STOP) && world.memory.errands.is_busy(&from, player)
        {
            return false;
        }
        errands::record(action, &from, player, &mut world.memory.errands);
    }
    let to_text = || to.as_deref().unwrap_or_default().to_owned();
    let line = reply.answer.line.clone();
    outputs.push(Output::Say(Say {
        tick: world.tick,
        from: from.to_string(),
        to: to_text(),
        intent: reply.answer.intent.to_string(),
        text: line.text,
        quick_chat: line.quick_chat,
        channel: reply.channel,
        npc: None,
    }));
    if let Some(action) = reply.action.filter(|_| is_declared) {
        outputs.push(Output::Action(Action {
            tick: world.tick,
            from: from.to_string(),
            to: to_text(),
            action: action.name.into(),
            args: action.args,
            key: None,
        }));
    }
    if let Some(player) = &to {
        remember(reply.answer, &from, player, is_ignoring, world);
    }
    true
}

fn remember(
    answer: Answer,
    bot: &SmolStr,
    player: &SmolStr,
    is_ignoring: bool,
    world: &mut WorldState,
) {
    let WorldState {
        memory,
        roster,
        settings,
        tick,
        ..
    } = world;
    let conversation = memory.conversation_mut(bot, player, settings);
    conversation.record_said(answer, *tick);
    let sessions = conversation.sessions;
    let known = memory.long_term.meet(bot, player, settings);
    known.sessions = known.sessions.max(sessions);
    known.ignoring = is_ignoring;
    if is_ignoring {
        roster.add_ignore(bot, player);
    }
    memory.attention_mut(player).hear_from(bot, *tick);
}
