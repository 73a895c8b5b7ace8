//! What a line and a written question have in common, and how much each piece of that counts.
//!
//! The weights are those of a logistic regression over validation lines: see docs/answers.md.

/// A bonus for the amount of overlap: three shared words are better evidence than one, even if they make up
/// the same share of the line.
const OVERLAP_PER_SHARED_WEIGHT: f32 = 0.2;

/// A line beside one question of an entry. Words count by their weight, and a share is from 0 to 1.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Comparison {
    pub line: LineSide,
    pub question: QuestionSide,
    pub style: Style,
}

/// How much of the line the entry accounts for, in any of its questions.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct LineSide {
    /// The weight of the words that the questions have, and their share of the line.
    pub shared: f32,
    pub explained: f32,
    /// How many words that is, fillers aside.
    pub shared_count: usize,
    /// The share that the questions have only as synonyms.
    pub by_synonym: f32,
    /// The share that only the answer has, and the share that both it and the questions have.
    pub in_answer_only: f32,
    pub in_answer_too: f32,
    /// The line has a telling word that the entry lacks, as "dailies" beside "when do raids reset".
    pub has_foreign_word: bool,
    /// Another entry has that word, so the owner means something by it.
    pub has_rivals_word: bool,
    /// The line asks "why", say, and the entry never does.
    pub asks_otherwise: bool,
}

/// How much of one question the line has.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct QuestionSide {
    /// The question's place in its entry.
    pub index: usize,
    pub asked: f32,
    /// The weight of the most telling word that the line lacks, and that of a "where" or a "when" that it lacks.
    pub missing: f32,
    pub missing_asking: f32,
    /// The line has "sell" where the question has "buy", say.
    pub has_contrast: bool,
    pub names_something_else: bool,
    /// How many words, up to two, both start with.
    pub common_start: usize,
    /// The line says "you", and the question does not.
    pub adds_hearer: bool,
}

/// How an entry is written, which tells how closely a rewording can be expected to follow it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Style {
    /// 1 for an entry with one question, and less the more it has.
    pub sparseness: f32,
    /// 0 for short questions, and up to 1 for many long ones, whose askers add words that do not matter.
    pub looseness: f32,
}

impl Comparison {
    /// Returns the log odds that the line asks the question.
    pub fn fit(&self) -> f32 {
        let (line, question, style) = (&self.line, &self.question, &self.style);
        let is_complete = !line.has_foreign_word && question.missing == 0.0;
        let foreign = f32::from(line.has_foreign_word);
        let terms = [
            (-9.45, 1.0),
            (3.87, libm::log1pf(line.shared)),
            (0.33, line.shared_count.min(3) as f32),
            (3.87, line.explained),
            (-0.75, line.by_synonym),
            (3.13, line.in_answer_only),
            (4.64, line.in_answer_only * style.sparseness),
            (-3.80, line.in_answer_only * question.asked),
            (0.52, line.in_answer_too),
            (-1.56, foreign * (1.0 - style.looseness)),
            (-0.90, line.has_rivals_word.into()),
            (-0.99, line.asks_otherwise.into()),
            (2.99, question.asked),
            (-3.08, question.missing),
            (-0.94, question.missing_asking),
            (-2.50, question.has_contrast.into()),
            (-3.00, question.names_something_else.into()),
            (0.49, (question.common_start > 0).into()),
            (0.91, is_complete.into()),
            (1.32, style.sparseness),
            (2.48, style.sparseness * question.missing),
            (4.74, style.looseness),
            (-5.23, style.looseness * line.explained),
        ];
        terms.iter().map(|(weight, value)| weight * value).sum()
    }

    /// Whether one word is all that ties the line to the question, as it ties "is that a bot" to "can i bot".
    pub fn is_thin(&self) -> bool {
        self.line.shared_count < 2 && self.question.common_start < 2
    }

    /// Returns how many words the two share, from 0 to about 3, whether or not they ask the same.
    pub fn overlap(&self) -> f32 {
        let asked = self.question.asked * f32::from(!self.question.names_something_else);
        self.line.explained + asked + OVERLAP_PER_SHARED_WEIGHT * self.line.shared
    }
}
