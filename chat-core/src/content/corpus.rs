//! Measures how well examples teach the classifier.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use botchat_model::evaluation::{Report, split_position};
use botchat_model::{Example, Model, TrainError, Training};

use super::data_set;
use super::intents::count_questions;
use crate::language::answers::{Answers, pool};
use crate::language::catalogue::{Catalogue, ExampleHashes};
use crate::language::entities::Entities;
use crate::language::intent::Intents;
use crate::language::line::TaggedLine;
use crate::language::tables::WordTables;
use crate::language::{Labelled, Language, Lexicon, Utterance};
use crate::pack::Faults;

/// The packs' examples, with the word tables and names needed to read any others.
pub struct Corpus {
    pub(super) tables: WordTables,
    pub(super) entities: Arc<Entities>,
    pub(super) intents: Arc<Intents>,
    pub(super) examples: Vec<Labelled>,
}

/// A single word of the examples that is tagged as an entity, and so may deserve to be a stop word.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct TaggedWord {
    /// The word.
    pub word: String,
    /// The entity's type.
    pub kind: String,
    /// The entity's id.
    pub id: String,
    /// How many times the examples use it.
    pub count: usize,
}

impl Corpus {
    /// The packs' examples.
    pub fn examples(&self) -> &[Labelled] {
        &self.examples
    }

    /// Reads a data set: a `*.toml` file of intents, or else `intent<TAB>text` lines, perhaps under a
    /// header row.
    pub fn read(&self, path: &Path) -> Result<Vec<Labelled>, Faults> {
        data_set::read(path, &self.entities)
    }

    /// Returns each example's position, from 0 to 1, for a split into training and test parts. Near-copies
    /// get the same position.
    pub fn split_positions(&self, examples: &[Labelled]) -> Vec<f64> {
        self.prepare(examples, examples)
            .iter()
            .map(|example| split_position(&example.tokens))
            .collect()
    }

    /// The tokens that a model trained on `train` would be given for these lines.
    pub fn prepare(&self, train: &[Labelled], lines: &[Labelled]) -> Vec<Example> {
        let (lexicon, _) = Lexicon::new(&self.tables, &self.entities, train);
        let mut read = TaggedLine::default();
        let prepare = |line: &Labelled| {
            lexicon.read_example(&line.text, true, &mut read);
            Example::new(
                line.intent.as_str(),
                read.tagged(read.whole()).collect::<Vec<_>>().join(" "),
            )
        };
        lines.iter().map(prepare).collect()
    }

    /// Returns the `test` lines that differ from every `train` line after normalising and tagging.
    pub fn unseen(&self, train: &[Labelled], test: &[Labelled]) -> Vec<Labelled> {
        let prepared = self.prepare(train, &[train, test].concat());
        let (trained, tested) = prepared.split_at(train.len());
        let trained: HashSet<_> = trained.iter().map(|example| &example.tokens).collect();
        let unseen = test
            .iter()
            .zip(tested)
            .filter(|(_, example)| !trained.contains(&example.tokens));
        unseen.map(|(line, _)| line.clone()).collect()
    }

    /// Trains on `train` alone, and adds what the model makes of each `test` line to the report.
    pub fn evaluate(
        &self,
        train: &[Labelled],
        test: &[Labelled],
        report: &mut Report,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<(), TrainError> {
        let (lexicon, prepared) = Lexicon::new(&self.tables, &self.entities, train);
        let mut intents = Intents(self.intents.0.clone());
        count_questions(&prepared, &lexicon, &mut intents);
        let prepared = pool(prepared, &intents);
        let model = Model::train(&prepared, &Training::default(), progress)?;
        let catalogue = Catalogue::new(model, &intents, &ExampleHashes::of(&prepared));
        let language = Language {
            answers: Answers::new(
                train,
                &Default::default(),
                &self.tables.questions,
                &lexicon,
                &catalogue,
            ),
            lexicon,
            screen: Default::default(),
            catalogue,
            forms: Default::default(),
            intents: intents.into(),
        };
        let mut utterance = Utterance::default();
        for Labelled { intent, text } in test {
            language.understand(&mut utterance, |reading| {
                language.lexicon.read_example(text, true, &mut reading.line);
                language.trust(reading);
            });
            let expected = language.intents.reported(intent);
            report.add(
                text,
                expected,
                utterance.top_intent(),
                utterance.confidence(),
            );
        }
        Ok(())
    }

    /// Tests on a held-out 15% of the examples, or on each of several folds in turn.
    pub fn hold_out(
        &self,
        examples: &[Labelled],
        folds: Option<u32>,
        report: &mut Report,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<(), TrainError> {
        let (count, share) =
            folds.map_or((1, 0.15), |count| (count as usize, 1.0 / f64::from(count)));
        let positions = self.split_positions(examples);
        for fold in 0..count {
            let part = |held_out: bool| -> Vec<_> {
                let placed = examples
                    .iter()
                    .zip(&positions)
                    .filter(|(_, position)| ((*position / share) as usize == fold) == held_out);
                placed.map(|(example, _)| example.clone()).collect()
            };
            self.evaluate(&part(false), &part(true), report, &mut |done, total| {
                progress(fold * total + done, count * total);
            })?;
        }
        Ok(())
    }

    /// The words tagged as an entity of a type that allows no typos, such as items and NPCs; commonest first.
    pub fn tagged_words(&self, examples: &[Labelled]) -> Vec<TaggedWord> {
        let (lexicon, _) = Lexicon::new(&self.tables, &self.entities, examples);
        let mut line = TaggedLine::default();
        let mut counts = BTreeMap::new();
        for example in examples {
            lexicon.read_example(&example.text, false, &mut line);
            for tag in line.tags.iter().filter(|tag| tag.tokens.len() == 1) {
                if self
                    .entities
                    .kind(&tag.kind)
                    .is_some_and(|kind| !kind.typos)
                {
                    let word = line
                        .tokens
                        .get(tag.tokens.start)
                        .unwrap_or_default()
                        .to_owned();
                    *counts
                        .entry((word, tag.kind.to_string(), tag.id.to_string()))
                        .or_insert(0) += 1;
                }
            }
        }
        let mut words: Vec<_> = counts
            .into_iter()
            .map(|((word, kind, id), count)| TaggedWord {
                word,
                kind,
                id,
                count,
            })
            .collect();
        words.sort_by_key(|word| std::cmp::Reverse(word.count));
        words
    }
}
