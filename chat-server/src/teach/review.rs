//! The list of talk that went badly. It is never shown with who typed it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use botchat_core::message::Weighted;
use botchat_core::tooling::SURE_CONFIDENCE;
use botchat_core::{Content, Settings, Utterance};
use parking_lot::Mutex;
use rusqlite::Connection;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::similar::Grouper;
use super::{Lesson, OTHER};
use crate::store::misses::{self, Miss, MissChange, Retention, Said};
use crate::store::{Store, StoreError};

const MAX_TALKS_PER_GROUP: usize = 3;

pub(crate) struct Review {
    shelf: Shelf,
    pub retention: Retention,
}

enum Shelf {
    Store(Arc<Store>),
    /// Without a store, the same tables are kept in memory.
    Memory(Mutex<Connection>),
}

/// A way in which a line went badly. Its number is its bit in the store.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Cause {
    Unsure = 1,
    Corrected = 2,
    Complaint = 4,
    Model = 8,
}

/// Similar lines, which share a card.
#[derive(Serialize)]
pub(crate) struct Group {
    count: u64,
    lines: Vec<Line>,
    causes: Vec<Cause>,
    talks: Vec<Vec<Said>>,
    suggestions: Vec<Weighted>,
    /// The intent of the written answer that is most like the first line.
    nearest_answer: Option<String>,
    /// Whether a language model may see any of the lines.
    can_draft: bool,
}

#[derive(Serialize)]
struct Line {
    text: String,
    count: u64,
}

impl Review {
    pub fn new(store: Option<Arc<Store>>, retention: Retention) -> Result<Self, StoreError> {
        let shelf = match store {
            Some(store) => Shelf::Store(store),
            None => Shelf::Memory(Connection::open_in_memory()?.into()),
        };
        Ok(Self { shelf, retention })
    }

    pub fn change(&self, change: MissChange) {
        match &self.shelf {
            Shelf::Store(store) => store.change_misses(change),
            Shelf::Memory(connection) => {
                if let Err(error) = misses::apply(&connection.lock(), &[change]) {
                    tracing::error!(%error, "the list for review cannot be changed");
                }
            }
        }
    }

    /// Erases what a player has typed, and what was said to them.
    pub fn forget(&self, world: &str, player: &str) {
        let speaker = speaker_hash(world, player);
        self.change(MissChange::Forget { speaker });
    }

    /// Returns groups of similar lines, the commonest first, without those that have since been mended.
    pub fn groups(
        &self,
        content: &Content,
        settings: &Settings,
        lessons: &[Lesson],
    ) -> Result<Vec<Group>, StoreError> {
        let mut utterance = Utterance::default();
        let mut lines = self.unmended_lines(content, settings, lessons)?;
        lines.sort_by_key(|rows| Reverse(count_of(rows)));
        let mut grouper = Grouper::default();
        let mut groups = Vec::<Vec<Vec<Miss>>>::new();
        for rows in lines {
            content.read_example(&rows[0].text, &mut utterance);
            match groups.get_mut(grouper.group_of(&words_of(&utterance))) {
                Some(group) => group.push(rows),
                None => groups.push(vec![rows]),
            }
        }
        let mut groups: Vec<_> = groups.iter().map(|it| Group::of(it, content)).collect();
        groups.sort_by_key(|group| Reverse(group.count));
        Ok(groups)
    }

    /// Those of the texts that are listed, and that a language model may see.
    pub fn fit_for_model(&self, mut texts: Vec<String>) -> Result<Vec<String>, StoreError> {
        let rows = self.rows()?;
        let fit: HashSet<_> = rows
            .iter()
            .filter(|it| is_fit(it))
            .map(|it| &it.text)
            .collect();
        texts.retain(|text| fit.contains(text));
        Ok(texts)
    }

    /// Returns each line's rows.
    fn unmended_lines(
        &self,
        content: &Content,
        settings: &Settings,
        lessons: &[Lesson],
    ) -> Result<Vec<Vec<Miss>>, StoreError> {
        let mut utterance = Utterance::default();
        let off_topic: HashSet<_> = lessons
            .iter()
            .filter(|lesson| lesson.intent == OTHER)
            .map(|lesson| {
                content.read_example(&lesson.text, &mut utterance);
                words_of(&utterance)
            })
            .collect();
        let (mut lines, mut places) = (Vec::<Vec<Miss>>::new(), HashMap::new());
        for row in self.rows()? {
            let place = *places.entry(row.line).or_insert(lines.len());
            match lines.get_mut(place) {
                Some(rows) => rows.push(row),
                None => lines.push(vec![row]),
            }
        }
        lines.retain_mut(|rows| {
            // A question mark can change a reading, so each row is judged by its own text.
            let mut read_text = String::new();
            rows.retain(|row| {
                if read_text != row.text {
                    read_text.clone_from(&row.text);
                    content.understand(&row.text, &mut utterance);
                }
                !is_mended(row, &utterance, settings)
            });
            !rows.is_empty() && !off_topic.contains(&words_of(&utterance))
        });
        Ok(lines)
    }

    fn rows(&self) -> Result<Vec<Miss>, StoreError> {
        match &self.shelf {
            Shelf::Store(store) => store.misses(),
            Shelf::Memory(connection) => {
                let connection = connection.lock();
                misses::expire(&connection, self.retention)?;
                misses::list(&connection, self.retention)
            }
        }
    }
}

impl Group {
    /// `lines` holds each line's rows, the commonest line first.
    fn of(lines: &[Vec<Miss>], content: &Content) -> Self {
        let mut utterance = Utterance::default();
        content.understand(&lines[0][0].text, &mut utterance);
        let rows = || lines.iter().flatten();
        let causes = [
            Cause::Unsure,
            Cause::Corrected,
            Cause::Complaint,
            Cause::Model,
        ];
        let talks = rows().map(|row| &row.talk).filter(|talk| talk.len() > 1);
        let line = |rows: &Vec<Miss>| Line {
            text: rows[0].text.clone(),
            count: count_of(rows),
        };
        Self {
            count: lines.iter().map(|rows| count_of(rows)).sum(),
            lines: lines.iter().map(line).collect(),
            causes: (causes.into_iter())
                .filter(|cause| rows().any(|row| row.causes & *cause as u8 != 0))
                .collect(),
            talks: talks.take(MAX_TALKS_PER_GROUP).cloned().collect(),
            suggestions: content.likely_intents(&utterance),
            nearest_answer: content.nearest_answer(&utterance).map(String::from),
            can_draft: lines.iter().any(|rows| {
                rows.iter()
                    .any(|row| is_fit(row) && row.text == rows[0].text)
            }),
        }
    }
}

/// Whether the line now has another meaning than it had, or the same one beyond doubt.
fn is_mended(row: &Miss, now: &Utterance, settings: &Settings) -> bool {
    let is_surer =
        row.confidence < settings.llm_threshold && now.confidence() >= settings.llm_threshold;
    let is_changed = now.top_intent() != row.intent || is_surer;
    is_changed && now.confidence() >= SURE_CONFIDENCE && now.top_intent() != OTHER
}

/// A whisper goes to a model only to answer a whisper.
fn is_fit(row: &Miss) -> bool {
    !row.is_withheld && !row.is_whisper
}

fn count_of(rows: &[Miss]) -> u64 {
    rows.iter().map(|row| u64::from(row.count)).sum()
}

/// A line's normalised words, which are equal for lines that are typed differently but read alike.
pub(super) fn words_of(utterance: &Utterance) -> String {
    let words: Vec<_> = utterance.tokens().filter(|word| *word != "?").collect();
    words.join(" ")
}

pub(super) fn speaker_hash(world: &str, player: &str) -> i64 {
    hash(&format!("{world} {player}"))
}

/// It is stored, so it must be the same on every machine and in every release.
pub(super) fn hash(text: &str) -> i64 {
    xxh3_64(text.as_bytes()).cast_signed()
}
