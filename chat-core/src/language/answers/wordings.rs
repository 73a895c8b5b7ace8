//! Compares a line with a few wordings at a time, such as the questions that an NPC has on offer.

use super::NEAR_OVERLAP;
use super::entry::Entry;
use super::index::Index;
use super::terms::{Role, Term, Vocabulary};
use crate::language::lexicon::Lexicon;
use crate::language::line::TaggedLine;
use crate::language::tables::QuestionWords;

/// How much a word of an answer counts, where one of a question counts 1.
const ANSWER_WEIGHT: f32 = 0.6;

#[derive(Default)]
pub(crate) struct Wordings(Vocabulary);

impl Wordings {
    pub fn new<'a>(
        all: impl Iterator<Item = &'a Vec<String>>,
        answers: impl Iterator<Item = &'a str>,
        words: &QuestionWords,
        lexicon: &Lexicon,
    ) -> Self {
        let lines: Vec<_> = all
            .map(|wording| untagged(&wording.join(" "), lexicon))
            .collect();
        let mut vocabulary = Vocabulary::new(words, &lines, lexicon);
        answers.for_each(|answer| vocabulary.add_answer(&untagged(answer, lexicon)));
        Self(vocabulary)
    }

    /// Returns the candidate that shares the most with a line, or several if they tie.
    pub fn best<'w, T>(
        &self,
        typed: &[String],
        candidates: impl Iterator<Item = (T, &'w [Vec<String>])>,
        lexicon: &Lexicon,
    ) -> Vec<T> {
        let terms = |words: &[String]| self.terms(&words.join(" "), lexicon);
        let with_entry = |(item, wordings): (T, &[Vec<String>])| {
            let questions = wordings.iter().map(|wording| terms(wording)).collect();
            (item, Entry::new(questions, Vec::new(), &self.0))
        };
        let (items, entries): (Vec<_>, Vec<_>) = candidates.map(with_entry).unzip();
        let (index, mut said) = (Index::new(entries, &self.0), terms(typed));
        if said.iter().all(Term::is_filler) {
            return Vec::new();
        }
        index.weigh(&mut said);
        let overlaps = index.overlaps(&said, &self.0);
        let best = overlaps.iter().copied().fold(NEAR_OVERLAP, f32::max);
        let winners = items.into_iter().zip(overlaps);
        let winners = winners.filter(|(_, overlap)| *overlap == best);
        winners.map(|(item, _)| item).collect()
    }

    /// For a line that is like no wording, guesses by the words that it shares with each candidate's wordings
    /// and answer. A word that several candidates have counts less. The guess must account for the share
    /// `min_coverage` of what the line says.
    pub fn guess<'w, T>(
        &self,
        typed: &[String],
        candidates: impl Iterator<Item = (T, &'w [Vec<String>], String)>,
        min_coverage: f32,
        lexicon: &Lexicon,
    ) -> Vec<T> {
        let mut said = self.terms(&typed.join(" "), lexicon);
        said.retain(|term| matches!(term.role, Role::Telling | Role::Vague));
        let likenesses = |(item, wordings, answer): (T, &[Vec<String>], String)| {
            let asked = self.terms(&wordings.concat().join(" "), lexicon);
            let answered = self.terms(&answer, lexicon);
            let likeness = |term: &Term| {
                let weighed = ANSWER_WEIGHT * self.likeness(term, &answered);
                term.role.weight() * self.likeness(term, &asked).max(weighed)
            };
            (item, said.iter().map(likeness).collect::<Vec<_>>())
        };
        let (items, rows): (Vec<_>, Vec<_>) = candidates.map(likenesses).unzip();
        let sharer_count = |word: usize| rows.iter().filter(|row| row[word] > 0.0).count().max(1);
        let sharer_counts: Vec<_> = (0..said.len()).map(sharer_count).collect();
        let score = |row: &[f32]| -> f32 {
            let shares = row.iter().zip(&sharer_counts);
            shares
                .map(|(likeness, count)| likeness / *count as f32)
                .sum()
        };
        let top_score = rows.iter().map(|row| score(row)).fold(0.0, f32::max);
        let total_weight: f32 = said.iter().map(|term| term.role.weight()).sum();
        let is_best = |row: &[f32]| {
            let mut pairs = said.iter().zip(row);
            pairs.any(|(term, likeness)| term.role == Role::Telling && *likeness > 0.0)
                && score(row) == top_score
                && row.iter().sum::<f32>() >= min_coverage * total_weight
        };
        let best = items.into_iter().zip(&rows).filter(|(_, row)| is_best(row));
        best.map(|(item, _)| item).collect()
    }

    fn likeness(&self, said: &Term, written: &[Term]) -> f32 {
        let likenesses = written.iter().map(|term| self.0.likeness(said, term));
        likenesses.fold(0.0, f32::max)
    }

    fn terms(&self, text: &str, lexicon: &Lexicon) -> Vec<Term> {
        self.0.terms(&untagged(text, lexicon), lexicon)
    }
}

fn untagged(text: &str, lexicon: &Lexicon) -> TaggedLine {
    let mut line = TaggedLine::default();
    lexicon.normaliser.normalise(text, &mut line.tokens);
    line
}
