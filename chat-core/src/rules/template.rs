//! Text with `{values}` in it.

use std::borrow::Cow;

use smol_str::SmolStr;

use super::path::{Path, Store};
use super::value::Value;
use super::{Situation, Vocabulary};

#[derive(Debug, Clone)]
pub(crate) struct Template {
    /// The text as written. For a literal, it is the text to show.
    pub text: String,
    /// The parsed pieces of the text. A literal has none.
    pub(super) parts: Vec<Part>,
}

#[derive(Debug, Clone)]
pub(super) enum Part {
    Text(String),
    Value(Path),
    /// A name that the code supplies, such as `npc`. If it is not supplied, the name is shown in its braces.
    Argument(String),
}

impl Template {
    pub fn literal(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            parts: Vec::new(),
        }
    }

    pub fn parse(text: &str, vocabulary: Vocabulary) -> Result<Self, String> {
        let mut parts = Vec::new();
        let mut literal = String::new();
        let mut rest = text;
        while let Some(start) = rest.find(['{', '}']) {
            let before = &rest[..start];
            let brace = &rest[start..=start];
            let after = &rest[start + 1..];
            literal += before;
            if let Some(after) = after.strip_prefix(brace) {
                literal += brace;
                rest = after;
                continue;
            }
            let Some((name, after)) = after.split_once('}').filter(|_| brace == "{") else {
                return Err(format!(
                    "a `{brace}` has no partner; write it twice to show it"
                ));
            };
            parts.extend([
                Part::Text(std::mem::take(&mut literal)),
                Part::Value(Path::parse(name, vocabulary)?),
            ]);
            rest = after;
        }
        literal += rest;
        if parts.is_empty() {
            return Ok(Self::literal(literal));
        }
        parts.push(Part::Text(literal));
        parts.retain(|part| !matches!(part, Part::Text(text) if text.is_empty()));
        Ok(Self {
            text: text.into(),
            parts,
        })
    }

    /// Parses an NPC's text, in which braces that hold no value are ordinary characters. Returns the
    /// template, and an error message for each invalid name that was clearly meant as a value.
    pub fn parse_leniently(text: &str, vocabulary: Vocabulary) -> (Self, Vec<String>) {
        let mut pieces = text.split('{');
        let mut parts = vec![Part::Text(pieces.next().unwrap_or_default().into())];
        let mut slips = Vec::new();
        for piece in pieces {
            let Some((name, rest)) = piece.split_once('}') else {
                parts.push(Part::Text(format!("{{{piece}")));
                continue;
            };
            let path = Path::starts_like_an_npcs(name).then(|| Path::parse(name, vocabulary));
            parts.push(match path {
                Some(Ok(path)) => Part::Value(path),
                Some(Err(cause)) => {
                    slips.push(cause);
                    Part::Argument(name.into())
                }
                None => Part::Argument(name.into()),
            });
            parts.push(Part::Text(rest.into()));
        }
        (
            Self {
                text: text.into(),
                parts,
            },
            slips,
        )
    }

    /// The stored names that the text reads.
    pub fn recalls(&self) -> impl Iterator<Item = (Store, &SmolStr)> {
        self.parts.iter().filter_map(|part| match part {
            Part::Value(path) => path.recall(),
            _ => None,
        })
    }

    pub fn is_literal(&self) -> bool {
        self.parts.is_empty()
    }

    /// The text with `*` for each value.
    pub fn as_pattern(&self) -> String {
        self.parts
            .iter()
            .map(|part| {
                if let Part::Text(text) = part {
                    text
                } else {
                    "*"
                }
            })
            .collect()
    }

    /// Fills in the values. Returns `None` if one is missing.
    pub fn render<'a>(&'a self, situation: &Situation<'a>) -> Option<Cow<'a, str>> {
        self.render_with(situation, &[])
    }

    pub fn render_with<'a>(
        &'a self,
        situation: &Situation<'a>,
        arguments: &[(&str, &str)],
    ) -> Option<Cow<'a, str>> {
        if self.is_literal() {
            return Some(self.text.as_str().into());
        }
        let mut text = String::new();
        for part in &self.parts {
            match part {
                Part::Text(piece) => text += piece,
                Part::Value(path) => text += &situation.value(path)?.shown(),
                Part::Argument(name) => match arguments.iter().find(|(known, _)| known == name) {
                    Some((_, value)) => text += value,
                    None => text.extend(["{", name, "}"]),
                },
            }
        }
        Some(text.into())
    }

    /// Evaluates the template. A template that is one value and nothing else keeps that value's type; any
    /// other gives text.
    pub fn value<'a>(&'a self, situation: &Situation<'a>) -> Option<Value<'a>> {
        match &self.parts[..] {
            [Part::Value(path)] => situation.value(path),
            _ => self.render(situation).map(Value::Text),
        }
    }
}
