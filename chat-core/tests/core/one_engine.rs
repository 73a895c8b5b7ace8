//! Bots and scripted NPCs share one router and one language of rules.

use std::sync::{Arc, LazyLock};

use botchat_core::{Chat, Content, Output, Severity};
use serde_json::json;

use crate::harness::{MANOR, World, builtin, builtin_with, pack};

const KEEPER: &str = r#"
host = { flags = ["storm"], clues = ["rope"] }

[npc.keeper]
name = "Keeper"

[npc.keeper.dialogue]
sets_flag = "met_keeper"
greeting = [
    { when = ["flags.met_keeper"], text = "You again, {speaker.name}." },
    { text = "Who goes {there}?" },
]
topics.lamp = { text = "Mining {speaker.levels.mining} will do.", when = ["speaker.levels.mining >= 10"], locked_text = "Too weak." }
"#;

const RUMOURS: &str = r#"
[keeper_gossip]
on = "how_are_you"
when = ["flags.met_keeper", "not clues.rope"]
priority = 9
replies = [{ type = "So you met the keeper.", exact = true }]

[avenged]
on = "event:ambush"
replies = [{ type = "Curse that {event.killerName}!", exact = true }]
"#;

static LIGHTHOUSE: LazyLock<Arc<Content>> =
    LazyLock::new(|| builtin_with(&[("a.npcs.toml", KEEPER), ("a.replies.toml", RUMOURS)]));

/// The player and Ivy, in a room of the manor.
fn manor(room: &str) -> World {
    let mut world = World::with_ivy(&MANOR, 1);
    world.update("ivy", json!({"room": room}));
    world.send(json!({"type": "player", "id": "p", "room": room}));
    world.settle();
    world
}

fn reason(world: &mut World, text: &str) -> String {
    world.engine.handle(Chat::new("p", text).traced()).unwrap();
    match &world.engine.tick()[0] {
        Output::Trace(trace) => trace.reason.clone(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_npc_hears_a_line_only_if_heard_by_lists_it() {
    let mut world = manor("study");
    world.send(json!({"type": "grant", "player": "p", "clues": ["boots", "letter"]}));
    let mut accuse = |heard_by: &[&str]| {
        world.send(
            json!({"type": "chat", "from": "p", "text": "accuse diane", "heard_by": heard_by}),
        );
        let said = world.settle();
        said.into_iter()
            .find(|say| say.npc.is_some())
            .map(|say| say.text)
    };
    assert_eq!(accuse(&["ivy"]), None);
    assert_eq!(accuse(&["ivy", "guard"]), None);
    assert!(
        accuse(&["ivy", "wizard"])
            .unwrap()
            .starts_with("You accuse Diane")
    );
}

#[test]
fn a_command_that_names_a_bot_is_for_that_bot() {
    for is_in_talk in [false, true] {
        for line in [
            "ask ivy about mining",
            "give 5k to ivy",
            "give ivy 5k",
            "talk to iron ivy",
        ] {
            let mut world = manor("study");
            if is_in_talk {
                assert_eq!(world.text("talk to wizard"), "Welcome.");
            }
            assert_eq!(world.answerer(line), "ivy", "{line}");
        }
    }
    assert_eq!(
        manor("study").answerer("ask the wizard about ivy"),
        "wizard"
    );
    assert_eq!(manor("study").answerer("talk to zzyzx"), "narrator");
}

#[test]
fn a_player_has_one_partner_at_a_time() {
    let mut world = manor("hall");
    let answerers = [
        "talk to jenkins",
        "ivy hi",
        "whats ur mining lvl",
        "2",
        "whats ur mining lvl",
    ]
    .map(|line| world.answerer(line));
    assert_eq!(
        answerers,
        [
            "BUTLER_JENKINS",
            "ivy",
            "ivy",
            "BUTLER_JENKINS",
            "BUTLER_JENKINS"
        ]
    );
}

#[test]
fn nobody_answers_for_a_bot_that_is_out_of_earshot() {
    let mut world = World::new();
    world.bot("ivy", "Iron Ivy", 40);
    world.bot("oak", "Sir Oakley", 1);
    for line in [
        "ivy whats ur mining lvl",
        "whats ur mining lvl ivy",
        "iron ivy, hello",
    ] {
        assert_eq!(
            reason(&mut world, line),
            "Iron Ivy was named, but is too far away to hear it"
        );
        assert_eq!(world.settle(), []);
    }
    assert_eq!(
        world.answerer("oakley have you seen ivy, whats ur mining lvl"),
        "oak"
    );
}

#[test]
fn an_npcs_lines_have_conditions_and_values() {
    let mut world = World::empty(&LIGHTHOUSE, 1);
    assert_eq!(world.text("talk to keeper"), "Who goes {there}?");
    assert_eq!(world.text("talk to keeper"), "You again, Wren.");
    assert_eq!(world.text("the lamp"), "Too weak.");
    world.send(json!({"type": "player", "id": "p", "levels": {"mining": 12}}));
    assert_eq!(world.text("the lamp"), "Mining 12 will do.");
}

#[test]
fn a_bots_rules_read_flags_and_clues() {
    let mut world = World::with_ivy(&LIGHTHOUSE, 1);
    let gossip = "So you met the keeper.";
    assert_ne!(world.text("ivy how are you"), gossip);
    world.say("talk to keeper");
    assert_eq!(world.text("ivy hows it going"), gossip);
    world.send(json!({"type": "grant", "player": "p", "clues": ["rope"]}));
    assert_ne!(world.text("ivy how are you doing"), gossip);
}

#[test]
fn an_events_argument_is_found_in_any_letter_case() {
    let mut world = World::with_ivy(&LIGHTHOUSE, 1);
    world.send(json!({"type": "game_event", "event": "ambush", "actor": "p", "args": {"killerName": "Grim"}}));
    assert_eq!(world.only_reply().unwrap().text, "Curse that Grim!");
}

#[test]
fn a_value_that_an_npc_cannot_have_is_reported_with_its_line() {
    let build = |text: &str| builtin().pack(pack(&[("a.npcs.toml", text)])).build();
    let faults =
        build("[npc.a]\ndescription = [{ when = [\"bot.level > 3\"], text = \"x\" }]").unwrap_err();
    assert!(
        faults
            .to_string()
            .starts_with("a.npcs.toml:2: error: an NPC has no `bot.level`"),
        "{faults}"
    );
    let content = build("[npc.a]\ndescription = \"{speaker.nmae}\"").unwrap();
    let warning = &content.warnings()[0];
    assert!(
        warning.severity == Severity::Warning
            && warning.message.contains("did you mean `speaker.name`")
    );
}

#[test]
fn a_pack_says_how_plurals_are_made() {
    let files = [
        ("a.words.toml", "[plurals]\nendings = [{ plural = \"EN\" }]"),
        ("a.entities.toml", "[item]\nzwaard = {}"),
    ];
    let content = builtin_with(&files);
    let mut utterance = botchat_core::Utterance::default();
    content.understand("zwaarden zwaards", &mut utterance);
    assert_eq!(
        utterance.tagged().collect::<Vec<_>>(),
        ["{item}", "zwaards"]
    );
}
