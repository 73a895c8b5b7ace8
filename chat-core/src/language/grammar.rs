//! The small words that change how a line is read: "not", "it", "from", "and".

use std::ops::Range;

use smol_str::SmolStr;

use super::line::TaggedLine;
use super::normaliser::{Normaliser, Tokens};
use super::runs::Runs;
use super::tables::WordTables;
use super::tagger::Tag;

pub(crate) struct Grammar {
    negations: Runs,
    pronouns: Runs,
    idioms: Runs,
    passing_over: Runs,
    conjunctions: Runs,
    lead_ins: Runs,
    laughter: Runs,
    everyone: Runs,
    requests: Runs,
    corrections: Runs,
    question_openers: Runs,
    operators: Runs<Operator>,
}

/// The sign of an arithmetic operator. The normaliser keeps such a sign when it stands between two numbers.
type Operator = &'static str;

impl Grammar {
    pub fn new(tables: &WordTables, normaliser: &Normaliser) -> Self {
        let table = &tables.grammar;
        let operators = [
            (&table.plus, "+"),
            (&table.minus, "-"),
            (&table.times, "*"),
            (&table.divided_by, "/"),
        ];
        let operators = operators
            .into_iter()
            .flat_map(|(words, sign)| words.iter().map(move |word| (word.as_str(), sign)));
        Self {
            negations: Runs::plain(&table.negations, normaliser),
            pronouns: Runs::plain(&table.pronouns, normaliser),
            idioms: Runs::plain(&table.idioms, normaliser),
            passing_over: Runs::plain(&table.passing_over, normaliser),
            conjunctions: Runs::plain(&table.conjunctions, normaliser),
            lead_ins: Runs::plain(&table.lead_ins, normaliser),
            laughter: Runs::plain(&table.laughter, normaliser),
            everyone: Runs::plain(&table.everyone, normaliser),
            requests: Runs::plain(&table.requests, normaliser),
            corrections: Runs::plain(&table.corrections, normaliser),
            question_openers: Runs::plain(&tables.questions.openers, normaliser),
            operators: Runs::new(operators, normaliser),
        }
    }

    pub fn negation(&self, line: &TaggedLine, clause: &Range<usize>) -> Option<Range<usize>> {
        let mut places = self.literal_uses(&self.negations, line);
        places.find(|place| clause.contains(&place.start))
    }

    pub fn pronoun(&self, line: &TaggedLine) -> Option<Range<usize>> {
        self.literal_uses(&self.pronouns, line).last()
    }

    pub fn is_for_everyone(&self, tokens: &Tokens) -> bool {
        self.everyone.occur_in(tokens)
    }

    pub fn has_request(&self, tokens: &Tokens) -> bool {
        self.requests.occur_in(tokens)
    }

    /// Returns where a clause's lead-ins, such as "lol ok", end. Its last token never counts as one.
    pub fn lead_in_end(&self, tokens: &Tokens, mut clause: Range<usize>) -> usize {
        while let Some(end) = self.lead_ins.end_from(tokens, clause.start)
            && end < clause.end
        {
            clause.start = end;
        }
        clause.start
    }

    pub fn is_question(&self, tokens: &Tokens, clause: Range<usize>) -> bool {
        let last = clause
            .end
            .checked_sub(1)
            .and_then(|index| tokens.get(index));
        let start = || self.lead_in_end(tokens, clause);
        last == Some("?") || self.question_openers.end_from(tokens, start()).is_some()
    }

    /// Whether a second question starts here, as in "whats ur name and what lvl are you".
    pub fn joins_question(&self, tokens: &Tokens, index: usize) -> bool {
        let end = self
            .conjunctions
            .end_from(tokens, index)
            .filter(|_| index > 1);
        end.is_some_and(|end| self.question_openers.end_from(tokens, end).is_some())
    }

    /// Returns where the words after an "i meant" start, which may be at the line's end.
    pub fn correction_end(&self, tokens: &Tokens) -> Option<usize> {
        self.corrections.places(tokens).map(|place| place.end).max()
    }

    /// Returns two things of one type that a conjunction joins, as in "mining and fishing lvl".
    pub fn pair_in<'a>(&self, line: &'a TaggedLine, kinds: &[SmolStr]) -> Option<&'a [Tag; 2]> {
        line.tags.array_windows().find(|[first, second]| {
            let is_joined = self.conjunctions.end_from(&line.tokens, first.tokens.end)
                == Some(second.tokens.start);
            let is_pair = first.kind == second.kind && first.id != second.id && first.is_thing();
            is_pair && is_joined && kinds.contains(&first.kind) && !first.is_passed_over
        })
    }

    pub fn has_laughter(&self, tokens: &Tokens) -> bool {
        self.laughter.occur_in(tokens)
    }

    pub fn mark_passed_over(&self, line: &mut TaggedLine) {
        if line.tags.len() < 2 {
            return;
        }
        for place in self.passing_over.places(&line.tokens) {
            for tag in &mut line.tags {
                tag.is_passed_over |= tag.tokens.start == place.end;
            }
        }
    }

    /// Returns the result of the line's arithmetic, such as "7 times 8", if the line has exactly two numbers.
    pub fn sum(&self, line: &TaggedLine) -> Option<f64> {
        let mut numbers = line.tags.iter().filter(|tag| !tag.is_thing());
        let (Some(left), Some(right), None) = (numbers.next(), numbers.next(), numbers.next())
        else {
            return None;
        };
        let tokens = &line.tokens;
        let in_words = self.operators.find(tokens).map(|(_, sign)| *sign).next();
        let sign = in_words.or_else(|| tokens.get(left.tokens.end))?;
        let (left, right) = (left.number()?, right.number()?);
        let result = match sign {
            "+" => left + right,
            "-" => left - right,
            "*" => left * right,
            "/" => left / right,
            _ => return None,
        };
        let to_two_places = (result * 100.0).round() / 100.0;
        // Adding zero turns -0 into 0.
        result.is_finite().then_some(to_two_places + 0.0)
    }

    /// Returns the token ranges where the line has one of `words`, other than in an idiom or an entity's
    /// name.
    fn literal_uses<'a>(
        &'a self,
        words: &'a Runs,
        line: &'a TaggedLine,
    ) -> impl Iterator<Item = Range<usize>> {
        words.places(&line.tokens).filter(|place| {
            let mut idioms = self.idioms.places(&line.tokens);
            !line.is_tagged(place.start) && !idioms.any(|idiom| idiom.contains(&place.start))
        })
    }
}
