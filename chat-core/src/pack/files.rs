//! The entries of each kind of pack file, as written.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::message::settings::Settings;
use crate::message::{ActorUpdate, Event, Fact, Tile};

#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table with `examples`")]
pub(crate) struct IntentEntry {
    /// Lines that mean this. {type} stands for any entity of that type.
    #[schemars(with = "Vec<String>")]
    pub examples: Vec<Spanned<String>>,
    /// Phrases that mean this, by id or by text with * wildcards.
    #[schemars(with = "Vec<Text>")]
    pub quick_chat: Vec<Spanned<Text>>,
    /// A bot may join in unaddressed. True unless set.
    pub open: Option<bool>,
    /// It annoys the bot.
    pub rude: Option<bool>,
    /// Saying it again and again is not rude.
    pub repeatable: Option<bool>,
    /// It gives way to anything else in the same line.
    pub aside: Option<bool>,
    /// Its examples are compared with a line word by word, as the questions of an answer are.
    pub strict: Option<bool>,
    /// The entity types that it asks about.
    #[schemars(with = "Option<Texts>")]
    pub about: Option<Spanned<Texts>>,
    /// The intents that "and wc?" or "you?" may mean after it.
    #[schemars(with = "Option<Texts>")]
    pub follow_ups: Option<Spanned<Texts>>,
    /// The intents that are favoured once the bot has answered it.
    #[schemars(with = "Option<Texts>")]
    pub expects: Option<Spanned<Texts>>,
    /// The intent that it becomes after a negation.
    #[schemars(with = "Option<String>")]
    pub negated: Option<Spanned<String>>,
    /// How a bot says what the line was.
    pub gist: Option<String>,
    /// What such a line does, as the Teach tab shows it.
    pub description: Option<String>,
    /// It finds fault with the bot's last reply, so the line before it is listed for review.
    pub complaint: Option<bool>,
    /// Its examples may be grave, so they are not taken as examples of ordinary talk.
    pub sombre: Option<bool>,
    /// Its replies suit even a harmful line.
    pub guarded: Option<bool>,
    /// It only makes sense after the bot has said something.
    pub reactive: Option<bool>,
    /// Whether its lines are questions. By default its examples show that.
    pub question: Option<bool>,
    /// For a theme, the intent that its lines are reported as.
    #[schemars(with = "Option<String>")]
    pub intent: Option<Spanned<String>>,
    /// The feeling that its examples teach, in the first pack.
    #[schemars(with = "Option<String>")]
    pub feeling: Option<Spanned<String>>,
    /// It covers so much that it gives up any example that another meaning has too.
    pub broad: Option<bool>,
    /// It is for whoever last did something.
    pub earned: Option<bool>,
    /// It goes to the bot on the player's errand.
    pub ends_errand: Option<bool>,
    /// Several bots of a group may answer it.
    pub chorus: Option<bool>,
    /// The actions that it asks for. Said to nobody, it goes to a bot that takes one.
    pub calls_for: Option<Texts>,
    /// Drops what earlier packs said about it.
    pub replace: bool,
    /// False switches it off.
    pub enabled: Option<bool>,
}

/// A form, a feeling or an aim.
#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table with `examples`")]
pub(crate) struct MannerEntry {
    /// Lines of this kind.
    #[schemars(with = "Vec<String>")]
    pub examples: Vec<Spanned<String>>,
    /// A line of this form asks something.
    pub question: Option<bool>,
    /// A bot may join in on it unaddressed.
    pub open: Option<bool>,
    /// Drops what earlier packs said about it.
    pub replace: bool,
}

#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table with `options`")]
pub(crate) struct TraitEntry {
    /// Each bot gets one of these.
    #[schemars(with = "Vec<TraitOptionEntry>")]
    pub options: Vec<Spanned<TraitOptionEntry>>,
    /// Drops what earlier packs said about it.
    pub replace: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as { text = \"a quest cape\", why = \"it looks great\" }"
)]
pub(crate) struct TraitOptionEntry {
    /// What a reply shows.
    pub text: Text,
    /// The reason that the bot gives.
    pub why: Option<String>,
    /// Conditions, which must all hold.
    #[serde(default)]
    pub when: Texts,
}

#[derive(Deserialize, Default, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table such as { priority = 45 }"
)]
pub(crate) struct TypeEntry {
    /// Of two equally long matches, the lower priority wins.
    pub priority: Option<i32>,
    /// Names also match with one wrong letter.
    pub typos: Option<bool>,
}

#[derive(Deserialize, Default, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table such as { name = \"Hellcat\" }"
)]
pub(crate) struct EntityEntry {
    /// The name shown; the id, with spaces, unless set.
    pub name: Option<String>,
    /// Other names.
    pub aka: Texts,
    /// Everyday words that mean it, in a line that asks about its type and names none.
    pub hints: Texts,
    /// The game's own number, which Quick Chat sends.
    pub game_id: Option<u32>,
    /// The game's numbers for the same thing in another form, such as a banknote.
    pub copy_ids: Vec<u32>,
    /// False keeps it from being looked for in chat.
    pub tagged: Option<bool>,
    /// Where it is.
    pub tile: Option<Tile>,
    /// Values for replies to use.
    pub facts: BTreeMap<String, Fact>,
    /// Drops what earlier packs said about it.
    pub replace: bool,
    /// False switches it off.
    pub enabled: Option<bool>,
}

#[derive(Deserialize, Default, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PhraseEntry {
    /// The phrase, with each slot as `<Type>` or `<Type:parameters>`.
    pub text: String,
    /// The phrases that the game offers in answer.
    #[serde(default)]
    pub replies: Vec<u16>,
    /// It agrees to something, so a bot never picks it from replies.
    pub agrees: Option<bool>,
    /// It claims that the speaker cannot type.
    pub excuse: Option<bool>,
}

/// Columns of your own, read as `{table.column}`. `text` is what `{table}` shows, and `level` is what the asker
/// needs in the skill. `phrase` is a Quick Chat phrase, and `option` is the value for its slot.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct KnowledgeRow(
    #[schemars(with = "BTreeMap<String, Fact>")] pub Spanned<BTreeMap<String, Fact>>,
);

#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table with `replies`")]
pub(crate) struct RuleEntry {
    /// An intent, yes:QUESTION, no:QUESTION, event:NAME, phrase:ID_OR_TEXT, feeling:NAME, form:NAME,
    /// theme:NAME or *; the rule's name unless set.
    #[schemars(with = "Option<Texts>")]
    pub on: Option<Spanned<Texts>>,
    /// Conditions, which must all hold.
    #[schemars(with = "Option<Vec<String>>")]
    pub when: Option<Vec<Spanned<String>>>,
    /// Only the highest priority with a usable reply is drawn from; 0 unless set.
    pub priority: Option<i32>,
    /// The candidates. Each has one of say, type, silence and repeat.
    #[schemars(with = "Vec<ReplyEntry>")]
    pub replies: Vec<Spanned<ReplyEntry>>,
    /// Typed answers to the next line, by its intent or form.
    #[schemars(with = "Option<BTreeMap<String, Texts>>")]
    pub rejoinders: Option<Spanned<BTreeMap<String, Texts>>>,
    /// Notes to keep about the player.
    #[schemars(with = "Option<BTreeMap<String, Fact>>")]
    pub remember: Option<Spanned<BTreeMap<String, Fact>>>,
    /// What to add to the bot's regard for the player.
    pub regard: Option<i8>,
    /// Its replies only stand in for an answer.
    pub filler: Option<bool>,
    /// Drops what earlier packs said about it.
    pub replace: bool,
    /// False switches it off.
    pub enabled: Option<bool>,
}

#[derive(Deserialize, Default, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table such as { type = \"Hello!\" }"
)]
pub(crate) struct ReplyEntry {
    /// A Quick Chat phrase, by text or id.
    pub say: Option<Text>,
    /// A typed line.
    pub r#type: Option<String>,
    /// Say nothing.
    pub silence: bool,
    /// Say the last line again.
    pub repeat: bool,
    /// Values for the phrase's slots.
    pub with: Texts,
    /// Its share of the draw; 1 unless set.
    pub weight: Option<f32>,
    /// Scales the weight by the persona.
    pub style: Option<String>,
    /// Keeps a typed line's case and punctuation.
    pub exact: bool,
    /// A typed line that is said exactly, even by a bot that does not like to type.
    pub fact: bool,
    /// Names a yes/no question, whose answer triggers yes:NAME or no:NAME.
    pub ask: Option<String>,
    /// The intent that "you?" means after this reply.
    pub follow_up: Option<String>,
    /// The intents that are favoured in the next line.
    pub expects: Texts,
    /// Typed answers to the next line, by its intent or form.
    pub rejoinders: BTreeMap<String, Texts>,
    /// An action for the host, and its arguments.
    pub then: Option<BTreeMap<String, Fact>>,
    /// Its action goes on until it is stopped.
    pub errand: Option<bool>,
    /// An emote that goes with the line, if the host has declared emotes.
    pub emote: Option<String>,
}

#[derive(Deserialize, Default, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table with `lines` or `replies`"
)]
pub(crate) struct ScriptEntry {
    /// event:NAME, for a script that a bot's own event starts.
    pub on: Texts,
    /// Conditions, which must all hold.
    #[schemars(with = "Vec<String>")]
    pub when: Vec<Spanned<String>>,
    /// What every line is about, by type: a value, or * for any.
    #[schemars(with = "BTreeMap<String, String>")]
    pub about: BTreeMap<String, Spanned<String>>,
    /// Its share of the draw; 1 unless set.
    pub weight: Option<f32>,
    /// Higher ones are tried first; 0 unless set.
    pub priority: i32,
    /// The lines of an exchange.
    #[schemars(with = "Vec<ScriptLineEntry>")]
    pub lines: Vec<Spanned<ScriptLineEntry>>,
    /// `to`, `replies` and `rejoinders` are for a script of a single line, which has no `lines`.
    pub to: Option<String>,
    /// The candidates.
    #[schemars(with = "Vec<ReplyEntry>")]
    pub replies: Vec<Spanned<ReplyEntry>>,
    /// Typed answers to the next line, by its intent or form.
    #[schemars(with = "Option<BTreeMap<String, Texts>>")]
    pub rejoinders: Option<Spanned<BTreeMap<String, Texts>>>,
    /// False switches it off.
    pub enabled: Option<bool>,
}

#[derive(Deserialize, Default, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table with `by` and `replies`"
)]
pub(crate) struct ScriptLineEntry {
    /// The role that says it.
    pub by: String,
    /// The role that it is for, or player.
    pub to: Option<String>,
    /// A name for later lines to use in after.
    pub name: Option<String>,
    /// It fits only if the line of this name has been said.
    pub after: Option<String>,
    /// Conditions, which must all hold.
    #[schemars(with = "Vec<String>")]
    pub when: Vec<Spanned<String>>,
    /// The candidates.
    #[schemars(with = "Vec<ReplyEntry>")]
    pub replies: Vec<Spanned<ReplyEntry>>,
    /// Typed answers to the next line, by its intent or form.
    #[schemars(with = "Option<BTreeMap<String, Texts>>")]
    pub rejoinders: Option<Spanned<BTreeMap<String, Texts>>>,
}

#[derive(Deserialize, Default, Clone, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table with `bots` and `players`"
)]
pub(crate) struct SceneEntry {
    /// The bots present.
    pub bots: Vec<ActorUpdate>,
    /// The players present.
    pub players: Vec<ActorUpdate>,
    /// The actions that the host carries out.
    pub actions: Vec<String>,
    /// Settings to change.
    #[schemars(with = "Option<Settings>")]
    pub settings: Option<serde_json::Map<String, serde_json::Value>>,
    /// The date and time, in RFC 3339 form.
    pub now: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with a `scene` and `steps`")]
pub(crate) struct TestEntry {
    /// The scene that it is played in.
    pub scene: String,
    /// Each does one thing, and checks the reply.
    #[schemars(with = "Vec<StepEntry>")]
    pub steps: Vec<Spanned<StepEntry>>,
}

#[derive(Deserialize, Default, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table such as { say = \"hi\", intent = \"greet\" }"
)]
pub(crate) struct StepEntry {
    /// The player types this.
    pub say: Option<String>,
    /// The player picks this phrase, by text or id.
    pub quick_chat: Option<Text>,
    /// Values for the phrase's slots.
    pub with: Texts,
    /// The speaker; the first player unless set.
    pub from: Option<String>,
    /// The bot or NPC addressed.
    pub to: Option<String>,
    /// The channel that it is said on.
    pub channel: Option<String>,
    /// The host sends this message.
    pub event: Option<Event>,
    /// The bots play this script.
    pub chatter: Option<String>,
    /// Time passes.
    pub wait_ms: Option<u32>,
    /// The reply is this, or any of a list. * is a wildcard.
    pub reply: Option<Texts>,
    /// There is a reply, and it is none of these.
    pub not_reply: Option<Texts>,
    /// The reply answers this intent.
    pub intent: Option<String>,
    /// No reply answers this intent.
    pub not_intent: Option<String>,
    /// This bot or NPC replies.
    pub by: Option<String>,
    /// This action is asked for; "none" for no action.
    pub action: Option<String>,
    /// This alert is sent.
    pub alert: Option<String>,
    /// Nobody replies.
    pub silent: bool,
    /// How many lines follow, or the fewest and the most.
    pub count: Option<Count>,
    /// Every line is on this channel, nearby or a whisper.
    pub on: Option<String>,
    /// Whether the line is reported as unanswered.
    pub unanswered: Option<bool>,
}

#[derive(Deserialize, Clone, Copy, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a number, or the fewest and the most, as in [1, 3]"
)]
pub(crate) enum Count {
    Exactly(usize),
    Between([usize; 2]),
}

/// A text, or a number standing for its digits.
#[derive(Deserialize, Clone, JsonSchema)]
#[serde(from = "TextOrNumber")]
pub(crate) struct Text(pub String);

#[derive(Deserialize, JsonSchema)]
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

/// Describes, in a schema, a value that may be written in two ways.
#[derive(JsonSchema)]
#[schemars(untagged, inline, description = "")]
#[expect(dead_code, reason = "it only describes values")]
pub(crate) enum Either<A, B> {
    First(A),
    Second(B),
}

/// A list of texts, or one text standing for a list of one.
#[derive(Default, Clone, JsonSchema)]
#[schemars(with = "Either<String, Vec<Text>>")]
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
