//! The entries of each kind of pack file, as written.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::message::{ActorUpdate, Event, Fact, Tile};

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields, expecting = "a table with `examples`")]
pub(crate) struct IntentEntry {
    pub examples: Vec<Spanned<String>>,
    pub quick_chat: Vec<Spanned<Text>>,
    pub open: Option<bool>,
    pub rude: Option<bool>,
    pub repeatable: Option<bool>,
    pub aside: Option<bool>,
    pub strict: Option<bool>,
    pub about: Option<Spanned<Texts>>,
    pub follow_ups: Option<Spanned<Texts>>,
    pub expects: Option<Spanned<Texts>>,
    pub negated: Option<Spanned<String>>,
    pub gist: Option<String>,
    pub sombre: Option<bool>,
    pub guarded: Option<bool>,
    pub reactive: Option<bool>,
    pub intent: Option<Spanned<String>>,
    pub feeling: Option<Spanned<String>>,
    pub broad: Option<bool>,
    pub earned: Option<bool>,
    pub ends_errand: Option<bool>,
    pub chorus: Option<bool>,
    pub replace: bool,
    pub enabled: Option<bool>,
}

/// A form, a feeling or an aim.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields, expecting = "a table with `examples`")]
pub(crate) struct MannerEntry {
    pub examples: Vec<Spanned<String>>,
    pub question: Option<bool>,
    pub open: Option<bool>,
    pub replace: bool,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields, expecting = "a table with `options`")]
pub(crate) struct TraitEntry {
    pub options: Vec<Spanned<TraitOptionEntry>>,
    pub replace: bool,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as { text = \"a quest cape\", why = \"it looks great\" }"
)]
pub(crate) struct TraitOptionEntry {
    pub text: Text,
    pub why: Option<String>,
    #[serde(default)]
    pub when: Texts,
}

#[derive(Deserialize, Default)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table such as { priority = 45 }"
)]
pub(crate) struct TypeEntry {
    pub priority: Option<i32>,
    pub typos: Option<bool>,
}

#[derive(Deserialize, Default)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table such as { name = \"Hellcat\" }"
)]
pub(crate) struct EntityEntry {
    pub name: Option<String>,
    pub aka: Texts,
    pub hints: Texts,
    pub game_id: Option<u32>,
    pub copy_ids: Vec<u32>,
    pub tagged: Option<bool>,
    pub tile: Option<Tile>,
    pub facts: BTreeMap<String, Fact>,
    pub replace: bool,
    pub enabled: Option<bool>,
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields)]
pub(crate) struct PhraseEntry {
    pub text: String,
    #[serde(default)]
    pub replies: Vec<u16>,
    pub agrees: Option<bool>,
    pub excuse: Option<bool>,
}

pub(crate) type KnowledgeRow = Spanned<BTreeMap<String, Fact>>;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields, expecting = "a table with `replies`")]
pub(crate) struct RuleEntry {
    pub on: Option<Spanned<Texts>>,
    pub when: Option<Vec<Spanned<String>>>,
    pub priority: Option<i32>,
    pub replies: Vec<Spanned<ReplyEntry>>,
    pub rejoinders: Option<Spanned<BTreeMap<String, Texts>>>,
    pub remember: Option<Spanned<BTreeMap<String, Fact>>>,
    pub regard: Option<i8>,
    pub filler: Option<bool>,
    pub replace: bool,
    pub enabled: Option<bool>,
}

#[derive(Deserialize, Default)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table such as { type = \"Hello!\" }"
)]
pub(crate) struct ReplyEntry {
    pub say: Option<Text>,
    pub r#type: Option<String>,
    pub silence: bool,
    pub repeat: bool,
    pub with: Texts,
    pub weight: Option<f32>,
    pub style: Option<String>,
    pub exact: bool,
    pub fact: bool,
    pub ask: Option<String>,
    pub follow_up: Option<String>,
    pub expects: Texts,
    pub rejoinders: BTreeMap<String, Texts>,
    pub then: Option<BTreeMap<String, Fact>>,
    pub errand: Option<bool>,
    pub emote: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table with `lines` or `replies`"
)]
pub(crate) struct ScriptEntry {
    pub on: Texts,
    pub when: Vec<Spanned<String>>,
    pub about: BTreeMap<String, Spanned<String>>,
    pub weight: Option<f32>,
    pub priority: i32,
    pub lines: Vec<Spanned<ScriptLineEntry>>,
    /// `to`, `replies` and `rejoinders` are for a script of a single line, which has no `lines`.
    pub to: Option<String>,
    pub replies: Vec<Spanned<ReplyEntry>>,
    pub rejoinders: Option<Spanned<BTreeMap<String, Texts>>>,
    pub enabled: Option<bool>,
}

#[derive(Deserialize, Default)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table with `by` and `replies`"
)]
pub(crate) struct ScriptLineEntry {
    pub by: String,
    pub to: Option<String>,
    pub name: Option<String>,
    pub after: Option<String>,
    pub when: Vec<Spanned<String>>,
    pub replies: Vec<Spanned<ReplyEntry>>,
    pub rejoinders: Option<Spanned<BTreeMap<String, Texts>>>,
}

#[derive(Deserialize, Default, Clone)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table with `bots` and `players`"
)]
pub(crate) struct SceneEntry {
    pub bots: Vec<ActorUpdate>,
    pub players: Vec<ActorUpdate>,
    pub actions: Vec<String>,
    pub settings: Option<serde_json::Map<String, serde_json::Value>>,
    pub now: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `scene` and `steps`")]
pub(crate) struct TestEntry {
    pub scene: String,
    pub steps: Vec<Spanned<StepEntry>>,
}

#[derive(Deserialize, Default)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table such as { say = \"hi\", intent = \"greet\" }"
)]
pub(crate) struct StepEntry {
    pub say: Option<String>,
    pub quick_chat: Option<Text>,
    pub with: Texts,
    pub from: Option<String>,
    pub to: Option<String>,
    pub channel: Option<String>,
    pub event: Option<Event>,
    pub chatter: Option<String>,
    pub wait_ms: Option<u32>,
    pub reply: Option<Texts>,
    pub not_reply: Option<Texts>,
    pub intent: Option<String>,
    pub not_intent: Option<String>,
    pub by: Option<String>,
    pub action: Option<String>,
    pub alert: Option<String>,
    pub silent: bool,
    pub count: Option<Count>,
    pub on: Option<String>,
    pub unanswered: Option<bool>,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(
    untagged,
    expecting = "expected a number, or the fewest and the most, as in [1, 3]"
)]
pub(crate) enum Count {
    Exactly(usize),
    Between([usize; 2]),
}

/// A text, or a number standing for its digits.
#[derive(Deserialize, Clone)]
#[serde(from = "TextOrNumber")]
pub(crate) struct Text(pub String);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a text or a whole number")]
enum TextOrNumber {
    Text(String),
    Number(i64),
}

impl From<TextOrNumber> for Text {
    fn from(value: TextOrNumber) -> Self {
        match value {
            TextOrNumber::Text(text) => Self(text),
            TextOrNumber::Number(number) => Self(number.to_string()),
        }
    }
}

/// A list of texts, or one text standing for a list of one.
#[derive(Default, Clone)]
pub(crate) struct Texts(pub Vec<String>);

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> de::Visitor<'de> for Texts {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a text or a list of texts")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        String::deserialize(text.into_deserializer()).map(|text| Self(vec![text]))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(Text(text)) = items.next_element()? {
            self.0.push(text);
        }
        Ok(self)
    }
}
