//! The questions and the answer of one entry (a strict intent), and how a line compares with them.

use ahash::{AHashMap, AHashSet};

use super::comparison::{Comparison, LineSide, QuestionSide, Style};
use super::terms::{Key, Role, Term, Vocabulary};

/// The weights of a filler word in the line and in a question. They are just enough to tell "how do i vote"
/// from "what do i get for voting".
const SAID_FILLER_WEIGHT: f32 = 0.02;
const WRITTEN_FILLER_WEIGHT: f32 = 0.04;
/// An entry's first questions are always compared with a line. Of the rest, only a few for each key of the line
/// are, so that an entry with a thousand questions costs little more than one with ten.
const LEADING_QUESTION_COUNT: usize = 24;
const MAX_QUESTIONS_PER_KEY: usize = 6;
/// How many words, fillers aside, a short question has, and a long one.
const SHORT_LENGTH: f32 = 2.0;
const LONG_LENGTH: f32 = 5.0;

pub(super) struct Entry {
    questions: Vec<Vec<WrittenTerm>>,
    /// The questions after the leading ones.
    later_by_key: AHashMap<Key, Vec<usize>>,
    answer: Vec<Term>,
    style: Style,
}

struct WrittenTerm {
    term: Term,
    /// The share of the entry's questions that have this term or one like it.
    share: f32,
}

impl Entry {
    pub fn new(questions: Vec<Vec<Term>>, mut answer: Vec<Term>, vocabulary: &Vocabulary) -> Self {
        let mut question_counts = AHashMap::<Key, usize>::new();
        let mut later_by_key = AHashMap::<Key, Vec<usize>>::new();
        for (index, terms) in questions.iter().enumerate() {
            for key in keys_of(terms.iter(), vocabulary) {
                if index >= LEADING_QUESTION_COUNT {
                    later_by_key.entry(key.clone()).or_default().push(index);
                }
                *question_counts.entry(key).or_default() += 1;
            }
        }
        let sparseness = 1.0 / questions.len().max(1) as f32;
        let words = questions.iter().flatten().filter(|term| !term.is_filler());
        let length = sparseness * words.count() as f32;
        let longness = ((length - SHORT_LENGTH) / (LONG_LENGTH - SHORT_LENGTH)).clamp(0.0, 1.0);
        let with_share = |term: Term| {
            let counts = vocabulary.keys(&term).map(|key| question_counts[&key]);
            let share = sparseness * counts.max().unwrap_or(0) as f32;
            WrittenTerm { term, share }
        };
        let questions = questions.into_iter();
        let questions = questions.map(|terms| terms.into_iter().map(with_share).collect());
        answer.retain(|term| !term.is_filler());
        Self {
            questions: questions.collect(),
            later_by_key,
            answer,
            style: Style {
                sparseness,
                looseness: longness * (1.0 - sparseness),
            },
        }
    }

    pub fn question_keys(&self, vocabulary: &Vocabulary) -> AHashSet<Key> {
        keys_of(
            self.questions.iter().flatten().map(|it| &it.term),
            vocabulary,
        )
    }

    pub fn answer_keys(&self, vocabulary: &Vocabulary) -> AHashSet<Key> {
        keys_of(self.answer.iter(), vocabulary)
    }

    /// Compares a line with each question. A similar but different question either adds a word or lacks one, so
    /// the two are compared in both directions.
    pub fn compare<'a>(
        &'a self,
        said: &'a [Term],
        vocabulary: &'a Vocabulary,
    ) -> impl Iterator<Item = Comparison> {
        let (line, unmatched) = self.line_side(said, vocabulary);
        self.questions_for(said, vocabulary)
            .map(move |index| Comparison {
                line,
                question: self.question_side(index, said, unmatched, vocabulary),
                style: self.style,
            })
    }

    /// Also returns the lists of contrasts that hold a word of the line that no question has.
    fn line_side(&self, said: &[Term], vocabulary: &Vocabulary) -> (LineSide, u128) {
        let weight = |term: &Term| term.weight().unwrap_or(SAID_FILLER_WEIGHT);
        let total: f32 = said.iter().map(weight).sum();
        let (mut side, mut unmatched) = (LineSide::default(), 0);
        for term in said {
            let likeness = |written| vocabulary.likeness(term, written);
            let questions = self.questions_for(std::slice::from_ref(term), vocabulary);
            let written = questions.flat_map(|index| &self.questions[index]);
            let in_questions = best(written.map(|written| likeness(&written.term)));
            let in_answer = best(self.answer.iter().map(likeness));
            let share = weight(term) / total;
            side.shared += weight(term) * in_questions;
            side.explained += share * in_questions;
            if in_questions > 0.0 {
                side.shared_count += usize::from(!term.is_filler());
                side.by_synonym += share * f32::from(in_questions < 1.0);
                side.in_answer_too += share * in_answer;
                continue;
            }
            side.in_answer_only += share * in_answer;
            unmatched |= term.contrasts;
            if in_answer == 0.0 {
                side.has_foreign_word |= term.role == Role::Telling;
                side.has_rivals_word |= term.role == Role::Telling && term.rarity < 1.0;
                side.asks_otherwise |= term.role == Role::Asking;
            }
        }
        (side, unmatched)
    }

    fn question_side(
        &self,
        index: usize,
        said: &[Term],
        unmatched_contrasts: u128,
        vocabulary: &Vocabulary,
    ) -> QuestionSide {
        let question = &self.questions[index];
        let is_hearer = |term: &Term| term.role == Role::Hearer;
        let firsts = said.iter().zip(question).take(2);
        let mut side = QuestionSide {
            index,
            names_something_else: names_something_else(said, question),
            common_start: firsts
                .take_while(|(a, b)| vocabulary.likeness(a, &b.term) > 0.0)
                .count(),
            adds_hearer: said.iter().any(is_hearer)
                && !question.iter().any(|it| is_hearer(&it.term)),
            ..QuestionSide::default()
        };
        let mut total = f32::MIN_POSITIVE;
        for WrittenTerm { term, share } in question {
            let likeness = best(said.iter().map(|said| vocabulary.likeness(said, term)));
            let weight = term.weight().map_or(WRITTEN_FILLER_WEIGHT, |it| it * share);
            side.asked += weight * likeness;
            total += weight;
            if likeness == 0.0 {
                side.has_contrast |= term.contrasts & unmatched_contrasts != 0;
                match term.role {
                    Role::Telling => side.missing = side.missing.max(weight),
                    Role::Asking => side.missing_asking += term.rarity * share,
                    _ => {}
                }
            }
        }
        side.asked /= total;
        side
    }

    /// Sets the rarity of the questions' words, once all entries are known.
    pub fn weigh(&mut self, rarity: impl Fn(&Term) -> f32) {
        for written in self.questions.iter_mut().flatten() {
            written.term.rarity = rarity(&written.term);
        }
    }

    fn questions_for<'a>(
        &'a self,
        said: &'a [Term],
        vocabulary: &'a Vocabulary,
    ) -> impl Iterator<Item = usize> {
        let said = if self.later_by_key.is_empty() {
            &[]
        } else {
            said
        };
        let keys = said.iter().flat_map(|term| vocabulary.keys(term));
        let lists = keys.filter_map(|key| self.later_by_key.get(&key));
        let later = lists.flat_map(|list| list.iter().take(MAX_QUESTIONS_PER_KEY));
        (0..self.questions.len().min(LEADING_QUESTION_COUNT)).chain(later.copied())
    }
}

fn keys_of<'a>(terms: impl Iterator<Item = &'a Term>, vocabulary: &'a Vocabulary) -> AHashSet<Key> {
    terms.flat_map(|term| vocabulary.keys(term)).collect()
}

fn best(likenesses: impl Iterator<Item = f32>) -> f32 {
    likenesses.fold(0.0, f32::max)
}

/// Whether the line names a different item, place or number from the one that the question names.
fn names_something_else(said: &[Term], question: &[WrittenTerm]) -> bool {
    let mut written_tags = question.iter().filter_map(|word| word.term.tag.as_ref());
    written_tags.any(|written| {
        let said_tags = said.iter().filter_map(|term| term.tag.as_ref());
        let mut of_kind = said_tags.filter(|tag| tag.kind == written.kind).peekable();
        of_kind.peek().is_some() && of_kind.all(|tag| tag.id != written.id)
    })
}
