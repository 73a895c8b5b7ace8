//! The packs' lists of words, as written.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;
use smol_str::SmolStr;

use super::feeling::Feeling;
use super::money::Money;
use super::plurals::Plurals;
use super::term::Term;

/// The packs' word tables, with keys already folded.
#[derive(Debug, Default)]
pub(crate) struct WordTables {
    pub slang: BTreeMap<SmolStr, SmolStr>,
    pub smileys: BTreeMap<SmolStr, SmolStr>,
    pub number_suffixes: BTreeMap<SmolStr, f64>,
    pub stop_words: BTreeSet<SmolStr>,
    pub plurals: Plurals,
    pub grammar: GrammarTable,
    pub cues: BTreeMap<String, Feeling>,
    pub questions: QuestionWords,
    pub money: Money,
    pub terms: Vec<(String, Term)>,
    pub counts: BTreeMap<String, u32>,
}

/// The packs' `[questions]` tables, already folded.
#[derive(Debug, Default)]
pub(crate) struct QuestionWords {
    pub endings: BTreeSet<String>,
    pub roots: Vec<String>,
    pub fillers: Vec<String>,
    pub hearer: Vec<String>,
    pub vague: Vec<String>,
    pub asking: Vec<String>,
    pub openers: Vec<String>,
    pub synonyms: Vec<Vec<String>>,
    pub contrasts: Vec<Vec<String>>,
}

/// The `[grammar]` table of the packs' words.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table of lists of words")]
pub(crate) struct GrammarTable {
    pub negations: Vec<String>,
    pub pronouns: Vec<String>,
    /// Phrases in which a word is neither a negation nor a pronoun, such as "why not" and "is there".
    pub idioms: Vec<String>,
    pub passing_over: Vec<String>,
    pub conjunctions: Vec<String>,
    pub lead_ins: Vec<String>,
    pub laughter: Vec<String>,
    /// Words that address a line to a whole group.
    pub everyone: Vec<String>,
    /// Words that make a question a request.
    pub requests: Vec<String>,
    /// Words that come before what the player really meant.
    pub corrections: Vec<String>,
    pub plus: Vec<String>,
    pub minus: Vec<String>,
    pub times: Vec<String>,
    pub divided_by: Vec<String>,
}

impl GrammarTable {
    pub fn extend(&mut self, mut other: Self) {
        for (list, more) in self.lists().into_iter().zip(other.lists()) {
            list.append(more);
        }
    }

    pub fn lists(&mut self) -> [&mut Vec<String>; 14] {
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
            &mut self.corrections,
            &mut self.plus,
            &mut self.minus,
            &mut self.times,
            &mut self.divided_by,
        ]
    }
}
