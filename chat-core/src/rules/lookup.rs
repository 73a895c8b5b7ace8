//! Finds the value that a path names, in the situation at hand.

use super::path::{ActorField, DatePart, Path, Plain, Scope};
use super::value::Value;
use super::{Addressed, Exchange, Situation};
use crate::language::entities::{Entity, LOCATION, NUMBER, SKILL};
use crate::message::Tile;
use crate::text::slug;
use crate::world::calendar::Date;
use crate::world::roster::Actor;

impl<'a> Situation<'a> {
    pub(super) fn value(&self, path: &Path) -> Option<Value<'a>> {
        let entities = self.reference.entities();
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
                let table = self.reference.knowledge.tables.get(table)?;
                let id = self.id(Scope::SaidOrTopic, &table.kind)?;
                let row = table.pick(id, self.speaker.level(id), self.exchange?.roll)?;
                Some(Value::of_fact(row.columns.get(column)?, entities))
            }
            Path::Bot(field) => self.actor_value(self.exchange?.bot, field),
            Path::Speaker(field) => self.actor_value(self.speaker, field),
            Path::Persona(index) => Some(fraction(self.exchange?.bot.persona.traits()[*index])),
            Path::Event(key) => {
                let mut args = self.exchange?.event?.iter();
                let (_, fact) = args.find(|(name, _)| slug(name) == *key)?;
                Some(Value::of_fact(fact, entities))
            }
            Path::Flag(flag) => Some(Value::Flag(
                self.progress.flags.contains(flag) || self.world_flags.contains(flag),
            )),
            Path::Clue(clue) => Some(Value::Flag(self.progress.clues.contains(clue))),
            Path::Channel => self.channel.map(Value::text),
            Path::Date(part) => Some(date_value(self.world.date?, *part)),
            Path::Plain(plain) => self.exchange_value(self.exchange?, *plain),
        }
    }

    pub fn entity(&self, scope: Scope, kind: &str) -> Option<&'a Entity> {
        self.reference.entities().find(kind, self.id(scope, kind)?)
    }

    fn id(&self, scope: Scope, kind: &str) -> Option<&'a str> {
        let exchange = self.exchange?;
        let said = exchange
            .utterance
            .first(kind)
            .filter(|_| scope != Scope::Topic)
            .map(|tag| tag.id());
        said.or_else(|| {
            exchange
                .conversation
                .topic(kind)
                .filter(|_| scope != Scope::Said)
        })
    }

    fn actor_value(&self, actor: &'a Actor, field: &ActorField) -> Option<Value<'a>> {
        let entities = self.reference.entities();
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
            ActorField::StoryLevel => {
                let fact = actor.fact(&slug(&self.world.settings.level_fact));
                let level = fact.and_then(|fact| Value::of_fact(fact, entities).number());
                Some(number(level.unwrap_or(0.0)))
            }
            ActorField::Place => room_as_place()
                .or_else(|| self.nearest_place(actor.tile?))
                .map(Value::Entity),
            ActorField::Bearing if room_as_place().is_some() => None,
            ActorField::Bearing => {
                self.direction(self.nearest_place(actor.tile?)?.tile?, actor.tile?)
            }
        }
    }

    fn exchange_value(&self, exchange: &'a Exchange<'a>, plain: Plain) -> Option<Value<'a>> {
        let conversation = exchange.conversation;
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
                .or(exchange.bot.tile)
                .zip(self.entity(Scope::SaidOrTopic, LOCATION)?.tile)
        };
        Some(match plain {
            Plain::Direction => journey().and_then(|(from, to)| self.direction(from, to))?,
            Plain::Distance => journey().map(|(from, to)| number(from.distance(to).round()))?,
            Plain::Chance => number(exchange.chance()),
            Plain::Intent => Value::text(exchange.intent),
            Plain::Confidence => fraction(exchange.utterance.confidence),

            Plain::Phrase => number(exchange.phrase?),
            Plain::Addressed => Value::text(match exchange.addressed {
                Addressed::ByName => "name",
                Addressed::AsPartner => "partner",
                Addressed::Nearby => "nearby",
            }),
            Plain::Unfamiliar => Value::Flag(
                self.reference
                    .language
                    .lexicon
                    .has_unfamiliar_word(exchange.utterance),
            ),
            Plain::NearAnswer => {
                Value::Flag(self.reference.language.is_near_answer(exchange.utterance))
            }
            Plain::Actions => Value::List(
                self.world
                    .host
                    .actions
                    .iter()
                    .filter(|name| self.can(name))
                    .cloned()
                    .collect(),
            ),
            Plain::Sessions => number(conversation.sessions()),
            Plain::Turns => number(conversation.turns().len() as u32),
            Plain::Answered => number(
                answers()
                    .filter(|intent| *intent == exchange.intent)
                    .count() as u32,
            ),
            Plain::LastIntent => Value::text(answers().next_back()?),
            Plain::Annoyance => number(conversation.annoyance()),
            Plain::Warned => Value::Flag(conversation.warned),
        })
    }

    fn direction(&self, from: Tile, to: Tile) -> Option<Value<'a>> {
        let is_there = from.distance(to) <= self.world.settings.at_place_distance;
        self.reference
            .knowledge
            .direction(from, to)
            .filter(|_| !is_there)
            .map(Value::text)
    }

    fn nearest_place(&self, tile: Tile) -> Option<&'a Entity> {
        let places = self.reference.entities().kind(LOCATION)?.entities.iter();
        let measured = places.filter_map(|place| Some((place.tile?.distance(tile), place)));
        let (distance, place) = measured.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (distance <= self.world.settings.near_place_distance).then_some(place)
    }
}

fn date_value<'a>(date: Date, part: DatePart) -> Value<'a> {
    match part {
        DatePart::Month => number(date.month),
        DatePart::Day => number(date.day),
        DatePart::Hour => number(date.hour),
        DatePart::Weekday => number(date.weekday),
        DatePart::DaysFromEaster => number(date.days_from_easter),
    }
}

fn number<'a>(number: impl Into<f64>) -> Value<'a> {
    Value::Number(number.into())
}

/// Rounded, so that a trait set to 0.3 equals the 0.3 in a rule.
fn fraction<'a>(fraction: f32) -> Value<'a> {
    Value::Number((f64::from(fraction) * 1e6).round() / 1e6)
}
