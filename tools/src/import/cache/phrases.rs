//! Writes a game's Quick Chat as a phrases file.

use std::collections::BTreeSet;

use botchat_core::quick_chat::PhraseBook;
use serde_json::{Value, json};

use super::Game;
use super::records::{Menu, Options, Phrase};
use crate::import::output::{Import, Sheet};

const FIRST_PERSON: [&str; 7] = ["I", "I'm", "I'll", "I've", "I'd", "We", "Let's"];
const QUESTION_WORDS: [&str; 5] = ["What", "Where", "Which", "Who", "Would"];

pub fn write(game: &Game, known: &PhraseBook, import: &mut Import) {
    let mut sheet = Sheet::default();
    sheet.row("complete", &true.into());
    sheet.table("phrases");
    let claims = claims(game, known);
    for (
        id,
        Phrase {
            text,
            replies,
            slots,
        },
    ) in &game.phrases
    {
        if text.is_empty() || text.matches('<').count() != slots.len() {
            import.note(format!(
                "Skipped phrase {id}: it has no text, or its slots do not match its text."
            ));
            continue;
        }
        let fillings = slots.iter().map(ToString::to_string).chain([String::new()]);
        let text: String = text
            .split('<')
            .zip(fillings)
            .map(|(piece, slot)| piece.to_owned() + &slot)
            .collect();
        let agrees = claims.contains(id).then_some(true);
        let is_plain = replies.is_empty() && agrees.is_none();
        let entry = if is_plain {
            text.into()
        } else {
            json!({ "text": text, "replies": replies, "agrees": agrees })
        };
        sheet.row(&id.to_string(), &entry);
    }
    sheet.table("menus");
    for (
        id,
        Menu {
            caption,
            menus,
            phrases,
        },
    ) in &game.menus
    {
        sheet.row(
            &id.to_string(),
            &json!({ "caption": caption, "menus": menus, "phrases": phrases }),
        );
    }
    for (id, Options { texts, default }) in &game.options {
        sheet.table(&format!("options.{id}"));
        sheet.row("default", &json!(default));
        for (key, text) in texts {
            sheet.row(&key.cast_signed().to_string(), &Value::from(text.as_str()));
        }
    }
    import.add_file("quick_chat.phrases.toml", sheet.into_text());
    import.note(format!(
        "Read {} phrases, {} menus and {} option lists.",
        game.phrases.len(),
        game.menus.len(),
        game.options.len()
    ));
    if !game.has_cross_game_phrases {
        import.note("Skipped the cross-game phrases: the cache has no index 25.".into());
    }
}

/// Returns the suggested replies that would promise or claim something, such as "I will fight you!". It
/// leaves out replies that the server fills in, which are true, and those that the other packs already have
/// and have judged.
fn claims(game: &Game, known: &PhraseBook) -> BTreeSet<u16> {
    let opens_with = |phrase: &Phrase, words: &[&str]| {
        phrase
            .text
            .split(' ')
            .next()
            .is_some_and(|first| words.contains(&first))
    };
    let mut claims = BTreeSet::new();
    for prompt in game.phrases.values() {
        for id in prompt.replies.iter().filter(|id| known.get(**id).is_none()) {
            let Some(reply) = game.phrases.get(id) else {
                continue;
            };
            let is_filled_in = reply.slots.iter().any(|slot| !slot.kind.is_chosen());
            if !is_filled_in
                && (opens_with(reply, &FIRST_PERSON) || opens_with(prompt, &QUESTION_WORDS))
            {
                claims.insert(*id);
            }
        }
    }
    claims
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_suggested_replies_that_promise_or_invent_are_claims() {
        let phrase = |text: &str, replies: &[u16]| Phrase {
            text: text.into(),
            replies: replies.into(),
            slots: Vec::new(),
        };
        let phrases = [
            (1, phrase("Fight me!", &[2, 3])),
            (2, phrase("I accept.", &[])),
            (3, phrase("Nice hit.", &[])),
            (4, phrase("Where is the mole?", &[5])),
            (5, phrase("To the east!", &[])),
        ];
        let game = Game {
            phrases: phrases.into(),
            ..Game::default()
        };
        assert_eq!(claims(&game, &PhraseBook::default()), [2, 5].into());
    }
}
