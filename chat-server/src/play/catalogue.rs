//! What the page shows of the content, and of a bot's persona and memory.

use std::collections::BTreeMap;

use botchat_core::quick_chat::{Slot, SlotType};
use botchat_core::{Content, Conversation, Engine};
use serde_json::{Value, json};

/// The most items that a menu offers. An imported game has too many to list.
const MAX_ITEM_COUNT: usize = 400;

pub(super) fn phrases(content: &Content) -> Value {
    let book = content.phrase_book();
    let items = content
        .entities("item")
        .iter()
        .filter_map(|item| Some((item.game_id()?.cast_signed(), item.name())));
    let items: Vec<_> = items.take(MAX_ITEM_COUNT).collect();
    let slot = |slot: &Slot| {
        let options = match slot.kind {
            SlotType::AllItems | SlotType::TradeItems => items.clone(),
            SlotType::MultipleChoice => slot
                .option_list()
                .and_then(|list| book.options(list))
                .iter()
                .flat_map(|list| list.iter())
                .collect(),
            _ => Vec::new(),
        };
        json!({ "chosen": slot.kind.is_chosen(), "options": options })
    };
    let phrases = book.phrases().map(|phrase| {
        let slots: Vec<_> = phrase.slots().iter().map(slot).collect();
        let intent = content.phrase_intent(phrase.id());
        json!({ "id": phrase.id(), "text": phrase.text(), "intent": intent, "slots": slots })
    });
    phrases.collect()
}

pub(super) fn inspect(engine: &Engine, bot: &str, player: &str) -> Option<Value> {
    let bot = engine.actor(bot).filter(|actor| actor.is_bot())?;
    let levels = engine
        .content()
        .entities("skill")
        .iter()
        .filter_map(|skill| Some((skill.id(), bot.level(skill.id())?)));
    let memory = |talk: &Conversation| {
        let turns: Vec<_> = talk
            .turns()
            .iter()
            .map(|turn| json!({ "by_bot": turn.is_by_bot(), "intent": turn.intent() }))
            .collect();
        let topics: BTreeMap<_, _> = talk.topics().collect();
        json!({
            "sessions": talk.sessions(), "annoyance": talk.annoyance(), "question": talk.question(),
            "topics": topics, "turns": turns,
        })
    };
    Some(json!({
        "type": "inspected", "id": bot.id(), "name": bot.name(), "persona": bot.persona(),
        "levels": BTreeMap::from_iter(levels), "memory": engine.conversation(bot.id(), player).map(memory),
        "items": BTreeMap::from_iter(bot.items().filter(|(_, count)| *count > 0)),
    }))
}
