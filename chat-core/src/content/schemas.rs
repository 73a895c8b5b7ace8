//! The JSON Schema of each kind of pack file, for editors.
//!
//! A file is read one entry at a time, so the structs here only say which entry stands under which key.
#![expect(dead_code, reason = "the structs only describe files")]

use std::collections::BTreeMap;

use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use super::brief::{ChecksEntry, PartEntry};
use super::question_words;
use crate::language::aims::Aim;
use crate::language::feeling::Feeling;
use crate::language::matching::COMMANDS;
use crate::language::money::Money;
use crate::language::plurals::Plurals;
use crate::language::tables::GrammarTable;
use crate::language::term::Term;
use crate::pack::files::{
    Either, EntityEntry, IntentEntry, KnowledgeRow, MannerEntry, PhraseEntry, RuleEntry,
    SceneEntry, ScriptEntry, TestEntry, Text, Texts, TraitEntry, TypeEntry,
};
use crate::pack::manifest::PackFileKeys;
use crate::pack::npc_files::{Case, HostGrants, NpcEntry, NpcText, Room};
use crate::pack::{FILE_KINDS, answers};
use crate::quick_chat::Menu;
use crate::strays::schema_of;

type Named<T> = BTreeMap<String, T>;

/// Each kind of file, such as `intents`, with its schema.
pub fn file_schemas() -> impl Iterator<Item = (&'static str, Schema)> {
    FILE_KINDS.into_iter().filter_map(|kind| {
        let mut schema = match kind {
            "pack" => schema_of::<PackFileKeys>(),
            "answers" => schema_of::<Named<answers::Keys>>(),
            "intents" | "themes" => schema_of::<Named<IntentEntry>>(),
            "forms" => schema_of::<Named<MannerEntry>>(),
            "feelings" => schema_of::<FeelingsFile>(),
            "aims" => schema_of::<AimsFile>(),
            "words" => schema_of::<WordsFile>(),
            "entities" => schema_of::<EntitiesFile>(),
            "knowledge" => schema_of::<KnowledgeFile>(),
            "self" => schema_of::<Named<TraitEntry>>(),
            "replies" => schema_of::<Named<RuleEntry>>(),
            "chatter" => schema_of::<Named<ScriptEntry>>(),
            "brief" => schema_of::<BriefFile>(),
            "phrases" => schema_of::<PhrasesFile>(),
            "npcs" => schema_of::<NpcsFile>(),
            "conversations" => schema_of::<ConversationsFile>(),
            _ => return None,
        };
        schema.insert("title".into(), format!("botchat {kind}").into());
        RecursiveTransform(remove_null_default).transform(&mut schema);
        Some((kind, schema))
    })
}

#[derive(JsonSchema)]
struct FeelingsFile(#[schemars(schema_with = "by_feeling::<MannerEntry>")] ());

#[derive(JsonSchema)]
struct AimsFile(#[schemars(schema_with = "by_aim")] ());

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct WordsFile {
    /// Words, and what each is rewritten to.
    slang: Option<Named<Text>>,
    /// Smileys, and the word that each stands for.
    smileys: Option<Named<Text>>,
    /// Suffixes such as k, and what each multiplies by.
    number_suffixes: Option<Named<u64>>,
    /// Words that are never an entity on their own.
    stop_words: Option<Texts>,
    /// The names of the eight compass points, clockwise from north.
    compass: Option<[Text; 8]>,
    /// How names are made plural. It replaces an earlier pack's table.
    plurals: Option<Plurals>,
    /// The small words that change how a line is read.
    grammar: Option<GrammarTable>,
    /// By feeling, the runs of words that settle it.
    #[schemars(default, schema_with = "by_feeling::<Texts>")]
    cues: Named<Texts>,
    /// How a line is compared with the questions of the answer files.
    questions: Option<question_words::Keys>,
    /// The game's coins. It replaces an earlier pack's table.
    money: Option<Money>,
    /// By the part that they play in a trade, runs of words.
    trade: Option<BTreeMap<Term, Texts>>,
    /// Counts that are written in words, such as "a dozen".
    counts: Option<Named<u32>>,
}

#[derive(JsonSchema)]
struct BriefFile {
    /// The words by which a language model's answers are checked.
    checks: Option<ChecksEntry>,
    #[schemars(flatten)]
    parts: Named<PartEntry>,
}

#[derive(JsonSchema)]
struct EntitiesFile {
    /// Declares entity types.
    types: Option<Named<TypeEntry>>,
    #[schemars(flatten)]
    entities_by_type: Named<Named<EntityEntry>>,
}

/// Tables by name, then the entity type that each is about, then a text or rows for each entity.
#[derive(JsonSchema)]
struct KnowledgeFile(Named<Named<Named<Known>>>);

type Known = Either<Either<Text, KnowledgeRow>, Either<Vec<KnowledgeRow>, AddedRows>>;

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct AddedRows {
    /// Rows that join those of earlier packs.
    add: Vec<KnowledgeRow>,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct PhrasesFile {
    /// Phrases by id: a text, or a table.
    phrases: Option<Named<Either<String, PhraseEntry>>>,
    /// Option lists by id, from key to text. `default` is for any other key.
    options: Option<Named<Named<Text>>>,
    /// The game's menus, by id.
    menus: Option<Named<Menu>>,
    /// Which of an actor's facts holds each game variable, such as `varp.77`.
    variables: Option<Named<String>>,
    /// This pack lists every phrase that the game has.
    complete: Option<bool>,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct NpcsFile {
    /// Characters with written lines, by id.
    npc: Option<Named<NpcEntry>>,
    /// Rooms, by id.
    room: Option<Named<Room>>,
    /// Mysteries, by id.
    case: Option<Named<Case>>,
    /// What the game grants, so that `botchat check` knows.
    host: Option<HostGrants>,
    /// Overrides system messages. `botchat dump-packs` shows them, in `base/english.npcs.toml`.
    messages: Option<Named<NpcText>>,
    /// Overrides command words.
    #[schemars(default, schema_with = "by_command")]
    commands: Named<Texts>,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct ConversationsFile {
    /// Scenes, by name.
    scene: Option<Named<SceneEntry>>,
    /// Tests, by name.
    test: Option<Named<TestEntry>>,
}

/// TOML has no null, so an editor must not offer it.
fn remove_null_default(schema: &mut Schema) {
    if schema.get("default").is_some_and(Value::is_null) {
        schema.remove("default");
    }
}

fn by_feeling<T: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    table_of::<T>(&Feeling::ALL.map(Feeling::name), generator)
}

fn by_aim(generator: &mut SchemaGenerator) -> Schema {
    table_of::<MannerEntry>(&Aim::BY_NAME.map(|(name, _)| name), generator)
}

fn by_command(generator: &mut SchemaGenerator) -> Schema {
    table_of::<Texts>(&COMMANDS, generator)
}

/// A table that may have a `T` under each of these keys, and has no other key.
fn table_of<T: JsonSchema>(keys: &[&str], generator: &mut SchemaGenerator) -> Schema {
    let value = json!(generator.subschema_for::<T>());
    let keys = Map::from_iter(keys.iter().map(|key| (key.to_string(), value.clone())));
    json_schema!({ "type": "object", "properties": keys, "additionalProperties": false })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::{FILE_KINDS, file_schemas};
    use crate::pack::Pack;
    use crate::strays::strays_against;

    #[test]
    fn every_kind_has_a_schema_that_knows_the_keys_of_the_built_in_packs() {
        let schemas = BTreeMap::from_iter(file_schemas());
        assert_eq!(schemas.len(), FILE_KINDS.len());
        for name in ["base", "runescape", "demo"] {
            for file in Pack::builtin(name).unwrap().files {
                let value = toml::from_str(&file.text).unwrap();
                if let Some(stray) = strays_against(&schemas[file.kind.as_str()], &value).first() {
                    panic!("{}: {}", file.path, stray.message());
                }
            }
        }
    }
}
