//! Takes a line from its text to its meaning.

use std::collections::BTreeSet;
use std::sync::Arc;

use smol_str::SmolStr;

use super::answers::{Answers, Match};
use super::candidates::{Evidence, Ranker};
use super::catalogue::Catalogue;
use super::feeling::Feeling;
use super::forms::Forms;
use super::intent::{Intents, UNKNOWN, is_specific};
use super::lexicon::Lexicon;
use super::line::TaggedLine;
use super::ranker::Meaning;
use super::reading::{Reading, Span};
use super::screen::{Mood, Screen};
use super::tagger::Tag;
use super::utterance::Utterance;
use crate::message::settings::USUAL_THRESHOLD;
use crate::message::{Rival, Trace, TracedEntity, Weighted};

/// The model's confidence at which a line is some written question.
const POOLED_ODDS: f32 = 0.5;
/// The model's confidence at which a line might have a meaning.
const LEANING_ODDS: f32 = 0.1;

pub(crate) struct Language {
    pub lexicon: Lexicon,
    pub screen: Screen,
    pub catalogue: Catalogue,
    pub answers: Answers,
    pub forms: Forms,
    pub intents: Arc<Intents>,
}

impl Language {
    /// Normalises, tags and screens a line. That is all that a line costs if nobody would answer it.
    pub fn read(&self, text: &str, reading: &mut Reading) {
        self.lexicon.read(text, &mut reading.line);
        self.screen(reading);
    }

    pub fn screen(&self, reading: &mut Reading) {
        let mood = self
            .screen
            .mood(&reading.line, &self.lexicon, &mut reading.spare_odds);
        reading.start(mood);
    }

    /// Starts a reading of words that the game itself supplies, and that need no screening.
    pub fn trust(&self, reading: &mut Reading) {
        reading.start(Mood::default());
    }

    /// Finds what the line and each of its clauses might mean.
    pub fn weigh(&self, reading: &mut Reading) {
        reading.weigh(&self.catalogue, &self.lexicon.grammar);
        let mut scratch = std::mem::take(&mut reading.answers_scratch);
        let questions = reading.clauses().iter().filter(|clause| clause.is_question);
        let questions = questions.map(|clause| clause.tokens.clone());
        reading.answer =
            self.answers
                .nearest(&reading.line, questions, &self.lexicon, &mut scratch);
        reading.answers_scratch = scratch;
        reading.is_firm_example =
            reading.example.is_some() && self.answers.gives_way_on(&reading.line);
    }

    /// Weighs a line whose intent the packs give, as they do for a Quick Chat phrase.
    pub fn weigh_as(&self, intent: &str, reading: &mut Reading) {
        reading.weigh(&self.catalogue, &self.lexicon.grammar);
        reading.example = self.catalogue.find(intent);
    }

    pub fn ranker(&self) -> Ranker<'_> {
        Ranker {
            catalogue: &self.catalogue,
            intents: &self.intents,
            lexicon: &self.lexicon,
        }
    }

    /// Returns a weighed line's meaning for a hearer who knows nothing of the conversation.
    pub fn guess(&self, reading: &Reading, threshold: f32) -> Meaning {
        let evidence = Evidence {
            threshold,
            ..Evidence::default()
        };
        self.ranker().rank(reading, evidence)
    }

    /// Does all of the above for a line by itself. `read` fills in the reading.
    pub fn understand(&self, utterance: &mut Utterance, read: impl FnOnce(&mut Reading)) {
        let mut reading = utterance.reading.take().unwrap_or_default();
        read(&mut reading);
        self.weigh(&mut reading);
        let meaning = Meaning {
            tokens: reading.line.whole(),
            ..self.guess(&reading, USUAL_THRESHOLD)
        };
        self.fill(utterance, &reading, meaning, &[], USUAL_THRESHOLD);
        utterance.form = self
            .forms
            .of(&utterance.line, &self.lexicon, &mut reading.spare_odds);
        utterance.reading = Some(reading);
    }

    /// Returns the part of a line that has a meaning, ready for rules. `implied` are things that only the
    /// conversation shows the line to name.
    pub fn utterance(
        &self,
        reading: &Reading,
        meaning: Meaning,
        implied: &[Tag],
        threshold: f32,
    ) -> Utterance {
        let mut utterance = Utterance::default();
        self.fill(&mut utterance, reading, meaning, implied, threshold);
        utterance.form = self
            .forms
            .of(&utterance.line, &self.lexicon, &mut Default::default());
        utterance
    }

    fn fill(
        &self,
        utterance: &mut Utterance,
        reading: &Reading,
        mut meaning: Meaning,
        implied: &[Tag],
        threshold: f32,
    ) {
        let Utterance { line, mood, .. } = utterance;
        if !meaning.is_understood(threshold) {
            meaning.theme = SmolStr::default();
        }
        let part = meaning.tokens.clone();
        line.copy_part(&reading.line, part.clone());
        for tag in implied
            .iter()
            .filter(|tag| part.contains(&tag.tokens.start))
        {
            let tokens = tag.tokens.start - part.start..tag.tokens.end - part.start;
            line.insert(Tag {
                tokens,
                ..tag.clone()
            });
        }
        let traits = self.intents.get(meaning.intent(threshold));
        self.lexicon.hints.apply(line, &traits.about);
        if !meaning.theme.is_empty() {
            let about = &self.intents.get(&meaning.name).about;
            self.lexicon.hints.apply(line, about);
        }
        *mood = Mood {
            screening: meaning.screening,
            ..reading.mood
        };
        let is_vouched_for = reading.example.is_some() || meaning.is_understood(threshold);
        // The owner has taught that this very line is no abuse.
        if mood.feeling.is_abusive() && is_vouched_for && !traits.rude {
            mood.feeling = Feeling::Plain;
        }
        let pooled = reading.spans().first().map(|whole| {
            self.ranker()
                .odds(reading, whole, self.catalogue.find(UNKNOWN))
        });
        let is_near =
            reading.answer.is_some_and(|answer| answer.is_near()) && reading.has_question();
        let is_like_one = is_near || pooled >= Some(POOLED_ODDS);
        utterance.is_near_answer =
            traits.strict || (is_like_one && !meaning.is_understood(threshold));
        utterance.has_written_rival =
            !traits.strict && reading.answer.is_some_and(Match::is_plausible);
        utterance.meaning = meaning;
    }

    /// Whether a meaning is about some types of thing, and the line names none.
    pub fn lacks_topic(&self, line: &TaggedLine, meaning: &Meaning) -> bool {
        let about = &self.intents.get(&meaning.name).about;
        !about.is_empty() && !line.names_any(about)
    }

    /// Returns the line as it reads with more things named in it.
    pub fn with_tags(&self, reading: &Reading, tags: &[Tag]) -> Reading {
        let mut variant = Reading::default();
        variant.start(reading.mood);
        variant.line.clone_from(&reading.line);
        tags.iter().for_each(|tag| variant.line.insert(tag.clone()));
        self.weigh(&mut variant);
        variant
    }

    /// Returns the candidates for a line's meaning, the likeliest first, with their confidences.
    pub fn rivals(&self, reading: &Reading, evidence: Evidence) -> Vec<Rival> {
        let mut rivals = Vec::new();
        self.ranker()
            .each_candidate(reading, reading.spans(), evidence, |candidate| {
                rivals.push(Rival {
                    name: candidate.entry.name.clone(),
                    confidence: candidate.signs.confidence(),
                    terms: candidate.signs.terms().into(),
                });
            });
        rivals.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        rivals.dedup_by(|a, b| a.name == b.name);
        rivals
    }

    /// The names of the meanings that the model finds likeliest for a line or its clauses, the likeliest first.
    pub fn leanings(&self, reading: &Reading) -> impl Iterator<Item = &SmolStr> {
        let mut labels = Vec::new();
        for Span { odds, .. } in reading.spans() {
            labels.extend(
                odds.labels_from(LEANING_ODDS)
                    .map(|it| (it, odds.confidence_in(it))),
            );
        }
        labels.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut seen = BTreeSet::new();
        labels.retain(|(label, _)| seen.insert(*label));
        let names = labels
            .into_iter()
            .map(|(label, _)| &self.catalogue.entries()[label].name);
        names.filter(|name| is_specific(name))
    }

    /// The written answers that share the most words with a line, each with its nearest question.
    pub fn nearest_questions(
        &self,
        reading: &Reading,
        count: usize,
    ) -> impl Iterator<Item = (&SmolStr, &str)> + use<'_> {
        let nearest = self.answers.shortlist(&reading.line, count, &self.lexicon);
        nearest.map(|(entry, question)| (&self.catalogue.entries()[entry].name, question))
    }

    /// The three intents that the model finds likeliest for a line's words alone, and how much each token adds
    /// to the first.
    pub fn explain(&self, utterance: &Utterance) -> (Vec<Weighted>, Vec<Weighted>) {
        let words: Vec<_> = utterance.tagged().collect();
        let weighted = |name: &str, weight| Weighted {
            name: name.into(),
            weight,
        };
        let Meaning {
            name,
            intent,
            confidence,
            ..
        } = &utterance.meaning;
        if words.is_empty() || self.intents.get(name).strict {
            return (vec![weighted(intent, *confidence)], Vec::new());
        }
        let (model, mut scratch) = (&self.catalogue.model, Default::default());
        let top = model.predict(words.iter().copied(), &mut scratch);
        let mut intents = Vec::<Weighted>::new();
        for (label, entry) in self.catalogue.entries().iter().enumerate() {
            let weight = scratch.confidence_in(label);
            match intents.iter_mut().find(|it| it.name == entry.intent) {
                Some(intent) => intent.weight += weight,
                None => intents.push(weighted(&entry.intent, weight)),
            }
        }
        intents.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        intents.truncate(3);
        let influence = |(index, word): (usize, &&str)| {
            let others = words[..index].iter().chain(&words[index + 1..]);
            model.predict(others.copied(), &mut scratch);
            weighted(word, top.confidence - scratch.confidence_in(top.label))
        };
        (intents, words.iter().enumerate().map(influence).collect())
    }

    /// Writes how a line was understood into its trace.
    pub fn describe(&self, utterance: &Utterance, threshold: f32, trace: &mut Trace) {
        let entity = |tag: &Tag| TracedEntity {
            kind: tag.kind().into(),
            id: tag.id().into(),
        };
        (trace.top_intents, trace.tagged) = self.explain(utterance);
        trace.tokens = utterance.tokens().map(String::from).collect();
        trace.entities = utterance.entities().iter().map(entity).collect();
        trace.intent = utterance.intent(threshold).into();
        trace.confidence = utterance.confidence();
        trace.form = utterance.form().into();
        trace.theme = utterance.theme().into();
        trace.feeling = utterance.feeling().into();
    }

    /// Every intent that a line can be given, sorted.
    pub fn intent_names(&self) -> Vec<String> {
        let (learnt, others) = self
            .catalogue
            .entries()
            .split_at(self.catalogue.model.labels().len());
        let entries = learnt
            .iter()
            .chain(others.iter().filter(|entry| entry.traits.strict));
        let entries = entries.filter(|entry| entry.name != UNKNOWN && entry.theme.is_empty());
        let mut names: Vec<_> = entries.map(|entry| entry.name.to_string()).collect();
        names.sort();
        names
    }
}
