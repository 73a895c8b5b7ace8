//! Lists what is true of a bot and of the things that it is talking about, for a brief.

use std::borrow::Cow;

use super::brief::List;
use crate::bots::own_things;
use crate::language::entities::{ITEM, SKILL};
use crate::message::Fact;
use crate::rules::{Exchange, PRICE, Row, Situation, Value};
use crate::world::topics::Topic;

/// A list stops before it has this many characters, so that a brief fits a small model's context.
pub(super) const MAX_LIST_CHARS: usize = 1800;
const MAX_ROWS_PER_TABLE: usize = 8;

/// Returns the list, or an empty text if there is nothing in it.
pub(super) fn of_world(list: List, situation: &Situation, exchange: &Exchange) -> String {
    let (bot, entities) = (exchange.bot, situation.reference.entities());
    let name = |kind, id| situation.thing(kind, id).shown();
    let in_hand = || own_things::in_hand(bot, &situation.reference.language.lexicon);
    // What the line names must not be cut off the end of a long list.
    let named_first = |mut counts: Vec<(&str, String)>| {
        counts.sort_by_key(|(id, _)| !exchange.utterance.line.things().any(|tag| tag.id == *id));
        in_a_row(counts.into_iter().map(|(_, text)| text))
    };
    match list {
        List::Levels => {
            let level = |(id, level): (&'_ str, u32)| {
                format!("{} {level}", situation.thing(SKILL, id).shown())
            };
            named_first(
                bot.levels
                    .iter()
                    .map(|(id, it)| (id.as_str(), level((id, *it))))
                    .collect(),
            )
        }
        List::Items => {
            let items = bot.belongings();
            named_first(
                items
                    .map(|(id, count)| (id, format!("{count} {}", name(ITEM, id))))
                    .collect(),
            )
        }
        List::Activity => {
            let parts = bot.activity.iter();
            in_a_row(parts.map(|(key, text)| labelled(key, &Value::named(text, entities))))
        }
        List::Facts => {
            let facts = bot.facts.iter();
            in_a_row(facts.map(|(key, fact)| labelled(key, &Value::of_fact(fact, entities))))
        }
        List::Notes => {
            let known = situation.acquaintance().into_iter();
            let notes = known.flat_map(|known| known.notes(exchange.forum));
            in_a_row(notes.map(|(key, note)| labelled(key, &Value::of_note(note, entities))))
        }
        List::InHand => described(in_hand(), situation),
        List::Things => {
            let said = exchange.utterance.line.things();
            let said = said.map(|tag| (tag.kind.clone(), tag.id.clone()));
            let mut listed = Vec::from_iter(in_hand());
            let is_new = |thing: &Topic| {
                listed.push(thing.clone());
                listed.iter().filter(|it| *it == thing).count() == 1
            };
            let topics = exchange.conversation.topics.iter().rev().cloned();
            described(said.chain(topics).filter(is_new), situation)
        }
        List::Answers | List::Replies => String::new(),
    }
}

pub(super) fn bulleted(items: impl Iterator<Item = impl AsRef<str>>) -> String {
    items.map(|item| format!("\n- {}", item.as_ref())).collect()
}

fn in_a_row(items: impl Iterator<Item = String>) -> String {
    let text = Vec::from_iter(within_limit(items)).join(", ");
    if text.is_empty() {
        text
    } else {
        format!(" {text}.")
    }
}

fn within_limit(items: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let mut length = 0;
    items.take_while(move |item| {
        length += item.chars().count() + 2;
        length < MAX_LIST_CHARS
    })
}

fn labelled(key: &str, value: &Value) -> String {
    format!("{}: {}", key.replace('_', " "), value.shown())
}

/// What the packs know of some things.
fn described(things: impl Iterator<Item = Topic>, situation: &Situation) -> String {
    let reference = situation.reference;
    let shown = |fact| Value::of_fact(fact, reference.entities());
    let described = things.filter_map(|(kind, id)| {
        let entity = reference.entities().find(&kind, &id)?;
        let facts = entity.facts.iter();
        let mut known: Vec<_> = facts
            .map(|(key, fact)| labelled(key, &shown(fact)))
            .collect();
        let tables = reference.knowledge.tables.iter();
        for (name, table) in tables.filter(|(_, table)| table.kind == kind) {
            if let Some(price) = situation.hosts_price(&entity.id).filter(|_| name == PRICE) {
                known.push(labelled(name, &price));
            } else if let Some(rows) = table.rows.get(&entity.id) {
                let rows = rows.iter().take(MAX_ROWS_PER_TABLE);
                let rows: Vec<_> = rows.map(|row| row_text(row, shown)).collect();
                known.push(labelled(name, &Value::Text(rows.join(", or ").into())));
            }
        }
        (!known.is_empty()).then(|| format!("{} ({kind}). {}", entity.name(), known.join("; ")))
    });
    bulleted(within_limit(described))
}

fn row_text<'a>(row: &'a Row, shown: impl Fn(&'a Fact) -> Value<'a>) -> String {
    let text = match row.columns.get("text") {
        Some(text) => shown(text).shown(),
        None => {
            let columns = row
                .columns
                .iter()
                .map(|(key, fact)| labelled(key, &shown(fact)));
            Cow::Owned(Vec::from_iter(columns).join(" "))
        }
    };
    match row.level {
        Some(level) => format!("{text} from level {level}"),
        None => text.into(),
    }
}
