//! From text to tagged tokens: everything before the model.

use std::sync::Arc;

use botchat_model::Example;
use smol_str::SmolStr;
use xxhash_rust::xxh3::xxh3_64;

use super::entities::{Entities, FIRST_NAME};
use super::feeling::Feeling;
use super::grammar::Grammar;
use super::hints::Hints;
use super::line::TaggedLine;
use super::normaliser::{Normaliser, Spellings};
use super::runs::Runs;
use super::tables::WordTables;
use super::tagger::Tagger;
use super::terms::Terms;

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
    pub terms: Terms,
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
        let hints = Hints::new(entities, &tables.grammar.passing_over, &normaliser);
        let cues = tables.cues.iter();
        let cues = cues.map(|(text, feeling)| (text.as_str(), *feeling));
        Self {
            grammar: Grammar::new(tables, &normaliser),
            terms: Terms::new(tables, &normaliser),
            cues: Runs::new(cues, &normaliser),
            normaliser,
            tagger,
            entities: entities.clone(),
            hints,
        }
    }

    /// Counts the words of the examples. Returns each example as the model will see it.
    pub fn learn_words(&mut self, examples: &[Labelled]) -> Vec<Example> {
        let mut line = TaggedLine::default();
        let mut prepared = Vec::with_capacity(examples.len());
        for example in examples {
            // Every word of an example is a training word, and those are never typos.
            self.read_example(&example.text, false, &mut line);
            let mut tokens = String::with_capacity(example.text.len() + 8);
            let intent_bit = intent_bit(&example.intent);
            for token in line.tagged(line.whole()) {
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
    pub fn read(&self, text: &str, line: &mut TaggedLine) {
        self.normaliser.normalise(text, &mut line.tokens);
        self.tagger.tag(&line.tokens, true, &mut line.tags);
        self.grammar.mark_passed_over(line);
    }

    /// Normalises and tags a line that may have placeholders.
    pub fn read_example(&self, text: &str, allow_typos: bool, line: &mut TaggedLine) {
        self.normaliser.normalise_example(
            text,
            |name| self.entities.placeholder(name),
            &mut line.tokens,
        );
        self.tagger.tag(&line.tokens, allow_typos, &mut line.tags);
    }

    /// Whether a folded word is too common in chat to be taken for somebody's name.
    pub fn is_everyday(&self, word: &str) -> bool {
        self.tagger.is_everyday(word) || self.normaliser.is_slang(word)
    }

    /// Whether a word outside any entity is rare, or is not one that lines with this meaning have: "cooking",
    /// in a question about levels in a game with no such skill.
    pub fn has_stray_word(&self, line: &TaggedLine, meaning: &str) -> bool {
        let intent_bit = intent_bit(meaning);
        let is_expected =
            |word| self.normaliser.is_slang(word) || self.tagger.is_usual_in(word, intent_bit);
        let mut words = line.tagged(line.whole());
        words.any(|word| word.starts_with(char::is_alphabetic) && !is_expected(word))
    }

    pub fn has_unfamiliar_word(&self, line: &TaggedLine) -> bool {
        line.tagged(line.whole())
            .any(|word| self.is_unfamiliar(word))
    }

    /// Whether a token is a word that no pack has.
    pub fn is_unfamiliar(&self, token: &str) -> bool {
        token.starts_with(char::is_alphabetic) && !self.tagger.knows(token)
    }
}

pub(crate) fn spellings(entities: &Entities, examples: &[Labelled]) -> Spellings {
    let all_entities = entities.kinds.iter().flat_map(|kind| &kind.entities);
    let names = all_entities.flat_map(|entity| entity.names());
    let texts = examples.iter().map(|example| example.text.as_str());
    let meanings = examples
        .iter()
        .map(|it| (it.intent.as_str(), it.text.as_str()));
    Spellings::count(texts.chain(names)).with_commands(meanings)
}

/// Intents that share a bit pool their words, which only makes fewer of them stray.
fn intent_bit(intent: &str) -> u128 {
    1 << (xxh3_64(intent.as_bytes()) % 128)
}
