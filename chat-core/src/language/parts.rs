//! Splits a line that holds two things to answer, or one amid other talk.

use std::ops::Range;

use super::intent::{FOLLOW_UP, is_specific};
use super::{Language, Utterance};

/// How sure the model must be of a part, for it to be answered by itself.
const PART_CONFIDENCE: f32 = 0.7;
/// A long line has many places to split at, and each costs two readings.
const MAX_TRIED_BREAKS: usize = 3;

impl Language {
    /// The parts to answer in place of the whole line. Usually there are none.
    pub fn parts(&self, whole: &Utterance) -> Vec<Utterance> {
        if whole.is_settled() || whole.feeling.needs_care() || self.is_near_answer(whole) {
            return Vec::new();
        }
        self.part_for_each_thing(whole)
            .or_else(|| self.sentences(whole))
            .unwrap_or_default()
    }

    /// "mining and fishing lvl" is "mining lvl" and "fishing lvl".
    fn part_for_each_thing(&self, whole: &Utterance) -> Option<Vec<Utterance>> {
        let about = &self.intents.get(&whole.intent).about;
        let [first, second] = whole.tags.array_windows().find(|[first, second]| {
            let between = first.tokens.end..second.tokens.start;
            let mut conjunctions = self.lexicon.grammar.conjunctions.places(&whole.tokens);
            first.kind == second.kind
                && first.id != second.id
                && first.is_thing()
                && about.contains(&first.kind)
                && !first.is_passed_over
                && conjunctions.any(|place| place == between)
        })?;
        let cuts = [
            first.tokens.end..second.tokens.end,
            first.tokens.start..second.tokens.start,
        ];
        let parts = cuts.map(|cut| self.read_without(whole, cut));
        let are_alike = parts[0].intent == parts[1].intent && self.is_request(&parts[0]);
        are_alike.then(|| parts.into())
    }

    fn sentences(&self, whole: &Utterance) -> Option<Vec<Utterance>> {
        let tokens = &whole.tokens;
        let question_ends = (1..tokens.len()).filter(|index| tokens.get(index - 1) == Some("?"));
        let stops = tokens.pauses().chain(question_ends);
        let breaks = stops
            .map(|index| index..index)
            .chain(self.lexicon.grammar.conjunctions.places(tokens))
            .filter(|place| place.start > 0 && place.end < tokens.len());
        breaks.take(MAX_TRIED_BREAKS).find_map(|place| {
            let first = self.read_without(whole, place.start..tokens.len());
            let second = self.read_without(whole, 0..place.end);
            let are_two_requests = self.is_request(&first)
                && self.is_request(&second)
                && first.intent != second.intent
                && !self.lacks_its_topic(&first);
            if are_two_requests {
                return Some(vec![first, second]);
            }
            let is_whole_clear = is_specific(whole.intent(PART_CONFIDENCE));
            (!is_whole_clear && self.is_request(&second)).then(|| vec![second])
        })
    }

    fn is_request(&self, part: &Utterance) -> bool {
        let intent = part.intent(PART_CONFIDENCE);
        let has_words = part.tokens().any(|token| token != "?");
        has_words && is_specific(intent) && intent != FOLLOW_UP && !self.intents.get(intent).aside
    }

    fn read_without(&self, whole: &Utterance, cut: Range<usize>) -> Utterance {
        let numbered = whole.tokens().enumerate();
        let kept = numbered.filter(|(index, _)| !cut.contains(index));
        let words: Vec<_> = kept.map(|(_, word)| word).collect();
        let mut part = Utterance::default();
        self.find_intent(&words.join(" "), &mut part);
        self.manner.read_form(&mut part);
        part.feeling = whole.feeling;
        part
    }
}
