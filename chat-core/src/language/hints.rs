//! Everyday words that stand for an entity once the intent is known: "mine" in "where can i mine".

use smol_str::SmolStr;

use super::Utterance;
use super::entities::Entities;
use super::normaliser::Normaliser;
use super::runs::Runs;
use super::tagger::Tag;

/// Enough for "swords or bows?".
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

    /// Adds the hinted entities of a type that the line is about, unless it names one of those.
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
                // Past the last token, it stands in for none of them.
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
