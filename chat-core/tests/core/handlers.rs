use std::sync::{Arc, LazyLock};

use botchat_core::{Chat, Content, Output, Style};
use serde_json::json;

use crate::harness::{World, builtin};

static HANDLED: LazyLock<Arc<Content>> = LazyLock::new(|| {
    let builder = builtin()
        .handler("thanks", |context| {
            context.say("np").style(Style::Slang).priority(5);
            context.say("No problem.").style(Style::Formal).priority(5);
        })
        .handler("thanks", |context| {
            context.silence().weight(2.0).priority(5);
        })
        .handler("level_up", |context| {
            let Some(skill) = context.slot("skill") else {
                return;
            };
            context
                .say("Nice level in: <MultipleChoice>.")
                .with(skill.id())
                .priority(6);
            context.r#type("Nice one.").priority(5);
        })
        .handler("sad", |context| {
            context
                .r#type("Want a hug?")
                .asking("hug")
                .exact()
                .priority(5);
        })
        .handler("yes:hug", |context| {
            let name = context.speaker().name();
            context
                .r#type("There.")
                .exact()
                .then("hug", [("who", name.into())]);
        })
        .handler("no:hug", |context| {
            context.r#type("Fine.").exact();
        });
    builder.build().unwrap().into()
});

#[test]
fn weights_and_styles_from_several_handlers_share_one_draw() {
    let reply = |slang: f32, seed| {
        let mut world = World::with_ivy(&HANDLED, seed);
        world.update("ivy", json!({"persona": {"slang": slang}}));
        world
            .say("thanks ivy")
            .map_or("silence".into(), |say| say.text)
    };
    let count = |slang, text: &str| (0..400).filter(|seed| reply(slang, *seed) == text).count();
    assert_eq!(count(0.0, "np"), 0);
    assert!((120..180).contains(&count(0.75, "np")));
    assert!((170..230).contains(&count(0.75, "silence")));
}

#[test]
fn a_phrase_that_cannot_be_encoded_gives_way() {
    let mut world = World::with_ivy(&HANDLED, 1);
    assert_eq!(world.text("just got 70 fishing"), "Nice level in: Fishing.");
    assert_eq!(world.text("level up!"), "Nice level in: Fishing.");
    assert_eq!(world.text("just got 70 dungeoneering"), "Nice one");
}

#[test]
fn a_question_waits_a_minute_and_its_effect_needs_the_host() {
    for (actions, seconds, between, answer, expected) in [
        (vec!["hug"], 50, "lol", "yes", true),
        (vec!["hug"], 61, "lol", "ivy yes", false),
        (vec!["hug"], 0, "whats ur combat", "ok", false),
        (vec!["hug"], 0, "lol", "no", false),
        (vec![], 0, "lol", "yes", false),
    ] {
        let mut world = World::with_ivy(&HANDLED, 1);
        world.send(json!({"type": "host", "actions": actions}));
        assert_eq!(world.text("im so sad"), "Want a hug?");
        world.say(between);
        world.wait_seconds(seconds);
        let text = world.say(answer).map(|say| say.text).unwrap_or_default();
        assert_eq!(
            (text == "There.", text == "Fine."),
            (expected, answer == "no"),
            "{answer} {seconds}"
        );
        assert_eq!(
            json!(world.actions.first().map(|action| &action.args)),
            if expected {
                json!({"who": "Wren"})
            } else {
                json!(null)
            }
        );
    }
}

#[test]
fn a_handler_for_an_unknown_intent_is_an_error_at_its_line() {
    let error = builtin()
        .handler("greeet", |_| {})
        .build()
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("handlers.rs:") && error.contains("did you mean `greet`"),
        "{error}"
    );
}

#[test]
fn a_trace_explains_the_reply_without_changing_it() {
    for seed in 0..10 {
        let mut world = World::with_ivy(&HANDLED, seed);
        world
            .engine
            .handle(Chat::new("p", "ivy how are you").traced())
            .unwrap();
        let outputs = world.engine.handle(botchat_core::Tick::new(10)).unwrap();
        let [Output::Trace(trace), Output::Say(say)] = &outputs[..] else {
            panic!("{outputs:?}")
        };
        let chosen = trace
            .candidates
            .iter()
            .find(|candidate| candidate.chosen)
            .unwrap();
        assert_eq!((&chosen.text, trace.due), (&say.text, Some(say.tick)));
        assert!(chosen.source.contains(".replies.toml:"));
        assert_eq!(
            World::with_ivy(&HANDLED, seed)
                .say("ivy how are you")
                .as_ref(),
            Some(say)
        );
    }
}
