//! Scores a line's terms against the written questions of each entry (a strict intent). The constants were
//! chosen on validation data: see docs/answers.md.

use ahash::{AHashMap, AHashSet};

use super::Scratch;
use super::terms::{Key, Term, Vocabulary};

/// The weights of a filler word in the line and in a question. They are just enough to tell "how do i vote"
/// from "what do i get for voting".
const SAID_FILLER_WEIGHT: f32 = 0.02;
const WRITTEN_FILLER_WEIGHT: f32 = 0.04;
/// A bonus for the amount of overlap: three shared words are better evidence than one, even if they make up
/// the same share of the line.
const SCORE_PER_SHARED_WEIGHT: f32 = 0.2;
/// The score that has a confidence of 0.
const BASE_SCORE: f32 = 1.28;
/// Under this score, a line has next to nothing in common with the entry.
const NEAR_SCORE: f32 = 0.8;
/// A line that fits two entries is ambiguous. Its confidence loses `RIVAL_SHARE` of the amount by which the
/// second-best entry's score exceeds this.
const HARMLESS_RIVAL_SCORE: f32 = 1.0;
const RIVAL_SHARE: f32 = 0.35;

#[derive(Default)]
pub(super) struct Index {
    entries: Vec<Vec<Question>>,
    /// The inverted index: for each key, the entries that have it, in ascending order.
    entries_by_key: AHashMap<Key, Vec<usize>>,
}

type Question = Vec<WrittenTerm>;

struct WrittenTerm {
    term: Term,
    /// The share of the entry's questions that have this term or one like it.
    share: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Match {
    pub entry: usize,
    pub confidence: f32,
    pub is_near: bool,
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
        for terms in &questions {
            let keys: AHashSet<_> = terms
                .iter()
                .flat_map(|term| vocabulary.keys(term))
                .collect();
            for key in keys {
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
        self.entries.push(questions.collect());
        for key in question_counts.into_keys() {
            self.entries_by_key.entry(key).or_default().push(entry);
        }
    }

    /// Returns the entry that best fits `scratch.terms`, or `None` if no entry has a word in common with
    /// them.
    pub fn nearest(&self, scratch: &mut Scratch, vocabulary: &Vocabulary) -> Option<Match> {
        let Scratch {
            terms, candidates, ..
        } = scratch;
        candidates.clear();
        for key in terms.iter().flat_map(|term| vocabulary.keys(term)) {
            candidates.extend(self.entries_by_key.get(&key).into_iter().flatten());
        }
        candidates.sort_unstable();
        candidates.dedup();

        let mut best_entry = None;
        let (mut best_score, mut rival_score) = (0.0, 0.0);
        for &entry in candidates.iter() {
            let score = self.score(terms, &self.entries[entry], vocabulary);
            if score > best_score {
                (best_entry, best_score, rival_score) = (Some(entry), score, best_score);
            } else if score > rival_score {
                rival_score = score;
            }
        }
        let doubt = RIVAL_SHARE * f32::max(rival_score - HARMLESS_RIVAL_SCORE, 0.0);
        Some(Match {
            entry: best_entry?,
            confidence: (best_score - BASE_SCORE - doubt).clamp(0.0, 1.0),
            is_near: best_score >= NEAR_SCORE,
        })
    }

    /// Scores one entry. A similar but different question either adds a word or lacks one, so the overlap is
    /// measured in both directions.
    fn score(&self, said: &[Term], questions: &[Question], vocabulary: &Vocabulary) -> f32 {
        let explained = self.explained(said, questions, vocabulary);
        let asked_share = questions
            .iter()
            .filter(|question| !names_something_else(said, question))
            .map(|question| self.asked(said, question, vocabulary).share())
            .fold(0.0, f32::max);
        explained.share() + asked_share + SCORE_PER_SHARED_WEIGHT * explained.shared
    }

    /// Returns how much of the line is found in any of the questions.
    fn explained(&self, said: &[Term], questions: &[Question], vocabulary: &Vocabulary) -> Overlap {
        let mut overlap = Overlap::default();
        for term in said {
            let written = questions.iter().flatten();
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

    /// Returns an inverse document frequency: 1 for a word that no entry has, and less the more entries have
    /// it.
    fn rarity(&self, term: &Term) -> f32 {
        let entries = term
            .word_key()
            .and_then(|key| self.entries_by_key.get(&key));
        (2.0 / (2 + entries.map_or(0, Vec::len)) as f32).sqrt()
    }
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
