//! What one bot remembers of one player, from visit to visit.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::venue::Forum;

/// Beyond this many notes, the one that was written longest ago is dropped.
const MAX_NOTE_COUNT: usize = 24;
/// A longer value is not remembered.
const MAX_NOTE_BYTES: usize = 200;
const MAX_REGARD: i8 = 10;
/// Beyond this many channels, the regard that was earned in the stalest is dropped.
const MAX_FORUM_COUNT: usize = 8;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Acquaintance {
    pub bot: SmolStr,
    pub sessions: u32,
    pub ignoring: bool,
    /// How well the bot thinks of the player from nearby chat. It is negative for a player who has been rude.
    #[serde(default, skip_serializing_if = "is_zero")]
    regard: i8,
    /// What channels and whispers add to `regard`, the latest last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    private_regard: Vec<(Forum, i8)>,
    /// The latest last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notes: Vec<Note>,
}

/// A name, its value, and where the bot learnt it. A value is an id, a number or a pack's text, never text
/// that the player typed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Note(
    SmolStr,
    SmolStr,
    #[serde(default, skip_serializing_if = "Forum::is_nearby")] Forum,
);

impl Acquaintance {
    pub fn new(bot: &SmolStr) -> Self {
        Self {
            bot: bot.clone(),
            ..Self::default()
        }
    }

    pub fn note(&self, name: &str, forum: &Forum) -> Option<&str> {
        let (_, value) = self.notes(forum).rfind(|(known, _)| *known == name)?;
        Some(value)
    }

    /// The names and values that may be used in a forum. Of two with one name, the later counts.
    pub fn notes(&self, forum: &Forum) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        let usable = self.notes.iter().filter(|note| forum.may_use(&note.2));
        usable.map(|Note(name, value, _)| (name.as_str(), value.as_str()))
    }

    /// Writes a note, or erases it everywhere if `value` is `None`.
    pub fn write_note(&mut self, name: SmolStr, value: Option<SmolStr>, forum: &Forum) {
        let is_outdated = |origin: &Forum| value.is_none() || origin.may_use(forum);
        self.notes
            .retain(|Note(known, _, origin)| *known != name || !is_outdated(origin));
        if let Some(value) = value.filter(|value| value.len() <= MAX_NOTE_BYTES) {
            push_within(
                &mut self.notes,
                Note(name, value, forum.clone()),
                MAX_NOTE_COUNT,
            );
        }
    }

    pub fn regard(&self, forum: &Forum) -> i8 {
        let earned = self.private_regard.iter();
        let usable = earned.filter(|(origin, _)| forum.may_use(origin));
        usable.fold(self.regard, |sum, (_, part)| add_regard(sum, *part))
    }

    pub fn change_regard(&mut self, change: i8, forum: &Forum) {
        if forum.is_nearby() {
            self.regard = add_regard(self.regard, change);
        } else if change != 0 {
            let earned = &mut self.private_regard;
            let earlier = earned.extract_if(.., |(origin, _)| origin == forum).next();
            let regard = add_regard(earlier.map_or(0, |(_, regard)| regard), change);
            push_within(earned, (forum.clone(), regard), MAX_FORUM_COUNT);
        }
    }
}

fn add_regard(regard: i8, change: i8) -> i8 {
    regard.saturating_add(change).clamp(-MAX_REGARD, MAX_REGARD)
}

fn push_within<T>(list: &mut Vec<T>, item: T, limit: usize) {
    list.drain(..(list.len() + 1).saturating_sub(limit));
    list.reserve_exact(1);
    list.push(item);
}

fn is_zero(number: &i8) -> bool {
    *number == 0
}
