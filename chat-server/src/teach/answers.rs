//! Lists, adds and removes the entries in the text of an answers file.

use botchat_core::tooling::slug;
use serde::Serialize;
use toml_edit::{Document, Item, Key, Value};

use super::TeachError;
use super::splicing::{append, cut, line_end, newline, spliced};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Entry {
    pub name: String,
    pub questions: Vec<String>,
    pub answers: Vec<String>,
}

/// Returns the entries in the order of the file.
pub(super) fn list(file: &str) -> Result<Vec<Entry>, TeachError> {
    let entry = |(name, table): (&str, &Item)| Entry {
        name: name.into(),
        questions: texts(table.get("ask")),
        answers: texts(table.get("answer")),
    };
    Ok(Document::parse(file)?.iter().map(entry).collect())
}

/// The intent that an entry is short for.
pub(super) fn intent_of(name: &str) -> String {
    format!("answer_{}", slug(name))
}

pub(super) fn with_entry(file: &str, name: &str, questions: &[String], answer: &str) -> String {
    let line = |question| format!("    {},\n", Value::from(question));
    let questions: String = questions.iter().map(line).collect();
    let (name, answer) = (Key::new(name), Value::from(answer));
    let table = format!("\n[{name}]\nask = [\n{questions}]\nanswer = {answer}\n");
    [file, &table.replace('\n', newline(file))].concat()
}

/// Returns `None` unless the entry has a list of questions.
pub(super) fn with_question(file: &str, name: &str, question: &str) -> Option<String> {
    let document = Document::parse(file).ok()?;
    let list = document.get(name)?.get("ask")?.as_array()?;
    append(file, list, &Value::from(question).to_string())
}

/// An entry goes with its last question.
pub(super) fn without_question(file: &str, name: &str, index: usize) -> Result<String, TeachError> {
    let document = Document::parse(file)?;
    let list = document.get(name).and_then(|it| it.get("ask")?.as_array());
    match list.filter(|list| list.len() > 1) {
        Some(list) => cut(file, list, index).ok_or(TeachError::NoSuchLesson),
        None => without_entry(file, name),
    }
}

/// Takes out the entry's lines, and the empty line before them.
pub(super) fn without_entry(file: &str, name: &str) -> Result<String, TeachError> {
    let document = Document::parse(file)?;
    let place = || {
        let (key, table) = document.get_key_value(name)?;
        let values = table.as_table_like()?.iter();
        let end = values.filter_map(|(_, it)| Some(it.span()?.end)).max();
        Some((key.span()?.start, end.unwrap_or(key.span()?.end)))
    };
    let (start, end) = place().ok_or(TeachError::NoSuchLesson)?;
    let newline = newline(file);
    let mut start = file[..start].rfind('\n').map_or(0, |at| at + 1);
    if file[..start].ends_with(&newline.repeat(2)) {
        start -= newline.len();
    }
    let end = line_end(file, end);
    let after = file[end..].strip_prefix(newline).unwrap_or(&file[end..]);
    let rest = spliced(file, start..file.len() - after.len(), "");

    // The owner may have spread an entry's keys among those of others.
    let mut others = list(file)?;
    others.retain(|entry| entry.name != name);
    let is_clean = list(&rest).is_ok_and(|left| left == others);
    is_clean
        .then_some(rest)
        .ok_or_else(|| TeachError::Tangled(name.into()))
}

fn texts(one_or_more: Option<&Item>) -> Vec<String> {
    let several = one_or_more.and_then(Item::as_array).into_iter().flatten();
    let one = one_or_more.and_then(Item::as_str);
    let texts = one.into_iter().chain(several.filter_map(Value::as_str));
    texts.map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_that_is_added_and_removed_leaves_the_file_as_it_was() {
        let questions = ["é \"q\" ], #".to_owned(), "second".into()];
        for original in [
            "# Mine\n",
            "# Mine\r\n\r\n[a] # one\r\nask = 'x'\r\nanswer = ['y', 'z']\r\n",
            "a = { ask = ['x'], answer = 'y' }\n",
        ] {
            let added = with_entry(original, "привет", &questions, "It's \\ {here}");
            let added = with_question(&added, "привет", "third").unwrap();
            let entry = list(&added).unwrap().pop().unwrap();
            assert_eq!(entry.questions, [&questions[0], "second", "third"]);
            assert_eq!(entry.answers, ["It's \\ {here}"]);
            assert_eq!(without_entry(&added, "привет").unwrap(), original);
            let remove_first = |file: String, _| without_question(&file, "привет", 0).unwrap();
            assert_eq!((0..3).fold(added, remove_first), original);
        }
    }

    #[test]
    fn a_removal_never_takes_another_entry_with_it() {
        let file = "a.ask = 'x'\nb.ask = 'y'\nb.answer = 'z'\na.answer = 'w'\n";
        assert!(matches!(
            without_entry(file, "a"),
            Err(TeachError::Tangled(_))
        ));
        assert_eq!(
            without_entry(file, "b").unwrap(),
            "a.ask = 'x'\na.answer = 'w'\n"
        );
    }
}
