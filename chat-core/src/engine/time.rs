//! Lets ticks pass, and takes from the outbox what falls due.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::Engine;
use crate::bots;
use crate::message::Output;
use crate::world::WorldState;
use crate::world::outbox::Outbox;

/// How many ticks and players one event looks at for chatter, so that skipping a week is quick.
const MAX_CHATTER_STEPS: usize = 500_000;

pub(super) fn advance(engine: &mut Engine, tick_count: u64) -> Vec<Output> {
    let mut outputs = Vec::new();
    send_reports(&mut engine.world.outbox, &mut outputs);
    let end = engine.world.tick.saturating_add(tick_count);
    let mut chatter_steps = 0;
    while engine.world.tick < end {
        send_immediate(&mut engine.world, &mut outputs);
        let world = &engine.world;
        let patrol_turn = engine.content.scripted_npcs().next_timed_turn(world);
        let may_chatter = world.settings.chatter > 0.0
            && !world.settings.muted
            && world.roster.has_players()
            && chatter_steps < MAX_CHATTER_STEPS
            && outputs.len() < Outbox::MAX_IMMEDIATE_COUNT;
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
        stats.replies += bots::perform(world, &content.book, &mut outputs);
        if may_chatter {
            chatter_steps += 1 + content
                .bots()
                .prompt_chatter(world, &mut side_stream(random, world.tick));
            send_reports(&mut world.outbox, &mut outputs);
        }
        if !world.memory.errands.is_empty() {
            bots::end_finished_errands(world, content.reference().entities(), &mut outputs);
        }
        if patrol_turn == Some(world.tick) {
            content.scripted_npcs().move_patrols(world.tick, world);
            let room = Outbox::MAX_IMMEDIATE_COUNT.saturating_sub(outputs.len());
            outputs.extend(world.outbox.immediate.drain(..).take(room));
        }
    }
    outputs
}

/// Random numbers for one tick's chatter, so that passing time does not change what bots answer.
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
