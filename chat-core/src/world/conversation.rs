//! What one bot remembers of its talk with one player.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::topics::{Topic, Topics};
use super::trades::Deal;
use crate::language::Utterance;
use crate::language::expectation::{Expectation, Opening, Subject};
use crate::language::intent::{ANNOYED, GREET, Intents, is_specific};
use crate::language::line::TaggedLine;
use crate::language::screen::{Mood, Screening};
use crate::message::settings::Settings;
use crate::message::{EncodedPhrase, Say};

/// The intent of a line that the packs did not write.
pub(crate) const SPEAK: &str = "speak";
const TURN_COUNT: usize = 8;
const LEANING_COUNT: usize = 3;
/// How many repeats of an answered line are forgiven. Anyone may ask twice, and only a third time is rude.
const FORGIVEN_REPEATS: usize = 1;
/// Sending the same line `FLOOD_COUNT` times within `FLOOD_MS` is a flood, whatever the line says.
const FLOOD_COUNT: usize = 5;
const FLOOD_MS: u32 = 5000;
/// Two lines that come within this time may be halves of one.
const ONE_BREATH_MS: u32 = 3000;
const WARY_LINES: u8 = 2;
const WARY_LINES_AFTER_URGENT: u8 = 20;

/// The short-term memory of one bot and one player, nearby, on one channel or in whispers. It holds none of the player's text.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Conversation {
    turns: Vec<PastTurn>,
    #[serde(flatten)]
    pub(crate) topics: Topics,
    #[serde(flatten)]
    pub(crate) next: Expectation,
    pub(crate) last_line: Option<Line>,
    /// The offer on the table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) deal: Option<Box<Deal>>,
    /// How many of the player's lines in a row the bot has not understood.
    #[serde(default)]
    pub(crate) miss_count: u8,
    /// The player has told of real grief or distress in this session.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_grave: bool,
    /// For this many more lines, nothing counts as surely harmless, as it may refer to a line that was not.
    #[serde(default)]
    wary_line_count: u8,
    annoyance: u32,
    annoyed_at: u64,
    pub(crate) warned: bool,
    pub(crate) sessions: u32,
    pub(crate) active_at: u64,
}

/// One line, from either side.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PastTurn {
    intent: SmolStr,
    tick: u64,
    /// The fingerprint of the player's line. For a bot's turn, it is that of the line being answered.
    fingerprint: u32,
    by_bot: bool,
}

/// A line that a bot says.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Line {
    pub text: String,
    pub quick_chat: Option<EncodedPhrase>,
}

/// A reply, and what saying it means for the conversation.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub line: Line,
    pub intent: SmolStr,
    /// The fingerprint of the player's line that this answers.
    pub fingerprint: u32,
    pub question: Option<SmolStr>,
    pub follow_up: Option<SmolStr>,
    #[serde(default, skip_serializing_if = "Opening::is_empty")]
    pub opening: Opening,
    /// The entities that the bot's line names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub topics: Vec<Topic>,
}

impl Answer {
    /// A line that answers no line of a player's, and invites nothing.
    pub fn unprompted(line: Line, intent: &str) -> Self {
        Self {
            line,
            intent: intent.into(),
            fingerprint: 0,
            question: None,
            follow_up: None,
            opening: Opening::default(),
            topics: Vec::new(),
        }
    }

    /// Returns the line as the `Say` output that the host gets, set up for public chat.
    pub fn shown(&self, from: &str, to: Option<&str>, tick: u64) -> Say {
        Say {
            tick,
            from: from.into(),
            to: to.unwrap_or_default().into(),
            intent: self.intent.to_string(),
            text: self.line.text.clone(),
            quick_chat: self.line.quick_chat.clone(),
            channel: None,
            private: false,
            npc: None,
        }
    }
}

impl Line {
    /// A bot that waits for a language model may have nothing of its own to say.
    pub fn is_silence(&self) -> bool {
        self.text.is_empty()
    }

    pub fn is_question(&self) -> bool {
        self.text.ends_with('?')
    }
}

impl PastTurn {
    /// What the player meant, or what the bot answered.
    pub fn intent(&self) -> &str {
        &self.intent
    }

    /// Whether the bot said it.
    pub fn is_by_bot(&self) -> bool {
        self.by_bot
    }

    /// When it was said.
    pub fn tick(&self) -> u64 {
        self.tick
    }
}

impl Conversation {
    /// The last eight lines of this session, oldest first.
    pub fn turns(&self) -> &[PastTurn] {
        &self.turns
    }

    /// The id of the last entity of this type that either side named in this session.
    pub fn topic(&self, kind: &str) -> Option<&str> {
        self.topics()
            .find(|topic| topic.0 == kind)
            .map(|topic| topic.1)
    }

    /// The type and id of every topic.
    pub fn topics(&self) -> impl Iterator<Item = (&str, &str)> {
        self.topics
            .iter()
            .map(|(kind, id)| (kind.as_str(), id.as_str()))
    }

    /// 1 on a first meeting, and one more after each long gap.
    pub fn sessions(&self) -> u32 {
        self.sessions
    }

    /// The number of rude messages that the bot has not yet forgotten.
    pub fn annoyance(&self) -> u32 {
        self.annoyance
    }

    /// The name of the bot's last yes/no question, if the player has not moved on from it.
    pub fn question(&self) -> Option<&str> {
        self.next
            .question
            .as_ref()
            .map(|question| question.0.as_str())
    }

    pub(crate) fn awaits_answer(&self, tick: u64, settings: &Settings) -> bool {
        self.next
            .question
            .as_ref()
            .is_some_and(|(_, at)| tick.saturating_sub(*at) <= settings.ticks(settings.question_ms))
    }

    pub(crate) fn is_in_session(&self, tick: u64, settings: &Settings) -> bool {
        self.sessions > 0
            && tick.saturating_sub(self.active_at) < settings.ticks(settings.session_gap_ms)
    }

    /// Brings the conversation up to `tick`: annoyance fades, an old question expires, and a long gap starts
    /// a new session, whose number `next_session` gives.
    pub(crate) fn resume(
        &mut self,
        tick: u64,
        next_session: impl FnOnce() -> u32,
        settings: &Settings,
    ) {
        let forgotten = tick.saturating_sub(self.annoyed_at)
            / settings.ticks(settings.annoyance_fade_ms).max(1);
        if forgotten > 0 {
            self.annoyance = self
                .annoyance
                .saturating_sub(forgotten.try_into().unwrap_or(u32::MAX));
            self.annoyed_at = tick;
            self.warned = false;
        }
        if !self.is_in_session(tick, settings) {
            let Self {
                annoyance,
                annoyed_at,
                warned,
                ..
            } = *self;
            *self = Self {
                annoyance,
                annoyed_at,
                warned,
                sessions: next_session(),
                ..Self::default()
            };
        }
        if !self.awaits_answer(tick, settings) {
            self.next.question = None;
        }
        self.active_at = tick;
    }

    /// Whether a line may lean on an earlier one that was not harmless, as "right?" and "wish me luck" can.
    pub(crate) fn is_wary(&self) -> bool {
        self.wary_line_count > 0
    }

    /// Whether the player has lately told of despair or danger.
    pub(crate) fn is_in_crisis(&self) -> bool {
        self.wary_line_count > WARY_LINES
    }

    pub(crate) fn note_mood(&mut self, mood: Mood) {
        self.is_grave |= mood.feeling.needs_care();
        let wary_line_count = match mood.screening {
            _ if mood.feeling.is_urgent() => WARY_LINES_AFTER_URGENT,
            Screening::Suspect => WARY_LINES,
            _ => 0,
        };
        self.wary_line_count = wary_line_count.max(self.wary_line_count.saturating_sub(1));
    }

    /// Whether the player has only just called the bot by its name, and said no more.
    pub(crate) fn was_just_called(&self, settings: &Settings) -> bool {
        let last = self.turns.iter().rfind(|turn| !turn.by_bot);
        last.is_some_and(|turn| {
            let age = self.active_at.saturating_sub(turn.tick);
            turn.intent == GREET && turn.fingerprint == 0 && age <= settings.ticks(ONE_BREATH_MS)
        })
    }

    /// A public line between two whispers must not make the bot forget how grave the whispers were.
    pub(crate) fn keep_mood_of(&mut self, whispered: &Self) {
        self.is_grave |= whispered.is_grave;
        self.wary_line_count = self.wary_line_count.max(whispered.wary_line_count);
    }

    /// Whether the bot's last line was a question of any kind.
    pub(crate) fn has_asked(&self) -> bool {
        self.last_line.as_ref().is_some_and(Line::is_question)
    }

    /// Counts one more rude message, and returns the new total.
    pub(crate) fn take_offence(&mut self) -> u32 {
        self.annoyance = self.annoyance.saturating_add(1);
        self.annoyed_at = self.active_at;
        self.annoyance
    }

    /// `leanings` are the other meanings that the line might have had.
    pub(crate) fn record_heard(
        &mut self,
        intent: &SmolStr,
        utterance: &Utterance,
        leanings: &[SmolStr],
        intents: &Intents,
    ) {
        self.push(PastTurn {
            intent: intent.clone(),
            tick: self.active_at,
            fingerprint: utterance.line.fingerprint() as u32,
            by_bot: false,
        });
        let (name, traits) = (&utterance.meaning.name, intents.get(intent));
        let is_understood = is_specific(intent) || !utterance.theme().is_empty();
        let is_passing = is_specific(intent) && (traits.aside || traits.repeatable);
        // Topics are frozen while a question is open: a "yes" must accept what was offered, not something
        // that was mentioned since.
        if self.next.question.is_none() && !is_passing {
            let is_small_talk = !is_specific(intent) || !utterance.theme().is_empty();
            self.topics.age(
                if is_small_talk { &[] } else { &traits.about },
                is_small_talk,
            );
        }
        if self.next.question.is_none() {
            self.topics.update(named_in(&utterance.line));
        }
        let others = leanings.iter().filter(|other| *other != name);
        let meanings = [name]
            .into_iter()
            .chain(others)
            .take(LEANING_COUNT)
            .cloned();
        self.next.note_heard(intent, meanings.collect(), intents);
        self.miss_count = if is_understood {
            0
        } else {
            self.miss_count.saturating_add(1)
        };
    }

    pub(crate) fn record_said(&mut self, answer: Answer, tick: u64) {
        self.warned |= answer.intent == ANNOYED;
        self.push(PastTurn {
            intent: answer.intent,
            tick,
            fingerprint: answer.fingerprint,
            by_bot: true,
        });
        self.next.question = answer
            .question
            .map(|name| (name, tick))
            .or(self.next.question.take());
        self.next.subject = answer
            .follow_up
            .map(Subject::Asked)
            .or(self.next.subject.take());
        self.last_line = Some(answer.line);
        self.next.opening = answer.opening;
        self.topics.update(answer.topics);
        self.active_at = tick;
    }

    /// Whether the player keeps repeating a line that the bot has answered. Repeating an unanswered line is
    /// not rude.
    pub(crate) fn is_nagging(&self, fingerprint: u32, settings: &Settings) -> bool {
        let since = self
            .active_at
            .saturating_sub(settings.ticks(settings.question_ms));
        let answers = self
            .turns
            .iter()
            .filter(|turn| turn.by_bot && turn.fingerprint == fingerprint && turn.tick >= since);
        answers.count() > FORGIVEN_REPEATS
    }

    /// Whether the player has sent this line again and again, faster than any bot could answer.
    pub(crate) fn is_flooded(&self, fingerprint: u32, settings: &Settings) -> bool {
        let since = self.active_at.saturating_sub(settings.ticks(FLOOD_MS));
        let is_same = |turn: &&PastTurn| {
            !turn.by_bot && turn.fingerprint == fingerprint && turn.tick >= since
        };
        self.turns.iter().filter(is_same).count() >= FLOOD_COUNT
    }

    fn push(&mut self, turn: PastTurn) {
        self.turns
            .drain(..self.turns.len().saturating_sub(TURN_COUNT - 1));
        self.turns.reserve_exact(1);
        self.turns.push(turn);
    }
}

/// The first entity of each type in a line.
pub(crate) fn named_in(line: &TaggedLine) -> Vec<Topic> {
    let tags = line.tags.iter();
    let firsts = tags.filter(|tag| line.first(&tag.kind) == Some(tag));
    firsts
        .map(|tag| (tag.kind.clone(), tag.id.clone()))
        .collect()
}
