//! Everyday words that stand for an entity once the intent is known: "mine" in "where can i mine".

use ahash::AHashMap;
use smol_str::SmolStr;

use super::Utterance;
use crate::language::entities::Entities;
use crate::language::normaliser::{Normaliser, Tokens};
use crate::language::tagger::Tag;

/// By first word: all of a hint's words, and what they mean.
pub(crate) struct Hints(AHashMap<String, Vec<(Vec<String>, Tag)>>);

impl Hints {
    pub fn new(entities: &Entities, normaliser: &Normaliser) -> Self {
        let mut hints = AHashMap::<_, Vec<_>>::new();
        let mut tokens = Tokens::default();
        for kind in &entities.kinds {
            for entity in &kind.entities {
                for hint in &entity.hints {
                    normaliser.normalise(hint, &mut tokens);
                    let words: Vec<_> = tokens.iter().map(String::from).collect();
                    let Some(first) = words.first().cloned() else {
                        continue;
                    };
                    hints
                        .entry(first)
                        .or_default()
                        .push((words, Tag::unspoken(&kind.name, &entity.id)));
                }
            }
        }
        Self(hints)
    }

    /// Adds the first hinted entity of a type that the line is about, unless it names one of those.
    pub fn apply(&self, utterance: &mut Utterance, about: &[SmolStr]) {
        if about.is_empty() || utterance.tags.iter().any(|tag| about.contains(&tag.kind)) {
            return;
        }
        let tokens = &utterance.tokens;
        let mut candidates = tokens
            .iter()
            .filter_map(|token| self.0.get(token))
            .flatten();
        let found =
            candidates.find(|(words, tag)| about.contains(&tag.kind) && tokens.contains_run(words));
        if let Some((_, tag)) = found {
            // Past the last token, it stands in for none of them.
            utterance.tags.push(Tag {
                tokens: tokens.len()..tokens.len(),
                ..tag.clone()
            });
        }
    }
}
