//! Finds the keys and choices in a value that its type does not know.
//!
//! Serde stops at the first one, and describes it only in prose. A type's JSON Schema lists every name, so
//! a value that serde has refused is compared with that.

use std::any::TypeId;
use std::cell::RefCell;

use ahash::AHashMap;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value};

use crate::text::{slug, suggestion};

/// Bounds the work on a value that is hopelessly wrong.
pub(crate) const MAX_STRAY_COUNT: usize = 50;

thread_local! {
    /// Making a schema takes far longer than reading a value.
    static SCHEMAS: RefCell<AHashMap<TypeId, Schema>> = RefCell::default();
}

/// A name that is not known where it stands.
pub(crate) struct Stray {
    /// The keys and list indexes that lead to it, as written. A stray key is the last of them.
    pub path: Vec<String>,
    pub name: String,
    /// Whether it is a key. If not, it is a value that must be one of a few choices.
    pub is_key: bool,
    pub known: Vec<String>,
}

impl Stray {
    /// The known name that differs only in case and spacing.
    pub fn meant(&self) -> Option<&String> {
        let name = slug(&self.name);
        self.known.iter().find(|known| **known == name)
    }

    pub fn message(&self) -> String {
        let what = if self.is_key { "key" } else { "choice" };
        unknown(what, &self.name, &self.known)
    }
}

/// Says that a name is unknown, and gives the likeliest known name, or else all of them.
pub fn unknown(what: &str, name: &str, known: &[impl AsRef<str>]) -> String {
    let known: Vec<_> = known.iter().map(AsRef::as_ref).collect();
    // A third axis is no misspelling of the other two.
    let advice = if name.eq_ignore_ascii_case("z") && known.contains(&"plane") {
        "; a tile is a place on the map, so send the eastward axis as `x` and the northward one as `y`, \
         leave the height out, and use `plane` for floors and worlds that chat does not cross"
            .into()
    } else {
        suggestion(name, known.iter().copied())
    };
    if advice.is_empty() {
        let known = known.join(", ");
        format!("unknown {what} `{name}`; the {what}s here are {known}")
    } else {
        format!("unknown {what} `{name}`{advice}")
    }
}

/// Describes the first name in `value` that `T` does not know, with the path to it.
pub fn first_stray<T: JsonSchema + 'static>(value: &Value) -> Option<String> {
    let stray = strays::<T>(value).into_iter().next()?;
    Some(if stray.is_key && stray.path.len() == 1 {
        stray.message()
    } else {
        format!("{}: {}", stray.path.join("."), stray.message())
    })
}

/// The names in `value` that `T` does not know. A key comes before the names under it.
pub(crate) fn strays<T: JsonSchema + 'static>(value: &Value) -> Vec<Stray> {
    SCHEMAS.with_borrow_mut(|schemas| {
        let schema = schemas.entry(TypeId::of::<T>());
        strays_against(schema.or_insert_with(schema_of::<T>), value)
    })
}

pub(crate) fn strays_against(schema: &Schema, value: &Value) -> Vec<Stray> {
    let mut search = Search::default();
    search.visit(value, schema.as_value());
    search.found
}

/// A schema without references. Taplo, the TOML tool of most editors, reads no later draft than this.
pub(crate) fn schema_of<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft07().with(|it| it.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>()
}

#[derive(Default)]
struct Search {
    path: Vec<String>,
    found: Vec<Stray>,
}

impl Search {
    fn visit(&mut self, value: &Value, schema: &Value) {
        let forms = forms_of(schema);
        match value {
            Value::String(text) => self.check_choice(text, &forms),
            Value::Array(items) => {
                let schema = forms.iter().find_map(|form| form.get("items"));
                for (index, item) in items.iter().enumerate() {
                    self.path.push(index.to_string());
                    self.visit(item, schema.unwrap_or(&Value::Null));
                    self.path.pop();
                }
            }
            Value::Object(table) => self.visit_table(table, forms),
            _ => {}
        }
    }

    fn visit_table(&mut self, table: &Map<String, Value>, mut forms: Vec<&Value>) {
        forms.retain(|form| form["type"] == "object" || form["type"][0] == "object");
        // Among several forms of table, such as the events, the key `type` picks one.
        if forms.len() > 1 {
            let Some(tag) = table.get("type").and_then(Value::as_str) else {
                return;
            };
            let tags: Vec<_> = forms.iter().map(|it| &it["properties"]["type"]).collect();
            self.path.push("type".into());
            self.check_choice(tag, &tags);
            self.path.pop();
            forms.retain(|form| form["properties"]["type"]["const"] == slug(tag).as_str());
        }
        let Some(form) = forms.first() else { return };
        let (fields, others) = (&form["properties"], &form["additionalProperties"]);
        for (key, value) in table {
            self.path.push(key.clone());
            if fields.get(key).is_none() && *others == false {
                let known = fields.as_object().into_iter().flat_map(Map::keys);
                self.report(key, true, known.map(String::as_str));
            }
            match fields.get(slug(key).as_str()) {
                Some(field) if field.get("const").is_some() => {}
                field => self.visit(value, field.unwrap_or(others)),
            }
            self.path.pop();
        }
    }

    fn check_choice(&mut self, text: &str, forms: &[&Value]) {
        let listed = forms.iter().filter_map(|form| form["enum"].as_array());
        let choices = listed.flatten().chain(forms.iter().map(|it| &it["const"]));
        let choices: Vec<_> = choices.filter_map(Value::as_str).collect();
        if !choices.is_empty() && !choices.contains(&text) {
            self.report(text, false, choices.into_iter());
        }
    }

    fn report<'a>(&mut self, name: &str, is_key: bool, known: impl Iterator<Item = &'a str>) {
        if self.found.len() < MAX_STRAY_COUNT {
            self.found.push(Stray {
                path: self.path.clone(),
                name: name.into(),
                is_key,
                known: known.map(String::from).collect(),
            });
        }
    }
}

/// The alternatives that a schema allows, or else the schema itself.
fn forms_of(schema: &Value) -> Vec<&Value> {
    match schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        Some(alternatives) => alternatives.iter().flat_map(forms_of).collect(),
        None => vec![schema],
    }
}
