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
use botchat_model::Example;

use self::index::Index;
pub(crate) use self::terms::Scratch;
use self::terms::Vocabulary;
use super::catalogue::Catalogue;
use super::entities::NUMBER_PLACEHOLDER;
use super::intent::{Intents, UNKNOWN};
use super::lexicon::{Labelled, Lexicon};
use super::line::TaggedLine;
use super::tables::QuestionWords;

/// Under this overlap, a line has next to nothing in common with a question.
const NEAR_OVERLAP: f32 = 0.8;
/// The overlap of a line that has a question's very words.
const EXACT_OVERLAP: f32 = 3.0;
/// One clause counts for less than the whole line, as the others may change its meaning.
const CLAUSE_SHARE: f32 = 0.88;
/// A line with more tokens than this is too long to be a written question.
const MAX_TOKEN_COUNT: usize = 60;

/// The written questions of the strict intents.
pub(crate) struct Answers {
    /// For each entry of the index, its place in the catalogue. Also the model's label for the first of its
    /// questions that names an entity, such as `lost` for "where is varrock".
    entries: Vec<(usize, Option<usize>)>,
    first_questions: Vec<String>,
    by_wording: AHashMap<u64, usize>,
    vocabulary: Vocabulary,
    index: Index,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Match {
    /// The answer's place in the catalogue.
    pub entry: usize,
    /// For an answer about one thing, the entry for the same question about any such thing.
    pub general_entry: Option<usize>,
    pub overlap: f32,
    /// How much less the next best answer overlaps, up to 1.
    pub lead: f32,
    pub is_exact: bool,
    pub is_thin: bool,
}

/// Compares a line with a few wordings at a time, such as the questions that an NPC has on offer.
#[derive(Default)]
pub(crate) struct Wordings(Vocabulary);

impl Match {
    pub fn is_near(self) -> bool {
        self.overlap >= NEAR_OVERLAP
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
        let mut answers = Self {
            entries: Vec::new(),
            first_questions: Vec::new(),
            by_wording: AHashMap::new(),
            vocabulary: Vocabulary::new(words, &lines, lexicon),
            index: Index::default(),
        };
        let mut rest = &lines[..];
        for places in places.chunk_by(|a, b| a == b) {
            let lines = rest.split_off(..places.len()).unwrap_or_default();
            for line in lines {
                answers
                    .by_wording
                    .entry(line.fingerprint())
                    .or_insert(answers.entries.len());
            }
            let special = lines
                .iter()
                .find(|line| names_a_thing(line.tagged(line.whole())));
            let general = special.map(|line| {
                catalogue
                    .model
                    .predict(line.tagged(line.whole()), &mut Default::default())
                    .label
            });
            let first = lines.iter().take(1).flat_map(TaggedLine::words);
            answers
                .first_questions
                .push(Vec::from_iter(first).join(" "));
            answers.entries.push((places[0], general));
            add(lines, &mut answers.index, &answers.vocabulary, lexicon);
        }
        answers
    }

    /// Returns the entries that share words with a line, the best first. Each is its place in the catalogue,
    /// and its first question.
    pub(super) fn shortlist(
        &self,
        line: &TaggedLine,
        lexicon: &Lexicon,
    ) -> impl Iterator<Item = (usize, &str)> + use<'_> {
        let (tokens, mut scratch) = (
            0..line.tokens.len().min(MAX_TOKEN_COUNT),
            Scratch::default(),
        );
        self.vocabulary.read(line, tokens, lexicon, &mut scratch);
        self.index.nearest(&mut scratch, &self.vocabulary);
        let entries = scratch.candidates.into_iter();
        entries.map(|(index, _)| (self.entries[index].0, &*self.first_questions[index]))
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
        }
        let found = |index: usize, overlap: f32, rival: f32, is_exact| Match {
            entry: self.entries[index].0,
            general_entry: self.entries[index].1,
            overlap,
            lead: (overlap - rival).clamp(0.0, 1.0),
            is_exact,
            is_thin: false,
        };
        if let Some(&index) = self.by_wording.get(&line.fingerprint()) {
            return Some(found(index, EXACT_OVERLAP, 0.0, true));
        }
        let spans = questions
            .map(|clause| (clause, CLAUSE_SHARE))
            .chain([(line.whole(), 1.0)]);
        let matches = spans
            .filter(|_| line.tokens.len() <= MAX_TOKEN_COUNT)
            .filter_map(|(tokens, share)| {
                self.vocabulary.read(line, tokens, lexicon, scratch);
                let (index, overlap, rival) = self.index.nearest(scratch, &self.vocabulary)?;
                Some(Match {
                    is_thin: scratch.terms.iter().filter(|term| !term.is_filler).count() < 2,
                    ..found(
                        index,
                        share * overlap.min(EXACT_OVERLAP),
                        share * rival,
                        false,
                    )
                })
            });
        matches.max_by(|a, b| a.overlap.total_cmp(&b.overlap))
    }
}

impl Wordings {
    pub fn new<'a>(
        all: impl Iterator<Item = &'a Vec<String>>,
        words: &QuestionWords,
        lexicon: &Lexicon,
    ) -> Self {
        let lines: Vec<_> = all.map(|wording| untagged(wording, lexicon)).collect();
        Self(Vocabulary::new(words, &lines, lexicon))
    }

    /// Returns the candidate that shares the most with a line, or several if they tie.
    pub fn best<'w, T>(
        &self,
        typed: &[String],
        candidates: impl Iterator<Item = (T, &'w [Vec<String>])>,
        lexicon: &Lexicon,
    ) -> Vec<T> {
        let mut index = Index::default();
        let mut items = Vec::new();
        for (item, wordings) in candidates {
            let lines: Vec<_> = wordings
                .iter()
                .map(|wording| untagged(wording, lexicon))
                .collect();
            add(&lines, &mut index, &self.0, lexicon);
            items.push(item);
        }
        let (line, mut scratch) = (untagged(typed, lexicon), Scratch::default());
        self.0.read(
            &line,
            0..line.tokens.len().min(MAX_TOKEN_COUNT),
            lexicon,
            &mut scratch,
        );
        let scores: Vec<_> = (0..items.len())
            .map(|entry| index.score(&scratch.terms, entry, &self.0))
            .collect();
        let best = scores.iter().copied().fold(NEAR_OVERLAP, f32::max);
        let winners = items
            .into_iter()
            .zip(scores)
            .filter(|(_, score)| *score == best);
        winners.map(|(item, _)| item).collect()
    }
}

fn add(questions: &[TaggedLine], index: &mut Index, vocabulary: &Vocabulary, lexicon: &Lexicon) {
    let terms = |line: &TaggedLine| {
        let mut scratch = Scratch::default();
        vocabulary.read(
            line,
            0..line.tokens.len().min(MAX_TOKEN_COUNT),
            lexicon,
            &mut scratch,
        );
        scratch.terms
    };
    index.add(questions.iter().map(terms).collect(), vocabulary);
}

fn read(text: &str, lexicon: &Lexicon) -> TaggedLine {
    let mut line = TaggedLine::default();
    lexicon.read_example(text, false, &mut line);
    line
}

fn untagged(words: &[String], lexicon: &Lexicon) -> TaggedLine {
    let mut line = TaggedLine::default();
    lexicon
        .normaliser
        .normalise(&words.join(" "), &mut line.tokens);
    line
}

fn names_a_thing<'a>(mut tagged: impl Iterator<Item = &'a str>) -> bool {
    tagged.any(|token| token.starts_with('{') && token != NUMBER_PLACEHOLDER)
}
