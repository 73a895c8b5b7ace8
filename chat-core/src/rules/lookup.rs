//! Finds the value that a path names, in the situation at hand.

use super::path::{ActorField, DatePart, Detail, Path, Scope};
use super::value::{Value, fraction, number};
use super::{PRICE, Situation, tastes};
use crate::language::entities::{Entity, ITEM, LOCATION, NUMBER, SKILL};
use crate::language::sayable::looks_like_a_name;
use crate::message::Tile;
use crate::text::{slug, words};
use crate::world::acquaintance::Acquaintance;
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
            } => Some(self.thing(kind, self.id(*scope, kind)?)),
            Path::Entity {
                scope,
                kind,
                fact: Some(fact),
            } => Some(Value::of_fact(
                self.entity(*scope, kind)?.fact(fact)?,
                entities,
            )),
            Path::It { scope, detail } => {
                let (kind, id) = self.it(*scope)?;
                self.detail(kind, id, detail)
            }
            Path::Favourite {
                kind,
                is_least,
                detail,
            } => {
                let choose = if *is_least {
                    tastes::least_favourite
                } else {
                    tastes::favourite
                };
                let kind = entities.kind(kind)?;
                self.detail(&kind.name, &choose(self.exchange?.bot, kind)?.id, detail)
            }
            Path::Trait(name) => self.trait_value(name),
            Path::TraitReason(name) => self.trait_reason(name),
            Path::Note(name) => {
                let note = self.acquaintance()?.note(name, self.exchange?.forum)?;
                Some(Value::of_note(note, entities))
            }
            Path::Knowledge {
                table: name,
                column,
            } => {
                let table = self.reference.knowledge.tables.get(name)?;
                let id = self.id(Scope::SaidOrTopic, &table.kind)?;
                if let Some(price) = self
                    .hosts_price(id)
                    .filter(|_| name == PRICE && column == "text")
                {
                    return Some(price);
                }
                let row = table.pick(id, self.speaker.level(id), self.exchange?.roll)?;
                Some(Value::of_fact(row.columns.get(column)?, entities))
            }
            Path::Bot(field) => self.actor_value(self.exchange?.bot, field),
            Path::Speaker(field) => self.actor_value(self.speaker, field),
            Path::Persona(index) => Some(fraction(self.exchange?.persona.traits()[*index])),
            Path::Event(key) => {
                let mut args = self.exchange?.event?.iter();
                let (_, fact) = args.find(|(name, _)| slug(name) == *key)?;
                Some(Value::of_fact(fact, entities))
            }
            Path::Flag(flag) => Some(Value::Flag(
                self.progress.flags.contains(flag) || self.world_flags.contains(flag),
            )),
            Path::Clue(clue) => Some(Value::Flag(self.progress.clues.contains(clue))),
            Path::Case(case) => Some(Value::text(self.progress.standing_in(case))),
            Path::Channel => self.channel.map(Value::text),
            Path::Date(part) => Some(date_value(self.world.date?, *part)),
            Path::Plain(plain) => self.exchange_value(self.exchange?, *plain),
        }
    }

    pub fn entity(&self, scope: Scope, kind: &str) -> Option<&'a Entity> {
        self.reference.entities().find(kind, self.id(scope, kind)?)
    }

    fn detail(&self, kind: &'a str, id: &'a str, detail: &Detail) -> Option<Value<'a>> {
        let entities = self.reference.entities();
        match detail {
            Detail::Itself => Some(self.thing(kind, id)),
            Detail::Type => Some(Value::text(kind)),
            Detail::Fact(fact) => {
                // A host's skill may be known to the packs as a thing of another type.
                let entity = entities.find(kind, id).or_else(|| entities.with_id(id))?;
                let fact = entity.fact(fact)?;
                Some(Value::of_fact(fact, entities))
            }
        }
    }

    pub fn acquaintance(&self) -> Option<&'a Acquaintance> {
        let long_term = &self.world.memory.long_term;
        long_term.acquaintance(&self.exchange?.bot.id, &self.speaker.id)
    }

    pub(super) fn id(&self, scope: Scope, kind: &str) -> Option<&'a str> {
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
        let most_carried = || actor.belongings().max_by_key(|(_, count)| *count);
        match field {
            ActorField::BestSkill => Some(self.thing(SKILL, actor.best_skill()?)),
            ActorField::BestLevel => actor.level(actor.best_skill()?).map(number),
            ActorField::WorstSkill => Some(self.thing(SKILL, actor.worst_skill()?)),
            ActorField::WorstLevel => actor.level(actor.worst_skill()?).map(number),
            ActorField::NamedItem => Some(self.thing(ITEM, self.named_belonging(actor)?.0)),
            ActorField::ItemCount => {
                let of_topic = || belonging(actor, self.id(Scope::SaidOrTopic, ITEM));
                Some(number(self.named_belonging(actor).or_else(of_topic)?.1))
            }
            ActorField::MainItem => Some(self.thing(ITEM, most_carried()?.0)),
            ActorField::MainItemCount => Some(number(most_carried()?.1)),
            ActorField::Name => {
                let name = actor.name.as_deref()?;
                // A player chooses their own name, and may choose an advertisement or a command for a bot to
                // repeat.
                let is_fit = actor.is_bot() || looks_like_a_name(name);
                is_fit.then_some(name).or(self.stranger).map(Value::Name)
            }
            ActorField::Room => Some(Value::named(actor.room()?, entities)),
            ActorField::CombatLevel => actor.combat_level.map(number),
            ActorField::TotalLevel => {
                // The total is missing unless every skill's level is known, as a partial sum would be wrong.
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
            ActorField::Item(item) => Some(self.world.held_count(actor, item))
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

    /// Returns the id and count of the actor's item that the line names, in full or by its last word, such as
    /// "pickaxe".
    fn named_belonging(&self, actor: &'a Actor) -> Option<(&'a str, u32)> {
        let utterance = self.exchange?.utterance;
        let plurals = &self.reference.language.lexicon.tagger.plurals;
        let is_in_a_longer_name = |index: usize| {
            let mut names = utterance.line.tags.iter().map(|tag| &tag.tokens);
            names.any(|name| name.len() > 1 && name.contains(&index))
        };
        let is_said = |word: &str| {
            let mut tokens = utterance.tokens().enumerate();
            self.id(Scope::Said, ITEM) == Some(word)
                || tokens.any(|(index, token)| {
                    plurals.are_one_word(token, word) && !is_in_a_longer_name(index)
                })
        };
        let by_last_word = |(id, _): &(&str, u32)| words(id).next_back().is_some_and(is_said);
        let by_id = belonging(actor, self.id(Scope::Said, ITEM));
        by_id.or_else(|| actor.belongings().find(by_last_word))
    }

    pub(super) fn direction(&self, from: Tile, to: Tile) -> Option<Value<'a>> {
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

fn belonging<'a>(actor: &'a Actor, id: Option<&str>) -> Option<(&'a str, u32)> {
    let id = id?;
    actor.belongings().find(|(own, _)| slug(own) == id)
}
