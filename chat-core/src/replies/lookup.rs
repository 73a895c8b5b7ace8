//! Finds the value that a path names, in the situation at hand.

use super::path::{ActorField, Path, Plain, Scope};
use super::value::Value;
use super::{Addressed, Situation};
use crate::entities::{Entity, LOCATION, NUMBER, SKILL};
use crate::message::Tile;
use crate::roster::Actor;

impl<'a> Situation<'a> {
    pub(super) fn value(&self, path: &Path) -> Option<Value<'a>> {
        let entities = &self.book.entities;
        match path {
            Path::Entity { scope, kind, .. } if kind == NUMBER => {
                self.id(*scope, kind)?.parse().ok().map(Value::Number)
            }
            Path::Entity {
                scope,
                kind,
                fact: None,
            } => self.entity(*scope, kind).map(Value::Entity),
            Path::Entity {
                scope,
                kind,
                fact: Some(fact),
            } => Some(Value::of_fact(
                self.entity(*scope, kind)?.fact(fact)?,
                entities,
            )),
            Path::Knowledge { table, column } => {
                let table = self.knowledge.tables.get(table)?;
                let id = self.id(Scope::SaidOrTopic, &table.kind)?;
                let row = table.pick(id, self.speaker.level(id), self.roll)?;
                Some(Value::of_fact(row.columns.get(column)?, entities))
            }
            Path::Bot(field) => self.actor_value(self.bot, field),
            Path::Speaker(field) => self.actor_value(self.speaker, field),
            Path::Persona(index) => Some(fraction(self.bot.persona.traits()[*index])),
            Path::Event(key) => Some(Value::of_fact(self.event?.get(key.as_str())?, entities)),
            Path::Plain(plain) => self.plain_value(*plain),
        }
    }

    pub(super) fn entity(&self, scope: Scope, kind: &str) -> Option<&'a Entity> {
        self.book.entities.find(kind, self.id(scope, kind)?)
    }

    fn id(&self, scope: Scope, kind: &str) -> Option<&'a str> {
        let said = self
            .utterance
            .first(kind)
            .filter(|_| scope != Scope::Topic)
            .map(|tag| tag.id());
        said.or_else(|| {
            self.conversation
                .topic(kind)
                .filter(|_| scope != Scope::Said)
        })
    }

    fn actor_value(&self, actor: &'a Actor, field: &ActorField) -> Option<Value<'a>> {
        let entities = &self.book.entities;
        let room_as_place = || entities.find(LOCATION, actor.room()?);
        let best_level = || actor.levels.iter().max_by_key(|(_, level)| **level);
        match field {
            ActorField::BestSkill => Some(Value::named(best_level()?.0, entities)),
            ActorField::BestLevel => Some(number(*best_level()?.1)),
            ActorField::Name => actor.name.as_deref().map(Value::Name),
            ActorField::Room => Some(Value::named(actor.room()?, entities)),
            ActorField::CombatLevel => actor.combat_level.map(number),
            ActorField::TotalLevel => {
                // A total of only some skills would be a made-up number.
                let skills = &entities
                    .kind(SKILL)
                    .filter(|kind| !kind.entities.is_empty())?
                    .entities;
                skills
                    .iter()
                    .map(|skill| actor.level(&skill.id).map(f64::from))
                    .sum::<Option<f64>>()
                    .map(number)
            }
            ActorField::Level => actor.level(self.id(Scope::SaidOrTopic, SKILL)?).map(number),
            ActorField::LevelIn(skill) => actor.level(skill).map(number),
            ActorField::Item(item) => Some(actor.item_count(item))
                .filter(|count| *count > 0)
                .map(number),
            ActorField::Activity(key) => {
                let text = actor.activity(key)?;
                // A game's own id, such as `hill_giant_2`, may be only an alias here.
                let by_alias = || {
                    entities
                        .kinds
                        .iter()
                        .find_map(|kind| kind.find(text))
                        .filter(|_| text.contains('_'))
                };
                let entity = entities
                    .find(key, text)
                    .or_else(|| entities.with_id(text))
                    .or_else(by_alias);
                Some(entity.map_or(Value::text(text), Value::Entity))
            }
            ActorField::Fact(key) => Some(Value::of_fact(actor.fact(key)?, entities)),
            ActorField::Place => room_as_place()
                .or_else(|| self.nearest_place(actor.tile?))
                .map(Value::Entity),
            ActorField::Bearing if room_as_place().is_some() => None,
            ActorField::Bearing => {
                self.direction(self.nearest_place(actor.tile?)?.tile?, actor.tile?)
            }
        }
    }

    fn plain_value(&self, plain: Plain) -> Option<Value<'a>> {
        let conversation = self.conversation;
        let answers = || {
            conversation
                .turns()
                .iter()
                .filter(|turn| turn.is_by_bot())
                .map(|turn| turn.intent())
        };
        let journey = || {
            self.speaker
                .tile
                .or(self.bot.tile)
                .zip(self.entity(Scope::SaidOrTopic, LOCATION)?.tile)
        };
        Some(match plain {
            Plain::Direction => journey().and_then(|(from, to)| self.direction(from, to))?,
            Plain::Distance => journey().map(|(from, to)| number(from.distance(to).round()))?,
            Plain::Chance => number(self.chance()),
            Plain::Intent => Value::text(self.intent),
            Plain::Confidence => fraction(self.utterance.confidence),
            Plain::Channel => Value::text(self.channel?),
            Plain::Phrase => number(self.phrase?),
            Plain::Addressed => Value::text(match self.addressed {
                Addressed::ByName => "name",
                Addressed::AsPartner => "partner",
                Addressed::Nearby => "nearby",
            }),
            Plain::Unfamiliar => Value::Flag(self.lexicon.has_unfamiliar_word(self.utterance)),
            Plain::Actions => Value::List(
                self.host
                    .actions
                    .iter()
                    .filter(|name| self.can(name))
                    .cloned()
                    .collect(),
            ),
            Plain::Sessions => number(conversation.sessions()),
            Plain::Turns => number(conversation.turns().len() as u32),
            Plain::Answered => {
                number(answers().filter(|intent| *intent == self.intent).count() as u32)
            }
            Plain::LastIntent => Value::text(answers().next_back()?),
            Plain::Annoyance => number(conversation.annoyance()),
            Plain::Warned => Value::Flag(conversation.warned),
            Plain::Month => number(self.date?.month),
            Plain::Day => number(self.date?.day),
            Plain::Hour => number(self.date?.hour),
            Plain::Weekday => number(self.date?.weekday),
            Plain::DaysFromEaster => number(self.date?.days_from_easter),
        })
    }

    fn direction(&self, from: Tile, to: Tile) -> Option<Value<'a>> {
        let is_there = from.distance(to) <= self.settings.at_place_distance;
        self.knowledge
            .direction(from, to)
            .filter(|_| !is_there)
            .map(Value::text)
    }

    fn nearest_place(&self, tile: Tile) -> Option<&'a Entity> {
        let places = self.book.entities.kind(LOCATION)?.entities.iter();
        let measured = places.filter_map(|place| Some((place.tile?.distance(tile), place)));
        let (distance, place) = measured.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (distance <= self.settings.near_place_distance).then_some(place)
    }
}

fn number<'a>(number: impl Into<f64>) -> Value<'a> {
    Value::Number(number.into())
}

/// Rounded, so that a trait set to 0.3 equals the 0.3 in a rule.
fn fraction<'a>(fraction: f32) -> Value<'a> {
    Value::Number((f64::from(fraction) * 1e6).round() / 1e6)
}
