//! The last lines of each talk, word for word, for a language model. They are kept only while a model may be
//! asked, and are never stored.

use std::collections::VecDeque;

use smol_str::SmolStr;

use super::roster::Visit;
use super::venue::Forum;
use crate::message::settings::Settings;
use crate::ordered::{self, OrderedMap};

const MAX_LINE_COUNT: usize = 12;
const MAX_TALKS_PER_PLAYER: usize = 8;

/// Each player's talks, the latest last.
#[derive(Default)]
pub(crate) struct Transcripts(OrderedMap<SmolStr, Vec<Transcript>>);

/// The talk between a player and one bot, in one forum.
pub(crate) struct Transcript {
    bot: Visit,
    forum: Forum,
    active_at: u64,
    lines: VecDeque<Said>,
    /// The player's last line was left out, so the bot's reply to it is too.
    is_paused: bool,
    /// The id of the latest reply that was held for a model.
    pub held: Option<String>,
}

pub(crate) struct Said {
    pub is_by_bot: bool,
    pub text: String,
}

impl Transcripts {
    pub fn get(&self, player: &str, bot: &Visit, forum: &Forum) -> Option<&Transcript> {
        self.0.get(player)?.iter().find(|it| it.is_of(bot, forum))
    }

    /// Returns the talk, or starts one.
    pub fn open(
        &mut self,
        player: &SmolStr,
        bot: &Visit,
        forum: &Forum,
        tick: u64,
        settings: &Settings,
    ) -> &mut Transcript {
        let talks = ordered::touch_within(&mut self.0, player.clone(), settings.max_conversations);
        talks.retain(|talk| !talk.is_over(tick, settings));
        let earlier = talks.extract_if(.., |it| it.is_of(bot, forum)).next();
        talks.drain(..(talks.len() + 1).saturating_sub(MAX_TALKS_PER_PLAYER));
        let talk = talks.push_mut(earlier.unwrap_or_else(|| Transcript {
            bot: bot.clone(),
            forum: forum.clone(),
            active_at: tick,
            lines: VecDeque::new(),
            is_paused: false,
            held: None,
        }));
        talk.active_at = tick;
        talk
    }

    pub fn expire(&mut self, tick: u64, settings: &Settings) {
        ordered::expire(&mut self.0, |talks| {
            talks.iter().all(|talk| talk.is_over(tick, settings))
        });
    }

    pub fn leave(&mut self, player: &str) {
        self.0.remove(player);
    }
}

impl Transcript {
    /// Oldest first.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &Said> {
        self.lines.iter()
    }

    /// Adds a line of the player's, or with `None` notes that one was left out.
    pub fn add_heard(&mut self, text: Option<&str>) {
        self.is_paused = text.is_none();
        self.add(false, text.unwrap_or_default());
    }

    pub fn add_said(&mut self, text: &str) {
        self.add(true, text);
    }

    fn add(&mut self, is_by_bot: bool, text: &str) {
        if !self.is_paused {
            let surplus = (self.lines.len() + 1).saturating_sub(MAX_LINE_COUNT);
            self.lines.drain(..surplus);
            let text = text.into();
            self.lines.push_back(Said { is_by_bot, text });
        }
    }

    fn is_of(&self, bot: &Visit, forum: &Forum) -> bool {
        self.bot == *bot && self.forum == *forum
    }

    fn is_over(&self, tick: u64, settings: &Settings) -> bool {
        tick.saturating_sub(self.active_at) >= settings.ticks(settings.session_gap_ms)
    }
}
