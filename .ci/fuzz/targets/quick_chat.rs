//! Any bytes, as a built-in phrase's and as those of a phrase with each type of slot.

#![no_main]

use std::sync::{Arc, LazyLock};

use botchat_core::message::QuickChat;
use botchat_core::quick_chat::{Direction, Slot, SlotType};
use botchat_core::{Content, Pack, Tick};
use botchat_fuzz::{MODEL_CACHE, small_world};

static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(|| {
    let slots = (0..)
        .map_while(SlotType::from_number)
        .map(|kind| Slot::new(kind, [1529, 1]));
    let phrases: String = slots
        .zip(5000..)
        .map(|(slot, id)| format!("{id} = \"{slot} or {slot}\"\n"))
        .collect();
    let pack = Pack::new("slots").with_file("all.phrases.toml", format!("[phrases]\n{phrases}"));
    Content::builtin()
        .unwrap()
        .pack(pack)
        .model_cache(MODEL_CACHE)
        .build()
        .unwrap()
        .into()
});

libfuzzer_sys::fuzz_target!(|input: (u16, &[u8])| {
    let (index, bytes) = input;
    let book = CONTENT.phrase_book();
    let phrase = book
        .phrases()
        .nth(usize::from(index) % book.phrases().count())
        .unwrap();
    for direction in [Direction::ToServer, Direction::ToClient] {
        let Ok(values) = phrase.decode(bytes, direction) else {
            continue;
        };
        book.render(phrase, &values);
        let filled: Vec<_> = values.iter().map(|value| value.unwrap_or(0)).collect();
        let encoded = phrase.encode(&filled, direction).unwrap();
        assert_eq!(phrase.decode(&encoded, direction), Ok(values));
    }
    let mut engine = small_world(CONTENT.clone());
    let _ = engine.handle(QuickChat::new("p", phrase.id(), bytes));
    engine.handle(Tick::new(10)).unwrap();
});
