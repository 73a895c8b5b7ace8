//! Writes the traces that hosts ask for.

use smol_str::SmolStr;

use crate::message::{ErrorCode, EventError, GameEvent, Trace};
use crate::routing::{Reason, Turn};
use crate::rules::Reference;
use crate::world::WorldState;
use crate::world::outbox::Outbox;

pub(super) fn check_room(is_traced: bool, world: &WorldState) -> Result<(), EventError> {
    let limit = Outbox::MAX_TRACE_COUNT;
    if is_traced && world.outbox.traces.len() >= limit {
        return Err(EventError::new(
            ErrorCode::Limit,
            format!("at most {limit} lines a tick can be traced"),
        ));
    }
    Ok(())
}

/// Starts a trace with what was said and, if the classifier has a part in the answer, how it was understood.
pub(super) fn start(
    turn: &Turn,
    is_classified: bool,
    reference: Reference,
    world: &WorldState,
) -> Trace {
    let mut trace = Trace {
        from: turn.envelope.from.into(),
        text: turn.stimulus.text().unwrap_or_default().into(),
        channel: turn.envelope.channel.map(String::from),
        ..Trace::default()
    };
    if is_classified {
        let (language, threshold) = (reference.language, world.settings.threshold);
        let utterance = language.utterance(turn.reading, turn.guess.clone(), &[], threshold);
        language.describe(&utterance, threshold, &mut trace);
    }
    trace
}

/// Traces an event that happened to a bot. `told` is the name of the script that the event started, or the
/// reason why none did.
pub(super) fn bots_event(event: &GameEvent, told: Result<SmolStr, Reason>, world: &mut WorldState) {
    let trace = Trace {
        from: event.actor.clone(),
        channel: event.channel.clone(),
        intent: told.as_deref().unwrap_or(&event.event).into(),
        bot: told.is_ok().then(|| event.actor.clone()),
        ..Trace::default()
    };
    finish(trace, &told.err().unwrap_or(Reason::SpeaksFirst), world);
}

pub(super) fn finish(mut trace: Trace, reason: &Reason, world: &mut WorldState) {
    trace.reason = reason.to_string();
    if *reason == Reason::ForNpc {
        trace.due = Some(world.next_tick());
    }
    if let Some(hold) = trace
        .model
        .as_ref()
        .and_then(|it| world.outbox.hold_mut(&it.id))
    {
        hold.trace = Some(trace.clone().into());
    }
    world.outbox.traces.push(trace);
}
