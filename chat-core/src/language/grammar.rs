//! The small words that change how a line is read: "not", "it", "from", "and".

use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Utterance;
use super::normaliser::{Normaliser, Tokens};
use super::runs::Runs;

/// The `[grammar]` table of the packs' words.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table of lists of words")]
pub(crate) struct GrammarTable {
    negations: Vec<String>,
    pronouns: Vec<String>,
    /// Phrases in which a word is neither a negation nor a pronoun, such as "why not" and "is there".
    idioms: Vec<String>,
    passing_over: Vec<String>,
    conjunctions: Vec<String>,
    lead_ins: Vec<String>,
    laughter: Vec<String>,
    /// Words that address a line to a whole group.
    everyone: Vec<String>,
    /// Words that make a question a request.
    requests: Vec<String>,
    plus: Vec<String>,
    minus: Vec<String>,
    times: Vec<String>,
    divided_by: Vec<String>,
}

pub(crate) struct Grammar {
    negations: Runs,
    pronouns: Runs,
    idioms: Runs,
    passing_over: Runs,
    pub conjunctions: Runs,
    lead_ins: Runs,
    laughter: Runs,
    everyone: Runs,
    requests: Runs,
    operators: Runs<Operator>,
}

/// The sign of an arithmetic operator. The normaliser keeps such a sign when it stands between two numbers.
type Operator = &'static str;

impl GrammarTable {
    pub fn extend(&mut self, mut other: Self) {
        for (list, more) in self.lists().into_iter().zip(other.lists()) {
            list.append(more);
        }
    }

    pub fn lists(&mut self) -> [&mut Vec<String>; 13] {
        [
            &mut self.negations,
            &mut self.pronouns,
            &mut self.idioms,
            &mut self.passing_over,
            &mut self.conjunctions,
            &mut self.lead_ins,
            &mut self.laughter,
            &mut self.everyone,
            &mut self.requests,
            &mut self.plus,
            &mut self.minus,
            &mut self.times,
            &mut self.divided_by,
        ]
    }
}

impl Grammar {
    pub fn new(table: &GrammarTable, normaliser: &Normaliser) -> Self {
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
            operators: Runs::new(operators, normaliser),
        }
    }

    /// Returns the first negation in the clause that decided the intent.
    pub fn negation(&self, utterance: &Utterance) -> Option<Range<usize>> {
        let mut places = self.literal_uses(&self.negations, utterance);
        places.find(|place| utterance.clause.contains(&place.start))
    }

    pub fn pronoun(&self, utterance: &Utterance) -> Option<Range<usize>> {
        self.literal_uses(&self.pronouns, utterance).last()
    }

    pub fn is_for_everyone(&self, tokens: &Tokens) -> bool {
        self.everyone.places(tokens).next().is_some()
    }

    pub fn has_request(&self, tokens: &Tokens) -> bool {
        self.requests.places(tokens).next().is_some()
    }

    /// Returns how many tokens at the start are lead-ins, such as "lol ok". The last token never counts as
    /// one.
    pub fn lead_in_length(&self, tokens: &Tokens) -> usize {
        let mut length = 0;
        for place in self.lead_ins.places(tokens) {
            if place.start == length && place.end < tokens.len() {
                length = place.end;
            }
        }
        length
    }

    pub fn has_laughter(&self, tokens: &Tokens) -> bool {
        self.laughter.places(tokens).next().is_some()
    }

    pub fn mark_passed_over(&self, utterance: &mut Utterance) {
        if utterance.tags.len() < 2 {
            return;
        }
        for place in self.passing_over.places(&utterance.tokens) {
            for tag in &mut utterance.tags {
                tag.is_passed_over |= tag.tokens.start == place.end;
            }
        }
    }

    /// Returns the result of the line's arithmetic, such as "7 times 8", if the line has exactly two numbers.
    pub fn sum(&self, utterance: &Utterance) -> Option<f64> {
        let mut numbers = utterance.tags.iter().filter(|tag| !tag.is_thing());
        let (Some(left), Some(right), None) = (numbers.next(), numbers.next(), numbers.next())
        else {
            return None;
        };
        let tokens = &utterance.tokens;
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
        utterance: &'a Utterance,
    ) -> impl Iterator<Item = Range<usize>> {
        words.places(&utterance.tokens).filter(|place| {
            let mut idioms = self.idioms.places(&utterance.tokens);
            !utterance.is_tagged(place.start) && !idioms.any(|idiom| idiom.contains(&place.start))
        })
    }
}
