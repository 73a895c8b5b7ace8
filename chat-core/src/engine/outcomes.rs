//! Tells a bot what came of its action.

use std::collections::BTreeMap;

use super::{Engine, turns};
use crate::message::{ActionEnded, ActionFailed, EventError, Fact};
use crate::routing::Envelope;
use crate::world::WorldState;
use crate::world::trades::OFFER;
use crate::world::venue::Forum;

pub(super) fn fail(engine: &mut Engine, failure: ActionFailed) -> Result<(), EventError> {
    let ActionFailed {
        from: bot,
        to: player,
        action,
        mut args,
        channel,
    } = failure;
    args.insert("action".into(), action.as_str().into());
    let envelope = envelope(&bot, &player, channel.as_deref(), &engine.world);
    turns::react(engine, envelope, "action_failed", &args, false)?;
    let WorldState { memory, tick, .. } = &mut engine.world;
    if action == OFFER {
        memory.trades.release(&bot, &player, *tick);
    }
    if memory
        .started_by(&bot, &action)
        .is_some_and(|it| it.player == player)
    {
        memory.end(&bot, &action);
    }
    Ok(())
}

pub(super) fn end(engine: &mut Engine, end: &ActionEnded) -> Result<(), EventError> {
    let world = &mut engine.world;
    world.roster.require(&end.from)?;
    let Some(errand) = world.memory.started_by(&end.from, &end.action).cloned() else {
        return Ok(());
    };
    world.memory.end(&end.from, &end.action);
    let args = [
        ("action", Some(errand.action.as_str())),
        ("reason", end.reason.as_deref()),
        ("place", errand.place.as_deref()),
    ];
    let args: BTreeMap<_, _> = args
        .into_iter()
        .filter_map(|(key, value)| Some((key.to_owned(), Fact::from(value?))))
        .collect();
    let envelope = envelope(&end.from, &errand.player, end.channel.as_deref(), world);
    turns::react(engine, envelope, "action_ended", &args, false)
}

/// The bot whispers if the action may have been asked for in a whisper, or if the player is too far away to hear.
fn envelope<'a>(
    bot: &'a str,
    player: &'a str,
    channel: Option<&'a str>,
    world: &WorldState,
) -> Envelope<'a> {
    let conversations = &world.memory.conversations;
    let whispers = conversations.get(&bot.into(), &player.into(), &Forum::Whispers);
    let pair = world.roster.get(bot).zip(world.roster.get(player));
    let is_far = pair.is_some_and(|(bot, player)| !bot.hears(player, world.settings.earshot));
    Envelope {
        is_whisper: whispers.is_some_and(|talk| talk.is_in_session(world.tick, &world.settings))
            || (is_far && channel.is_none()),
        ..Envelope::new(player, Some(bot), None, channel)
    }
}
