//! Has the chosen bot think of a reply to each part of a line.

use rand_chacha::ChaCha8Rng;
use smol_str::format_smolstr;

use super::committing::Answered;
use super::inference::Inference;
use super::model::{self, Standing};
use super::reading::{Part, Reader};
use super::thinking::{Heard, Thought, resume};
use super::{Bots, errands, trade};
use crate::language::parts::Treatment;
use crate::message::{Trace, TracedReply};
use crate::routing::{Call, Cue, Reason, Turn};
use crate::rules::Addressed;
use crate::world::WorldState;

impl Bots<'_> {
    pub fn reacts_to(self, event: &str) -> bool {
        self.triggers
            .contains_key(&format_smolstr!("event:{event}"))
    }

    /// Has the chosen bot answer. If the line is for a group, some other bots answer after it.
    pub fn answer(
        self,
        turn: &Turn,
        mut cue: Cue,
        world: &mut WorldState,
        random: &mut ChaCha8Rng,
        mut trace: Option<&mut Trace>,
    ) -> Answered {
        let language = self.reference.language;
        let intent = turn.guess.intent(world.settings.threshold);
        if language.intents.get(intent).ends_errand && turn.is_for_everyone(language) {
            errands::stop_others(&cue.bot.id, &cue.player.id, world);
        }
        if let Some(call) = cue.call.take() {
            return self.answer_call(turn, call, cue, world, random, trace);
        }
        let Some(chorus) = cue.chorus.take() else {
            return self.answer_alone(turn, &mut cue, world, random, trace);
        };
        let mut answered = self.answer_alone(turn, &mut cue, world, random, trace.as_deref_mut());
        let mut answer_count = usize::from(answered.due.is_some());
        for bot in chorus.others {
            let line_limit = world.settings.unaddressed_line_limit();
            cue.nearby_lines = world.lines_near(&cue.venue, line_limit);
            if answer_count >= chorus.answer_count || cue.nearby_lines.count >= line_limit {
                break;
            }
            cue.bot = bot;
            cue.follows = answered.due;
            let next = self.answer_alone(turn, &mut cue, world, random, trace.as_deref_mut());
            answer_count += usize::from(next.due.is_some());
            answered.add(next);
        }
        answered
    }

    /// Has the first bot that can help answer. The others leave no mark, even in the trace.
    fn answer_call(
        self,
        turn: &Turn,
        call: Call,
        mut cue: Cue,
        world: &mut WorldState,
        random: &mut ChaCha8Rng,
        mut trace: Option<&mut Trace>,
    ) -> Answered {
        let helpers = call.helpers.into_iter().map(|bot| (bot, true));
        for attempt in helpers.chain(call.refuser.map(|bot| (bot, false))) {
            (cue.bot, cue.is_call) = attempt;
            let mut draft = trace.as_deref().cloned();
            let answered = self.answer_alone(turn, &mut cue, world, random, draft.as_mut());
            if answered.due.is_some() || !cue.is_call {
                if let Some((trace, draft)) = trace.as_deref_mut().zip(draft) {
                    *trace = draft;
                }
                return answered;
            }
        }
        Answered::with_nothing(Reason::NobodyCanHelp)
    }

    fn answer_alone(
        self,
        turn: &Turn,
        cue: &mut Cue,
        world: &mut WorldState,
        random: &mut ChaCha8Rng,
        mut trace: Option<&mut Trace>,
    ) -> Answered {
        let mut answered = Answered::with_nothing(Reason::OneHasLeft);
        let (language, reading) = (self.reference.language, &*turn.reading);
        let leanings: Vec<_> = language.leanings(reading).cloned().collect();
        let mut parts = None;
        let mut bargain = None;
        let mut is_split = false;
        let mut standing = Standing::Unused;
        model::note_remark(cue, world);
        while let Some((bot, player)) = world
            .roster
            .get(&cue.bot.id)
            .zip(world.roster.get(&cue.player.id))
        {
            let mut conversation = resume(bot, player, cue.venue.memory_forum(), world);
            let mut inferences = Vec::new();
            if let Some(remark) = cue.remark.take() {
                inferences.push(Inference::AnswersChatter(remark.answer.intent.clone()));
                conversation.record_said(remark.answer, remark.tick);
            }
            let threshold = world.settings.threshold;
            let reader = Reader {
                language,
                reading,
                bot,
                threshold,
            };
            let parts = parts.get_or_insert_with(|| {
                let mut parts = reader.parts(turn, &conversation, trace.as_deref_mut());
                if cue.follows.is_none() {
                    let meanings: Vec<_> = parts.iter().map(|part| &part.meaning).collect();
                    bargain =
                        trade::bargain(turn, &meanings, &conversation, cue, self.reference, world);
                }
                // A bargain is about the whole line. A bot that answers after another answers only the main part.
                if bargain.is_some() || cue.follows.is_some() {
                    parts.drain(..parts.len() - 1);
                }
                is_split = parts.len() > 1;
                conversation.note_mood(reading.mood);
                if world.settings.refers_lines() && turn.stimulus.text().is_some() {
                    standing = Standing::of(reading, &conversation, &self.brief.checks);
                }
                parts.into_iter()
            });
            let Some(part) = parts.next() else { break };
            let may_refer = standing == Standing::Fit
                && bargain.is_none()
                && cue.addressed != Addressed::Nearby
                && answered.due.is_none();
            // A model answers the whole line, so no other part gets a reply of its own.
            let is_for_model = |main: &Part| main.meaning.confidence < world.settings.llm_threshold;
            let gives_way = may_refer
                && world.settings.llm_wait_ms() > 0
                && parts.as_slice().last().is_some_and(is_for_model);
            let is_answered = part.treatment == Treatment::Answer && !gives_way;
            let heard = Heard {
                stimulus: turn.stimulus,
                channel: turn.envelope.channel,
                utterance: reader.utterance(part, &mut conversation, &mut inferences),
                leanings: &leanings,
                bargain: bargain.as_ref(),
                is_answered,
                referable: (may_refer && parts.len() == 0).then_some(reading),
            };
            if let Some(trace) = trace
                .as_mut()
                .filter(|_| cue.follows.is_none() && turn.stimulus.text().is_some())
            {
                language.describe(&heard.utterance, threshold, trace);
            }
            let candidates = trace.as_mut().map(|trace| &mut trace.candidates);
            let candidates = candidates.filter(|_| is_answered && cue.follows.is_none());
            let Some(thought) = self.think(
                &heard,
                (conversation, inferences),
                cue,
                world,
                random,
                candidates,
            ) else {
                break;
            };
            if let Some(trace) = &mut trace {
                explain(&thought, is_split.then_some(&heard), cue, trace);
            }
            let has_acted = matches!(&thought.reply, Ok(reply) if reply.chosen.action.is_some());
            answered.add(self.commit(thought, &heard, cue, world));
            // The remaining parts are skipped, because a second action would undo the first.
            if has_acted || parts.len() == 0 {
                break;
            }
        }
        if let Some(text) = turn
            .stimulus
            .text()
            .filter(|_| standing != Standing::Unused)
        {
            let (is_answered, held) = (answered.due.is_some(), answered.referred.as_ref());
            model::note_line(
                text,
                standing,
                is_answered,
                held.map(|it| &*it.id),
                cue,
                world,
            );
        }
        if let Some((trace, asked)) = trace.zip(answered.referred.take()) {
            model::trace_wait(trace, asked);
        }
        answered
    }
}

/// Adds a thought to the trace. `part` is `None` if the thought is about the whole line.
fn explain(thought: &Thought, part: Option<&Heard>, cue: &Cue, trace: &mut Trace) {
    let due = thought.reply.as_ref().ok().map(|reply| reply.due);
    trace.due = due.or(trace.due);
    trace.replies.extend(due.map(|tick| TracedReply {
        from: cue.bot.id.to_string(),
        tick,
    }));
    if cue.follows.is_some() {
        let joins_in = due.map(|_| Inference::AnswersToo(cue.bot.id.clone()));
        return trace
            .context
            .extend(joins_in.as_ref().map(Inference::to_string));
    }
    trace.bot = Some(cue.bot.id.to_string());
    trace.intent = thought.reaction.intent.to_string();
    let part = part.map(|part| Inference::Part {
        words: part.utterance.tokens().collect::<Vec<_>>().join(" "),
        is_answered: part.is_answered,
    });
    let inferences = part.iter().chain(&thought.inferences);
    trace.context.extend(inferences.map(Inference::to_string));
}
