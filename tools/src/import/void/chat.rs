//! Void's own intents and chat tables, where it has them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Data, texts};
use crate::import::json::list;
use crate::import::names::Names;
use crate::import::output::{Import, Sheet, slug};

pub fn add(data: &Data, names: &mut Names, knowledge: &mut Sheet, import: &mut Import) {
    add_intents(data, import);
    add_words(data, names, import);
    knowledge.table("advice.skill");
    for (row, skill) in rows(data, "chat_skills") {
        let id = names.id_for("skill", row);
        // Where `activity` is a phrase, the built-in rules already say it.
        let activity = skill["activity"]
            .as_str()
            .filter(|text| !text.is_empty() && !text.contains(['<', '.']));
        *names.entry("skill", &id) = json!({ "aka": skill["aka"], "facts": activity.map(|text| json!({ "activity": text })) });
        let phrase = skill["advice"].as_str().filter(|text| !text.is_empty());
        let spot = |pair: &Value| {
            let text = pair[1].as_str().map(|text| text.replace('_', " "));
            json!({ "level": pair[0], "text": text, "phrase": phrase, "option": pair[1] })
        };
        let tips = list(&skill["tips"]).map(|pair| json!({ "level": pair[0], "phrase": pair[1] }));
        knowledge.row(&id, &list(&skill["spots"]).map(spot).chain(tips).collect());
    }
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
    let stop_words = rows(data, "chat_stop_words").flat_map(|(_, row)| texts(&row["words"]));
    names
        .stop_words
        .extend(stop_words.filter(|word| is_one_word(word)).map(slug));
    let mut sheet = Sheet::default();
    for table in ["slang", "smileys"] {
        let words = rows(data, &format!("chat_{table}"))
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

fn rows<'a>(data: &'a Data, table: &str) -> impl Iterator<Item = (&'a str, &'a Value)> {
    data.sections("tables")
        .filter_map(move |(_, name, values)| {
            Some((name.strip_prefix(table)?.strip_prefix('.')?, values))
        })
}
