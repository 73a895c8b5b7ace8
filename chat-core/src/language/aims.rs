//! Classifies what a player wants of a scripted NPC, in whatever words they put it.

use std::ops::Range;

use super::candidates::{Evidence, Ranker};
use super::catalogue::Catalogue;
use super::intent::Intents;
use super::lexicon::Lexicon;
use super::line::TaggedLine;
use super::reading::Reading;
use super::tagger::Tag;
use crate::text::slug;

/// At this confidence an aim is acted on, or the player is asked to confirm it if it cannot be undone.
pub(crate) const LIKELY_CONFIDENCE: f32 = 0.4;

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
    /// The player offers help, or asks what the NPC wants.
    Task,
    /// The player wants to know more of what the NPC has just said.
    FollowUp,
    /// The player asks the NPC outright whether it is guilty.
    Challenge,
    /// The player wants to read their clues again.
    Clues,
    Thanks,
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
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Guess {
    pub aim: Aim,
    pub confidence: f32,
}

impl Aim {
    pub const BY_NAME: [(&str, Self); 17] = [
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
        ("task", Self::Task),
        ("follow_up", Self::FollowUp),
        ("challenge", Self::Challenge),
        ("clues", Self::Clues),
        ("thanks", Self::Thanks),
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
pub(crate) fn read_example(text: &str, lexicon: &Lexicon, line: &mut TaggedLine) {
    let placeholder = |name: &str| match slug(name).as_str() {
        "item" => Some("{item}"),
        "person" => Some("{person}"),
        "clue" => Some("{clue}"),
        _ => None,
    };
    lexicon
        .normaliser
        .normalise_example(text, placeholder, &mut line.tokens);
    line.tags.clear();
}

/// The catalogue of aims. It is missing if the packs have no examples of them.
#[derive(Default)]
pub(crate) struct Aims(pub Option<(Catalogue, Intents)>);

impl Aims {
    /// Returns the likeliest aim of a line. `names` gives the token ranges that name something from the story,
    /// from left to right.
    pub fn guess(
        &self,
        text: &str,
        names: impl Iterator<Item = (Range<usize>, Mark)>,
        lexicon: &Lexicon,
    ) -> Guess {
        let Some((catalogue, intents)) = &self.0 else {
            return Guess::default();
        };
        let mut reading = Reading::default();
        lexicon.normaliser.normalise(text, &mut reading.line.tokens);
        let tags = names.map(|(tokens, mark)| Tag::over(tokens, mark.name(), ""));
        reading.line.tags.extend(tags);
        reading.weigh(catalogue, &lexicon.grammar);
        let ranker = Ranker {
            catalogue,
            intents,
            lexicon,
        };
        let evidence = Evidence {
            threshold: LIKELY_CONFIDENCE,
            ..Evidence::default()
        };
        let guess_among = |spans| {
            let meaning = ranker.rank_among(&reading, spans, evidence);
            Guess {
                aim: Aim::named(&meaning.name).unwrap_or_default(),
                confidence: meaning.confidence,
            }
        };
        // A deed cannot be undone, so the whole line must speak for it, and not just one clause.
        let whole = guess_among(reading.spans().get(..1).unwrap_or_default());
        let is_settled = whole.aim != Aim::Other && whole.confidence >= LIKELY_CONFIDENCE;
        let clauses = reading.clauses().chunks(1).filter(|_| !is_settled);
        let harmless = clauses.map(guess_among).filter(|guess| {
            matches!(
                guess.aim,
                Aim::Task | Aim::FollowUp | Aim::Goodbye | Aim::No
            )
        });
        let surest = harmless.max_by(|a, b| a.confidence.total_cmp(&b.confidence));
        surest
            .filter(|guess| guess.confidence >= LIKELY_CONFIDENCE)
            .unwrap_or(whole)
    }
}
