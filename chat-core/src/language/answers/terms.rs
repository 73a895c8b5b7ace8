//! Turns a line into stemmed terms with synonyms, so that "voting" matches "vote", and "guild" matches
//! "clan".

use std::collections::BTreeSet;
use std::ops::Range;

use ahash::{AHashMap, AHashSet};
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

/// The most tokens that count as one word. "irl money" has four once its slang is spelt out.
const MAX_PHRASE_LENGTH: usize = 4;
/// A line with more tokens than this is too long to be a written question.
pub(super) const MAX_TOKEN_COUNT: usize = 60;

/// What a word does in a question. The packs list the words of each role but the first.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Role {
    #[default]
    Telling,
    Vague,
    Asking,
    Filler,
    /// A filler that means the one who is spoken to.
    Hearer,
}

/// A word of a line, or several that are also written as one.
#[derive(Debug, Clone)]
pub(super) struct Term {
    /// The word's number in the `Vocabulary`, or `None` if no entry or list has the word.
    word: Option<usize>,
    pub role: Role,
    /// 1 until an index says how many of its entries have the word.
    pub rarity: f32,
    /// A bit for each list of contrasts that holds the word.
    pub contrasts: u128,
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

/// What the packs' lists say of a word.
#[derive(Default)]
struct Word {
    role: Role,
    /// The lists of synonyms that hold the word, in ascending order.
    synonym_lists: Vec<usize>,
    contrasts: u128,
}

#[derive(Default)]
pub(super) struct Vocabulary {
    stemmer: Stemmer,
    /// Word numbers. `fillers` is keyed by the whole word, and `stems` by the stem of any other word.
    fillers: AHashMap<SmolStr, usize>,
    stems: AHashMap<SmolStr, usize>,
    words: Vec<Word>,
    /// The first tokens of the listed phrases that have more than two.
    long_phrase_starts: AHashSet<SmolStr>,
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
        self.stemmer = Stemmer::new(&words.endings, &words.roots);
        for (fillers, role) in [
            (&words.fillers, Role::Filler),
            (&words.hearer, Role::Hearer),
        ] {
            for filler in fillers {
                self.fillers.insert(filler.into(), self.words.len());
                self.words.push(Word {
                    role,
                    ..Word::default()
                });
            }
        }
        for (phrases, role) in [(&words.vague, Role::Vague), (&words.asking, Role::Asking)] {
            for phrase in phrases {
                self.add_phrase(phrase, lexicon).role = role;
            }
        }
        for (list, synonyms) in words.synonyms.iter().enumerate() {
            for synonym in synonyms {
                self.add_phrase(synonym, lexicon).synonym_lists.push(list);
            }
        }
        for (list, contrasts) in (0..u128::BITS).zip(&words.contrasts) {
            for contrast in contrasts {
                self.add_phrase(contrast, lexicon).contrasts |= 1 << list;
            }
        }
    }

    fn add_phrase(&mut self, phrase: &str, lexicon: &Lexicon) -> &mut Word {
        let mut tokens = Tokens::default();
        lexicon.normaliser.normalise(phrase, &mut tokens);
        let start = tokens.get(0).filter(|_| tokens.len() > 2);
        self.long_phrase_starts.extend(start.map(SmolStr::from));
        let word = self.add_stem(&String::from_iter(tokens.iter()));
        &mut self.words[word]
    }

    pub fn add_answer(&mut self, answer: &TaggedLine) {
        for word in answer.words().take(MAX_TOKEN_COUNT) {
            if !self.fillers.contains_key(word) {
                self.add_stem(word);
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
            self.words.push(Word::default());
            self.words.len() - 1
        })
    }

    /// Returns the terms of a text, or of its start if it is long.
    pub fn terms(&self, line: &TaggedLine, lexicon: &Lexicon) -> Vec<Term> {
        let (mut terms, tokens) = (Vec::new(), 0..line.tokens.len().min(MAX_TOKEN_COUNT));
        self.read(line, tokens, lexicon, &mut terms, &mut String::new());
        terms
    }

    /// Replaces `terms` with those of the tokens in `range`. `joined` is working space.
    pub fn read(
        &self,
        line: &TaggedLine,
        mut range: Range<usize>,
        lexicon: &Lexicon,
        terms: &mut Vec<Term>,
        joined: &mut String,
    ) {
        let TaggedLine { tokens, tags } = line;
        terms.clear();
        while let Some(index) = range.next() {
            let Some(token) = tokens.get(index).filter(|token| *token != "?") else {
                continue;
            };
            let compound = self.compound(tokens, index..range.end, joined);
            range.start = compound.map_or(range.start, |(_, end)| end);
            let word = (compound.map(|(word, _)| word))
                .or_else(|| self.fillers.get(token).copied())
                .or_else(|| self.word(token))
                .or_else(|| self.mistyped_word(token, lexicon));
            let tag = tags.iter().find(|tag| tag.tokens.contains(&index));
            let is_repeat = word.is_some() && terms.iter().any(|term| term.word == word);
            if !is_repeat {
                let listed = word.map(|word| &self.words[word]);
                terms.push(Term {
                    word,
                    role: match listed.map_or(Role::Telling, |it| it.role) {
                        Role::Vague if tag.is_some() => Role::Telling,
                        role => role,
                    },
                    rarity: 1.0,
                    contrasts: listed.map_or(0, |it| it.contrasts),
                    tag: tag.cloned(),
                    placeholder: tag.and_then(|tag| self.word(&tag.placeholder)),
                });
            }
        }
    }

    fn word(&self, text: &str) -> Option<usize> {
        self.stems.get(self.stemmer.stem(text)).copied()
    }

    /// Returns the known word that the first few of some tokens make together, and where it ends: "log in" is
    /// "login", and "turn off" is one word if a list has it.
    fn compound(
        &self,
        tokens: &Tokens,
        range: Range<usize>,
        joined: &mut String,
    ) -> Option<(usize, usize)> {
        let first = tokens.get(range.start)?;
        let may_be_long = self.long_phrase_starts.contains(first);
        let most = if may_be_long { MAX_PHRASE_LENGTH } else { 2 };
        // The normaliser splits "2fa" and "2x".
        let is_split = first.starts_with(char::is_numeric);
        let mut longest = None;
        first.clone_into(joined);
        for index in range.take(most).skip(1) {
            let length_before = joined.len();
            joined.push_str(tokens.get(index)?);
            let stem = self.stemmer.stem(joined);
            let has_all_parts = is_split || (first.len() > 1 && stem.len() > length_before + 1);
            let word = self.stems.get(stem).filter(|_| has_all_parts);
            longest = word.map(|word| (*word, index + 1)).or(longest);
        }
        longest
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
            _ if said.is_filler() != written.is_filler() => 0.0,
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
        words
            .chain(lists)
            .chain(entity)
            .filter(|_| !term.is_filler())
    }

    fn lists_of(&self, term: &Term) -> &[usize] {
        term.word
            .map_or(&[], |word| &self.words[word].synonym_lists)
    }
}

impl Role {
    /// How much a word counts, where a telling one counts 1.
    pub fn weight(self) -> f32 {
        match self {
            Self::Telling => 1.0,
            Self::Vague | Self::Asking => 0.6,
            Self::Filler | Self::Hearer => 0.0,
        }
    }
}

impl Term {
    pub fn is_filler(&self) -> bool {
        matches!(self.role, Role::Filler | Role::Hearer)
    }

    /// How much the term says of what is asked, or `None` for a filler.
    pub fn weight(&self) -> Option<f32> {
        (!self.is_filler()).then(|| self.role.weight() * self.rarity)
    }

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
