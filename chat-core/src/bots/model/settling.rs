//! Ends the wait for a model: the bot says either the model's answer or its own reply.

use super::vetting::Vetting;
use crate::bots::Bots;
use crate::message::{ErrorCode, EventError, Speak, Trace, TracedModel, TracedReply};
use crate::world::WorldState;
use crate::world::conversation::Answer;
use crate::world::outbox::{Hold, Waiting};
use crate::world::pacing;

impl Bots<'_> {
    /// Takes a `speak` event that `answers` a held reply. Returns whether the answer passed the checks.
    pub fn settle(
        self,
        event: &Speak,
        id: &str,
        world: &mut WorldState,
    ) -> Result<bool, EventError> {
        let is_its = world
            .outbox
            .held(id)
            .is_some_and(|it| it.bot.id == event.from);
        let Some((mut reply, hold)) = is_its.then(|| world.outbox.release(id)).flatten() else {
            let message = "the bot is no longer waiting for that answer";
            return Err(EventError::new(ErrorCode::Invalid, message));
        };
        let forum = reply.forum.of_memory(reply.is_private);
        let player = reply.addressee.as_ref().map_or("", |visit| &visit.id);
        let vetted = match (world.roster.still_on(&reply.bot), &event.failure) {
            (None, _) => Err("the bot has left".into()),
            (_, Some(failure)) => Err(format!("there was no answer: {failure}")),
            (Some(bot), None) => {
                let vetting = Vetting {
                    bots: self,
                    world,
                    bot,
                    player,
                    grounds: &hold.grounds,
                    talk: world.transcripts.get(player, &reply.bot, forum),
                };
                let vetted = vetting.vet(&event.text);
                vetted.map_err(|objection| format!("it was refused, as {objection}"))
            }
        };
        let is_accepted = vetted.is_ok();
        let mut due = hold.booked_for;
        let verdict = match vetted {
            Ok((answer, action)) => {
                let typing = pacing::delay(&answer.line, 1, &world.settings);
                due = hold.asked_at.saturating_add(typing);
                reply.answer = Answer {
                    fingerprint: reply.answer.fingerprint,
                    ..answer
                };
                (reply.action, reply.emote, reply.is_filler) = (action, None, false);
                "it passed the checks".into()
            }
            Err(cause) => cause,
        };
        if is_accepted && let Some(player) = &reply.addressee {
            let talk =
                (world.memory).conversation_mut(&reply.bot.id, &player.id, forum, &world.settings);
            talk.miss_count = 0;
        }
        let waited_ms = (world.tick - hold.asked_at).saturating_mul(world.settings.tick_ms.into());
        let outcome = TracedModel {
            answer: event.failure.is_none().then(|| event.text.clone()),
            verdict: Some(verdict),
            accepted: is_accepted,
            took_ms: Some(event.took_ms.unwrap_or(waited_ms)),
            ..TracedModel::default()
        };
        requeue(reply, hold, due, outcome, world);
        Ok(is_accepted)
    }
}

/// Stops waiting, because the player has said more. If the model gets the new line too, its one answer will do
/// for both. Otherwise the bot says its own reply first.
pub(super) fn give_up_on(id: &str, is_asked_again: bool, world: &mut WorldState) {
    if let Some((mut reply, hold)) = world.outbox.release(id) {
        if is_asked_again {
            reply.answer.line = Default::default();
        }
        let due = hold.booked_for;
        requeue(
            reply,
            hold,
            due,
            ended("the player spoke again before it came"),
            world,
        );
    }
}

/// Returns the final trace of a reply whose wait has run out, if its line was traced.
pub(crate) fn trace_of_timeout(reply: &mut Waiting, world: &WorldState) -> Option<Trace> {
    let trace = reply
        .hold
        .take()?
        .trace
        .filter(|_| world.settings.llm_wait_ms() > 0)?;
    Some(finished(
        *trace,
        reply,
        world.tick,
        ended("there was no answer in time"),
    ))
}

fn ended(verdict: &str) -> TracedModel {
    TracedModel {
        verdict: Some(verdict.into()),
        ..TracedModel::default()
    }
}

fn requeue(reply: Waiting, hold: Hold, due: u64, outcome: TracedModel, world: &mut WorldState) {
    let due = due.max(world.next_tick());
    let outbox = &mut world.outbox;
    outbox
        .pacing
        .rebook(&reply.bot.id, hold.booked_for, &reply.answer.line, due);
    let trace = hold
        .trace
        .map(|trace| finished(*trace, &reply, due, outcome));
    outbox.add_traces(Vec::from_iter(trace));
    // It answers an earlier line than any other reply of that tick can.
    outbox.delayed.entry(due).or_default().insert(0, reply);
}

fn finished(mut trace: Trace, reply: &Waiting, tick: u64, outcome: TracedModel) -> Trace {
    let asked = trace.model.take().unwrap_or_default();
    let is_silent = reply.answer.line.is_silence();
    if outcome.accepted || is_silent {
        trace.candidates.iter_mut().for_each(|it| it.chosen = false);
    }
    let from = reply.bot.id.to_string();
    trace.due = (!is_silent).then_some(tick);
    trace.replies = Vec::from_iter(trace.due.map(|tick| TracedReply { from, tick }));
    trace.model = Some(TracedModel {
        id: asked.id,
        brief: asked.brief,
        ..outcome
    });
    trace
}
