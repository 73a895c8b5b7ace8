//! Starts and ends errands.

use smol_str::SmolStr;

use crate::language::entities::{Entities, LOCATION};
use crate::message::{Action, Fact, Output};
use crate::world::WorldState;
use crate::world::errands::{Errand, Errands, STOP};
use crate::world::outbox::PlannedAction;
use crate::world::roster::Actor;

/// Starts or ends the bot's errand, according to an action that has just been sent to the host.
pub(super) fn record(
    action: &PlannedAction,
    bot: &SmolStr,
    player: &SmolStr,
    errands: &mut Errands,
) {
    if action.is_errand {
        let place = match action.args.get("place") {
            Some(Fact::Text(place)) => Some(place.into()),
            _ => None,
        };
        let errand = Errand {
            player: player.clone(),
            action: action.name.clone(),
            place,
        };
        errands.start(bot, errand);
    } else if action.name == STOP {
        errands.end(bot);
    }
}

/// Ends the errands in which the bot has arrived, one of the two has left, or one ignores the other. In the
/// last case, the host is sent a `stop` action.
pub(crate) fn end_finished_errands(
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
        let is_estranged = world.memory.are_estranged(bot, player);
        if is_estranged && world.host.allow(bot, STOP) {
            outputs.push(Output::Action(Action {
                tick: world.tick,
                from: id.to_string(),
                to: player.id.to_string(),
                action: STOP.into(),
                args: Default::default(),
                key: None,
            }));
        }
        let has_arrived = |place: &SmolStr| is_at(place, bot, world, entities);
        if is_estranged || errand.place.as_ref().is_some_and(has_arrived) {
            finished.push(id.clone());
        }
    }
    for bot in finished {
        world.memory.errands.end(&bot);
    }
}

fn is_at(place: &str, bot: &Actor, world: &WorldState, entities: &Entities) -> bool {
    let Some(place) = entities.find(LOCATION, place) else {
        return bot.room() == Some(place);
    };
    let room = bot.room().and_then(|room| entities.find(LOCATION, room));
    let distance = bot.tile.zip(place.tile).map(|(a, b)| a.distance(b));
    room.is_some_and(|room| room.id == place.id)
        || distance.is_some_and(|distance| distance <= world.settings.at_place_distance)
}
