//! Finds the written question that a line asks, if any.
//!
//! The intent model cannot do that well. It has only a few examples of each question, sees every item as
//! `{item}`, and takes "how do i leave my clan" for "how do i make a clan". So the model learns all written
//! questions under one pooled label, only to tell them from other chat. The line's words then choose the
//! question.

mod index;
mod terms;

use std::ops::Range;

use ahash::AHashMap;
use botchat_model::{Example, Model};
use smol_str::SmolStr;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::index::{Index, Match};
pub(crate) use self::terms::QuestionWords;
use self::terms::{Term, Vocabulary};
use super::entities::NUMBER_PLACEHOLDER;
use super::intent::{Intents, UNKNOWN, is_specific};
use super::{Labelled, Lexicon, Utterance};

/// At this confidence the model's intent is trusted, so that "how old are you" is not matched to a question
/// about the server's age.
const FIRM_CONFIDENCE: f32 = 0.7;
/// With the default settings, this confidence is enough for a bot to act on.
const FAIR_CONFIDENCE: f32 = 0.4;
/// A line with several non-filler words that matches this well needs no support from the model.
const CLOSE_MATCH: f32 = 0.75;
/// One clause counts for less than the whole line, as the others may change its meaning.
const CLAUSE_SHARE: f32 = 0.65;
/// A line with more tokens than this is too long to be a question that has a written answer.
const MAX_TOKEN_COUNT: usize = 60;

/// The written questions of the strict intents, which are matched word by word.
pub(crate) struct Answers {
    entries: Vec<Entry>,
    by_wording: AHashMap<u64, usize>,
    vocabulary: Vocabulary,
    index: Index,
}

struct Entry {
    intent: SmolStr,
    /// The intents that the model predicts for those of the entry's questions that name an entity, such as
    /// `lost` for "where is varrock".
    general_intents: Vec<SmolStr>,
}

/// Working space that is reused from line to line.
#[derive(Debug, Clone, Default)]
pub(crate) struct Scratch {
    terms: Vec<Term>,
    joined: String,
    candidates: Vec<usize>,
}

/// Gives the examples of all strict intents one pooled label. Examples that name an entity are left out,
/// because an entry for one town would otherwise attract the questions about every town.
pub(crate) fn pool(mut examples: Vec<Example>, intents: &Intents) -> Vec<Example> {
    let is_strict = |example: &Example| intents.get(&example.label).strict;
    if !examples.iter().all(is_strict) {
        examples
            .retain(|example| !(is_strict(example) && names_a_thing(example.tokens.split(' '))));
    }
    for example in examples.iter_mut().filter(|example| is_strict(example)) {
        example.label = UNKNOWN.into();
    }
    examples
}

/// Whether the model is confident of the pooled label, which stands for all the strict intents.
pub(super) fn is_surely_pooled(utterance: &Utterance) -> bool {
    utterance.intent == UNKNOWN && utterance.confidence >= FIRM_CONFIDENCE
}

impl Answers {
    /// Builds the index from those of `examples` that belong to strict intents.
    pub fn new(
        examples: &[Labelled],
        intents: &Intents,
        words: &QuestionWords,
        lexicon: &Lexicon,
        model: &Model,
    ) -> Self {
        let is_strict = |example: &&Labelled| intents.get(&example.intent).strict;
        let mut questions: Vec<_> = examples.iter().filter(is_strict).collect();
        questions.sort_by_key(|question| &question.intent);
        let mut answers = Self {
            entries: Vec::new(),
            by_wording: AHashMap::new(),
            vocabulary: Vocabulary::new(words, &questions, lexicon),
            index: Index::default(),
        };
        for questions in questions.chunk_by(|a, b| a.intent == b.intent) {
            answers.add(questions, lexicon, model);
        }
        answers
    }

    fn add(&mut self, questions: &[&Labelled], lexicon: &Lexicon, model: &Model) {
        let mut utterance = Utterance::default();
        let (mut scratch, mut model_scratch) = Default::default();
        let mut general_intents = Vec::new();
        let mut wordings = Vec::new();
        for question in questions {
            lexicon.read_example(&question.text, false, &mut utterance);
            self.by_wording
                .entry(wording_hash(&utterance))
                .or_insert(self.entries.len());
            if names_a_thing(utterance.tagged()) {
                let prediction = model.predict(utterance.tagged(), &mut model_scratch);
                general_intents.push(SmolStr::from(&model.labels()[prediction.label]));
            }
            let tokens = 0..utterance.tokens.len().min(MAX_TOKEN_COUNT);
            self.vocabulary
                .read(&utterance, tokens, lexicon, &mut scratch);
            wordings.push(scratch.terms.clone());
        }
        general_intents.sort();
        general_intents.dedup();
        self.index.add(wordings, &self.vocabulary);
        self.entries.push(Entry {
            intent: questions[0].intent.clone(),
            general_intents,
        });
    }

    pub fn intents(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.intent.as_str())
    }

    /// Replaces the model's intent if the line matches a written question. A line that is only similar to one
    /// gets the nearest entry with a low confidence, and so counts as `unknown`.
    pub fn apply(&self, utterance: &mut Utterance, lexicon: &Lexicon) {
        if self.entries.is_empty() {
            return;
        }
        let found = match self.by_wording.get(&wording_hash(utterance)) {
            Some(&entry) => Some(Match {
                entry,
                confidence: 1.0,
                is_near: true,
            }),
            None if utterance.tokens.len() <= MAX_TOKEN_COUNT => self
                .nearest(utterance, lexicon)
                .filter(|found| self.overrules_model(*found, utterance)),
            None => None,
        };
        if let Some(found) = found {
            utterance.settle(&self.entries[found.entry].intent);
            utterance.confidence = found.confidence;
        }
    }

    fn overrules_model(&self, found: Match, utterance: &Utterance) -> bool {
        let is_open_question = self.is_open_question(utterance);
        let is_special_case = names_a_thing(utterance.tagged())
            && is_specific(&utterance.intent)
            && (self.entries[found.entry].general_intents).contains(&utterance.intent);
        if is_surely_pooled(utterance) {
            true
        } else if is_open_question && !is_specific(utterance.intent(FAIR_CONFIDENCE)) {
            found.is_near || utterance.intent == UNKNOWN
        } else if is_open_question || is_special_case {
            found.confidence >= FAIR_CONFIDENCE
        } else {
            let terms = utterance.answers_scratch.terms.iter();
            found.confidence >= CLOSE_MATCH && terms.filter(|term| !term.is_filler).count() > 1
        }
    }

    /// Whether the line is phrased as a question, and the model is not confident of a specific intent for it.
    fn is_open_question(&self, utterance: &Utterance) -> bool {
        let is_firm = is_specific(&utterance.intent) && utterance.confidence >= FIRM_CONFIDENCE;
        let is_asked = utterance.tokens.last() == Some("?")
            || clauses(utterance).any(|clause| self.opens_question(utterance, &clause));
        !is_firm && is_asked
    }

    fn opens_question(&self, utterance: &Utterance, clause: &Range<usize>) -> bool {
        let first = utterance.tokens.get(clause.start);
        first.is_some_and(|word| self.vocabulary.is_opener(word))
    }

    /// Returns the best match for the whole line or for a clause that is a question. Afterwards,
    /// `utterance.answers_scratch` holds the terms of the whole line.
    fn nearest(&self, utterance: &mut Utterance, lexicon: &Lexicon) -> Option<Match> {
        let mut scratch = std::mem::take(&mut utterance.answers_scratch);
        let whole = utterance.clause.clone();
        let parts = clauses(utterance)
            .filter(|clause| *clause != whole && self.opens_question(utterance, clause))
            .map(|clause| (clause, CLAUSE_SHARE));
        let nearest = parts
            .chain([(whole.clone(), 1.0)])
            .filter_map(|(tokens, share)| {
                self.vocabulary
                    .read(utterance, tokens, lexicon, &mut scratch);
                let mut found = self.index.nearest(&mut scratch, &self.vocabulary)?;
                found.confidence *= share;
                Some(found)
            })
            .max_by(|a, b| a.confidence.total_cmp(&b.confidence));
        utterance.answers_scratch = scratch;
        nearest
    }
}

fn clauses(utterance: &Utterance) -> impl Iterator<Item = Range<usize>> {
    let tokens = &utterance.tokens;
    let starts = [0].into_iter().chain(tokens.pauses());
    let ends = tokens.pauses().chain([tokens.len()]);
    starts.zip(ends).map(|(start, end)| start..end)
}

fn names_a_thing<'a>(mut tagged: impl Iterator<Item = &'a str>) -> bool {
    tagged.any(|token| token.starts_with('{') && token != NUMBER_PLACEHOLDER)
}

fn wording_hash(utterance: &Utterance) -> u64 {
    let words = utterance.tokens().filter(|token| *token != "?");
    words.fold(0, |hash, word| xxh3_64_with_seed(word.as_bytes(), hash))
}
