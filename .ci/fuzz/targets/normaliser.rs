//! Any text, through the normaliser, the tagger and the model, then said to a bot and to NPCs.

#![no_main]

use botchat_core::Utterance;
use botchat_fuzz::{CONTENT, small_world, talk};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut utterance = Utterance::default();
    CONTENT.understand(text, &mut utterance);
    assert!((0.0..=1.0).contains(&utterance.confidence()));
    assert!(
        utterance
            .tokens()
            .all(|token| !token.is_empty() && !token.contains(char::is_whitespace))
    );
    talk(&mut small_world(CONTENT.clone()), text.lines().take(8));
});
