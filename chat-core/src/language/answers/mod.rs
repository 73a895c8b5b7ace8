//! Finds the written question that a line asks, if any.
//!
//! The intent model cannot do that well. It has only a few examples of each question, sees every item as
//! `{item}`, and takes "how do i leave my clan" for "how do i make a clan". So the model learns all written
//! questions under one pooled label, only to tell them from other chat. The line's words then choose the
//! question.

mod comparison;
mod entry;
mod index;
mod terms;
mod wordings;

use std::collections::BTreeMap;
use std::ops::Range;

use ahash::{AHashMap, AHashSet};
use botchat_model::Example;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use self::entry::Entry;
pub(crate) use self::index::Scratch;
use self::index::{Index, Near};
use self::terms::{MAX_TOKEN_COUNT, Vocabulary};
pub(crate) use self::wordings::Wordings;
use super::catalogue::Catalogue;
use super::entities::NUMBER_PLACEHOLDER;
use super::intent::{Intents, UNKNOWN};
use super::lexicon::{Labelled, Lexicon};
use super::line::{TaggedLine, hash_of};
use super::tables::QuestionWords;

/// Under this overlap, a line has next to nothing in common with a question.
const NEAR_OVERLAP: f32 = 0.8;
/// The overlap and the fit of a line that has a question's very words.
const EXACT_OVERLAP: f32 = 3.0;
const EXACT_FIT: f32 = 5.0;
/// With this fit, a line is worth showing to a language model, whatever else it seems to mean.
const PLAUSIBLE_FIT: f32 = -2.5;
/// With this fit, a line is far more likely than not to ask the question.
const SURE_FIT: f32 = 1.0;
/// One clause counts for less than the whole line, as the others may change its meaning.
const CLAUSE_SHARE: f32 = 0.88;
const CLAUSE_FIT_LOSS: f32 = 0.7;
/// Only this many entries are compared with a line in full: those that share the most with it.
const SHORTLIST_LENGTH: usize = 6;

/// What the packs have written, beside the examples of strict intents.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Surroundings {
    /// The answers of each strict intent, as one text.
    pub answers: BTreeMap<SmolStr, String>,
    /// The hashes of the other intents' examples, from the first pack with a question on. Such an example may be
    /// there to keep a line from a written answer, which those of earlier packs cannot be.
    pub firm_examples: Vec<u64>,
}

/// The written questions of the strict intents.
pub(crate) struct Answers {
    /// In the order of the index's entries.
    entries: Vec<Written>,
    by_wording: AHashMap<u64, usize>,
    firm_examples: AHashSet<u64>,
    vocabulary: Vocabulary,
    index: Index,
}

struct Written {
    /// The entry's place in the catalogue.
    place: usize,
    /// The model's label for the first question that names an entity, such as `lost` for "where is varrock".
    general_place: Option<usize>,
    questions: Vec<String>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Match {
    /// The answer's place in the catalogue.
    pub entry: usize,
    /// For an answer about one thing, the entry for the same question about any such thing.
    pub general_entry: Option<usize>,
    pub overlap: f32,
    /// The log odds, by words alone, that the line asks for this answer and for no other.
    pub fit: f32,
    pub is_exact: bool,
    /// One word is all that ties the line to the question.
    pub is_thin: bool,
    /// The line says "you" and the question does not, so it may be about the bot.
    pub is_personal: bool,
    starts_alike: bool,
}

impl Match {
    pub fn is_near(self) -> bool {
        self.overlap >= NEAR_OVERLAP
    }

    /// Whether the words leave no doubt that the line asks about the server, and not about the bot.
    pub fn is_plain(self) -> bool {
        !self.is_thin && !self.is_personal
    }

    pub fn is_plausible(self) -> bool {
        self.fit >= PLAUSIBLE_FIT
    }

    /// Whether the question may take a line that is an example of an earlier pack.
    pub fn is_sure(self) -> bool {
        self.is_plain() && self.starts_alike && self.fit >= SURE_FIT
    }

    pub fn excess(self) -> f32 {
        (self.overlap - NEAR_OVERLAP).max(0.0)
    }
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

impl Answers {
    /// Builds the index from those of `examples` that belong to strict intents.
    pub fn new(
        examples: &[Labelled],
        surroundings: &Surroundings,
        words: &QuestionWords,
        lexicon: &Lexicon,
        catalogue: &Catalogue,
    ) -> Self {
        let with_entry = |example: &Labelled| {
            let entry = catalogue.find(&example.intent)?;
            let is_strict = catalogue.entries()[entry].traits.strict;
            is_strict.then(|| (entry, read(&example.text, lexicon)))
        };
        let mut questions: Vec<_> = examples.iter().filter_map(with_entry).collect();
        questions.sort_by_key(|(entry, _)| *entry);
        let (places, lines): (Vec<_>, Vec<_>) = questions.into_iter().unzip();
        let mut vocabulary = Vocabulary::new(words, &lines, lexicon);
        let (mut entries, mut compared) = (Vec::new(), Vec::new());
        let mut by_wording = AHashMap::new();
        let mut rest = &lines[..];
        for places in places.chunk_by(|a, b| a == b) {
            let lines = rest.split_off(..places.len()).unwrap_or_default();
            for line in lines {
                by_wording
                    .entry(line.fingerprint())
                    .or_insert(entries.len());
            }
            let answer = (surroundings.answers).get(&catalogue.entries()[places[0]].name);
            let answer = read(answer.map_or("", String::as_str), lexicon);
            vocabulary.add_answer(&answer);
            entries.push(Written::new(places[0], lines, catalogue));
            compared.push((lines, answer));
        }
        let entry = |(questions, answer): (&[TaggedLine], TaggedLine)| {
            let terms = |line| vocabulary.terms(line, lexicon);
            let questions = questions.iter().map(terms).collect();
            Entry::new(questions, terms(&answer), &vocabulary)
        };
        Self {
            entries,
            by_wording,
            firm_examples: surroundings.firm_examples.iter().copied().collect(),
            index: Index::new(compared.into_iter().map(entry).collect(), &vocabulary),
            vocabulary,
        }
    }

    /// Returns the entries that share words with a line, the best first. Each is its place in the catalogue,
    /// and its question that is most like the line.
    pub(super) fn shortlist(
        &self,
        line: &TaggedLine,
        count: usize,
        lexicon: &Lexicon,
    ) -> impl Iterator<Item = (usize, &str)> + use<'_> {
        let mut scratch = Scratch::default();
        scratch.terms = self.vocabulary.terms(line, lexicon);
        (self.index).search(SHORTLIST_LENGTH * count, &mut scratch, &self.vocabulary);
        scratch.nearest.into_iter().take(count).map(|near| {
            let entry = &self.entries[near.entry];
            (
                entry.place,
                &*entry.questions[near.comparison.question.index],
            )
        })
    }

    /// Whether a line is an example of another intent that no written answer may take.
    pub(super) fn gives_way_on(&self, line: &TaggedLine) -> bool {
        (self.firm_examples).contains(&hash_of(line.tagged(line.whole())))
    }

    /// Returns the best match for the whole line, or for one of its clauses that is a question.
    pub(super) fn nearest(
        &self,
        line: &TaggedLine,
        questions: impl Iterator<Item = Range<usize>>,
        lexicon: &Lexicon,
        scratch: &mut Scratch,
    ) -> Option<Match> {
        if self.entries.is_empty() {
            return None;
        } else if let Some(&index) = self.by_wording.get(&line.fingerprint()) {
            return Some(Match {
                is_exact: true,
                ..self.entries[index].matched(EXACT_OVERLAP, EXACT_FIT)
            });
        } else if line.tokens.len() > MAX_TOKEN_COUNT {
            return None;
        }
        let spans = questions.map(|clause| (clause, CLAUSE_SHARE, CLAUSE_FIT_LOSS));
        let spans = spans.chain([(line.whole(), 1.0, 0.0)]);
        let matches = spans.filter_map(|(tokens, share, loss)| {
            let Scratch { terms, joined, .. } = scratch;
            self.vocabulary.read(line, tokens, lexicon, terms, joined);
            (self.index).search(SHORTLIST_LENGTH, scratch, &self.vocabulary);
            let (best, rivals) = scratch.nearest.split_first()?;
            let odds = |rival: &Near| libm::expf(rival.fit);
            let fit = best.fit - libm::log1pf(rivals.iter().map(odds).sum());
            let overlap = best.comparison.overlap().min(EXACT_OVERLAP);
            Some(Match {
                is_thin: best.comparison.is_thin(),
                starts_alike: best.comparison.question.common_start > 0,
                is_personal: best.comparison.question.adds_hearer,
                ..self.entries[best.entry].matched(share * overlap, fit - loss)
            })
        });
        matches.max_by(|a, b| a.fit.total_cmp(&b.fit))
    }
}

impl Written {
    fn new(place: usize, questions: &[TaggedLine], catalogue: &Catalogue) -> Self {
        let mut tagged = questions.iter();
        let special = tagged.find(|line| names_a_thing(line.tagged(line.whole())));
        let predict = |line: &TaggedLine| {
            let words = line.tagged(line.whole());
            catalogue
                .model
                .predict(words, &mut Default::default())
                .label
        };
        let text = |line: &TaggedLine| Vec::from_iter(line.words()).join(" ");
        Self {
            place,
            general_place: special.map(predict),
            questions: questions.iter().map(text).collect(),
        }
    }

    fn matched(&self, overlap: f32, fit: f32) -> Match {
        Match {
            entry: self.place,
            general_entry: self.general_place,
            overlap,
            fit,
            is_exact: false,
            is_thin: false,
            is_personal: false,
            starts_alike: true,
        }
    }
}

fn read(text: &str, lexicon: &Lexicon) -> TaggedLine {
    let mut line = TaggedLine::default();
    lexicon.read_example(text, false, &mut line);
    line
}

/// Whether some tagged tokens hold the placeholder of an entity other than a number.
pub(crate) fn names_a_thing<'a>(mut tagged: impl Iterator<Item = &'a str>) -> bool {
    tagged.any(|token| token.starts_with('{') && token != NUMBER_PLACEHOLDER)
}
