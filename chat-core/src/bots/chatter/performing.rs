//! Says the lines of scripts as they fall due, unless something has interrupted the script.

use crate::bots::saying;
use crate::message::{Output, Say};
use crate::quick_chat::PhraseBook;
use crate::world::WorldState;
use crate::world::ears::{Owner, Remark};
use crate::world::performance::{Performance, PlannedLine};
use crate::world::roster::Actor;

/// Says the lines that are due, and returns how many it said.
pub(crate) fn perform(world: &mut WorldState, book: &PhraseBook, outputs: &mut Vec<Output>) -> u64 {
    let mut said_count = 0;
    while let Some(performances) = world.chatter.performances.take_due(world.tick) {
        for mut performance in performances {
            let line = performance.lines.pop_front();
            // A reload may have taken the phrase out of the book.
            let line = line.filter(|line| book.can_decode(line.answer.line.quick_chat.as_ref()));
            if line
                .and_then(|line| say(line, &performance, world, outputs))
                .is_some()
            {
                said_count += 1;
                world.chatter.performances.add(performance);
            }
        }
    }
    said_count
}

/// Says one line. Returns `None` if the script must stop.
fn say(
    line: PlannedLine,
    performance: &Performance,
    world: &mut WorldState,
    outputs: &mut Vec<Output>,
) -> Option<()> {
    let bot = world
        .roster
        .still_on(&line.bot)
        .filter(|bot| bot.is_bot())?;
    let addressee = match &line.addressee {
        Some(visit) => Some(world.roster.still_on(visit)?),
        None => None,
    };
    let stage = &performance.stage;
    let mut ears = stage.ears(bot, world);
    let is_unwelcome = addressee.is_some_and(|other| world.memory.are_estranged(bot, other));
    if ears.is_empty() || is_unwelcome || must_give_way(bot, &ears, performance, world) {
        return None;
    }
    if let Some(player) = addressee.filter(|actor| !actor.is_bot()) {
        ears.contains(&Owner::of(&player.id, &stage.forum))
            .then_some(())?;
        // Only the addressed player may answer this remark.
        ears = vec![Owner::Player(player.id.clone())];
    }
    let shown = Say {
        channel: stage.channel.clone(),
        ..line
            .answer
            .shown(&bot.id, addressee.map(Actor::id), world.tick)
    };
    let gesture = saying::emote(line.emote.as_ref(), &shown, bot, world);
    outputs.push(Output::Say(shown));
    outputs.extend(gesture.map(Output::Action));
    let remark = Remark {
        bot: line.bot.id,
        answer: line.answer,
        tick: world.tick,
        forum: stage.forum.clone(),
    };
    for owner in ears {
        world.chatter.ears.touch(owner, world.tick).last_remark = Some(remark.clone());
    }
    Some(())
}

/// Whether a player has spoken since the script started, or the bot has had a line to answer.
fn must_give_way(
    bot: &Actor,
    ears: &[Owner],
    performance: &Performance,
    world: &WorldState,
) -> bool {
    let started_at = Some(performance.started_at);
    let mut ears = ears
        .iter()
        .filter_map(|owner| world.chatter.ears.get(owner));
    world.outbox.pacing.answered_at(&bot.id) > started_at
        || ears.any(|ear| ear.yielded_until >= started_at)
}
