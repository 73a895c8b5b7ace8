//! The names that rules use for values, such as `bot.levels.mining`.

use smol_str::SmolStr;

use super::Knowledge;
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
    /// The text is an NPC's, so it has no bot and no classified line to speak of.
    pub is_for_npc: bool,
}

#[derive(Debug, Clone)]
pub(super) enum Path {
    Entity {
        scope: Scope,
        kind: SmolStr,
        fact: Option<SmolStr>,
    },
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
    Channel,
    Date(DatePart),
    Plain(Plain),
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

/// The values of a bot's exchange whose names have no part that a pack or a host chooses.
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
    NearAnswer,
    Actions,
    Sessions,
    Turns,
    Answered,
    LastIntent,
    Annoyance,
    Warned,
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
    ("near_answer", Plain::NearAnswer),
    ("bot.actions", Plain::Actions),
    ("conversation.sessions", Plain::Sessions),
    ("conversation.turns", Plain::Turns),
    ("conversation.answered", Plain::Answered),
    ("conversation.last_intent", Plain::LastIntent),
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

const ACTOR_FIELDS: [(&str, ActorField); 9] = [
    ("name", ActorField::Name),
    ("combat_level", ActorField::CombatLevel),
    ("total_level", ActorField::TotalLevel),
    ("best_skill", ActorField::BestSkill),
    ("best_level", ActorField::BestLevel),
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
                "an NPC has no `{text}`; it can use speaker, flags, clues, date and channel"
            ));
        }
        Ok(path)
    }

    pub fn starts_like_an_npcs(text: &str) -> bool {
        let first_part = text.split_once('.').map(|(first, _)| slug(first));
        first_part
            .is_some_and(|first| ["speaker", "flags", "clues", "date"].contains(&first.as_str()))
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
            ["bot", field @ ..] => ActorField::find(field, vocabulary.entities).map(Self::Bot),
            ["speaker", field @ ..] => {
                ActorField::find(field, vocabulary.entities).map(Self::Speaker)
            }
            ["persona", name] => Persona::TRAITS
                .iter()
                .position(|known| known == name)
                .map(Self::Persona),
            ["event", key] => Some(Self::Event(slug(key))),
            ["said", rest @ ..] => entity(Scope::Said, rest),
            ["topic", rest @ ..] => entity(Scope::Topic, rest),
            [table, column @ ..]
                if column.len() <= 1 && vocabulary.knowledge.tables.contains_key(*table) =>
            {
                Some(Self::Knowledge {
                    table: (*table).into(),
                    column: slug(column.first().unwrap_or(&"text")),
                })
            }
            parts => entity(Scope::SaidOrTopic, parts).or_else(|| Self::find_last(parts)),
        }
    }

    /// These give way to a pack's table or entity type of the same name.
    fn find_last(parts: &[&str]) -> Option<Self> {
        match parts {
            ["flags", name] => Some(Self::Flag(slug(name))),
            ["clues", name] => Some(Self::Clue(slug(name))),
            _ => None,
        }
    }

    fn names(vocabulary: Vocabulary) -> Vec<String> {
        let mut names: Vec<String> = PLAIN.iter().map(|(name, _)| (*name).into()).collect();
        names.push("channel".into());
        names.extend(DATE_PARTS.map(|(name, _)| format!("date.{name}")));
        names.extend(Persona::TRAITS.map(|name| format!("persona.{name}")));
        names.extend(vocabulary.knowledge.tables.keys().map(SmolStr::to_string));
        for (field, _) in ACTOR_FIELDS {
            names.extend(["bot", "speaker"].map(|actor| format!("{actor}.{field}")));
        }
        for kind in vocabulary.entities.kind_names() {
            names.extend(["", "said.", "topic."].map(|scope| format!("{scope}{kind}")));
        }
        names
    }
}

impl ActorField {
    fn find(parts: &[&str], entities: &Entities) -> Option<Self> {
        // A host may have names that no pack has, but one a letter away from a pack's is a slip.
        let id = |kind: &str, name: &str| {
            let is_near = |known: &Kind| {
                known
                    .entities
                    .iter()
                    .any(|entity| one_typo_apart(entity.id(), name))
            };
            (entities.find(kind, name).is_some() || !entities.kind(kind).is_some_and(is_near))
                .then(|| entities.id_for(kind, name))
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
