//! From tagged tokens to an intent.

use std::ops::Range;
use std::sync::Arc;

use botchat_model::{Model, Prediction};
use smol_str::SmolStr;

use super::answers::{Answers, is_surely_pooled};
use super::intent::{AFFIRM, DENY, FOLLOW_UP, INSULT, Intents, OTHER, UNKNOWN, is_specific};
use super::manner::Sureness;
use super::taught::Taught;
use super::utterance::tagged;
use super::{Lexicon, Manner, Utterance};
use crate::message::Weighted;

/// How sure the model must be of both clauses before one is set aside.
const CLAUSE_CONFIDENCE: f32 = 0.7;
/// How sure it must be of the words after a negation, for them to be what is negated.
const NEGATED_CONFIDENCE: f32 = 0.5;
/// With this confidence, one model's reading is a rival to another's.
const RIVAL_CONFIDENCE: f32 = 0.5;
/// A courtesy this short has no room for abuse.
const MAX_COURTESY_WORDS: usize = 2;
/// The least confidence of a line that is itself an example.
const TAUGHT_CONFIDENCE: f32 = 0.9;
/// An intent that a bot expects has its confidence multiplied by this.
const EXPECTED_FAVOUR: f32 = 3.0;

pub(crate) struct Language {
    pub lexicon: Lexicon,
    pub model: Model,
    pub taught: Taught,
    pub manner: Manner,
    pub answers: Answers,
    pub intents: Arc<Intents>,
}

impl Language {
    pub fn understand(&self, text: &str, utterance: &mut Utterance) {
        self.find_intent(text, utterance);
        self.read_manner(utterance);
    }

    pub fn find_intent(&self, text: &str, utterance: &mut Utterance) {
        self.lexicon.read(text, utterance);
        self.classify(utterance);
    }

    /// Finds the form, the theme and the feeling. An abusive line is an insult, whatever else it seemed to be.
    pub fn read_manner(&self, utterance: &mut Utterance) {
        let intent = self.intents.get(&utterance.intent);
        let is_rude = intent.rude;
        let is_civil = is_specific(&utterance.intent) && !is_rude && !intent.sombre;
        let civil_confidence = if is_civil { utterance.confidence } else { 0.0 };
        self.read_form_and_theme(utterance);
        let lexicon = &self.lexicon;
        let Sureness {
            confidence,
            leans_to_abuse,
        } = self
            .manner
            .read_feeling(utterance, lexicon, civil_confidence);
        // Where the two models disagree, the bot had better not take offence, nor say thanks.
        let is_disputed = if leans_to_abuse {
            intent.aside
                && confidence > RIVAL_CONFIDENCE
                && utterance.word_count() > MAX_COURTESY_WORDS
        } else {
            is_rude && confidence > utterance.confidence && !utterance.is_negated
        };
        if utterance.feeling.is_abusive() && is_rude {
            utterance.confidence = utterance.confidence.max(confidence);
        } else if utterance.feeling.is_abusive() && self.intents.contains(INSULT) {
            utterance.settle(INSULT);
            utterance.confidence = confidence;
        } else if is_disputed {
            utterance.confidence *= 1.0 - confidence;
        }
    }

    pub fn read_form_and_theme(&self, utterance: &mut Utterance) {
        self.manner.read_form(utterance, &self.lexicon);
        if self.has_room_for_theme(utterance) {
            let has_rival = is_specific(utterance.intent(RIVAL_CONFIDENCE));
            self.manner.read_theme(utterance, &self.lexicon, has_rival);
        }
    }

    /// Whether it has no firm intent, or only a broad one and names nothing.
    pub fn has_room_for_theme(&self, utterance: &Utterance) -> bool {
        let names_nothing = utterance.things().all(|tag| tag.tokens.is_empty());
        let is_broad = self.intents.get(&utterance.intent).broad && names_nothing;
        (is_broad || !self.has_firm_intent(utterance)) && !self.is_near_answer(utterance)
    }

    pub fn has_firm_intent(&self, utterance: &Utterance) -> bool {
        is_specific(utterance.intent(CLAUSE_CONFIDENCE))
    }

    pub fn classify(&self, utterance: &mut Utterance) {
        let whole = 0..utterance.tokens.len();
        if whole.is_empty() {
            utterance.intent = UNKNOWN.into();
            utterance.confidence = 0.0;
            utterance.clause = whole;
            return;
        }
        let mut prediction = self.predict(utterance, whole.clone());
        if let Some(label) = self.taught.label(utterance.tagged())
            && (label != prediction.label || prediction.confidence < TAUGHT_CONFIDENCE)
        {
            prediction.label = label;
            prediction.confidence = TAUGHT_CONFIDENCE;
        }
        let (clause, prediction) = self
            .main_clause(utterance, prediction)
            .unwrap_or((whole, prediction));
        utterance.intent = self.label(prediction).into();
        utterance.confidence = prediction.confidence;
        utterance.clause = clause;
        self.read_negation(utterance, prediction);
        self.answers.apply(utterance, &self.lexicon);
        self.lexicon
            .hints
            .apply(utterance, &self.intents.get(&utterance.intent).about);
    }

    /// "dont stop" has the intent of "stop", which it negates. "dont follow me" has one of its own.
    fn read_negation(&self, utterance: &mut Utterance, whole: Prediction) {
        let negation = self.lexicon.grammar.negation(utterance);
        let rest = negation.map(|place| place.end..utterance.clause.end);
        utterance.is_negated = rest.filter(|rest| !rest.is_empty()).is_some_and(|rest| {
            let negated = self.predict(utterance, rest);
            negated.label == whole.label && negated.confidence >= NEGATED_CONFIDENCE
        });
        if utterance.is_negated
            && let Some(opposite) = &self.intents.get(&utterance.intent).negated
        {
            utterance.intent = opposite.clone();
        }
    }

    /// Gives the line an expected intent that is not far behind the likeliest. Says whether it did.
    pub fn favour(&self, utterance: &mut Utterance, expected: &[SmolStr], threshold: f32) -> bool {
        if expected.is_empty() || utterance.is_settled() || utterance.is_negated {
            return false;
        }
        self.predict(utterance, utterance.clause.clone());
        let mut best = None;
        let mut to_beat = utterance.confidence.max(threshold);
        for intent in expected {
            let labels = self.model.labels();
            let Ok(label) = labels.binary_search_by(|label| label.as_str().cmp(intent)) else {
                continue;
            };
            let favoured = EXPECTED_FAVOUR * utterance.scratch.confidence_in(label);
            if favoured > to_beat {
                (best, to_beat) = (Some(intent), favoured);
            }
        }
        let Some(intent) = best else {
            return false;
        };
        utterance.intent = intent.clone();
        utterance.confidence = to_beat.min(1.0);
        true
    }

    /// Whether its intent is about some types of thing, and it names none.
    pub fn lacks_its_topic(&self, utterance: &Utterance) -> bool {
        let about = &self.intents.get(&utterance.intent).about;
        !about.is_empty() && about.iter().all(|kind| utterance.first(kind).is_none())
    }

    /// Every intent that a line can be given, sorted.
    pub fn intent_names(&self) -> Vec<String> {
        let learnt = self.model.labels().iter().map(String::as_str);
        let names = learnt
            .filter(|name| *name != UNKNOWN)
            .chain(self.answers.intents());
        let mut names: Vec<_> = names.map(String::from).collect();
        names.sort();
        names
    }

    /// Whether the line is like the questions of the answer files, whether or not one of them fits.
    pub fn is_near_answer(&self, utterance: &Utterance) -> bool {
        is_surely_pooled(utterance) || self.intents.get(&utterance.intent).strict
    }

    /// After a yes/no question, "yes we do, most days" is a yes, unless it names something or is a
    /// request of its own.
    pub fn read_as_answer(&self, utterance: &mut Utterance, threshold: f32) {
        let intent = utterance.intent(threshold);
        let is_set_off = utterance.tokens.pauses().next() == Some(1);
        let is_plain_answer = [AFFIRM, DENY].contains(&intent);
        let gives_way = is_set_off || self.intents.get(intent).aside;
        let is_open = !is_specific(intent) || (gives_way && !is_plain_answer);
        if utterance.tokens.len() < 2 || utterance.things().next().is_some() || !is_open {
            return;
        }
        // The answer may follow an "oh".
        let lead_in_length = self.lexicon.grammar.lead_in_length(&utterance.tokens);
        for index in 0..lead_in_length.clamp(1, 2) {
            let word = self.predict(utterance, index..index + 1);
            if word.confidence >= CLAUSE_CONFIDENCE && [AFFIRM, DENY].contains(&self.label(word)) {
                return utterance.settle(self.label(word));
            }
        }
    }

    /// In "hi, whats ur lvl" and "ty, bye", a person answers the part that is not an aside.
    fn main_clause(
        &self,
        utterance: &mut Utterance,
        whole: Prediction,
    ) -> Option<(Range<usize>, Prediction)> {
        let is_aside = |prediction: Prediction| self.intents.get(self.label(prediction)).aside;
        let pause = utterance.tokens.pauses().next()?;
        if whole.confidence >= CLAUSE_CONFIDENCE && !is_aside(whole) {
            return None;
        }
        let [first, second] = [0..pause, pause..utterance.tokens.len()]
            .map(|clause| (clause.clone(), self.predict(utterance, clause)));
        let (aside, main) = if is_aside(first.1) {
            (first, second)
        } else {
            (second, first)
        };
        let stands_alone = !is_aside(main.1) && ![OTHER, FOLLOW_UP].contains(&self.label(main.1));
        let is_sure = aside.1.confidence.min(main.1.confidence) >= CLAUSE_CONFIDENCE;
        (is_aside(aside.1) && stands_alone && is_sure).then_some(main)
    }

    /// The three likeliest intents, and how much confidence each token adds to the first.
    pub fn explain(&self, utterance: &Utterance) -> (Vec<Weighted>, Vec<Weighted>) {
        if utterance.clause.is_empty() {
            return (
                vec![Weighted {
                    name: utterance.intent.to_string(),
                    weight: utterance.confidence,
                }],
                Vec::new(),
            );
        }
        let words: Vec<_> =
            tagged(&utterance.tokens, &utterance.tags, utterance.clause.clone()).collect();
        let mut scratch = utterance.scratch.clone();
        let top = self.model.predict(words.iter().copied(), &mut scratch);
        let weigh = |(label, name): (usize, &String)| Weighted {
            name: name.clone(),
            weight: scratch.confidence_in(label),
        };
        let mut intents: Vec<_> = self.model.labels().iter().enumerate().map(weigh).collect();
        intents.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        intents.truncate(3);
        let influence = |(index, word): (usize, &&str)| {
            self.model.predict(
                words[..index].iter().chain(&words[index + 1..]).copied(),
                &mut scratch,
            );
            Weighted {
                name: (*word).into(),
                weight: top.confidence - scratch.confidence_in(top.label),
            }
        };
        (intents, words.iter().enumerate().map(influence).collect())
    }

    fn predict(&self, utterance: &mut Utterance, clause: Range<usize>) -> Prediction {
        self.model.predict(
            tagged(&utterance.tokens, &utterance.tags, clause),
            &mut utterance.scratch,
        )
    }

    fn label(&self, prediction: Prediction) -> &str {
        &self.model.labels()[prediction.label]
    }
}
