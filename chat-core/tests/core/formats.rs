//! What each release stored must open in every later one, so the files in `formats/` are never edited.

use botchat_core::{Chat, Engine, Host, Output, Tick};

use serde_json::json;

use crate::harness::{CONTENT, MANOR, World};

#[test]
fn a_snapshot_of_version_1_carries_on() {
    let mut engine =
        Engine::restore(MANOR.clone(), include_bytes!("../formats/snapshot-1.json")).unwrap();
    engine.handle(Host::default().acks()).unwrap();
    let mut after = |lines: &[(&str, &str)]| {
        for (from, text) in lines {
            engine.handle(Chat::new(*from, *text)).unwrap();
        }
        let text = |output| {
            if let Output::Say(say) = output {
                Some(say.text)
            } else {
                None
            }
        };
        engine
            .handle(Tick::new(20))
            .unwrap()
            .into_iter()
            .filter_map(text)
            .collect::<Vec<_>>()
            .join(" | ")
    };
    assert_eq!(
        after(&[]),
        "My Mining level is 45.",
        "the reply that was waiting"
    );
    assert_eq!(
        after(&[("wren", "and wc?")]),
        "My Woodcutting level is 31.",
        "the conversation"
    );
    assert_eq!(
        after(&[("troll", "ivy whats ur mining lvl")]),
        "",
        "the grudge"
    );
    assert!(
        after(&[("sleuth", "the letter")]).starts_with("Not mine!"),
        "the interview and its clue"
    );
    after(&[("wren", "ivy my name is sarah")]);
    assert!(
        after(&[("wren", "ivy whats my name")])
            .to_lowercase()
            .contains("sarah"),
        "notes, which that version lacks"
    );
}

/// Version 1 has gained fields, which are all optional. This file has them.
#[test]
fn a_snapshot_with_a_ledger_channels_and_notes_carries_on() {
    let snapshot = include_bytes!("../formats/snapshot-1-with-ledger.json");
    let mut world = World::new();
    world.engine = Engine::restore(MANOR.clone(), snapshot).unwrap();
    world.settings(json!({"chatter": 0.0}));
    world.chat("sleuth", "yes");
    world.chat("bungler", "accuse jenkins");
    world.chat("p", "ivy whats my name");
    world.send(json!({"type": "chat", "from": "p", "channel": "guild", "text": "quill whats ur mining lvl"}));
    let said = format!("{:?}", world.wait_seconds(60)).to_lowercase();
    for expected in [
        "you are right",
        "already closed",
        "sarah",
        "my mining level is 45",
    ] {
        assert!(said.contains(expected), "{expected}: {said}");
    }
    let mut keys = world
        .actions
        .iter()
        .filter_map(|action| action.key.as_deref());
    assert!(
        keys.any(|key| key == "giver/wizard/trade/1"),
        "the trade that was not acknowledged"
    );
}

#[test]
fn a_snapshot_with_whispered_notes_keeps_them_private() {
    let snapshot = include_bytes!("../formats/snapshot-1-with-whispers.json");
    let mut world = World::new();
    world.engine = Engine::restore(MANOR.clone(), snapshot).unwrap();
    assert!(!world.text("ivy whats my name").contains("Sarah"));
    world.send(json!({"type": "chat", "from": "p", "to": "ivy", "text": "whats my name"}));
    assert!(world.settle()[0].text.contains("Sarah"));
}

#[test]
fn a_snapshot_taken_while_a_bot_waited_for_a_model_gives_its_own_reply() {
    let snapshot = include_bytes!("../formats/snapshot-1-with-model.json");
    let mut world = World::new();
    world.engine = Engine::restore(MANOR.clone(), snapshot).unwrap();
    assert_eq!(world.engine.settings().llm_timeout_ms, 9000);
    assert_eq!(world.only_reply().unwrap().to, "p");
}

#[test]
fn a_snapshot_with_a_group_a_promise_and_an_offer_on_the_table_carries_on() {
    let snapshot = include_bytes!("../formats/snapshot-1-with-trade.json");
    let mut world = World::new();
    world.engine = Engine::restore(CONTENT.clone(), snapshot).unwrap();
    for line in ["deal", "wtb 1 iron 110 ea", "leave the group"] {
        world.say(line);
    }
    let [offer, leave] = &world.actions[..] else {
        panic!("{:?}", world.actions)
    };
    assert_eq!(crate::trade::terms(offer), ("sell", 5, "coal", 575));
    assert_eq!(leave.action, "leave_group");
}
