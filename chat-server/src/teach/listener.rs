//! Follows each player's talk with one world's bots, and hands the review what went badly.

use std::collections::HashMap;
use std::sync::Arc;

use botchat_core::message::Say;
use botchat_core::tooling::{Heard, HeardLine, Verdict};
use botchat_core::{Engine, Output, Utterance};

use super::review::{Cause, Review, hash, speaker_hash, words_of};
use crate::store::misses::{Miss, MissChange, Said, Voice};

const MAX_REPLY_COUNT: usize = 3;
const SWEEP_TICKS: u64 = 100;
/// How many more talks than actors there may be, before those of absent players are dropped.
const MAX_ABSENT_COUNT: usize = 1000;
/// The intent of a line that a language model wrote.
const SPEAK: &str = "speak";

pub(crate) struct Listener {
    review: Arc<Review>,
    world: Arc<str>,
    /// By player.
    talks: HashMap<String, Talk>,
    swept_at: u64,
}

#[derive(Default)]
struct Talk {
    active_at: u64,
    /// The player has told of grief, danger or despair. Whatever follows may be about that, wherever it is said.
    is_grave: bool,
    last: Option<Exchange>,
}

/// A player's line, and the replies to it.
struct Exchange {
    channel: Option<String>,
    is_whisper: bool,
    text: String,
    verdict: Verdict,
    is_withheld: bool,
    /// The exchange before it, in the same place.
    earlier: Vec<Said>,
    replies: Vec<Said>,
    /// The player's next line.
    next: Option<Said>,
    causes: u8,
    is_counted: bool,
}

impl Listener {
    pub fn new(review: Arc<Review>, world: Arc<str>, engine: &mut Engine) -> Self {
        engine.keep_heard_lines();
        Self {
            review,
            world,
            talks: HashMap::new(),
            swept_at: 0,
        }
    }

    /// Call it after each chat event and each tick, with the outputs.
    pub fn follow(&mut self, engine: &mut Engine, outputs: &[Output]) {
        for line in engine.take_heard_lines() {
            self.hear_line(line, engine);
        }
        for output in outputs {
            if let Output::Say(say) = output {
                self.hear_reply(say, engine);
            }
        }
        if engine.tick_count().abs_diff(self.swept_at) >= SWEEP_TICKS {
            self.swept_at = engine.tick_count();
            self.talks.retain(|_, talk| !talk.is_over(engine));
        }
        if self.talks.len() > engine.actor_count() + MAX_ABSENT_COUNT {
            self.talks
                .retain(|player, _| engine.actor(player).is_some());
        }
    }

    /// Drops what it holds of a player in memory.
    pub fn forget(&mut self, player: &str) {
        self.talks.remove(player);
    }

    fn hear_line(&mut self, line: HeardLine, engine: &Engine) {
        let speaker = speaker_hash(&self.world, &line.player);
        let talk = self.talks.entry(line.player).or_default();
        if talk.is_over(engine) {
            *talk = Talk::default();
        }
        talk.active_at = engine.tick_count();
        talk.is_grave |= matches!(line.heard, Heard::Grave);
        let last = talk.last.take();
        let Heard::Plain {
            text,
            verdict,
            is_withheld,
        } = line.heard
        else {
            return;
        };
        if talk.is_grave || (line.is_whisper && !self.review.retention.keeps_whispers) {
            return;
        }
        let mut last = last.filter(|it| it.is_in(&line.channel, line.is_whisper));
        let exchange = talk.last.insert(Exchange {
            channel: line.channel,
            is_whisper: line.is_whisper,
            text,
            verdict,
            is_withheld,
            earlier: last.as_ref().map(Exchange::as_context).unwrap_or_default(),
            replies: Vec::new(),
            next: None,
            causes: 0,
            is_counted: false,
        });
        // A complaint is about the line before it, so that is the one to teach.
        if let Some(last) = last.as_mut().filter(|last| !last.is_reaction()) {
            last.next = exchange.as_context().pop();
            match verdict {
                Verdict::Correction => last.causes |= Cause::Corrected as u8,
                Verdict::Complaint => last.causes |= Cause::Complaint as u8,
                Verdict::Understood | Verdict::Unsure => {}
            }
            last.report(speaker, &self.review, engine);
        }
        if verdict == Verdict::Unsure {
            exchange.causes = Cause::Unsure as u8;
            exchange.report(speaker, &self.review, engine);
        }
    }

    fn hear_reply(&mut self, say: &Say, engine: &Engine) {
        let talk = self.talks.get_mut(&say.to).filter(|_| say.npc.is_none());
        let Some(last) = talk.and_then(|talk| talk.last.as_mut()) else {
            return;
        };
        if !last.is_in(&say.channel, say.private) || last.replies.len() == MAX_REPLY_COUNT {
            return;
        }
        let mut by = Voice::Bot;
        if say.intent == SPEAK && last.verdict == Verdict::Unsure {
            by = Voice::Model;
            last.causes |= Cause::Model as u8;
        }
        let text = engine.without_players(&say.text);
        last.replies.push(Said { by, text });
        last.report(speaker_hash(&self.world, &say.to), &self.review, engine);
    }
}

impl Talk {
    fn is_over(&self, engine: &Engine) -> bool {
        let settings = engine.settings();
        let gap = settings.session_gap_ms.div_ceil(settings.tick_ms);
        engine.tick_count().abs_diff(self.active_at) >= gap.into()
    }
}

impl Exchange {
    fn is_in(&self, channel: &Option<String>, is_whisper: bool) -> bool {
        self.channel == *channel && self.is_whisper == is_whisper
    }

    fn is_reaction(&self) -> bool {
        matches!(self.verdict, Verdict::Correction | Verdict::Complaint)
    }

    fn lines(&self) -> impl Iterator<Item = Said> {
        let (by, text) = (Voice::Player, self.text.clone());
        [Said { by, text }].into_iter().chain(self.replies.clone())
    }

    /// A line that the screen doubts is not worth storing just to explain another.
    fn as_context(&self) -> Vec<Said> {
        self.lines().filter(|_| !self.is_withheld).collect()
    }

    /// Stores it as it now stands, if it went badly.
    fn report(&mut self, speaker: i64, review: &Review, engine: &Engine) {
        if self.causes == 0 {
            return;
        }
        let mut utterance = Utterance::default();
        engine.content().understand(&self.text, &mut utterance);
        let words = words_of(&utterance);
        if words.is_empty() {
            return;
        }
        let earlier = self.earlier.iter().cloned();
        review.change(MissChange::Note(Miss {
            line: hash(&words),
            speaker,
            is_whisper: self.is_whisper,
            text: self.text.clone(),
            count: (!self.is_counted).into(),
            causes: self.causes,
            is_withheld: self.is_withheld,
            intent: utterance.top_intent().into(),
            confidence: utterance.confidence(),
            talk: earlier
                .chain(self.lines())
                .chain(self.next.clone())
                .collect(),
        }));
        self.is_counted = true;
    }
}
