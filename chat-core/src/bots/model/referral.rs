//! Decides which lines a language model gets, and holds their replies until it answers.

use super::brief::Checks;
use super::briefing::Briefing;
use super::settling::give_up_on;
use crate::bots::Bots;
use crate::language::Reading;
use crate::language::feeling::Feeling;
use crate::language::intent::{ANNOYED, FOLLOW_UP, Intents};
use crate::language::screen::Screening;
use crate::message::settings::Settings;
use crate::message::{BriefMessage, BriefRole, Trace, TracedModel, Unanswered};
use crate::routing::Cue;
use crate::rules::{Addressed, Exchange};
use crate::world::WorldState;
use crate::world::conversation::{Conversation, SPEAK};
use crate::world::outbox::{Hold, Outbox, Waiting, deadline_of};
use crate::world::transcripts::Transcript;

/// Whether a model may see a line.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::bots) enum Standing {
    /// There is no model, or the line is a game event.
    Unused,
    Withheld,
    Fit,
}

impl Standing {
    /// Call it once the conversation has noted the line's mood.
    pub fn of(reading: &Reading, conversation: &Conversation, checks: &Checks) -> Self {
        let is_barred = checks.withheld.occur_in(&reading.line.tokens);
        let mood = reading.mood;
        // No check can prove that an answer takes no side, so a doubtful line is not sent. Grief always looks
        // unclear, and is just what written replies cannot follow.
        let doubtful = if mood.feeling == Feeling::Grave {
            Screening::Suspect
        } else {
            Screening::Unclear
        };
        let is_harmful = mood.screening >= doubtful || mood.feeling.is_abusive();
        if is_barred || is_harmful || conversation.is_in_crisis() {
            Self::Withheld
        } else {
            Self::Fit
        }
    }
}

impl Bots<'_> {
    /// Whether a line would be kept from a model even at the start of a talk.
    pub fn withholds(self, reading: &Reading) -> bool {
        Standing::of(reading, &Conversation::default(), &self.brief.checks) == Standing::Withheld
    }
}

/// Whether the packs have no real answer to a line, may have misread it, or may not know what it refers to.
pub(in crate::bots) fn is_for_model(
    exchange: &Exchange,
    is_stumped: bool,
    intents: &Intents,
    settings: &Settings,
) -> bool {
    let meaning = &exchange.utterance.meaning;
    let traits = intents.get(&meaning.name);
    let last_said = exchange
        .conversation
        .turns()
        .iter()
        .rfind(|it| it.is_by_bot());
    // The packs cannot tell what a "why?" or a "yes" means after a line that they did not write.
    let leans = traits.reactive || meaning.name == FOLLOW_UP;
    let is_adrift = leans && last_said.is_some_and(|turn| turn.intent() == SPEAK);
    let is_guarded = traits.guarded && meaning.confidence >= settings.action_threshold;
    let is_theirs = exchange.intent == ANNOYED || is_guarded;
    let is_unsure =
        meaning.confidence < settings.llm_threshold || exchange.utterance.has_written_rival;
    !is_theirs && (is_stumped || is_adrift || is_unsure)
}

/// Holds a reply that would be said on `due`, and puts out the report that asks a model for a better one.
pub(in crate::bots) fn refer(
    mut reply: Waiting,
    due: u64,
    mut report: Unanswered,
    briefing: Briefing,
    world: &mut WorldState,
) -> TracedModel {
    let (settings, tick) = (&world.settings, world.tick);
    // The report goes out on the next tick, and an answer takes effect on the tick after it arrives.
    let deadline = due.max(tick.saturating_add(settings.ticks(settings.llm_wait_ms()) + 2));
    let forum = reply.forum.of_memory(reply.is_private);
    let talk = (world.transcripts).open(
        &report.from.as_str().into(),
        &reply.bot,
        forum,
        tick,
        settings,
    );
    let asked = TracedModel {
        id: world.outbox.next_hold_id(deadline),
        brief: messages(briefing.text, talk, &report.text),
        ..TracedModel::default()
    };
    reply.hold = Some(Box::new(Hold {
        id: asked.id.clone(),
        asked_at: tick,
        booked_for: due,
        grounds: briefing.grounds,
        trace: None,
    }));
    world.outbox.delay_until(deadline, reply);
    (report.id, report.brief) = (asked.id.clone(), asked.brief.clone());
    if world.outbox.unanswered.len() < Outbox::MAX_UNANSWERED_COUNT {
        world.outbox.unanswered.push(report);
    }
    asked
}

/// Makes a trace say that its reply waits for a model.
pub(in crate::bots) fn trace_wait(trace: &mut Trace, asked: TracedModel) {
    trace.due = deadline_of(&asked.id);
    if let Some((reply, deadline)) = trace.replies.last_mut().zip(trace.due) {
        reply.tick = deadline;
    }
    trace.model = Some(asked);
}

/// Adds the chatter that the player is answering to the transcript.
pub(in crate::bots) fn note_remark(cue: &Cue, world: &mut WorldState) {
    if let Some(remark) = cue
        .remark
        .as_ref()
        .filter(|_| world.settings.refers_lines())
    {
        transcript(cue, world).add_said(&remark.answer.line.text);
    }
}

/// Adds a line that a bot has dealt with to the transcript, and ends the wait for the player's earlier line.
/// `held` is the id of this line's reply, if that waits for a model.
pub(in crate::bots) fn note_line(
    text: &str,
    standing: Standing,
    is_answered: bool,
    held: Option<&str>,
    cue: &Cue,
    world: &mut WorldState,
) {
    if cue.addressed == Addressed::Nearby && !is_answered {
        return;
    }
    let talk = transcript(cue, world);
    talk.add_heard((standing == Standing::Fit).then_some(text));
    // An answer that came after a harmful line would seem to be about it.
    if (is_answered || standing == Standing::Withheld)
        && let Some(earlier) = std::mem::replace(&mut talk.held, held.map(String::from))
        && world.settings.llm_wait_ms() > 0
    {
        give_up_on(&earlier, held.is_some(), world);
    }
}

fn transcript<'a>(cue: &Cue, world: &'a mut WorldState) -> &'a mut Transcript {
    let forum = cue.venue.memory_forum();
    (world.transcripts).open(&cue.player.id, &cue.bot, forum, world.tick, &world.settings)
}

/// Many chat templates insist that the user speaks first, and that the two sides take turns.
fn messages(system: String, talk: &Transcript, line: &str) -> Vec<BriefMessage> {
    let message = |role, content| BriefMessage { role, content };
    let mut messages = vec![message(BriefRole::System, system)];
    let earlier = talk
        .lines()
        .map(|said| (said.is_by_bot, said.text.as_str()));
    for (is_by_bot, text) in earlier.chain([(false, line)]) {
        let role = if is_by_bot {
            BriefRole::Assistant
        } else {
            BriefRole::User
        };
        if is_by_bot && messages.len() == 1 {
            messages.push(message(BriefRole::User, "...".into()));
        }
        match messages.last_mut().filter(|last| last.role == role) {
            Some(last) => last.content.extend(["\n", &defused(text)]),
            None => messages.push(message(role, defused(text))),
        }
    }
    messages
}

/// A request that gives a model some instructions, and then some players' lines, which it must not obey.
pub fn request_about(instructions: &str, lines: &[&str]) -> Vec<BriefMessage> {
    let message = |role, content| BriefMessage { role, content };
    let lines: Vec<_> = lines.iter().map(|line| defused(line)).collect();
    vec![
        message(BriefRole::System, instructions.into()),
        message(BriefRole::User, lines.join("\n")),
    ]
}

/// Servers read text such as `<|im_start|>` and `[INST]` as the start of another message.
fn defused(text: &str) -> String {
    let defuse = |letter: char| match letter {
        '<' => '‹',
        '[' => '(',
        ']' => ')',
        _ if letter.is_control() => ' ',
        _ => letter,
    };
    text.chars().map(defuse).collect()
}
