//! Everyday words that stand for an entity once the intent is known: "mine" in "where can i mine".

use std::ops::Range;

use smol_str::SmolStr;

use super::entities::Entities;
use super::line::TaggedLine;
use super::normaliser::Normaliser;
use super::runs::Runs;
use super::tagger::Tag;

pub(crate) struct Hints {
    words: Runs<Tag>,
    passing_over: Runs,
}

impl Hints {
    pub fn new(entities: &Entities, passing_over: &[String], normaliser: &Normaliser) -> Self {
        let mut hints = Vec::new();
        for kind in &entities.kinds {
            for entity in &kind.entities {
                let meaning = || Tag::unspoken(&kind.name, &entity.id);
                hints.extend(entity.hints.iter().map(|hint| (hint.as_str(), meaning())));
            }
        }
        // Of the hints that start at one word, "iron ore" must come before "iron".
        hints.sort_by_key(|(hint, _)| std::cmp::Reverse(hint.split(' ').count()));
        Self {
            words: Runs::new(hints, normaliser),
            passing_over: Runs::plain(passing_over, normaliser),
        }
    }

    /// Returns the entities that the line hints at, for the first type in `about` that has a hint. A hint after
    /// a word such as "not" does not count.
    pub fn of<'a>(
        &'a self,
        line: &'a TaggedLine,
        about: &'a [SmolStr],
    ) -> impl Iterator<Item = (Range<usize>, &'a Tag)> {
        let is_meant = |(place, _): &(Range<usize>, _)| {
            !self
                .passing_over
                .places(&line.tokens)
                .any(|word| word.end == place.start)
        };
        let hinted = move || self.words.find(&line.tokens).filter(is_meant);
        let kind = about
            .iter()
            .find(|kind| hinted().any(|(_, tag)| tag.kind == **kind));
        kind.into_iter()
            .flat_map(move |kind| hinted().filter(move |(_, tag)| tag.kind == *kind))
    }

    /// Tags those entities, unless the line already names one of a type in `about`.
    pub fn apply(&self, line: &mut TaggedLine, about: &[SmolStr]) {
        if about.is_empty() || line.names_any(about) {
            return;
        }
        let mut hinted = self.of(line, about).map(|(_, tag)| tag);
        let first = hinted.next();
        // Two are enough for "swords or bows?".
        let second = hinted.find(|tag| Some(*tag) != first);
        let tags = [first, second].map(Option::<&Tag>::cloned);
        drop(hinted);
        // The range is empty and past the end, so that the tag's placeholder replaces no token.
        let tokens = line.tokens.len()..line.tokens.len();
        let placed = |tag| Tag {
            tokens: tokens.clone(),
            ..tag
        };
        line.tags.extend(tags.into_iter().flatten().map(placed));
    }

    /// Whether the line's first word hints at an entity of this type.
    pub fn opens_with(&self, kind: &str, line: &TaggedLine) -> bool {
        let found = self.words.find(&line.tokens);
        let mut at_start = found.take_while(|(place, _)| place.start == 0);
        at_start.any(|(_, tag)| tag.kind == kind)
    }
}
