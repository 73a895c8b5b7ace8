//! Lists, adds and removes the lessons in the text of an intents file.
//!
//! An edit splices the text rather than reformatting it, so a removal exactly reverses an addition.

use botchat_core::tooling::slug;
use serde::{Deserialize, Serialize};
use toml_edit::{Array, Document, Item, Key, Value};

use super::TeachError;
use super::splicing::{append, cut, line_end, newline, spliced};

/// Marks a table or a list that a lesson created. It is removed with its last lesson, unlike one that the
/// owner left empty.
const MARK: &str = "# Added by a lesson";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lesson {
    pub text: String,
    pub intent: String,
}

/// Returns the lessons in the order of the file.
pub(super) fn list(file: &str) -> Result<Vec<Lesson>, TeachError> {
    let document = Document::parse(file)?;
    let mut lessons = Vec::new();
    for (key, table) in document.iter() {
        let texts = examples(table).into_iter().flatten();
        lessons.extend(texts.filter_map(Value::as_str).map(|text| Lesson {
            text: text.into(),
            intent: slug(key).into(),
        }));
    }
    Ok(lessons)
}

pub(super) fn with(file: &str, lesson: &Lesson) -> Result<String, TeachError> {
    let document = Document::parse(file)?;
    let no_list = || TeachError::NoList(lesson.intent.clone());
    let Some((key, table)) = document.iter().find(|(key, _)| slug(key) == lesson.intent) else {
        let table = empty_table(&lesson.intent, file);
        return with(&format!("{file}{table}"), lesson);
    };
    if table.get("examples").is_none() {
        let has_header = table.as_table().is_some_and(|table| !table.is_implicit());
        let key = document.key(key).and_then(Key::span).filter(|_| has_header);
        let end = line_end(file, key.ok_or_else(no_list)?.end);
        return with(&spliced(file, end..end, &empty_list(file)), lesson);
    }
    let example = Value::from(&lesson.text).to_string();
    examples(table)
        .and_then(|list| append(file, list, &example))
        .ok_or_else(no_list)
}

/// Returns the file's text without the last copy of the lesson.
pub(super) fn without(file: &str, lesson: &Lesson) -> Result<String, TeachError> {
    let document = Document::parse(file)?;
    let remove_from = |(_, table): (&str, &Item)| {
        let list = examples(table)?;
        let texts: Vec<_> = list.iter().map(Value::as_str).collect();
        let index = texts.iter().rposition(|text| *text == Some(&lesson.text))?;
        let rest = cut(file, list, index)?;
        let mut frames = vec![empty_list(file)];
        if table.as_table_like()?.len() == 1 {
            frames.push(empty_table(&lesson.intent, file));
        }
        let bracket = list.span()?.start;
        let mut unframed = frames.iter().filter_map(|it| cut_frame(&rest, bracket, it));
        Some(unframed.next().unwrap_or(rest.clone()))
    };
    let mut tables = document
        .iter()
        .filter(|(key, _)| slug(key) == lesson.intent);
    tables.find_map(remove_from).ok_or(TeachError::NoSuchLesson)
}

fn examples(table: &Item) -> Option<&Array> {
    table.get("examples")?.as_array()
}

fn empty_table(intent: &str, file: &str) -> String {
    format!("\n[{}] {MARK}\nexamples = [\n]\n", Key::new(intent)).replace('\n', newline(file))
}

fn empty_list(file: &str) -> String {
    format!("\nexamples = [ {MARK}\n]").replace('\n', newline(file))
}

/// Removes `frame`, an empty table or list that a lesson created, if it is still exactly as it was written.
/// `bracket` is the position of the list's `[`.
fn cut_frame(file: &str, bracket: usize, frame: &str) -> Option<String> {
    let start = bracket.checked_sub(frame.rfind('[')?)?;
    let after = file.get(start..)?.strip_prefix(frame)?;
    let joins_no_lines = after.is_empty() || after.starts_with(['\r', '\n']);
    joins_no_lines.then(|| spliced(file, start..start + frame.len(), ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    const LAYOUTS: [&str; 19] = [
        "",
        "# No line ending",
        "[hail]",
        "[hail] # [é]\r\nopen = true\r\n",
        "[hail]\nexamples = []\n",
        "[hail]\nexamples = [ ]\n",
        "[hail]\nexamples = [\n]\n",
        "[hail]\nexamples = [ # none, yet\n  ]\n",
        "[hail]\nexamples = ['a']",
        "[hail]\nexamples = [ 'a' , 'b', ] # two\n[part]\nexamples = ['c']\n",
        "[hail]\nexamples = [\n\t'a', # one, two\n\t'b' # three, four\n]\n",
        "[hail]\nexamples = [\n  'a', 'b',\n  'c']\n",
        "[hail]\nexamples = [\n  'a' # odd\n  , 'b'\n  ,\n]\n",
        "[hail]\r\nexamples = [\r\n    'a',\n    '''b\nc''',\r\n]\n",
        "[\"Hail!\"]\nexamples = ['a']\n",
        "hail = { examples = ['a'] }\n",
        "hail.examples = ['a']\n",
        "[part]\nexamples = ['a']",
        "# Lines taught in the playground. Edit them as you like.\n[hail]\nexamples = [\n    \"a\",\n]\n\n[part]\nexamples = [\n]\n",
    ];

    fn lesson(text: &str, intent: &str) -> Lesson {
        Lesson {
            text: text.into(),
            intent: intent.into(),
        }
    }

    #[test]
    fn lessons_removed_in_any_order_leave_every_layout_as_it_was() {
        let lessons = [
            lesson("é \"q\" \\ ], # '", "hail"),
            lesson("second", "hail"),
            lesson("third", "привет"),
        ];
        for original in LAYOUTS {
            let add = |file: String, lesson| with(&file, lesson).unwrap();
            let taught = lessons.iter().fold(original.into(), add);
            let mut listed = list(&taught).unwrap();
            assert_eq!(listed.extract_if(.., |it| lessons.contains(it)).count(), 3);
            assert_eq!(listed, list(original).unwrap());
            for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
                let remove = |file: String, index: usize| without(&file, &lessons[index]).unwrap();
                assert_eq!(order.into_iter().fold(taught.clone(), remove), original);
            }
        }
    }

    #[test]
    fn removing_one_of_the_owners_lines_keeps_the_others_and_the_comments() {
        for original in LAYOUTS {
            for lesson in list(original).unwrap() {
                let rest = without(original, &lesson).unwrap();
                let mut expected = list(original).unwrap();
                expected.retain(|other| *other != lesson);
                assert_eq!(list(&rest).unwrap(), expected, "{rest}");
                assert_eq!(rest.matches('#').count(), original.matches('#').count());
            }
        }
    }

    #[test]
    fn an_intent_that_cannot_hold_examples_is_refused() {
        for file in [
            "hail = 1",
            "hail = { open = true }",
            "hail.open = true",
            "[hail.x]",
            "[[hail]]",
            "[hail]\nexamples = 'a'",
        ] {
            let result = with(file, &lesson("a", "hail"));
            assert!(matches!(result, Err(TeachError::NoList(_))), "{file}");
        }
    }
}
