//! Any bytes as a snapshot. What is restored is also played.

#![no_main]

use botchat_core::Engine;
use botchat_fuzz::{CONTENT, talk};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(mut engine) = Engine::restore(CONTENT.clone(), bytes) {
        talk(
            &mut engine,
            [
                "1",
                "more",
                "back to questions",
                "bye",
                "yes",
                "ivy and wc?",
                "give gem to wizard",
            ],
        );
    }
});
