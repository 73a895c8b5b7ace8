//! The names that rules use for values, such as `bot.levels.mining`.

use smol_str::SmolStr;

use super::bargain::TradePart;
use super::{Knowledge, Traits};
use crate::language::entities::{Entities, ITEM, Kind, SKILL};
use crate::language::intent::Intents;
use crate::text::{one_typo_apart, slug, suggestion};
use crate::world::persona::Persona;

/// What the packs have declared, which a rule may refer to.
#[derive(Clone, Copy)]
pub(crate) struct Vocabulary<'a> {
    pub entities: &'a Entities,
    pub knowledge: &'a Knowledge,
    pub intents: &'a Intents,
    pub forms: &'a [SmolStr],
    pub traits: &'a Traits,
    /// The text is from a built-in pack that an owner's pack is loaded on top of. Names are then checked
    /// leniently, so that what the owner adds or switches off cannot break a text that they cannot edit.
    pub is_out_of_reach: bool,
    /// The text is an NPC's, so it cannot refer to a bot or to a classified line.
    pub is_for_npc: bool,
}

/// Where a name is kept that one part of a pack sets and another reads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Store {
    Notes,
    Flags,
    Clues,
    Cases,
}

#[derive(Debug, Clone)]
pub(super) enum Path {
    Entity {
        scope: Scope,
        kind: SmolStr,
        fact: Option<SmolStr>,
    },
    /// The thing that is being talked of, whatever its type.
    It {
        scope: Scope,
        detail: Detail,
    },
    Favourite {
        kind: SmolStr,
        is_least: bool,
        detail: Detail,
    },
    Trait(SmolStr),
    TraitReason(SmolStr),
    /// What the bot remembers of the player.
    Note(SmolStr),
    Knowledge {
        table: SmolStr,
        column: SmolStr,
    },
    Bot(ActorField),
    Speaker(ActorField),
    /// An index into `Persona::TRAITS`.
    Persona(usize),
    Event(SmolStr),
    Flag(SmolStr),
    Clue(SmolStr),
    /// Whether a case is open, solved or failed for the player.
    Case(SmolStr),
    Channel,
    Date(DatePart),
    Plain(Plain),
}

/// Which part of an entity a path refers to.
#[derive(Debug, Clone)]
pub(super) enum Detail {
    Itself,
    Type,
    Fact(SmolStr),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Said,
    Topic,
    SaidOrTopic,
}

#[derive(Debug, Clone)]
pub(super) enum ActorField {
    Name,
    CombatLevel,
    TotalLevel,
    BestSkill,
    BestLevel,
    WorstSkill,
    WorstLevel,
    NamedItem,
    ItemCount,
    MainItem,
    MainItemCount,
    Level,
    Place,
    Bearing,
    Room,
    LevelIn(SmolStr),
    Item(SmolStr),
    Activity(SmolStr),
    Fact(SmolStr),
    /// The fact that the setting `level_fact` names, or 0.
    StoryLevel,
}

/// The values of a bot's exchange that have a fixed name, with no part that a pack or a host chooses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Plain {
    Direction,
    Distance,
    Chance,
    Intent,
    Confidence,
    Phrase,
    Addressed,
    Unfamiliar,
    Form,
    Feeling,
    Question,
    Negated,
    Harmless,
    Misses,
    Theme,
    Channels,
    RecentEvent,
    WordCount,
    Sum,
    NearAnswer,
    Actions,
    Busy,
    InGroup,
    Grouped,
    LevelGap,
    CanReach,
    CanType,
    Liking,
    Preferred,
    AdmitBot,
    ActionThreshold,
    Chatter,
    MaxChatLength,
    Sessions,
    Turns,
    Answered,
    LastIntent,
    Gist,
    Asked,
    Expects,
    Errand,
    Grave,
    Regard,
    Annoyance,
    Warned,
    Trade(TradePart),
}

#[derive(Debug, Clone, Copy)]
pub(super) enum DatePart {
    Month,
    Day,
    Hour,
    Weekday,
    DaysFromEaster,
}

const PLAIN: &[(&str, Plain)] = &[
    ("direction", Plain::Direction),
    ("distance", Plain::Distance),
    ("chance", Plain::Chance),
    ("intent", Plain::Intent),
    ("confidence", Plain::Confidence),
    ("phrase", Plain::Phrase),
    ("addressed", Plain::Addressed),
    ("unfamiliar", Plain::Unfamiliar),
    ("line.form", Plain::Form),
    ("line.feeling", Plain::Feeling),
    ("line.theme", Plain::Theme),
    ("line.question", Plain::Question),
    ("line.negated", Plain::Negated),
    ("line.harmless", Plain::Harmless),
    ("line.word_count", Plain::WordCount),
    ("line.sum", Plain::Sum),
    ("near_answer", Plain::NearAnswer),
    ("bot.actions", Plain::Actions),
    ("bot.channels", Plain::Channels),
    ("bot.recent_event", Plain::RecentEvent),
    ("bot.busy", Plain::Busy),
    ("bot.in_group", Plain::InGroup),
    ("conversation.grouped", Plain::Grouped),
    ("level_gap", Plain::LevelGap),
    ("bot.can_reach", Plain::CanReach),
    ("bot.can_type", Plain::CanType),
    ("bot.liking", Plain::Liking),
    ("bot.preferred", Plain::Preferred),
    ("settings.admit_bot", Plain::AdmitBot),
    ("settings.action_threshold", Plain::ActionThreshold),
    ("settings.chatter", Plain::Chatter),
    ("settings.max_chat_length", Plain::MaxChatLength),
    ("conversation.sessions", Plain::Sessions),
    ("conversation.turns", Plain::Turns),
    ("conversation.answered", Plain::Answered),
    ("conversation.last_intent", Plain::LastIntent),
    ("conversation.gist", Plain::Gist),
    ("conversation.asked", Plain::Asked),
    ("conversation.expects", Plain::Expects),
    ("conversation.errand", Plain::Errand),
    ("conversation.misses", Plain::Misses),
    ("conversation.grave", Plain::Grave),
    ("conversation.regard", Plain::Regard),
    ("conversation.annoyance", Plain::Annoyance),
    ("conversation.warned", Plain::Warned),
];

const DATE_PARTS: [(&str, DatePart); 5] = [
    ("month", DatePart::Month),
    ("day", DatePart::Day),
    ("hour", DatePart::Hour),
    ("weekday", DatePart::Weekday),
    ("days_from_easter", DatePart::DaysFromEaster),
];

const ACTOR_FIELDS: [(&str, ActorField); 15] = [
    ("name", ActorField::Name),
    ("combat_level", ActorField::CombatLevel),
    ("total_level", ActorField::TotalLevel),
    ("best_skill", ActorField::BestSkill),
    ("best_level", ActorField::BestLevel),
    ("worst_skill", ActorField::WorstSkill),
    ("worst_level", ActorField::WorstLevel),
    ("item", ActorField::NamedItem),
    ("item_count", ActorField::ItemCount),
    ("main_item", ActorField::MainItem),
    ("main_item_count", ActorField::MainItemCount),
    ("level", ActorField::Level),
    ("place", ActorField::Place),
    ("bearing", ActorField::Bearing),
    ("room", ActorField::Room),
];

impl Path {
    pub fn parse(text: &str, vocabulary: Vocabulary) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let path = Self::find(&text, vocabulary).ok_or_else(|| {
            let names = Self::names(vocabulary);
            let hint = suggestion(&text, names.iter().map(String::as_str));
            format!("unknown value `{text}`{hint}")
        })?;
        if vocabulary.is_for_npc && !Self::starts_like_an_npcs(&text) && text != "channel" {
            return Err(format!(
                "an NPC has no `{text}`; it can use speaker, flags, clues, cases, date and channel"
            ));
        }
        Ok(path)
    }

    pub fn recall(&self) -> Option<(Store, &SmolStr)> {
        match self {
            Self::Note(name) => Some((Store::Notes, name)),
            Self::Flag(name) => Some((Store::Flags, name)),
            Self::Clue(name) => Some((Store::Clues, name)),
            Self::Case(name) => Some((Store::Cases, name)),
            _ => None,
        }
    }

    pub fn starts_like_an_npcs(text: &str) -> bool {
        let first_part = text.split_once('.').map(|(first, _)| slug(first));
        first_part.is_some_and(|first| {
            ["speaker", "flags", "clues", "cases", "date"].contains(&first.as_str())
        })
    }

    fn find(text: &str, vocabulary: Vocabulary) -> Option<Self> {
        if let Some((_, plain)) = PLAIN.iter().find(|(name, _)| *name == text) {
            return Some(Self::Plain(*plain));
        }
        let date_name = text.strip_prefix("date.");
        if let Some((_, part)) = DATE_PARTS.iter().find(|(name, _)| Some(*name) == date_name) {
            return Some(Self::Date(*part));
        }
        let entity = |scope, parts: &[&str]| match parts {
            [kind, fact @ ..] if fact.len() <= 1 && vocabulary.entities.has_kind(kind) => {
                Some(Self::Entity {
                    scope,
                    kind: (*kind).into(),
                    fact: fact.first().map(|fact| slug(fact)),
                })
            }
            _ => None,
        };
        match &text.split('.').collect::<Vec<_>>()[..] {
            ["channel"] => Some(Self::Channel),
            [
                "bot",
                rank @ ("favourite" | "least_favourite"),
                kind,
                detail @ ..,
            ] => Some(Self::Favourite {
                kind: vocabulary.entities.kind(kind)?.name.clone(),
                is_least: *rank != "favourite",
                detail: Detail::find(detail)?,
            }),
            ["bot", field @ ..] => ActorField::find(field, vocabulary).map(Self::Bot),
            ["speaker", field @ ..] => ActorField::find(field, vocabulary).map(Self::Speaker),
            ["persona", name] => Persona::TRAITS
                .iter()
                .position(|known| known == name)
                .map(Self::Persona),
            ["event", key] => Some(Self::Event(slug(key))),
            ["said", rest @ ..] => {
                entity(Scope::Said, rest).or_else(|| Self::it(Scope::Said, rest))
            }
            ["topic", rest @ ..] => {
                entity(Scope::Topic, rest).or_else(|| Self::it(Scope::Topic, rest))
            }
            [table, column @ ..]
                if column.len() <= 1 && vocabulary.knowledge.tables.contains_key(*table) =>
            {
                Some(Self::Knowledge {
                    table: (*table).into(),
                    column: slug(column.first().unwrap_or(&"text")),
                })
            }
            parts => {
                entity(Scope::SaidOrTopic, parts).or_else(|| Self::find_last(parts, vocabulary))
            }
        }
    }

    /// Finds the paths that are tried last, so that a pack's table or entity type of the same name takes
    /// precedence.
    fn find_last(parts: &[&str], vocabulary: Vocabulary) -> Option<Self> {
        let known_trait =
            |name| Some(slug(name)).filter(|name| vocabulary.traits.contains_key(name));
        match parts {
            ["other", field @ ..] => ActorField::find(field, vocabulary).map(Self::Speaker),
            ["trade", name] => {
                let (_, part) = TradePart::NAMES.into_iter().find(|it| it.0 == *name)?;
                Some(Self::Plain(Plain::Trade(part)))
            }
            ["flags", name] => Some(Self::Flag(slug(name))),
            ["clues", name] => Some(Self::Clue(slug(name))),
            ["cases", name] => Some(Self::Case(slug(name))),
            ["memory", name] => Some(Self::Note(slug(name))),
            ["self", name] => known_trait(name).map(Self::Trait),
            ["self", name, "why"] => known_trait(name).map(Self::TraitReason),
            _ => Self::it(Scope::SaidOrTopic, parts),
        }
    }

    fn it(scope: Scope, parts: &[&str]) -> Option<Self> {
        let detail = Detail::find(parts.strip_prefix(&["it"])?)?;
        Some(Self::It { scope, detail })
    }

    fn names(vocabulary: Vocabulary) -> Vec<String> {
        let mut names: Vec<String> = PLAIN.iter().map(|(name, _)| (*name).into()).collect();
        names.push("channel".into());
        names.extend(vocabulary.traits.keys().map(|name| format!("self.{name}")));
        names.extend(DATE_PARTS.map(|(name, _)| format!("date.{name}")));
        names.extend(TradePart::NAMES.map(|(name, _)| format!("trade.{name}")));
        names.extend(Persona::TRAITS.map(|name| format!("persona.{name}")));
        names.extend(vocabulary.knowledge.tables.keys().map(SmolStr::to_string));
        for (field, _) in ACTOR_FIELDS {
            names.extend(["bot", "speaker", "other"].map(|actor| format!("{actor}.{field}")));
        }
        for kind in vocabulary.entities.kind_names() {
            names.extend(["", "said.", "topic."].map(|scope| format!("{scope}{kind}")));
        }
        names
    }
}

impl Detail {
    fn find(parts: &[&str]) -> Option<Self> {
        match parts {
            [] => Some(Self::Itself),
            ["type"] => Some(Self::Type),
            [fact] => Some(Self::Fact(slug(fact))),
            _ => None,
        }
    }
}

impl ActorField {
    fn find(parts: &[&str], vocabulary: Vocabulary) -> Option<Self> {
        let entities = vocabulary.entities;
        // A host may use names that no pack has, but a name that is one letter away from a pack's is taken to
        // be a typo.
        let id = |kind: &str, name: &str| {
            let is_near = |known: &Kind| {
                known
                    .entities
                    .iter()
                    .any(|entity| one_typo_apart(entity.id(), name))
            };
            let is_slip =
                entities.find(kind, name).is_none() && entities.kind(kind).is_some_and(is_near);
            (!is_slip || vocabulary.is_out_of_reach).then(|| entities.id_for(kind, name))
        };
        match parts {
            ["levels", skill] => id(SKILL, skill).map(Self::LevelIn),
            ["items", item] => id(ITEM, item).map(Self::Item),
            ["activity", key] => Some(Self::Activity(slug(key))),
            ["facts", key] => Some(Self::Fact(slug(key))),
            [name] => ACTOR_FIELDS
                .into_iter()
                .find(|(known, _)| known == name)
                .map(|(_, field)| field),
            _ => None,
        }
    }
}
