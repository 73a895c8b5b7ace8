//! The checks on an event that need nothing but the event.

use std::collections::BTreeMap;

use super::{ActorUpdate, Changes, ErrorCode, Event, EventError, Fact, Moves, Tick, Tile};

/// For ids, names, keys and every other text but chat.
const MAX_TEXT_BYTES: usize = 200;
/// For a line or a name with its markup still in it.
pub(crate) const MAX_MARKED_BYTES: usize = 8000;
/// For a model's answer, which may have its thoughts in front.
const MAX_ANSWER_BYTES: usize = 1 << 20;
pub(crate) const MAX_MAP_ENTRIES: usize = 2000;
/// JSON numbers are exact up to a little more than this.
pub(crate) const MAX_PRICE: u64 = 1_000_000_000_000_000;
const MAX_CHANNELS: usize = 100;
const MAX_HEARERS: usize = 100_000;
/// Beyond this, a coordinate loses its fractions.
const MAX_COORDINATE: f32 = 1e7;

type Checked = Result<(), EventError>;

impl Tile {
    pub(crate) fn is_in_range(self) -> bool {
        self.x.abs() <= MAX_COORDINATE && self.y.abs() <= MAX_COORDINATE
    }
}

impl Event {
    /// Makes the checks that need nothing but the event. The service does so before it touches its store.
    #[doc(hidden)]
    pub fn validate(&self) -> Checked {
        match self {
            Self::Host(host) => {
                text("key_scope", host.key_scope.as_deref().unwrap_or_default())?;
                texts("actions", host.actions.as_deref(), MAX_MAP_ENTRIES)?;
                prices(&host.prices)?;
                texts("places", host.places.as_deref(), MAX_MAP_ENTRIES)
            }
            Self::Bot(update) | Self::Player(update) => actor(update),
            Self::Moves(moves) => {
                count("steps", moves.steps.len(), Moves::MAX_COUNT)?;
                moves.steps.iter().try_for_each(|step| tile(step.tile()))
            }
            Self::Chat(chat) => delivery(&chat.channel, &chat.heard_by),
            Self::QuickChat(chat) => delivery(&chat.channel, &chat.heard_by),
            Self::Ack(ack) => count("keys", ack.keys.len(), MAX_MAP_ENTRIES),
            Self::Speak(speak) => {
                count("the bytes of text", speak.text.len(), MAX_ANSWER_BYTES)?;
                count(
                    "the bytes of failure",
                    speak.failure.as_ref().map_or(0, String::len),
                    MAX_MARKED_BYTES,
                )?;
                delivery(&speak.channel, &None)
            }
            Self::GameEvent(event) => {
                text("event", &event.event)?;
                arguments(&event.args)?;
                delivery(&event.channel, &event.heard_by)
            }
            Self::ActionFailed(failure) => {
                text("action", &failure.action)?;
                arguments(&failure.args)?;
                delivery(&failure.channel, &None)
            }
            Self::ActionEnded(end) => {
                text("action", &end.action)?;
                text("reason", end.reason.as_deref().unwrap_or_default())?;
                delivery(&end.channel, &None)
            }
            Self::Tick(tick) if tick.count > Tick::MAX_COUNT => {
                let message = format!(
                    "count is {}, and the limit is {}",
                    tick.count,
                    Tick::MAX_COUNT
                );
                Err(EventError::new(ErrorCode::Limit, message))
            }
            Self::Npc(npc) => actor(&ActorUpdate {
                tile: Some(npc.tile),
                room: Some(npc.room.clone()),
                ..ActorUpdate::new(&npc.id)
            }),
            Self::Interact(click) => text("value", &click.value),
            Self::Grant(grant) => [&grant.flags, &grant.clues, &grant.clear_flags]
                .into_iter()
                .try_for_each(|names| texts("a grant", Some(names), MAX_MAP_ENTRIES)),
            Self::Leave(actor) | Self::Forget(actor) if actor.id.is_empty() => {
                Err(EventError::new(ErrorCode::Invalid, "id is empty"))
            }
            Self::Tick(_) | Self::ResetCase(_) | Self::Leave(_) | Self::Forget(_) | Self::Reset => {
                Ok(())
            }
        }
    }
}

fn actor(update: &ActorUpdate) -> Checked {
    if update.id.is_empty() {
        return Err(EventError::new(ErrorCode::Invalid, "id is empty"));
    }
    text("id", &update.id)?;
    update.tile.flatten().map_or(Ok(()), tile)?;
    if let Some(Some(name)) = &update.name {
        text_within("name", name, MAX_MARKED_BYTES)?;
    }
    if let Some(Some(room)) = &update.room {
        text("room", room)?;
    }
    for (field, list) in [
        ("ignores", &update.ignores),
        ("actions", &update.actions),
        ("places", &update.places),
    ] {
        texts(
            field,
            list.as_ref().and_then(Option::as_deref),
            MAX_MAP_ENTRIES,
        )?;
    }
    let channels = update.channels.as_ref().and_then(Option::as_deref);
    texts("channels", channels, MAX_CHANNELS)?;
    map("levels", &update.levels, |_| Ok(()))?;
    map("items", &update.items, |_| Ok(()))?;
    map("persona", &update.persona, |_| Ok(()))?;
    map("activity", &update.activity, |value| {
        text("activity", value)
    })?;
    map("facts", &update.facts, |value| fact("facts", value))
}

fn prices(prices: &BTreeMap<String, Option<u64>>) -> Checked {
    count("prices", prices.len(), MAX_MAP_ENTRIES)?;
    for (item, price) in prices {
        text("prices", item)?;
        if *price > Some(MAX_PRICE) {
            let message = format!("the price of `{item}` is over the limit of {MAX_PRICE}");
            return Err(EventError::new(ErrorCode::Limit, message));
        }
    }
    Ok(())
}

fn tile(tile: Tile) -> Checked {
    if tile.is_in_range() {
        return Ok(());
    }
    let message = format!(
        "tile is at {}, {}; coordinates end at ±{MAX_COORDINATE}",
        tile.x, tile.y
    );
    Err(EventError::new(ErrorCode::Invalid, message))
}

fn delivery(channel: &Option<String>, heard_by: &Option<Vec<String>>) -> Checked {
    if let Some(channel) = channel {
        text("channel", channel)?;
    }
    texts("heard_by", heard_by.as_deref(), MAX_HEARERS)
}

fn arguments(args: &BTreeMap<String, Fact>) -> Checked {
    count("args", args.len(), MAX_MAP_ENTRIES)?;
    args.iter()
        .try_for_each(|(key, value)| text("args", key).and_then(|()| fact("args", value)))
}

fn map<T>(field: &str, changes: &Changes<T>, check: impl Fn(&T) -> Checked) -> Checked {
    let Some(Some(entries)) = changes else {
        return Ok(());
    };
    count(field, entries.len(), MAX_MAP_ENTRIES)?;
    entries.iter().try_for_each(|(key, value)| {
        text(field, key).and_then(|()| value.iter().try_for_each(&check))
    })
}

fn fact(field: &str, fact: &Fact) -> Checked {
    match fact {
        Fact::Text(value) => text(field, value),
        Fact::List(values) => texts(field, Some(values), MAX_MAP_ENTRIES),
        Fact::Number(number) if !number.is_finite() => Err(EventError::new(
            ErrorCode::Invalid,
            format!("{field} holds {number}"),
        )),
        _ => Ok(()),
    }
}

fn texts(field: &str, values: Option<&[String]>, limit: usize) -> Checked {
    let Some(values) = values else { return Ok(()) };
    count(field, values.len(), limit)?;
    values.iter().try_for_each(|value| text(field, value))
}

/// Checks a name once its markup is gone.
pub(crate) fn check_name(name: &str) -> Checked {
    text("name", name)
}

fn text(field: &str, value: &str) -> Checked {
    text_within(field, value, MAX_TEXT_BYTES)
}

fn text_within(field: &str, value: &str, limit: usize) -> Checked {
    if value.len() > limit {
        let message = format!(
            "{field} holds a text of {} bytes, and the limit is {limit}",
            value.len()
        );
        Err(EventError::new(ErrorCode::Limit, message))
    } else if value.contains(char::is_control) {
        Err(EventError::new(
            ErrorCode::Invalid,
            format!("{field} holds a control character"),
        ))
    } else {
        Ok(())
    }
}

fn count(field: &str, count: usize, limit: usize) -> Checked {
    if count > limit {
        let message = format!("{field} has {count} entries, and the limit is {limit}");
        return Err(EventError::new(ErrorCode::Limit, message));
    }
    Ok(())
}
