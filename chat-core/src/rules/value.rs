//! A value in a condition or a reply.

use std::borrow::Cow;

use crate::language::entities::{Entities, Entity};
use crate::message::Fact;
use crate::quick_chat::Choice;
use crate::text::{have_same_slug, slug};

#[derive(Clone)]
pub(crate) enum Value<'a> {
    Flag(bool),
    Number(f64),
    Text(Cow<'a, str>),
    /// A text that is shown exactly as it is, such as an actor's name.
    Name(&'a str),
    Entity(&'a Entity),
    List(Cow<'a, [String]>),
}

impl<'a> Value<'a> {
    pub fn text(text: &'a str) -> Self {
        Self::Text(text.into())
    }

    /// A text that is an entity's id counts as that entity.
    pub fn named(text: &'a str, entities: &'a Entities) -> Self {
        entities
            .with_id(text)
            .map_or(Self::text(text), Self::Entity)
    }

    pub fn of_fact(fact: &'a Fact, entities: &'a Entities) -> Self {
        match fact {
            Fact::Flag(flag) => Self::Flag(*flag),
            Fact::Integer(number) => Self::Number(*number as f64),
            Fact::Number(number) => Self::Number(*number),
            Fact::Text(text) => Self::named(text, entities),
            Fact::List(texts) => Self::List(texts.into()),
        }
    }

    /// Reads back what [`id`](Self::id) wrote.
    pub fn of_note(note: &'a str, entities: &'a Entities) -> Self {
        let is_numeric = note.trim_start_matches('-').starts_with(char::is_numeric);
        match (note.parse(), note.parse()) {
            (Ok(flag), _) => Self::Flag(flag),
            (_, Ok(number)) if is_numeric => Self::Number(number),
            _ => Self::named(note, entities),
        }
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// A list equals anything that it holds.
    pub fn equals(&self, other: &Value) -> bool {
        match (self, other) {
            (Self::List(texts), _) => texts.iter().any(|text| Value::text(text).equals(other)),
            (_, Value::List(_)) | (Self::Text(_), Value::Entity(_)) => other.equals(self),
            (Self::Number(a), Value::Number(b)) => a == b,
            (Self::Entity(entity), Value::Text(text)) => {
                let mut names = [&entity.id].into_iter().chain(&entity.aka);
                names.any(|name| have_same_slug(name, text))
            }
            _ => have_same_slug(&self.id(), &other.id()),
        }
    }

    /// Returns the value as a player should read it.
    pub fn shown(&self) -> Cow<'a, str> {
        match self {
            Self::Entity(entity) => entity.name().into(),
            Self::Text(text) if text.contains('_') && *text == *slug(text) => {
                text.replace('_', " ").into()
            }
            _ => self.id(),
        }
    }

    pub fn into_choice(self) -> Choice<'a> {
        match self {
            Self::Entity(entity) => Choice::Entity(entity),
            _ => Choice::Text(self.id()),
        }
    }

    pub fn into_fact(self) -> Fact {
        match self {
            Self::Flag(flag) => Fact::Flag(flag),
            Self::Number(number) if number.fract() == 0.0 => Fact::Integer(number as i64),
            Self::Number(number) => Fact::Number(number),
            Self::List(texts) => Fact::List(texts.into()),
            Self::Text(_) | Self::Name(_) | Self::Entity(_) => Fact::Text(self.id().into()),
        }
    }

    pub fn id(&self) -> Cow<'a, str> {
        match self {
            Self::Flag(flag) => flag.to_string().into(),
            Self::Number(number) => number.to_string().into(),
            Self::Text(text) => text.clone(),
            Self::Name(name) => (*name).into(),
            Self::Entity(entity) => entity.id().into(),
            Self::List(texts) => texts.join(", ").into(),
        }
    }
}

pub(super) fn number<'a>(number: impl Into<f64>) -> Value<'a> {
    Value::Number(number.into())
}

/// Converts an `f32` to a value, rounded so that a trait set to 0.3 equals the 0.3 in a rule.
pub(super) fn fraction<'a>(fraction: f32) -> Value<'a> {
    Value::Number((f64::from(fraction) * 1e6).round() / 1e6)
}
