//! The event `speak` and the output `unanswered`.

use botchat_core::Output;
use botchat_core::message::{ErrorCode, Unanswered};
use serde_json::json;

use crate::harness::World;

fn report_on(world: &mut World, text: &str) -> Option<Unanswered> {
    world.say(text);
    match world.reports.pop()? {
        Output::Unanswered(report) => Some(*report),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_bot_says_the_hosts_line_at_a_human_pace_and_can_be_answered() {
    let mut world = World::new();
    world.update("ivy", json!({"persona": {"chattiness": 0, "slang": 1}}));
    let text = "This is Exactly what the host wrote, to the letter.";
    world.send(json!({"type": "speak", "from": "ivy", "to": "p", "text": text}));
    let line = world.only_reply().unwrap();
    assert_eq!(
        (&*line.text, &*line.to, &*line.intent),
        (text, "p", "speak")
    );
    assert!(line.tick >= 5);
    assert_eq!(world.answerer("whats ur mining lvl"), "ivy");

    world.bot("dax", "Dax", 2);
    world.send(json!({"type": "speak", "from": "ivy", "to": "dax", "text": "dax whats ur mining lvl", "channel": "c"}));
    let line = world.only_reply().unwrap();
    assert_eq!((&*line.to, line.channel.as_deref()), ("dax", Some("c")));
    world.send(json!({"type": "speak", "from": "ivy", "to": "p", "text": "psst", "private": true}));
    assert!(world.only_reply().unwrap().private);
}

#[test]
fn a_line_that_a_bot_may_not_say_is_refused() {
    let mut world = World::new();
    let mut code = |from: &str, text: &str| {
        let sent = world.try_send(json!({"type": "speak", "from": from, "text": text}));
        sent.err().map(|error| error.code)
    };
    assert_eq!(code("p", "hi"), Some(ErrorCode::Invalid));
    assert_eq!(code("nobody", "hi"), Some(ErrorCode::UnknownActor));
    assert_eq!(code("ivy", &"x".repeat(81)), Some(ErrorCode::TooLong));
    for text in ["", " /ban Wren", "hi\n/ban Wren"] {
        assert_eq!(code("ivy", text), Some(ErrorCode::Invalid));
    }
    let codes: Vec<_> = (0..30).map(|_| code("ivy", "hi")).collect();
    assert_eq!(codes.last(), Some(&Some(ErrorCode::RateLimited)));
    assert_eq!(
        world.settle().len(),
        codes.iter().filter(|code| code.is_none()).count()
    );
}

#[test]
fn with_quick_chat_only_the_line_must_be_a_phrase() {
    let mut world = World::new();
    world.settings(json!({"speech": "quick_chat"}));
    assert!(
        world
            .try_send(json!({"type": "speak", "from": "ivy", "text": "free text"}))
            .is_err()
    );
    world.send(json!({"type": "speak", "from": "ivy", "text": "Well done."}));
    assert!(world.only_reply().unwrap().quick_chat.is_some());
}

#[test]
fn only_addressed_lines_without_a_real_answer_are_reported() {
    let mut world = World::new();
    assert_eq!(report_on(&mut world, "ivy who painted the mona lisa"), None);
    world.wait_seconds(400);
    world.settings(json!({"report_unanswered": true}));
    assert_eq!(report_on(&mut world, "my cousin fixed his van"), None);
    assert_eq!(report_on(&mut world, "ivy whats ur mining lvl"), None);
    assert_eq!(report_on(&mut world, "i love fishing"), None);

    let report = report_on(&mut world, "who painted the mona lisa").unwrap();
    assert_eq!(
        (&*report.from, &*report.to, &*report.text),
        ("p", "ivy", "who painted the mona lisa")
    );
    assert_eq!(report.earlier_intents, ["ask_level", "tell_like"]);
    assert_eq!(report.topics["skill"], "fishing");
    assert!(report.memory.values().any(|note| note == "fishing") && report.last_line.is_some());
    assert!(report_on(&mut world, "how much is a flux capacitor").is_some());
}

#[test]
fn the_hosts_line_replaces_a_stock_reply_but_not_an_answer() {
    for (text, count) in [
        ("ivy who painted the mona lisa", 1),
        ("ivy whats ur mining lvl", 2),
    ] {
        let mut world = World::new();
        world.chat("p", text);
        world.send(json!({"type": "speak", "from": "ivy", "to": "p", "text": "da vinci"}));
        let said = world.settle();
        assert_eq!((said.len(), &*said[count - 1].text), (count, "da vinci"));
    }
}

#[test]
fn a_report_is_never_in_a_snapshot() {
    let mut world = World::new();
    world.settings(json!({"report_unanswered": true}));
    world.chat("p", "ivy who painted the mona lisa");
    let snapshot = String::from_utf8(world.engine.snapshot().unwrap()).unwrap();
    assert!(!snapshot.contains("mona"));
}
