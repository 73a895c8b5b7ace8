//! Lets ticks pass, and takes from the outbox what falls due.

use std::borrow::Cow;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Engine, outcomes};
use crate::bots;
use crate::language::markup::escaped;
use crate::message::Output;
use crate::world::WorldState;
use crate::world::outbox::Outbox;

/// The most work that one tick event does on chatter and patrols, counted in players looked at and NPCs
/// moved, so that skipping a week is quick. Beyond it, both are suspended for the event's remaining ticks.
const MAX_STEP_COUNT: usize = 200_000;

pub(super) fn advance(engine: &mut Engine, tick_count: u64) -> Vec<Output> {
    let mut outputs = Vec::new();
    send_reports(&mut engine.world.outbox, &mut outputs);
    for arrival in bots::arrivals(&engine.world, engine.content.reference().entities()) {
        // It fails only if the player has gone, and then there is nobody to tell.
        let _ = outcomes::end(engine, &arrival);
    }
    let start = engine.world.tick;
    let end = start.saturating_add(tick_count);
    let mut step_count = 0;
    while engine.world.tick < end {
        let is_first = engine.world.tick == start;
        let count_before = outputs.len();
        send_immediate(&mut engine.world, end, &mut outputs);
        let world = &engine.world;
        let has_room = step_count < MAX_STEP_COUNT && outputs.len() < Outbox::MAX_IMMEDIATE_COUNT;
        let patrol_turn = engine
            .content
            .scripted_npcs()
            .next_timed_turn(world)
            .filter(|_| has_room);
        let may_chatter = has_room
            && world.settings.chatter > 0.0
            && !world.settings.muted
            && world.roster.player_count() > 0;
        let stop = if may_chatter || !world.chatter.performances.is_empty() {
            world.next_tick()
        } else {
            patrol_turn.map_or(end, |tick| tick.min(end))
        };
        send_replies_until(engine, stop, &mut outputs);

        let Engine {
            content,
            world,
            random,
            stats,
            ..
        } = engine;
        // Within one event, only a reply can change how an errand stands.
        if is_first || outputs.len() > count_before {
            bots::end_pointless_errands(world, content.reference().entities(), &mut outputs);
        }
        stats.replies += bots::perform(world, &content.book, &mut outputs);
        if may_chatter {
            let mut random = side_stream(random, world.tick);
            step_count += 1 + content.bots().prompt_chatter(world, &mut random);
            send_reports(&mut world.outbox, &mut outputs);
        }
        if patrol_turn == Some(world.tick) {
            content.scripted_npcs().move_patrols(world.tick, world);
            step_count += content.script.movers.len();
            outputs.append(&mut world.outbox.immediate);
        }
    }
    if end > start {
        engine.world.send_overdue_payments(&mut outputs);
    }
    for output in &mut outputs {
        if let Output::Say(say) = output
            && say.quick_chat.is_none()
            && let Cow::Owned(text) = escaped(&say.text, engine.world.settings.markup)
        {
            say.text = text;
        }
    }
    outputs
}

/// Returns a separate random stream for one tick's chatter, so that passing time does not change what bots
/// answer.
fn side_stream(random: &ChaCha8Rng, tick: u64) -> ChaCha8Rng {
    let mut stream = ChaCha8Rng::from_seed(random.get_seed());
    stream.set_stream(tick);
    stream
}

fn send_reports(outbox: &mut Outbox, outputs: &mut Vec<Output>) {
    let traces = outbox.traces.drain(..);
    outputs.extend(traces.map(|trace| Output::Trace(trace.into())));
    let unanswered = outbox.unanswered.drain(..);
    outputs.extend(unanswered.map(|line| Output::Unanswered(line.into())));
}

/// Sends the outputs that have no delay. `end` is the tick at which the host will get them.
fn send_immediate(world: &mut WorldState, end: u64, outputs: &mut Vec<Output>) {
    for output in std::mem::take(&mut world.outbox.immediate) {
        match output {
            Output::Action(action) if action.key.is_some() => {
                world.send_payment(action, end, outputs)
            }
            // A player who has left still gets their trades and progress, but lines said to them are dropped.
            Output::Say(say) if world.roster.get(&say.to).is_none() => {}
            output => outputs.push(output),
        }
    }
}

fn send_replies_until(engine: &mut Engine, end: u64, outputs: &mut Vec<Output>) {
    let Engine { world, stats, .. } = engine;
    while let Some((tick, replies)) = world.outbox.take_due(end) {
        world.move_to(tick);
        for mut reply in replies {
            let trace = bots::trace_of_timeout(&mut reply, world);
            outputs.extend(trace.map(|trace| Output::Trace(trace.into())));
            let busy_until = world.outbox.pacing.continues_until(&reply.bot.id, tick);
            if reply.answer.line.is_silence() {
                continue;
            } else if let Some(end) =
                busy_until.filter(|end| !reply.is_continuation && *end < u64::MAX)
            {
                world.outbox.delay_until(end + 1, reply);
            } else if bots::say(reply, world, outputs) {
                stats.replies += 1;
            } else {
                stats.dropped += 1;
            }
        }
    }
    world.move_to(end);
}
