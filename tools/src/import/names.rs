//! Gathers an import's entities, under the ids that the other packs already use, and proposes stop words.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::Result;
use botchat_core::Content;
use botchat_core::tooling::{Corpus, Labelled};
use serde_json::{Value, json};

use super::output::{Import, Sheet, slug};
use crate::setup::Setup;

/// A word that the examples use this often, and not as a name, is an everyday one.
const EVERYDAY_COUNT: usize = 3;

pub struct Names {
    /// The packs without the one being written.
    pub known: Arc<Content>,
    corpus: Corpus,
    known_ids: HashMap<(&'static str, u32), String>,
    /// The imported entities, keyed by type and then by id.
    entities: BTreeMap<&'static str, BTreeMap<String, Value>>,
    pub stop_words: BTreeSet<String>,
}

impl Names {
    pub fn new(setup: &Setup) -> Result<Self> {
        let known = setup.content()?;
        let corpus = setup.builder(&setup.packs()?).corpus()?;
        let numbered = |kind| {
            known
                .entities(kind)
                .iter()
                .filter_map(move |entity| Some(((kind, entity.game_id()?), entity.id().into())))
        };
        let known_ids = numbered("item").chain(numbered("npc")).collect();
        Ok(Self {
            known,
            corpus,
            known_ids,
            entities: BTreeMap::new(),
            stop_words: BTreeSet::new(),
        })
    }

    /// An entity's table, to fill in.
    pub fn entry(&mut self, kind: &'static str, id: &str) -> &mut Value {
        self.entities
            .entry(kind)
            .or_default()
            .entry(id.into())
            .or_insert(json!({}))
    }

    pub fn has(&self, kind: &str, id: &str) -> bool {
        self.entities
            .get(kind)
            .is_some_and(|entities| entities.contains_key(id))
    }

    /// Returns the id that the other packs give this name, or else the name's slug.
    pub fn id_for(&self, kind: &str, name: &str) -> String {
        self.known
            .entity(kind, name)
            .map_or_else(|| slug(name), |entity| entity.id().into())
    }

    /// Adds a name from one of Quick Chat's lists, which write "The Feud" as "Feud, The".
    pub fn add_listed(&mut self, kind: &'static str, listed: &str) {
        let article = listed
            .rsplit_once(", ")
            .filter(|(_, article)| ["The", "A", "An"].contains(article));
        let name = article.map_or(listed.into(), |(rest, article)| format!("{article} {rest}"));
        match [listed, &name]
            .iter()
            .find_map(|name| self.known.entity(kind, name))
            .map(|entity| entity.id().to_owned())
        {
            Some(id) => self.entry(kind, &id)["aka"] = json!([listed]),
            None if slug(&name).is_empty() => {}
            None => {
                *self.entry(kind, &slug(&name)) =
                    json!({ "name": name, "aka": article.map(|(rest, _)| [rest, listed]) });
            }
        }
    }

    /// Adds an item or an NPC, and returns its id. Many share a name, so all but the first get their game id
    /// as a suffix.
    pub fn add_numbered(&mut self, kind: &'static str, game_id: u32, name: &str) -> String {
        let id = self.claim_id(kind, game_id, name);
        *self.entry(kind, &id) = json!({ "name": name, "game_id": game_id });
        id
    }

    /// Records a banknote or a lent copy of an item.
    pub fn add_copy(&mut self, kind: &'static str, original: &str, game_id: u32) {
        match &mut self.entry(kind, original)["copy_ids"] {
            Value::Array(ids) => ids.push(game_id.into()),
            none => *none = json!([game_id]),
        }
    }

    pub fn claim_id(&self, kind: &'static str, game_id: u32, name: &str) -> String {
        let id = slug(name);
        let is_anothers = self
            .known
            .entity(kind, &id)
            .is_some_and(|known| known.id() == id && known.game_id().is_some());
        let own = || {
            if is_anothers || self.has(kind, &id) {
                format!("{id}_{game_id}")
            } else {
                id.clone()
            }
        };
        self.known_ids
            .get(&(kind, game_id))
            .cloned()
            .unwrap_or_else(own)
    }

    pub fn finish(mut self, import: &mut Import) {
        if self.entities.is_empty() && self.stop_words.is_empty() {
            return;
        }
        self.propose_stop_words();
        self.spare_known_npcs();
        for (kind, entities) in &self.entities {
            let mut sheet = Sheet::default();
            sheet.table(kind);
            for (id, entity) in entities {
                sheet.row(id, entity);
            }
            import.add_file(&format!("{kind}.entities.toml"), sheet.into_text());
            import.note(format!("Read {} {kind} name(s).", entities.len()));
        }
        let mut sheet = Sheet::default();
        sheet.column(
            "stop_words",
            &self
                .stop_words
                .iter()
                .map(String::as_str)
                .collect::<Vec<_>>(),
        );
        import.add_file(
            "stop.words.toml",
            format!(
                "# Names that are also everyday words. Alone, they are not taken for names.\n{}",
                sheet.into_text()
            ),
        );
        import.note(format!("Proposed {} stop word(s).", self.stop_words.len()));
    }

    /// Turns off tagging for items that have a known NPC's name. Items take priority over NPCs, so an obscure
    /// item called "Goblins" would hide the monster.
    fn spare_known_npcs(&mut self) {
        let Some(items) = self.entities.get_mut("item") else {
            return;
        };
        let names: Vec<_> = items
            .iter()
            .map(|(id, item)| Labelled::new("", item["name"].as_str().unwrap_or(id)))
            .collect();
        for (item, name) in items
            .values_mut()
            .zip(self.corpus.prepare(self.corpus.examples(), &names))
        {
            if name.tokens == "{npc}" {
                item["tagged"] = false.into();
            }
        }
    }

    fn propose_stop_words(&mut self) {
        let examples = self.corpus.examples();
        let prepared = self.corpus.prepare(examples, examples);
        let mut counts = HashMap::<&str, usize>::new();
        for word in prepared
            .iter()
            .flat_map(|example| example.tokens.split(' '))
        {
            *counts.entry(word).or_default() += 1;
        }
        let mut names = Vec::new();
        for (id, entity) in self.entities.values().flatten() {
            let others = entity["aka"]
                .as_array()
                .into_iter()
                .flatten()
                .chain([&entity["name"]])
                .filter_map(Value::as_str);
            names.extend(
                others
                    .chain([id.as_str()])
                    .map(|name| Labelled::new("", name)),
            );
        }
        for name in self.corpus.prepare(examples, &names) {
            let word = name.tokens.trim_matches([' ', '?']);
            let forms = ["", "s", "es"].map(|ending| format!("{word}{ending}"));
            let is_everyday = |form: &String| {
                word.starts_with(char::is_alphabetic)
                    && counts
                        .get(form.as_str())
                        .is_some_and(|count| *count >= EVERYDAY_COUNT)
            };
            self.stop_words
                .extend(forms.into_iter().filter(is_everyday));
        }
    }
}
