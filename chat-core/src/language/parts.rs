//! Finds what else a line says, besides its main meaning, as in "nice im 85. do u pk at all".

use super::candidates::{Evidence, Ranker};
use super::intent::{AFFIRM, DENY, FOLLOW_UP};
use super::ranker::Meaning;
use super::reading::{Reading, Span};

/// The confidence that a clause needs to be noted, and that a second question needs to be answered.
const NOTED_CONFIDENCE: f32 = 0.6;
const ANSWERED_CONFIDENCE: f32 = 0.8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Treatment {
    Answer,
    /// The part may add topics and notes to the conversation, but gets no reply.
    Note,
}

impl Ranker<'_> {
    /// Whether the line is a statement with nothing but asides around it, as "ty, bye" is. Rules see it whole.
    pub fn is_one_statement(self, reading: &Reading, main: &Meaning) -> bool {
        let is_aside = |clause: &Span| {
            let mut labels = clause.odds.labels_from(NOTED_CONFIDENCE);
            labels.any(|label| self.catalogue.entries()[label].traits.aside)
        };
        let mut others = reading
            .clauses()
            .iter()
            .filter(|it| it.tokens != main.tokens);
        !reading.has_question() && others.all(is_aside)
    }

    /// Returns the meanings of the clauses that are outside the main one and worth a thought, in their order.
    pub fn other_parts(
        self,
        reading: &Reading,
        main: &Meaning,
        evidence: Evidence,
    ) -> Vec<(Meaning, Treatment)> {
        let line = &reading.line;
        let others = reading.clauses().iter();
        let others = others.filter(|clause| !main.tokens.contains(&clause.tokens.start));
        let parts = others.filter_map(|clause| {
            let part = self.rank_among(reading, std::slice::from_ref(clause), evidence);
            let traits = self.intents.get(&part.name);
            let names_a_thing = line
                .things()
                .any(|tag| clause.tokens.contains(&tag.tokens.start));
            let is_own = part.is_understood(NOTED_CONFIDENCE) && part.name != main.name;
            let is_request = is_own && !traits.aside && part.name != FOLLOW_UP;
            // "can you help me" only leads up to the question after it.
            let is_whole = traits.about.is_empty() || names_a_thing;
            let is_awaited = evidence.expectation.is_some_and(|it| it.question.is_some());
            // In "ok, where is varrock", the "ok" only opens a new question, and is not a yes.
            let is_answer = [AFFIRM, DENY].contains(&&*part.name) && line.things().next().is_none();
            let is_second_question = is_request && clause.is_question && is_whole;
            if (is_second_question && part.confidence >= ANSWERED_CONFIDENCE)
                || (is_own && is_answer && is_awaited)
            {
                Some((part, Treatment::Answer))
            } else {
                (is_request || names_a_thing).then_some((part, Treatment::Note))
            }
        });
        parts.collect()
    }
}
