//! Turns a line into stemmed terms with synonyms, so that "voting" matches "vote", and "guild" matches
//! "clan".

use std::collections::BTreeSet;
use std::ops::Range;

use ahash::AHashMap;
use smol_str::SmolStr;

use crate::language::lexicon::Lexicon;
use crate::language::line::TaggedLine;
use crate::language::normaliser::Tokens;
use crate::language::stems::Stemmer;
use crate::language::tables::QuestionWords;
use crate::language::tagger::Tag;
use crate::text::one_typo_apart;

/// How much a synonym counts, where the word itself counts 1.
const SYNONYM_LIKENESS: f32 = 0.8;
/// Typos are corrected only in words of at least this length. Shorter words are one letter away from too many
/// others.
const MIN_TYPO_LENGTH: usize = 5;

/// A word of a line, or two that are also written as one.
#[derive(Debug, Clone)]
pub(super) struct Term {
    /// The word's number in the `Vocabulary`, or `None` if no question or list has the word.
    word: Option<usize>,
    pub is_filler: bool,
    /// The entity whose name this word is part of.
    pub tag: Option<Tag>,
    /// The word number of that entity's placeholder, such as `{item}`, if some question has the placeholder.
    placeholder: Option<usize>,
}

/// A key of the inverted index. Terms that match each other share at least one key.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Word(usize),
    Synonyms(usize),
    Entity(SmolStr),
}

/// Working space that is reused from line to line.
#[derive(Debug, Clone, Default)]
pub(crate) struct Scratch {
    pub(super) terms: Vec<Term>,
    joined: String,
    /// Entries, each with a weight of words that it shares with the line.
    pub(super) candidates: Vec<(usize, f32)>,
}

#[derive(Default)]
pub(super) struct Vocabulary {
    stemmer: Stemmer,
    /// Word numbers. `fillers` is keyed by the whole word, and `stems` by the stem of any other word.
    fillers: AHashMap<SmolStr, usize>,
    stems: AHashMap<SmolStr, usize>,
    /// For each word number, the lists of synonyms that hold the word, in ascending order.
    synonym_lists: Vec<Vec<usize>>,
    /// The questions' words that are long enough for typo correction, grouped by first letter.
    spellings: AHashMap<char, BTreeSet<SmolStr>>,
}

impl Vocabulary {
    pub fn new(words: &QuestionWords, questions: &[TaggedLine], lexicon: &Lexicon) -> Self {
        let mut vocabulary = Self::default();
        if !questions.is_empty() {
            vocabulary.add_lists(words, lexicon);
        }
        for word in questions.iter().flat_map(TaggedLine::words) {
            vocabulary.add_question_word(word);
        }
        vocabulary
    }

    fn add_lists(&mut self, words: &QuestionWords, lexicon: &Lexicon) {
        self.stemmer = Stemmer::new(&words.endings);
        for filler in &words.fillers {
            self.fillers.insert(filler.into(), self.synonym_lists.len());
            self.synonym_lists.push(Vec::new());
        }
        let mut tokens = Tokens::default();
        for (list, synonyms) in words.synonyms.iter().enumerate() {
            for synonym in synonyms {
                lexicon.normaliser.normalise(synonym, &mut tokens);
                let word = self.add_stem(&String::from_iter(tokens.iter()));
                self.synonym_lists[word].push(list);
            }
        }
    }

    fn add_question_word(&mut self, word: &str) {
        if !self.fillers.contains_key(word) {
            self.add_stem(word);
            if let Some(first) = first_letter_if_long(word) {
                self.spellings.entry(first).or_default().insert(word.into());
            }
        }
    }

    fn add_stem(&mut self, word: &str) -> usize {
        let stem = self.stemmer.stem(word).into();
        *self.stems.entry(stem).or_insert_with(|| {
            self.synonym_lists.push(Vec::new());
            self.synonym_lists.len() - 1
        })
    }

    /// Replaces `scratch.terms` with the terms of the tokens in `range`.
    pub fn read(
        &self,
        line: &TaggedLine,
        mut range: Range<usize>,
        lexicon: &Lexicon,
        scratch: &mut Scratch,
    ) {
        let TaggedLine { tokens, tags } = line;
        scratch.terms.clear();
        while let Some(index) = range.next() {
            let Some(token) = tokens.get(index).filter(|token| *token != "?") else {
                continue;
            };
            let next = tokens.get(index + 1).filter(|_| !range.is_empty());
            let compound = next.and_then(|next| self.compound(token, next, &mut scratch.joined));
            range.start += usize::from(compound.is_some());
            let filler = self.fillers.get(token).filter(|_| compound.is_none());
            let word = (compound.or(filler.copied()))
                .or_else(|| self.word(token))
                .or_else(|| self.mistyped_word(token, lexicon));
            let tag = tags.iter().find(|tag| tag.tokens.contains(&index));
            let is_repeat = word.is_some() && scratch.terms.iter().any(|term| term.word == word);
            if !is_repeat {
                scratch.terms.push(Term {
                    word,
                    is_filler: filler.is_some(),
                    tag: tag.cloned(),
                    placeholder: tag.and_then(|tag| self.word(&tag.placeholder)),
                });
            }
        }
    }

    fn word(&self, text: &str) -> Option<usize> {
        self.stems.get(self.stemmer.stem(text)).copied()
    }

    /// Returns the number of the word that two tokens make together, if it is known: "log in" is "login", and
    /// "turn off" is one word if a list of synonyms has it.
    fn compound(&self, first: &str, second: &str, joined: &mut String) -> Option<usize> {
        joined.clear();
        joined.extend([first, second]);
        let stem = self.stemmer.stem(joined);
        let has_both_parts = first.len() > 1 && stem.len() > first.len() + 1;
        self.stems.get(stem).copied().filter(|_| has_both_parts)
    }

    fn mistyped_word(&self, text: &str, lexicon: &Lexicon) -> Option<usize> {
        let first = first_letter_if_long(text).filter(|_| !lexicon.tagger.knows(text))?;
        let mut spellings = self.spellings.get(&first)?.iter();
        self.word(spellings.find(|spelling| one_typo_apart(spelling, text))?)
    }

    /// Returns how well a line's term matches a question's term, from 0 to 1.
    pub fn likeness(&self, said: &Term, written: &Term) -> f32 {
        let is_written = |word: Option<usize>| word.is_some() && word == written.word;
        let shares_list = || {
            let lists = self.lists_of(written);
            (self.lists_of(said).iter()).any(|list| lists.binary_search(list).is_ok())
        };
        match (&said.tag, &written.tag) {
            _ if said.is_filler != written.is_filler => 0.0,
            (Some(said), Some(written)) if said.kind == written.kind => {
                f32::from(said.id == written.id)
            }
            _ if is_written(said.word) || is_written(said.placeholder) => 1.0,
            _ if shares_list() => SYNONYM_LIKENESS,
            _ => 0.0,
        }
    }

    /// Returns a term's index keys. Terms that match each other share a key, and fillers have none.
    pub fn keys<'a>(&'a self, term: &'a Term) -> impl Iterator<Item = Key> {
        let words = term.word.into_iter().chain(term.placeholder).map(Key::Word);
        let lists = self.lists_of(term).iter().copied().map(Key::Synonyms);
        let entity = term.tag.iter().map(|tag| Key::Entity(tag.id.clone()));
        words.chain(lists).chain(entity).filter(|_| !term.is_filler)
    }

    fn lists_of(&self, term: &Term) -> &[usize] {
        term.word.map_or(&[], |word| &self.synonym_lists[word])
    }
}

impl Term {
    pub fn word_key(&self) -> Option<Key> {
        self.word.map(Key::Word)
    }
}

fn first_letter_if_long(word: &str) -> Option<char> {
    let is_long = word.chars().count() >= MIN_TYPO_LENGTH;
    word.chars()
        .next()
        .filter(|first| is_long && first.is_alphabetic())
}
