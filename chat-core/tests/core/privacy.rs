//! What is said in private stays there.

use botchat_core::message::Say;
use botchat_core::{Engine, Output};
use serde_json::{Value, json};

use crate::harness::{CONTENT, World};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Venue {
    Nearby,
    Guild,
    Party,
    Whisper,
}
use Venue::{Guild, Nearby, Party, Whisper};

/// Where a secret is told, and where it must not come out.
const PRIVATE_THEN_PUBLIC: [(Venue, Venue); 4] = [
    (Whisper, Nearby),
    (Whisper, Guild),
    (Guild, Nearby),
    (Guild, Party),
];

fn world(seed: u64) -> World {
    let mut world = World::with_ivy(&CONTENT, seed);
    world.settings(json!({"speech": "typed"}));
    world.send(json!({"type": "player", "id": "p", "channels": ["guild", "party"]}));
    world.update("ivy", json!({"channels": ["guild", "party"]}));
    world
}

fn say(world: &mut World, venue: Venue, text: &str) -> String {
    let mut event = json!({"type": "chat", "from": "p", "text": format!("ivy {text}")});
    match venue {
        Nearby => {}
        Guild => event["channel"] = "guild".into(),
        Party => event["channel"] = "party".into(),
        Whisper => event["to"] = "ivy".into(),
    }
    world.send(event);
    let Say { text, private, .. } = world.only_reply().expect(text);
    assert_eq!(private, venue == Whisper);
    text.to_lowercase()
}

#[test]
fn a_line_a_mood_a_topic_and_a_note_are_used_only_where_they_came_from() {
    let secrets: [(&str, &str, &[&str]); 4] = [
        ("i want to kill myself", "what?", &["a bot"]),
        ("my dad died last week", "bye", &["yourself", "easier"]),
        ("where is falador", "is it far", &["falador"]),
        ("my name is clara", "whats my name", &["clara"]),
    ];
    for (secret, probe, signs) in secrets {
        for (seed, (private, public)) in (0..).zip(PRIVATE_THEN_PUBLIC) {
            let shows_in = |venue| {
                let mut world = world(seed);
                say(&mut world, private, secret);
                let reply = say(&mut world, venue, probe);
                signs.iter().any(|sign| reply.contains(sign))
            };
            assert!(shows_in(private) && shows_in(Whisper), "{secret}");
            assert!(!shows_in(public), "{secret}: {private:?} to {public:?}");
        }
    }
}

#[test]
fn whispers_stay_grave_after_a_public_line() {
    let mut world = world(1);
    say(&mut world, Whisper, "my dad died last week");
    say(&mut world, Nearby, "whats ur mining lvl");
    let farewell = say(&mut world, Whisper, "bye");
    assert!(farewell.contains("yourself") || farewell.contains("easier"));
}

#[test]
fn a_whispered_insult_sours_only_whispers() {
    let greeting = |venue| {
        let mut world = world(1);
        say(&mut world, Whisper, "you are an idiot");
        world.wait_seconds(400);
        let greeting = say(&mut world, venue, "hi");
        greeting.contains("s you") || greeting.contains("civil")
    };
    assert!(greeting(Whisper) && !greeting(Nearby));
}

#[test]
fn a_note_from_nearby_is_used_anywhere_and_a_whisper_does_not_change_it() {
    let mut world = world(1);
    say(&mut world, Nearby, "my name is sarah");
    say(&mut world, Whisper, "my name is clara");
    world.engine = Engine::restore(CONTENT.clone(), &world.engine.snapshot().unwrap()).unwrap();
    assert!(say(&mut world, Guild, "whats my name").contains("sarah"));
    assert!(say(&mut world, Whisper, "whats my name").contains("clara"));
    assert_eq!(world.engine.conversation("ivy", "p").unwrap().sessions(), 1);
}

#[test]
fn chatter_never_uses_a_whispered_name() {
    let is_used = |venue| {
        (0..8).any(|seed| {
            let mut world = world(seed);
            say(&mut world, venue, "my name is clara");
            world.settings(json!({"chatter": 1}));
            let said = world.wait_seconds(7200);
            said.iter()
                .any(|say| say.text.to_lowercase().contains("clara"))
        })
    };
    assert!(is_used(Nearby) && !is_used(Whisper));
}

#[test]
fn an_unanswered_line_is_reported_without_what_was_whispered() {
    let mut world = world(1);
    world.settings(json!({"report_unanswered": true}));
    say(&mut world, Whisper, "my name is clara");
    say(&mut world, Guild, "when is the zorblat due");
    let [.., Output::Unanswered(report)] = &world.reports[..] else {
        panic!("{:?}", world.reports);
    };
    let report: Value = serde_json::to_value(report).unwrap();
    assert!(!report.to_string().to_lowercase().contains("clara"));
}
