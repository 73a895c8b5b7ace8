//! Any text as a pack file, whose first line is a comment with its name. What loads is also played.

#![no_main]

use botchat_core::{Content, Pack};
use botchat_fuzz::{MODEL_CACHE, small_world, talk};

const TYPES: &str =
    "[types]\nskill = { typos = true }\nitem = {}\nlocation = {}\n[skill]\nmining = {}";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let name = text.lines().next().unwrap_or_default();
    let base = Pack::new("base")
        .with_file("a.entities.toml", TYPES)
        .with_file("a.intents.toml", "[greet]\n[farewell]")
        .with_file(
            "a.npcs.toml",
            "messages = { ends = \"Bye.\" }\ncommands = { talk = \"talk to\" }",
        );
    let builder = Content::builder()
        .pack(base)
        .pack(Pack::new("fuzzed").with_file(name, text));
    // With no examples a build stops short of the model, which is slow to load.
    if let Err(faults) = builder.build() {
        assert!(
            faults
                .as_slice()
                .iter()
                .all(|fault| fault.line <= text.lines().count() + 1)
        );
        if !faults
            .to_string()
            .starts_with("packs: error: there are no examples")
        {
            return;
        }
    }
    let examples = "greet.examples = [\"hello\"]\nfarewell.examples = [\"bye\"]";
    let builder = builder.pack(Pack::new("examples").with_file("b.intents.toml", examples));
    if let Ok(content) = builder.model_cache(MODEL_CACHE).build() {
        let calls: Vec<_> = content
            .npcs()
            .take(3)
            .map(|(id, _)| format!("talk to {id}"))
            .collect();
        let mut engine = small_world(content.into());
        talk(&mut engine, ["ivy hello", "bye"]);
        for call in &calls {
            talk(&mut engine, [call, "1", "2"]);
        }
    }
});
