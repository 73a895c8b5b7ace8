//! Any lines as events. One that is refused changes nothing, and a snapshot carries on alike.

#![no_main]

use botchat_core::{Engine, Event, Tick};
use botchat_fuzz::{CONTENT, small_world};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut engine = small_world(CONTENT.clone());
    for event in text.lines().filter_map(|line| Event::from_json(line).ok()) {
        let before = engine.snapshot().unwrap();
        // With an unknown id, `moves` still moves the other actors.
        let may_be_partial = matches!(event, Event::Moves(_));
        if engine.handle(event).is_err() && !may_be_partial {
            assert!(engine.snapshot().unwrap() == before);
        }
    }
    // Traces are not in a snapshot.
    engine.tick();
    let mut restored = Engine::restore(CONTENT.clone(), &engine.snapshot().unwrap()).unwrap();
    assert_eq!(
        restored.handle(Tick::new(100)),
        engine.handle(Tick::new(100))
    );
});
