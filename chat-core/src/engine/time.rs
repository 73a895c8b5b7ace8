//! Lets ticks pass, and takes from the outbox what falls due.

use super::Engine;
use crate::bots;
use crate::message::Output;
use crate::world::WorldState;
use crate::world::outbox::Outbox;

pub(super) fn advance(engine: &mut Engine, tick_count: u64) -> Vec<Output> {
    let traces = engine.world.outbox.traces.drain(..);
    let mut outputs: Vec<_> = traces.map(|trace| Output::Trace(trace.into())).collect();
    let end = engine.world.tick.saturating_add(tick_count);
    while engine.world.tick < end {
        send_immediate(&mut engine.world, &mut outputs);
        let patrol_turn = engine
            .content
            .scripted_npcs()
            .next_timed_turn(&engine.world);
        send_replies_until(
            engine,
            patrol_turn.map_or(end, |tick| tick.min(end)),
            &mut outputs,
        );
        let world = &mut engine.world;
        if !world.memory.errands.is_empty() {
            bots::end_finished_errands(world, engine.content.reference().entities(), &mut outputs);
        }
        if patrol_turn == Some(world.tick) {
            engine
                .content
                .scripted_npcs()
                .move_patrols(world.tick, world);
            let room = Outbox::MAX_IMMEDIATE_COUNT.saturating_sub(outputs.len());
            outputs.extend(world.outbox.immediate.drain(..).take(room));
        }
    }
    outputs
}

/// What was done still counts for a player who has left, but nobody is there to hear of it.
fn send_immediate(world: &mut WorldState, outputs: &mut Vec<Output>) {
    let is_unheard =
        |output: &Output| matches!(output, Output::Say(say) if world.roster.get(&say.to).is_none());
    let immediate = std::mem::take(&mut world.outbox.immediate);
    outputs.extend(immediate.into_iter().filter(|output| !is_unheard(output)));
}

fn send_replies_until(engine: &mut Engine, end: u64, outputs: &mut Vec<Output>) {
    let Engine { world, stats, .. } = engine;
    while let Some((tick, replies)) = world.outbox.take_due(end) {
        world.move_to(tick);
        for reply in replies {
            if bots::say(reply, world, outputs) {
                stats.replies += 1;
            } else {
                stats.dropped += 1;
            }
        }
    }
    world.move_to(end);
}
