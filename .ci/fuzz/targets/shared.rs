//! What the fuzz targets have in common.

use std::sync::{Arc, LazyLock};

use botchat_core::{ActorUpdate, Chat, Content, Engine, Event, Pack, Tick};

pub const MODEL_CACHE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/models");

/// The built-in packs, and the NPCs of the engine's tests.
pub static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(|| {
    let manor = Pack::new("manor").with_file(
        "manor.npcs.toml",
        include_str!("../../../chat-core/tests/core/manor.npcs.toml"),
    );
    Content::builtin()
        .unwrap()
        .pack(manor)
        .model_cache(MODEL_CACHE)
        .build()
        .unwrap()
        .into()
});

/// The player `p` and the eager bot `ivy`.
pub fn small_world(content: Arc<Content>) -> Engine {
    let mut engine = Engine::new(content, 1);
    let ivy = ActorUpdate::new("ivy")
        .name("Iron Ivy")
        .level("mining", 45)
        .persona("chattiness", 1.0);
    // A fuzzed pack may have given these ids to NPCs.
    let _ = engine.handle(Event::Bot(ivy));
    let _ = engine.handle(Event::Player(ActorUpdate::new("p")));
    engine
}

/// Has `p` say each line, and waits for the replies.
pub fn talk<'a>(engine: &mut Engine, lines: impl IntoIterator<Item = &'a str>) {
    for line in lines {
        let _ = engine.handle(Chat::new("p", line).traced());
        engine.handle(Tick::new(5)).unwrap();
    }
}
