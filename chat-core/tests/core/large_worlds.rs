//! Large worlds take shortcuts, which must give the answers that small ones do.

use std::fs;
use std::sync::Arc;

use botchat_core::{Content, Utterance};
use serde_json::json;

use crate::harness::{CONTENT, World, builtin, builtin_with, pack};

#[test]
fn a_name_that_hundreds_share_reaches_the_one_who_hears_it() {
    let mut world = World::empty(&CONTENT, 1);
    for number in 0..300 {
        world.bot(
            &format!("b{number}"),
            &format!("Zorble{number}"),
            100 * number - 699,
        );
    }
    assert_eq!(world.answerer("zorble how old are you"), "b7");
    assert_eq!(world.answerer("zorble8 how old are you"), "nobody");
}

#[test]
fn an_npc_is_found_among_hundreds_by_any_form_of_its_name() {
    let wardens: String = (0..300)
        .map(|number| format!("w{number} = {{ name = \"Warden {number}\" }}\n"))
        .collect();
    let npcs = format!(
        "[npc]\n{wardens}sage = {{ name = \"Old Quorvath\", dialogue.greeting = \"Hm.\" }}"
    );
    let content = builtin_with(&[("many.npcs.toml", &npcs)]);
    for name in [
        "old quorvath",
        "sage",
        "quor",
        "orvat",
        "quorvaht",
        "quorveth",
    ] {
        let mut world = World::empty(&content, 1);
        assert_eq!(world.text(&format!("talk to {name}")), "Hm.", "{name}");
        world.send(json!({"type": "npc", "id": "sage", "tile": {"x": 1, "y": 1}}));
        world.send(json!({"type": "player", "id": "p", "tile": {"x": 9, "y": 9}}));
        for number in 0..300 {
            world
                .send(json!({"type": "npc", "id": format!("w{number}"), "tile": {"x": 1, "y": 1}}));
        }
        assert!(
            world
                .text(&format!("talk to {name}"))
                .starts_with("Old Quorvath is not nearby"),
            "{name}"
        );
    }
}

#[test]
fn each_forgotten_player_leaves_no_trace() {
    let mut world = World::new();
    for secret in ["first_secret", "second_secret"] {
        world.player(secret, "Zork", 2);
        world.chat(secret, "hi ivy");
        world.chat("p", "zork how are you");
        world.settle();
        world.update("ivy", json!({"ignores": [secret, "other"]}));
        world.send(json!({"type": "forget", "id": secret}));
        let snapshot = String::from_utf8(world.engine.snapshot().unwrap()).unwrap();
        assert!(
            !snapshot.contains(secret) && snapshot.contains("\"other\""),
            "{snapshot}"
        );
    }
}

#[test]
fn content_from_a_digest_reads_every_line_as_content_from_the_examples_does() {
    let unique = format!("# {:?}\n[greet]", std::time::SystemTime::now());
    let builder = builtin().pack(pack(&[("new.intents.toml", &unique)]));
    let [from_examples, from_digest] = [(); 2].map(|()| Arc::new(builder.build().unwrap()));
    let talk = |content: &Arc<Content>| {
        let mut world = World::with_ivy(content, 1);
        let rows = include_str!("../chat/validation.tsv").lines();
        for line in rows.filter_map(|row| row.split('\t').nth(1)) {
            let _ =
                world.try_send(json!({"type": "chat", "from": "p", "text": line, "trace": true}));
            world.wait_seconds(20);
        }
        world.reports
    };
    let traces = talk(&from_examples);
    assert!(traces.len() > 1000 && traces == talk(&from_digest));
    assert_eq!(from_examples.example_count(), from_digest.example_count());
}

#[test]
fn a_digest_hides_no_edit_and_no_fault_and_may_be_damaged() {
    let cache = tempfile::tempdir().unwrap();
    let build = |intents: &str| {
        let builder = Content::builder().pack(pack(&[("a.intents.toml", intents)]));
        builder.model_cache(cache.path()).build().unwrap()
    };
    let intent_of_ahoy = |content: Content| {
        let mut utterance = Utterance::default();
        content.understand("ahoy", &mut utterance);
        utterance.top_intent().to_owned()
    };
    let intents = "greet.examples = [\"ahoy\"]\nfarewell.examples = [\"bye\"]";
    assert_eq!(intent_of_ahoy(build(intents)), "greet");
    assert_eq!(
        intent_of_ahoy(build(&intents.replace("greet", "hail"))),
        "hail"
    );
    for digest in fs::read_dir(cache.path().join("digests")).unwrap() {
        let path = digest.unwrap().path();
        let mut bytes = fs::read(&path).unwrap();
        let at = bytes
            .windows(8)
            .position(|window| window == b"farewell")
            .unwrap();
        bytes[at] = b'w';
        fs::write(path, bytes).unwrap();
    }
    assert_eq!(build(intents).intents(), ["farewell", "greet"]);
    for _ in 0..2 {
        assert_eq!(
            build(&intents.replace("bye\"", "bye\", \"ahoy\""))
                .warnings()
                .len(),
            1
        );
    }
}
