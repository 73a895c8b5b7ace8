use serde_json::{Value, json};

use crate::harness::{folder, run_in};

fn tree() -> Value {
    let answer = |text: &str| json!({"npcText": format!("voicetagjoey {text} voicetagend"), "options": null});
    json!({
        "tree": {"npcId": "MAID_ROSE", "scenarioId": 7, "npcName": "Rose", "rootNode": {"npcText": "Hello \"you\".", "options": [
            {"playerText": "the vase", "nextNode": answer("It fell."), "revealsClueId": 28, "reward": "{\"gold\": 50}", "levelRequired": null},
            {"playerText": "the shard", "requiredClueIds": [28], "nextNode": answer("Sharp.")},
        ]}},
        "characters": [{"characterId": 1, "characterName": "Rose", "npcId": "MAID_ROSE", "isMurderer": true, "personalityTraits": {"shy": true}}],
    })
}

fn lines(texts: &[&str]) -> Vec<Value> {
    let chat = |text| {
        [
            json!({"type": "chat", "from": "p", "text": text}),
            json!({"type": "tick"}),
        ]
    };
    let player = json!({"type": "player", "id": "p", "room": "inn", "items": {"gem": 1}});
    [json!({"type": "host", "acks": true}), player]
        .into_iter()
        .chain(texts.iter().flat_map(chat))
        .collect()
}

#[test]
fn a_world_and_a_tree_import_into_one_pack_that_plays() {
    let world = json!({
        "meta": {"starting_room": "inn"},
        "rooms": {"inn": {"npcs": ["smith"], "exits": {"north": {"to": "yard", "sets_flag": "left"}}}, "yard": {}},
        "items": {"gem": {"takeable": true}, "sword": {}},
        "npcs": {"smith": {"name": "Smith", "accepts_item": "gem", "gives_item": "sword", "hostile": false, "dialogue": {"greeting": "Aye?",
            "topics": {"yard": {"text": "Cold.", "requires_flag": "left", "locked_text": "Go and see."}}}}},
        "creatures": {"rat": {"name": "Rat", "health": 3, "movement": {"type": "patrol", "schedule": [{"room": "yard", "duration": 1}, {"room": "inn", "duration": 99}]}}},
    });
    let home = folder(&[
        ("world.json", format!("\u{feff}{world}")),
        ("tree.json", tree().to_string()),
        ("pack/mine.txt", "mine".into()),
    ]);
    for file in ["world.json", "tree.json", "tree.json"] {
        run_in(&home, &format!("import world {file} --out pack"), "").ok();
    }
    assert!(
        run_in(&home, "check --pack pack", "")
            .ok()
            .contains("no faults, 0 warning(s)")
    );
    assert!(
        run_in(&home, "check --pack pack --graph maid_rose", "")
            .ok()
            .starts_with("flowchart TD")
    );
    let events: Vec<_> = lines(&[
        "ask smith about yard",
        "give gem to smith",
        "talk to rose",
        "1",
        "shard",
    ])
    .iter()
    .map(Value::to_string)
    .collect();
    let played = run_in(&home, "replay - --strict --pack pack", events.join("\n")).ok();
    for expected in [
        "Go and see.",
        "\"give\":\"sword\"",
        "The Rat arrives.",
        "Hello \\\"you\\\".",
        "\"gold\":50",
        "Sharp. Rose has told you everything.",
    ] {
        assert!(played.contains(expected), "{expected}\n{played}");
    }
    assert!(home.path().join("pack/mine.txt").exists());
}

#[test]
fn a_worlds_item_names_creatures_dice_rolls_and_voices_are_kept() {
    let roll = json!({"dice_roll": {"on_success": {"unlocks_dialogue": {"topic": "secret"}}}});
    let topics = json!({
        "ale": {"text": "Good ale.", "leads_to": "cellar"},
        "cellar": {"text": "Damp.", "locked_text": "Not yet."},
        "secret": {"text": "It is water.", "locked_text": "No secrets here."},
    });
    let world = json!({
        "rooms": {"inn": {"npcs": ["barkeep"], "creatures": ["rat"]}, "yard": {"creatures": ["rat"]}},
        "items": {"gem": {"name": "Blue Crystal", "keywords": ["shiny rock"]}, "lockpick": roll},
        "npcs": {"barkeep": {"description": "Stout.", "accepts_item": "gem", "dialogue": {"topics": topics}}},
        "creatures": {"rat": {"talk_text": "It squeaks."}},
        "tree": {"npcId": "jenny", "voiceTag": "en-US-JennyNeural", "rootNode": {"npcText": "Evening."}},
    });
    let home = folder(&[("world.json", world.to_string())]);
    run_in(&home, "import world world.json --out pack", "").ok();
    assert!(
        run_in(&home, "check --pack pack", "")
            .ok()
            .contains("no faults")
    );

    let chat = |text| json!({"type": "chat", "from": "p", "text": text});
    let steps = [
        (json!({"type": "host", "acks": true}), ""),
        (
            json!({"type": "player", "id": "p", "room": "inn", "items": {"gem": 2}}),
            "",
        ),
        (chat("look out, it's late"), ""),
        (chat("x barkeep"), "Stout."),
        (chat("look barkeep"), "Stout."),
        (
            chat("give blue crystal to barkeep"),
            "barkeep takes the Blue Crystal.",
        ),
        (
            chat("give the shiny rock to barkeep"),
            "barkeep takes the Blue Crystal.",
        ),
        (chat("ask barkeep about the cellar"), "Not yet."),
        (
            chat("ask barkeep about ale"),
            "Good ale. You can now ask about: cellar.",
        ),
        (chat("ask barkeep about the secret"), "No secrets here."),
        (
            json!({"type": "grant", "player": "p", "flags": ["dialogue_unlocked_secret"]}),
            "",
        ),
        (chat("ask barkeep about the secret"), "It is water."),
        (chat("talk to rat"), "It squeaks."),
        (json!({"type": "player", "id": "p", "room": "yard"}), ""),
        (chat("talk to rat"), "It squeaks."),
        (
            chat("talk to jenny"),
            "Evening. jenny has told you everything.",
        ),
    ];
    let events: String = steps
        .iter()
        .map(|(event, _)| format!("{event}\n{{\"type\":\"tick\"}}\n"))
        .collect();
    let outputs = run_in(&home, "replay - --strict --pack pack", events).json_lines();
    let said: Vec<_> = outputs
        .iter()
        .filter_map(|output| output["text"].as_str())
        .collect();
    let expected = steps
        .iter()
        .map(|(_, text)| *text)
        .filter(|text| !text.is_empty());
    assert!(
        said.len() == expected.clone().count()
            && said
                .iter()
                .zip(expected)
                .all(|(said, start)| said.starts_with(start)),
        "{said:#?}"
    );
    assert!(
        json!(outputs)
            .to_string()
            .contains(r#"<voice name=\"en-US-JennyNeural\">Evening."#)
    );
}

#[test]
fn a_bad_world_is_refused_and_nothing_is_written() {
    for (text, cause) in [
        ("{\n\"npcs\": oops}".into(), "world.json:2: error"),
        ("[".repeat(100_000), "nested more than 500 deep"),
        ("{}".into(), "expected `npcs`"),
        (
            json!({"npcs": {"a": {"movement": {"type": "fly"}}}}).to_string(),
            "unknown choice `fly`",
        ),
    ] {
        let home = folder::<String>(&[("world.json", text)]);
        assert!(
            run_in(&home, "import world world.json --out pack", "")
                .failure()
                .contains(cause),
            "{cause}"
        );
        assert!(!home.path().join("pack").exists());
    }
}

#[test]
fn the_demo_quest_can_be_played_in_chat() {
    let lines = "/go brannoch\nask brannoch about the quest\nthe hammer\n/go tobrik\ngive bread to tobrik\n/go brannoch\ngive hammer to brannoch\n";
    assert!(
        crate::harness::run("chat --set tick_ms=5", lines)
            .ok()
            .contains("\"give\":\"horseshoe\"")
    );
}
