//! Void's own intents and words, where it has them.

use std::collections::BTreeMap;

use super::{Data, texts};
use crate::import::names::Names;
use crate::import::output::{Import, Sheet, slug};

pub fn add(data: &Data, names: &mut Names, import: &mut Import) {
    add_intents(data, import);
    add_words(data, names, import);
}

fn add_intents(data: &Data, import: &mut Import) {
    let mut intents = BTreeMap::<String, [Vec<&str>; 2]>::new();
    for (_, name, values) in data.sections("intents") {
        let [examples, patterns] = intents.entry(slug(name)).or_default();
        examples
            .extend(texts(&values["examples"]).filter(|_| !["unknown", "annoyed"].contains(&name)));
        patterns.extend(texts(&values["quick_chat"]));
    }
    if intents.is_empty() {
        return;
    }
    let mut sheet = Sheet::default();
    for (intent, [examples, patterns]) in &intents {
        sheet.table(&toml::Value::from(intent.as_str()).to_string());
        sheet.column("examples", examples);
        sheet.column("quick_chat", patterns);
    }
    import.add_file("void.intents.toml", sheet.into_text());
    import.note(format!(
        "Read {} example(s) of {} intent(s).",
        intents
            .values()
            .map(|intent| intent[0].len())
            .sum::<usize>(),
        intents.len()
    ));
}

fn add_words(data: &Data, names: &mut Names, import: &mut Import) {
    let is_one_word = |word: &str| !slug(word).is_empty() && !slug(word).contains('_');
    let rows = data.rows("chat_stop_words");
    let stop_words = rows.iter().flat_map(|(_, row)| texts(&row["words"]));
    names
        .stop_words
        .extend(stop_words.filter(|word| is_one_word(word)).map(slug));
    let mut sheet = Sheet::default();
    for table in ["slang", "smileys"] {
        let words = data
            .rows(&format!("chat_{table}"))
            .iter()
            .flat_map(|(meaning, row)| texts(&row["words"]).map(move |word| (word, meaning)))
            .collect::<BTreeMap<_, _>>();
        if !words.is_empty() {
            sheet.table(table);
            import.note(format!("Read {} word(s) of {table}.", words.len()));
        }
        for (word, meaning) in words {
            if table == "smileys" || is_one_word(word) {
                sheet.row(word, &meaning.replace('_', " ").into())
            } else {
                import.note(format!("Skipped the slang {word:?}: it is not one word."))
            }
        }
    }
    let text = sheet.into_text();
    if !text.is_empty() {
        import.add_file("void.words.toml", text);
    }
}
