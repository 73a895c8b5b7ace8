//! Matches typed words to the names of bots, players and NPCs alike.

use super::matching::{Matcher, Words};
use crate::text::{fold, words};

/// A shorter piece of a name is too likely to be something else.
const MIN_PART_BYTES: usize = 3;
const MIN_START_BYTES: usize = 2;

/// How well typed words fit a name. The variants are ordered from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum NameFit {
    Whole,
    Id,
    Start,
    Part,
    Misspelt,
}

/// Returns the keys under which a name is indexed: the whole name first, then its parts. All are folded and
/// have no spaces.
pub(crate) fn lookup_keys(name: &str) -> Vec<(String, NameFit)> {
    let name = fold(name);
    let whole: String = words(&name).collect();
    // Players call Zed99 "zed".
    let parts = words(&name).flat_map(|word| {
        let letters = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
        [Some(word), (letters != word).then_some(letters)]
    });
    let is_usable = |part: &&str| {
        part.len() >= MIN_PART_BYTES && *part != whole && part.contains(char::is_alphabetic)
    };
    let mut keys = vec![(whole.clone(), NameFit::Whole)];
    keys.extend(
        parts
            .flatten()
            .filter(is_usable)
            .map(|part| (part.into(), NameFit::Part)),
    );
    keys
}

/// Every name of one character, normalised.
pub(crate) struct Names {
    /// Its name, then its nicknames.
    pub spoken: Vec<Words>,
    pub id: Words,
}

/// Words that are meant as a name, as in "talk to the old wiz".
pub(crate) struct TypedName<'a> {
    matcher: Matcher<'a>,
    words: &'a [String],
    joined: String,
    /// The words are not all everyday words, so they may match a piece of a name. This keeps "me" from
    /// matching the start of "merchant".
    pub is_rare: bool,
}

impl<'a> TypedName<'a> {
    /// Returns `None` if there are no words.
    pub fn new(words: &'a [String], matcher: Matcher<'a>) -> Option<Self> {
        let joined = words.join(" ");
        let is_rare = joined.len() >= MIN_START_BYTES
            && !words.iter().all(|word| matcher.lexicon.is_everyday(word));
        (!words.is_empty()).then_some(Self {
            matcher,
            words,
            joined,
            is_rare,
        })
    }

    pub fn fit(&self, names: &Names) -> Option<NameFit> {
        let mut spoken = names.spoken.iter();
        let is_start_of = |name: &Words| name.join(" ").starts_with(&self.joined);
        let is_part_of = |name: &Words| name.join(" ").contains(&self.joined);
        let is_misspelling_of = |name: &Words| self.matcher.has_run_like(name, self.words);
        if spoken.clone().any(|name| name == self.words) {
            Some(NameFit::Whole)
        } else if names.id == self.words {
            Some(NameFit::Id)
        } else if self.is_rare && spoken.clone().any(is_start_of) {
            Some(NameFit::Start)
        } else if self.is_rare && spoken.clone().chain([&names.id]).any(is_part_of) {
            Some(NameFit::Part)
        } else {
            spoken.any(is_misspelling_of).then_some(NameFit::Misspelt)
        }
    }
}
