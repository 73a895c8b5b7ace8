//! Scores a line's terms against the written questions of each entry (a strict intent). The constants were
//! chosen on validation data: see docs/answers.md.

use ahash::{AHashMap, AHashSet};

use super::terms::{Key, Scratch, Term, Vocabulary};

/// The weights of a filler word in the line and in a question. They are just enough to tell "how do i vote"
/// from "what do i get for voting".
const SAID_FILLER_WEIGHT: f32 = 0.02;
const WRITTEN_FILLER_WEIGHT: f32 = 0.04;
/// A bonus for the amount of overlap: three shared words are better evidence than one, even if they make up
/// the same share of the line.
const SCORE_PER_SHARED_WEIGHT: f32 = 0.2;
/// Only this many entries are scored in full: those that share the most with the line.
const SHORTLIST_LENGTH: usize = 10;
/// A key that more entries have says too little to put any of them on the shortlist.
const MAX_ENTRIES_PER_KEY: usize = 48;
/// An entry's first questions are always compared with a line. Of the rest, only a few for each key of the line
/// are, so that an entry with a thousand questions costs little more than one with ten.
const LEADING_QUESTION_COUNT: usize = 24;
const MAX_QUESTIONS_PER_KEY: usize = 6;

#[derive(Default)]
pub(super) struct Index {
    entries: Vec<Entry>,
    /// The inverted index: for each key, the entries that have it, in ascending order.
    entries_by_key: AHashMap<Key, Vec<usize>>,
}

struct Entry {
    questions: Vec<Question>,
    /// The questions after the leading ones.
    later_by_key: AHashMap<Key, Vec<usize>>,
}

type Question = Vec<WrittenTerm>;

struct WrittenTerm {
    term: Term,
    /// The share of the entry's questions that have this term or one like it.
    share: f32,
}

/// The total weight of the terms of a line or a question, and how much of that weight the other text matches.
#[derive(Default)]
struct Overlap {
    shared: f32,
    total: f32,
}

impl Index {
    /// Adds the next entry.
    pub fn add(&mut self, questions: Vec<Vec<Term>>, vocabulary: &Vocabulary) {
        let mut question_counts = AHashMap::<Key, usize>::new();
        let mut later_by_key = AHashMap::<Key, Vec<usize>>::new();
        for (index, terms) in questions.iter().enumerate() {
            let keys: AHashSet<_> = terms
                .iter()
                .flat_map(|term| vocabulary.keys(term))
                .collect();
            for key in keys {
                if index >= LEADING_QUESTION_COUNT {
                    later_by_key.entry(key.clone()).or_default().push(index);
                }
                *question_counts.entry(key).or_default() += 1;
            }
        }
        let total = questions.len() as f32;
        let with_share = |term: Term| {
            let counts = vocabulary.keys(&term).map(|key| question_counts[&key]);
            let share = counts.max().unwrap_or(0) as f32 / total;
            WrittenTerm { term, share }
        };
        let entry = self.entries.len();
        let questions = questions.into_iter();
        let questions = questions.map(|terms| terms.into_iter().map(with_share).collect());
        self.entries.push(Entry {
            questions: questions.collect(),
            later_by_key,
        });
        for key in question_counts.into_keys() {
            self.entries_by_key.entry(key).or_default().push(entry);
        }
    }

    /// Returns the entry that best fits `scratch.terms`, its score and the next best score. The scored
    /// shortlist is left in `scratch.candidates`.
    pub fn nearest(
        &self,
        scratch: &mut Scratch,
        vocabulary: &Vocabulary,
    ) -> Option<(usize, f32, f32)> {
        let Scratch {
            terms, candidates, ..
        } = scratch;
        let keys = || terms.iter().flat_map(|term| vocabulary.keys(term));
        let lists = || keys().filter_map(|key| self.entries_by_key.get(&key));
        let most = lists().map(Vec::len).min()?.max(MAX_ENTRIES_PER_KEY);
        candidates.clear();
        for entries in lists().filter(|entries| entries.len() <= most) {
            let weight = rarity(entries.len());
            candidates.extend(entries.iter().map(|entry| (*entry, weight)));
        }
        candidates.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        candidates.dedup_by(|later, first| {
            first.1 += if later.0 == first.0 { later.1 } else { 0.0 };
            later.0 == first.0
        });
        candidates.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        candidates.truncate(SHORTLIST_LENGTH);
        for (entry, score) in candidates.iter_mut() {
            *score = self.score(terms, *entry, vocabulary);
        }
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (best, score) = *candidates.first()?;
        Some((best, score, candidates.get(1).map_or(0.0, |rival| rival.1)))
    }

    /// Scores one entry. A similar but different question either adds a word or lacks one, so the overlap is
    /// measured in both directions.
    pub fn score(&self, said: &[Term], entry: usize, vocabulary: &Vocabulary) -> f32 {
        let entry = &self.entries[entry];
        let explained = self.explained(said, entry, vocabulary);
        let asked_share = entry
            .questions_for(said, vocabulary)
            .filter(|question| !names_something_else(said, question))
            .map(|question| self.asked(said, question, vocabulary).share())
            .fold(0.0, f32::max);
        explained.share() + asked_share + SCORE_PER_SHARED_WEIGHT * explained.shared
    }

    /// Returns how much of the line is found in any of the questions.
    fn explained(&self, said: &[Term], entry: &Entry, vocabulary: &Vocabulary) -> Overlap {
        let mut overlap = Overlap::default();
        for term in said {
            let written = entry
                .questions_for(std::slice::from_ref(term), vocabulary)
                .flatten();
            let likenesses = written.map(|written| vocabulary.likeness(term, &written.term));
            let weight = if term.is_filler {
                SAID_FILLER_WEIGHT
            } else {
                self.rarity(term)
            };
            overlap.add(weight, likenesses);
        }
        overlap
    }

    /// Returns how much of one question is found in the line.
    fn asked(&self, said: &[Term], question: &Question, vocabulary: &Vocabulary) -> Overlap {
        let mut overlap = Overlap::default();
        for WrittenTerm { term, share } in question {
            let likenesses = said.iter().map(|said| vocabulary.likeness(said, term));
            let weight = if term.is_filler {
                WRITTEN_FILLER_WEIGHT
            } else {
                self.rarity(term) * share
            };
            overlap.add(weight, likenesses);
        }
        overlap
    }

    fn rarity(&self, term: &Term) -> f32 {
        let entries = term
            .word_key()
            .and_then(|key| self.entries_by_key.get(&key));
        rarity(entries.map_or(0, Vec::len))
    }
}

impl Entry {
    fn questions_for<'a>(
        &'a self,
        said: &'a [Term],
        vocabulary: &'a Vocabulary,
    ) -> impl Iterator<Item = &'a Question> {
        let said = if self.later_by_key.is_empty() {
            &[]
        } else {
            said
        };
        let keys = said.iter().flat_map(|term| vocabulary.keys(term));
        let lists = keys.filter_map(|key| self.later_by_key.get(&key));
        let later = lists.flat_map(|list| list.iter().take(MAX_QUESTIONS_PER_KEY));
        let leading = self.questions.iter().take(LEADING_QUESTION_COUNT);
        leading.chain(later.map(|index| &self.questions[*index]))
    }
}

/// Returns an inverse document frequency: 1 for a word that no entry has, and less the more entries have it.
fn rarity(entry_count: usize) -> f32 {
    (2.0 / (2 + entry_count) as f32).sqrt()
}

/// Whether the line names a different item, place or number from the one that the question names.
fn names_something_else(said: &[Term], question: &Question) -> bool {
    let mut written_tags = question.iter().filter_map(|word| word.term.tag.as_ref());
    written_tags.any(|written| {
        let said_tags = said.iter().filter_map(|term| term.tag.as_ref());
        let mut of_kind = said_tags.filter(|tag| tag.kind == written.kind).peekable();
        of_kind.peek().is_some() && of_kind.all(|tag| tag.id != written.id)
    })
}

impl Overlap {
    fn add(&mut self, weight: f32, likenesses: impl Iterator<Item = f32>) {
        self.shared += weight * likenesses.fold(0.0, f32::max);
        self.total += weight;
    }

    fn share(&self) -> f32 {
        self.shared / self.total.max(f32::MIN_POSITIVE)
    }
}
