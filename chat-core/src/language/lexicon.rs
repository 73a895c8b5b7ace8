//! From text to tagged tokens: everything before the model.

use std::sync::Arc;

use botchat_model::Example;
use smol_str::SmolStr;
use xxhash_rust::xxh3::xxh3_64;

use super::Utterance;
use super::entities::{Entities, FIRST_NAME};
use super::feeling::Feeling;
use super::grammar::Grammar;
use super::hints::Hints;
use super::normaliser::{Normaliser, Spellings, WordTables};
use super::runs::Runs;
use super::tagger::Tagger;

/// A line and the intent that it means.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labelled {
    /// The intent.
    pub intent: SmolStr,
    /// The line as written, perhaps with placeholders.
    pub text: String,
}

impl Labelled {
    /// Labels a line.
    pub fn new(intent: &str, text: impl Into<String>) -> Self {
        Self {
            intent: intent.into(),
            text: text.into(),
        }
    }
}

pub(crate) struct Lexicon {
    pub normaliser: Normaliser,
    pub tagger: Tagger,
    pub entities: Arc<Entities>,
    pub hints: Hints,
    pub grammar: Grammar,
    pub(super) cues: Runs<Feeling>,
}

impl Lexicon {
    /// Also returns each example as the model will see it.
    pub fn new(
        tables: &WordTables,
        entities: &Arc<Entities>,
        examples: &[Labelled],
    ) -> (Self, Vec<Example>) {
        let mut lexicon = Self::before_examples(tables, entities, &spellings(entities, examples));
        let prepared = lexicon.learn_words(examples);
        (lexicon, prepared)
    }

    /// A lexicon that does not yet know which words are everyday ones.
    pub fn before_examples(
        tables: &WordTables,
        entities: &Arc<Entities>,
        spellings: &Spellings,
    ) -> Self {
        let normaliser = Normaliser::new(tables, spellings);
        let tagger = Tagger::new(entities.clone(), tables, &normaliser);
        let hints = Hints::new(entities, &normaliser);
        let cues = tables.cues.iter();
        let cues = cues.map(|(text, feeling)| (text.as_str(), *feeling));
        Self {
            grammar: Grammar::new(&tables.grammar, &normaliser),
            cues: Runs::new(cues, &normaliser),
            normaliser,
            tagger,
            entities: entities.clone(),
            hints,
        }
    }

    /// Counts the words of the examples. Returns each example as the model will see it.
    pub fn learn_words(&mut self, examples: &[Labelled]) -> Vec<Example> {
        let mut utterance = Utterance::default();
        let mut prepared = Vec::with_capacity(examples.len());
        for example in examples {
            // Every word of an example is a training word, and those are never typos.
            self.read_example(&example.text, false, &mut utterance);
            let mut tokens = String::with_capacity(example.text.len() + 8);
            let intent_bit = intent_bit(&example.intent);
            for token in utterance.tagged() {
                self.tagger.count_example_word(token, intent_bit);
                tokens.extend([if tokens.is_empty() { "" } else { " " }, token]);
            }
            prepared.push(Example::new(example.intent.as_str(), tokens));
        }
        // "my name is tom" must not stop "tom over here" from being a call to Tom.
        let first_names = self.entities.kind(FIRST_NAME).into_iter();
        for name in first_names.flat_map(|kind| &kind.entities) {
            self.tagger.keep_rare(&name.id);
        }
        prepared
    }

    /// Normalises and tags a line of chat.
    pub fn read(&self, text: &str, utterance: &mut Utterance) {
        self.normaliser.normalise(text, &mut utterance.tokens);
        self.tagger
            .tag(&utterance.tokens, true, &mut utterance.tags);
        self.grammar.mark_passed_over(utterance);
        utterance.clear_manner();
    }

    /// Normalises and tags a line that may have placeholders.
    pub fn read_example(&self, text: &str, allow_typos: bool, utterance: &mut Utterance) {
        self.normaliser.normalise_example(
            text,
            |name| self.entities.placeholder(name),
            &mut utterance.tokens,
        );
        self.tagger
            .tag(&utterance.tokens, allow_typos, &mut utterance.tags);
    }

    /// Whether a folded word is too common in chat to be taken for somebody's name.
    pub fn is_everyday(&self, word: &str) -> bool {
        self.tagger.is_everyday(word) || self.normaliser.is_slang(word)
    }

    /// Whether a word outside any entity is rare, or is not one that such lines have: "cooking", in a
    /// question about levels in a game with no such skill.
    pub fn has_stray_word(&self, utterance: &Utterance) -> bool {
        let intent_bit = intent_bit(&utterance.intent);
        let is_expected =
            |word| self.normaliser.is_slang(word) || self.tagger.is_usual_in(word, intent_bit);
        utterance
            .tagged()
            .any(|word| word.starts_with(char::is_alphabetic) && !is_expected(word))
    }

    /// Whether a word outside any entity is in no pack.
    pub fn has_unfamiliar_word(&self, utterance: &Utterance) -> bool {
        utterance
            .tagged()
            .any(|word| word.starts_with(char::is_alphabetic) && !self.tagger.knows(word))
    }
}

pub(crate) fn spellings(entities: &Entities, examples: &[Labelled]) -> Spellings {
    let all_entities = entities.kinds.iter().flat_map(|kind| &kind.entities);
    let names = all_entities.flat_map(|entity| entity.names());
    let texts = examples.iter().map(|example| example.text.as_str());
    Spellings::count(texts.chain(names))
}

/// Intents that share a bit pool their words, which only makes fewer of them stray.
fn intent_bit(intent: &str) -> u128 {
    1 << (xxh3_64(intent.as_bytes()) % 128)
}
