//! Everyday words that stand for an entity once the intent is known: "mine" in "where can i mine".

use smol_str::SmolStr;

use super::Utterance;
use super::entities::Entities;
use super::normaliser::Normaliser;
use super::runs::Runs;
use super::tagger::Tag;

/// The most entities that hints add to a line. Two are enough for "swords or bows?".
const MAX_HINTED_COUNT: usize = 2;

pub(crate) struct Hints(Runs<Tag>);

impl Hints {
    pub fn new(entities: &Entities, normaliser: &Normaliser) -> Self {
        let mut hints = Vec::new();
        for kind in &entities.kinds {
            for entity in &kind.entities {
                let meaning = || Tag::unspoken(&kind.name, &entity.id);
                hints.extend(entity.hints.iter().map(|hint| (hint.as_str(), meaning())));
            }
        }
        Self(Runs::new(hints, normaliser))
    }

    /// Tags the entities that the line hints at, for the first type in `about` that has a hint. Does nothing
    /// if the line already names an entity of one of those types.
    pub fn apply(&self, utterance: &mut Utterance, about: &[SmolStr]) {
        let Utterance { tokens, tags, .. } = utterance;
        if about.is_empty() || tags.iter().any(|tag| about.contains(&tag.kind)) {
            return;
        }
        let hinted = || self.0.find(tokens).map(|(_, tag)| tag);
        let Some(kind) = about
            .iter()
            .find(|kind| hinted().any(|tag| tag.kind == **kind))
        else {
            return;
        };
        let named_count = tags.len();
        for tag in hinted().filter(|tag| tag.kind == *kind) {
            let added = &tags[named_count..];
            if added.len() < MAX_HINTED_COUNT && added.iter().all(|other| other.id != tag.id) {
                // The tag's range is empty and past the end, so that its placeholder replaces no token.
                tags.push(Tag {
                    tokens: tokens.len()..tokens.len(),
                    ..tag.clone()
                });
            }
        }
    }

    /// Whether the line's first word hints at an entity of this type.
    pub fn opens_with(&self, kind: &str, utterance: &Utterance) -> bool {
        let found = self.0.find(&utterance.tokens);
        let mut at_start = found.take_while(|(place, _)| place.start == 0);
        at_start.any(|(_, tag)| tag.kind == kind)
    }
}
