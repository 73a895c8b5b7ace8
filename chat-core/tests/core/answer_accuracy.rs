//! The figures of docs/answers.md; `--nocapture` prints them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use botchat_core::tooling::Labelled;
use botchat_core::{Content, Utterance};
use serde::Deserialize;
use serde_json::json;

use crate::answers::says_it_does_not_know;
use crate::harness::{CONTENT, World, builtin, builtin_with};

#[derive(Clone, Default, Deserialize)]
pub struct Entry {
    ask: Vec<String>,
    answer: String,
}

/// The entries of an answer file, by their intents.
pub type Entries = BTreeMap<String, Entry>;

pub static ENTRIES: LazyLock<Entries> =
    LazyLock::new(|| entries_of(include_str!("../answers/server.answers.toml")));
/// Another server's entries, with one question each, as a FAQ page has them.
pub static FAQ_ENTRIES: LazyLock<Entries> =
    LazyLock::new(|| entries_of(include_str!("../faq/page.answers.toml")));

fn entries_of(file: &str) -> Entries {
    let entries = toml::from_str::<Entries>(file).unwrap().into_iter();
    let named = entries.map(|(name, entry)| (format!("answer_{name}"), entry));
    named.collect()
}

/// What a bot did with some lines, in per cent.
#[derive(Debug, Default)]
struct Outcomes {
    right_entry: f64,
    wrong_entry: f64,
    does_not_know: f64,
}

struct Figures {
    with_entry: Outcomes,
    without_entry: Outcomes,
}

pub fn read(path: impl AsRef<Path>) -> Vec<Labelled> {
    builtin().corpus().unwrap().read(path.as_ref()).unwrap()
}

pub fn content_of(entries: &Entries) -> Arc<Content> {
    let table = |(intent, Entry { ask, answer }): (&String, &Entry)| {
        let name = intent.strip_prefix("answer_").unwrap();
        format!(
            "[{name}]\nask = {}\nanswer = {}\n",
            json!(ask),
            json!(answer)
        )
    };
    builtin_with(&[(
        "a.answers.toml",
        &String::from_iter(entries.iter().map(table)),
    )])
}

/// Lines that have the very words of a written question are left out.
fn measure(title: &str, entries: &Entries, lines: &[Labelled]) -> Figures {
    let content = content_of(entries);
    let mut utterance = Utterance::default();
    let mut words = |text: &str| {
        content.understand(text, &mut utterance);
        Vec::from_iter(
            utterance
                .tokens()
                .filter(|token| *token != "?")
                .map(String::from),
        )
    };
    let written: Vec<_> = entries
        .values()
        .flat_map(|it| &it.ask)
        .map(|text| words(text))
        .collect();
    let fresh = lines
        .iter()
        .filter(|line| !written.contains(&words(&line.text)));
    let (with_entry, without_entry): (Vec<_>, Vec<_>) =
        fresh.partition(|line| entries.contains_key(line.intent.as_str()));
    let figures = Figures {
        with_entry: ask(&content, entries, &with_entry),
        without_entry: ask(&content, entries, &without_entry),
    };
    println!(
        "{title}, {} with an entry: {:.1?}",
        with_entry.len(),
        figures.with_entry
    );
    println!(
        "{title}, {} without: {:.1?}",
        without_entry.len(),
        figures.without_entry
    );
    figures
}

fn ask(content: &Arc<Content>, entries: &Entries, lines: &[&Labelled]) -> Outcomes {
    let mut outcomes = Outcomes::default();
    for (seed, line) in (0..).zip(lines) {
        let mut world = World::with_ivy(content, seed);
        world.settings(json!({"max_chat_length": 1000}));
        world.send(json!({"type": "chat", "from": "p", "to": "ivy", "text": line.text}));
        let answer = entries.get(&*line.intent).map(|entry| &entry.answer);
        let outcome = match world.settle().pop() {
            Some(say) if say.intent == line.intent && Some(&say.text) == answer => {
                &mut outcomes.right_entry
            }
            Some(say) if say.intent.starts_with("answer_") => &mut outcomes.wrong_entry,
            Some(say) if says_it_does_not_know(&say) => &mut outcomes.does_not_know,
            _ => continue,
        };
        *outcome += 100.0 / lines.len() as f64;
    }
    outcomes
}

pub fn with_first_questions(count: usize) -> Entries {
    let mut entries = ENTRIES.clone();
    entries
        .values_mut()
        .for_each(|entry| entry.ask.truncate(count));
    entries
}

fn keeps_its_figures(file: &str) {
    let lines = read(file);
    assert_eq!(ENTRIES.len(), 200);
    let four = measure("four questions", &ENTRIES, &lines);
    let one = measure("one question", &with_first_questions(1), &lines);
    let every_twentieth = ENTRIES.clone().into_iter().step_by(20).collect();
    let few = measure("ten entries", &every_twentieth, &lines);
    assert!(four.with_entry.right_entry >= 79.0);
    assert!(four.without_entry.does_not_know >= 69.0);
    assert!(four.without_entry.wrong_entry <= 3.0);
    assert!(one.with_entry.right_entry >= 45.0);
    assert!(few.with_entry.right_entry >= 85.0);
    for figures in [four, one, few] {
        assert!(figures.with_entry.wrong_entry <= 2.0);
        assert!(figures.without_entry.wrong_entry <= 4.0);
    }
}

#[test]
fn the_validation_wordings_keep_their_figures() {
    keeps_its_figures("tests/answers/validation.tsv");
}

#[test]
fn the_test_wordings_keep_their_figures() {
    keeps_its_figures("tests/answers/test.tsv");
}

#[test]
fn the_harder_tuning_wordings_keep_their_figures() {
    let hard = measure("harder", &ENTRIES, &read("tests/answers/tuning.tsv"));
    assert!(hard.with_entry.right_entry >= 74.0);
    assert!(hard.with_entry.wrong_entry <= 2.0 && hard.without_entry.wrong_entry <= 8.0);
}

#[test]
fn a_page_with_one_question_an_entry_keeps_its_figures() {
    let page = measure("a page", &FAQ_ENTRIES, &read("tests/faq/validation.tsv"));
    assert!(page.with_entry.right_entry >= 65.0);
    assert!(page.with_entry.wrong_entry <= 1.0 && page.without_entry.wrong_entry <= 4.0);
}

#[test]
fn two_hundred_entries_take_little_from_ordinary_chat() {
    let lines = read("tests/chat/validation.tsv");
    let mut utterance = Utterance::default();
    let mut right_count = |content: &Content| {
        let is_right = |line: &&Labelled| {
            content.understand(&line.text, &mut utterance);
            utterance.intent(0.4).replace("unknown", "other") == line.intent
        };
        lines.iter().filter(is_right).count()
    };
    let (before, after) = (right_count(&CONTENT), right_count(&content_of(&ENTRIES)));
    println!(
        "of {} lines, {before} were right, and {after} are",
        lines.len()
    );
    // Some of those lines do ask what an entry answers.
    assert!(after + lines.len() / 50 >= before);
}

/// Every second intent becomes an entry of five questions, and the others have none.
#[test]
#[ignore = "needs ANSWER_DATA, a folder with train.tsv and test.tsv"]
fn outside_questions_seldom_get_a_wrong_answer() {
    let folder = std::env::var("ANSWER_DATA").unwrap();
    let read_part = |name: &str| {
        let as_entry =
            |line: Labelled| Labelled::new(&format!("answer_{}", line.intent), line.text);
        Vec::from_iter(
            read(Path::new(&folder).join(name))
                .into_iter()
                .map(as_entry),
        )
    };
    let mut entries = Entries::new();
    for Labelled { intent, text, .. } in read_part("train.tsv") {
        let entry = entries.entry(intent.into()).or_default();
        // The data sets have no answers, and an intent's name would give its words away.
        entry.answer = "Yes.".into();
        if entry.ask.len() < 5 && text.len() <= 200 {
            entry.ask.push(text);
        }
    }
    let entries = entries.into_iter().step_by(2).collect();
    let figures = measure(&folder, &entries, &read_part("test.tsv"));
    assert!(figures.with_entry.right_entry >= 30.0);
    assert!(figures.with_entry.wrong_entry <= 5.0 && figures.without_entry.wrong_entry <= 10.0);
}
