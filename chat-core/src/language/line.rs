//! A line's words, and the things that they name.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::normaliser::Tokens;
use super::tagger::Tag;

#[derive(Debug, Clone, Default)]
pub(crate) struct TaggedLine {
    pub tokens: Tokens,
    /// Left to right.
    pub tags: Vec<Tag>,
}

impl TaggedLine {
    pub fn whole(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    /// The tokens without question marks.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter(|token| *token != "?")
    }

    /// Some of the tokens as a model sees them, with a placeholder such as `{skill}` for each entity.
    pub fn tagged(&self, mut range: Range<usize>) -> impl Iterator<Item = &str> {
        let first = self
            .tags
            .partition_point(|tag| tag.tokens.start < range.start);
        let mut tags = &self.tags[first..];
        std::iter::from_fn(move || {
            let index = range.next()?;
            match tags {
                [tag, rest @ ..] if tag.tokens.start == index => {
                    tags = rest;
                    range.start = tag.tokens.end;
                    Some(tag.placeholder.as_str())
                }
                _ => self.tokens.get(index),
            }
        })
    }

    /// Like `tagged`, after a word that every line has. A model with a few broad labels needs it, to learn how
    /// common each label is.
    pub fn with_bias(&self, range: Range<usize>) -> impl Iterator<Item = &str> {
        ["^|~^^~||"].into_iter().chain(self.tagged(range))
    }

    /// The first entity of a type, preferring one that does not follow a word such as "not" or "from".
    pub fn first(&self, kind: &str) -> Option<&Tag> {
        let of_kind = self.tags.iter().filter(|tag| tag.kind == kind);
        of_kind.min_by_key(|tag| tag.is_passed_over)
    }

    pub fn names_any(&self, kinds: &[impl AsRef<str>]) -> bool {
        kinds.iter().any(|kind| self.first(kind.as_ref()).is_some())
    }

    /// The entities other than numbers.
    pub fn things(&self) -> impl DoubleEndedIterator<Item = &Tag> {
        self.tags.iter().filter(|tag| tag.is_thing())
    }

    pub fn is_tagged(&self, token: usize) -> bool {
        self.tags.iter().any(|tag| tag.tokens.contains(&token))
    }

    /// Adds a tag, in place of any over the same tokens.
    pub fn insert(&mut self, tag: Tag) {
        self.tags.retain(|other| other.tokens != tag.tokens);
        let is_before = |other: &Tag| other.tokens.start < tag.tokens.start;
        let index = self.tags.partition_point(is_before);
        self.tags.insert(index, tag);
    }

    /// Becomes a copy of part of another line.
    pub fn copy_part(&mut self, line: &Self, part: Range<usize>) {
        self.tokens.copy_part(&line.tokens, part.clone());
        let is_inside = |tag: &&Tag| tag.tokens.is_empty() || part.contains(&tag.tokens.start);
        let shift = |index: usize| index.clamp(part.start, part.end) - part.start;
        let shifted = |tag: &Tag| Tag {
            tokens: shift(tag.tokens.start)..shift(tag.tokens.end),
            ..tag.clone()
        };
        self.tags.clear();
        self.tags
            .extend(line.tags.iter().filter(is_inside).map(shifted));
    }

    /// A hash that is equal for lines with the same words.
    pub fn fingerprint(&self) -> u64 {
        hash_of(self.words())
    }
}

pub(crate) fn hash_of<'a>(words: impl Iterator<Item = &'a str>) -> u64 {
    words.fold(0, |hash, word| xxh3_64_with_seed(word.as_bytes(), hash))
}
