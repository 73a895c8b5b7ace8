//! Classifies what a player wants of a scripted NPC, in whatever words they put it.

use std::ops::Range;

use super::manner::Sorter;
use super::tagger::Tag;
use super::{Lexicon, Utterance};
use crate::text::slug;

/// What a player wants of an NPC. These are the labels in `*.aims.toml`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Aim {
    Give,
    /// The player refuses to give.
    Keep,
    Accuse,
    Confront,
    Examine,
    Hello,
    Goodbye,
    Yes,
    No,
    Retry,
    /// The line is meant for other players.
    Crowd,
    #[default]
    Other,
}

/// The placeholder that the model sees in place of a name from the story.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Item,
    Person,
    Clue,
}

/// The likeliest aim of a line.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Guess {
    pub aim: Aim,
    pub confidence: f32,
}

impl Aim {
    pub const BY_NAME: [(&str, Self); 12] = [
        ("give", Self::Give),
        ("keep", Self::Keep),
        ("accuse", Self::Accuse),
        ("confront", Self::Confront),
        ("examine", Self::Examine),
        ("hello", Self::Hello),
        ("goodbye", Self::Goodbye),
        ("yes", Self::Yes),
        ("no", Self::No),
        ("retry", Self::Retry),
        ("crowd", Self::Crowd),
        ("other", Self::Other),
    ];

    pub fn named(name: &str) -> Option<Self> {
        let found = Self::BY_NAME.iter().find(|(known, _)| *known == name);
        found.map(|(_, aim)| *aim)
    }
}

impl Mark {
    fn name(self) -> &'static str {
        match self {
            Self::Item => "item",
            Self::Person => "person",
            Self::Clue => "clue",
        }
    }
}

/// Reads an example, which has `{item}`, `{person}` and `{clue}` where a line would have names.
pub(crate) fn read_example(text: &str, lexicon: &Lexicon, utterance: &mut Utterance) {
    let placeholder = |name: &str| match slug(name).as_str() {
        "item" => Some("{item}"),
        "person" => Some("{person}"),
        "clue" => Some("{clue}"),
        _ => None,
    };
    let tokens = &mut utterance.tokens;
    lexicon
        .normaliser
        .normalise_example(text, placeholder, tokens);
    utterance.tags.clear();
}

/// Returns the likeliest aim of a line. `names` gives the token ranges that name something from the story,
/// from left to right.
pub(crate) fn guess(
    model: &Sorter,
    text: &str,
    names: impl Iterator<Item = (Range<usize>, Mark)>,
    lexicon: &Lexicon,
) -> Guess {
    let mut utterance = Utterance::default();
    lexicon.normaliser.normalise(text, &mut utterance.tokens);
    let tags = names.map(|(tokens, mark)| Tag::over(tokens, mark.name(), ""));
    utterance.tags.extend(tags);
    let (label, confidence) = model.predict(&mut utterance, lexicon);
    Guess {
        aim: Aim::named(&label).unwrap_or_default(),
        confidence,
    }
}
