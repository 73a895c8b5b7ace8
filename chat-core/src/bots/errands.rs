//! Starts and ends errands and groups.

use smol_str::SmolStr;

use crate::language::entities::{Entities, LOCATION};
use crate::message::{Action, ActionEnded, Fact, Output};
use crate::world::WorldState;
use crate::world::errands::{Errand, LEAVE_GROUP, STOP, starts_group};
use crate::world::memory::Memory;
use crate::world::outbox::PlannedAction;
use crate::world::roster::Actor;

/// Starts or ends the bot's errand or group, according to an action that has just been sent to the host.
pub(super) fn record(action: &PlannedAction, bot: &SmolStr, player: &SmolStr, memory: &mut Memory) {
    let errand = Errand {
        player: player.clone(),
        action: action.name.clone(),
        place: match action.args.get("place") {
            Some(Fact::Text(place)) => Some(place.into()),
            _ => None,
        },
    };
    match action.name.as_str() {
        name if starts_group(name) => memory.groups.start(bot, errand),
        _ if action.is_errand => memory.errands.start(bot, errand),
        STOP => memory.errands.end(bot),
        LEAVE_GROUP => memory.groups.end(bot),
        _ => {}
    }
}

/// Stops each of the player's errands at once and without a word, except that of the bot that is answering.
pub(super) fn stop_others(answering: &str, player: &str, world: &mut WorldState) {
    let bots = world.memory.errands.bots_of(player);
    let others: Vec<_> = bots.filter(|bot| *bot != answering).cloned().collect();
    for bot in others {
        let stop = world.roster.get(&bot);
        if let Some(stop) = stop.and_then(|bot| stop_for(bot, player, world.next_tick(), world)) {
            world.outbox.immediate.push(stop);
            world.memory.errands.end(&bot);
        }
    }
}

/// Returns an event for each bot that has reached the place of its errand.
pub(crate) fn arrivals(world: &WorldState, entities: &Entities) -> Vec<ActionEnded> {
    let errands = world.memory.errands.iter();
    let arrived = errands.filter(|(bot, errand)| has_arrived(bot, errand, world, entities));
    arrived
        .map(|(bot, errand)| ActionEnded::new(bot.clone(), errand.action.clone()).reason("arrived"))
        .collect()
}

/// Ends the errands in which the bot is already at the place, one of the two has left, or one ignores the other. In
/// the last case, the host is sent a `stop` action.
pub(crate) fn end_pointless_errands(
    world: &mut WorldState,
    entities: &Entities,
    outputs: &mut Vec<Output>,
) {
    let mut finished = Vec::new();
    for (id, errand) in world.memory.errands.iter() {
        let (Some(bot), Some(player)) = (world.roster.get(id), world.roster.get(&errand.player))
        else {
            finished.push(id.clone());
            continue;
        };
        if world.memory.are_estranged(bot, player) {
            outputs.extend(stop_for(bot, &player.id, world.tick, world));
            finished.push(id.clone());
        } else if has_arrived(id, errand, world, entities) {
            finished.push(id.clone());
        }
    }
    for bot in finished {
        world.memory.errands.end(&bot);
    }
}

fn stop_for(bot: &Actor, player: &str, tick: u64, world: &WorldState) -> Option<Output> {
    world.host.allow(bot, STOP).then(|| {
        Output::Action(Action {
            tick,
            from: bot.id.to_string(),
            to: player.into(),
            action: STOP.into(),
            args: Default::default(),
            key: None,
        })
    })
}

fn has_arrived(bot: &str, errand: &Errand, world: &WorldState, entities: &Entities) -> bool {
    let (Some(place), Some(bot)) = (&errand.place, world.roster.get(bot)) else {
        return false;
    };
    let Some(place) = entities.find(LOCATION, place) else {
        return bot.room() == Some(place);
    };
    let room = bot.room().and_then(|room| entities.find(LOCATION, room));
    let distance = bot.tile.zip(place.tile).map(|(a, b)| a.distance(b));
    room.is_some_and(|room| room.id == place.id)
        || distance.is_some_and(|distance| distance <= world.settings.at_place_distance)
}
