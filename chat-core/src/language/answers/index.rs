//! Finds the few entries that share the most with a line, so that ten times the entries cost little more.

use ahash::AHashMap;

use super::comparison::Comparison;
use super::entry::Entry;
use super::terms::{Key, Term, Vocabulary};

/// A key that more entries have says too little to put any of them on the shortlist.
const MAX_ENTRIES_PER_KEY: usize = 48;
/// How much a word of an answer counts towards the shortlist, where a word of a question counts 1.
const ANSWER_SHARE: f32 = 0.5;

pub(super) struct Index {
    entries: Vec<Entry>,
    /// The inverted indexes: for each key, the entries that have it, in ascending order.
    by_question_key: AHashMap<Key, Vec<usize>>,
    by_answer_key: AHashMap<Key, Vec<usize>>,
}

/// Working space that is reused from line to line.
#[derive(Debug, Clone, Default)]
pub(crate) struct Scratch {
    pub(super) terms: Vec<Term>,
    pub(super) joined: String,
    hits: Vec<Hit>,
    /// The shortlist, the best fit first.
    pub(super) nearest: Vec<Near>,
}

/// A word of the line that an entry has too.
#[derive(Debug, Clone, Copy)]
struct Hit {
    entry: usize,
    term: usize,
    weight: f32,
}

/// An entry, and how the line compares with the question of it that fits best.
#[derive(Debug, Clone, Copy)]
pub(super) struct Near {
    pub entry: usize,
    pub fit: f32,
    pub comparison: Comparison,
}

impl Index {
    pub fn new(mut entries: Vec<Entry>, vocabulary: &Vocabulary) -> Self {
        let mut by_question_key = AHashMap::<Key, Vec<usize>>::new();
        let mut by_answer_key = by_question_key.clone();
        for (index, entry) in entries.iter().enumerate() {
            let asked = entry.question_keys(vocabulary);
            for key in entry.answer_keys(vocabulary).difference(&asked) {
                by_answer_key.entry(key.clone()).or_default().push(index);
            }
            for key in asked {
                by_question_key.entry(key).or_default().push(index);
            }
        }
        for entry in &mut entries {
            entry.weigh(|term| rarity_of(term, &by_question_key));
        }
        Self {
            entries,
            by_question_key,
            by_answer_key,
        }
    }

    /// Sets the rarity of a line's words.
    pub fn weigh(&self, said: &mut [Term]) {
        for term in said {
            term.rarity = rarity_of(term, &self.by_question_key);
        }
    }

    /// Fills `scratch.nearest` with at most `count` entries that are like `scratch.terms`.
    pub fn search(&self, count: usize, scratch: &mut Scratch, vocabulary: &Vocabulary) {
        self.weigh(&mut scratch.terms);
        self.find_hits(scratch, vocabulary);
        let near = |hit: &Hit| {
            let comparisons = self.entries[hit.entry].compare(&scratch.terms, vocabulary);
            let all = comparisons.map(|comparison| Near {
                entry: hit.entry,
                fit: comparison.fit(),
                comparison,
            });
            all.max_by(|a, b| a.fit.total_cmp(&b.fit))
        };
        scratch.nearest.clear();
        (scratch.nearest).extend(scratch.hits.iter().take(count).filter_map(near));
        (scratch.nearest)
            .sort_unstable_by(|a, b| b.fit.total_cmp(&a.fit).then(a.entry.cmp(&b.entry)));
    }

    /// Returns how many words each entry shares with a weighed line.
    pub fn overlaps(&self, said: &[Term], vocabulary: &Vocabulary) -> Vec<f32> {
        let overlap = |entry: &Entry| {
            let overlaps = entry.compare(said, vocabulary).map(|it| it.overlap());
            overlaps.fold(0.0, f32::max)
        };
        self.entries.iter().map(overlap).collect()
    }

    /// Leaves one hit for each entry, with the weight of all the words that it shares. The heaviest is first.
    fn find_hits(&self, scratch: &mut Scratch, vocabulary: &Vocabulary) {
        let Scratch { terms, hits, .. } = scratch;
        let lists = || {
            let keys = terms.iter().enumerate();
            let keys = keys.flat_map(|(term, it)| vocabulary.keys(it).map(move |key| (term, key)));
            keys.flat_map(|(term, key)| {
                let in_questions = self.by_question_key.get(&key).map(|it| (term, it, 1.0));
                let in_answers = self.by_answer_key.get(&key);
                (in_questions.into_iter()).chain(in_answers.map(|it| (term, it, ANSWER_SHARE)))
            })
        };
        hits.clear();
        let fewest = lists().map(|(_, entries, _)| entries.len()).min();
        let most = fewest.unwrap_or(0).max(MAX_ENTRIES_PER_KEY);
        for (term, entries, share) in lists().filter(|(_, entries, _)| entries.len() <= most) {
            let weight = share * terms[term].role.weight() * rarity(entries.len());
            hits.extend(entries.iter().map(|&entry| Hit {
                entry,
                term,
                weight,
            }));
        }
        // A word counts once for an entry, however many lists of synonyms lead there.
        hits.sort_unstable_by(|a, b| {
            ((a.entry, a.term).cmp(&(b.entry, b.term))).then(b.weight.total_cmp(&a.weight))
        });
        hits.dedup_by_key(|hit| (hit.entry, hit.term));
        hits.dedup_by(|later, first| {
            first.weight += f32::from(later.entry == first.entry) * later.weight;
            later.entry == first.entry
        });
        hits.sort_unstable_by(|a, b| b.weight.total_cmp(&a.weight).then(a.entry.cmp(&b.entry)));
    }
}

fn rarity_of(term: &Term, by_key: &AHashMap<Key, Vec<usize>>) -> f32 {
    let entries = term.word_key().and_then(|key| by_key.get(&key));
    rarity(entries.map_or(0, Vec::len))
}

/// Returns an inverse document frequency: 1 for a word that no entry has, and less the more entries have it.
fn rarity(entry_count: usize) -> f32 {
    (2.0 / (2 + entry_count) as f32).sqrt()
}
