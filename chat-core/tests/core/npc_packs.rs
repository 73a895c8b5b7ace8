//! Single features of NPCs, each in a small pack of its own, and the faults that `check` finds in such packs.

use serde_json::json;

use crate::harness::{World, builtin_with};
use crate::stories::{click, has_had, keys};

fn alone_with(npcs: &str) -> World {
    World::empty(&builtin_with(&[("ned.npcs.toml", npcs)]), 1)
}

#[test]
fn a_trade_waits_for_its_conditions() {
    let npcs = "[npc.ned]\naccepts_item = \"coal\"\naccepts_when = [\"flags.met\"]\nrefuse_message = \"Who are you?\"\n\
        dialogue = { greeting = \"Hello.\", sets_flag = \"met\" }";
    let mut world = World::empty(&builtin_with(&[("ned.npcs.toml", npcs)]), 1);
    world.send(json!({"type": "player", "id": "p", "items": {"coal": 1}}));
    assert_eq!(world.text("give coal to ned"), "Who are you?");
    assert!(!has_had(&world, "trade"));
    world.say("hi ned");
    world.say("give coal to ned");
    assert!(has_had(&world, "trade"));
}

#[test]
fn check_finds_the_orders_of_play_that_lock_a_case() {
    let report = |options: &str| {
        let npcs = format!(
            "[case.pie]\nclues_needed = 2\nclues = {{ crumbs = {{}}, spoon = {{}} }}\n\
             characters.ned = {{ name = \"Ned\", role = \"murderer\", npc = \"ned\" }}\n\
             [npc.ned.nodes]\nstart.options = [{options}]\n\
             drawer.options = [{{ text = \"spoon\", reveals = \"spoon\" }}]"
        );
        let content = builtin_with(&[("pie.npcs.toml", &npcs)]);
        let warnings = content.warnings().iter().map(ToString::to_string);
        warnings.collect::<Vec<_>>().join("\n")
    };
    let crumbs = r#"{ text = "crumbs", reveals = "crumbs", when = ["not clues.crumbs"] }"#;
    let with_drawer = |keys: &str| {
        report(&format!(
            r#"{crumbs}, {{ text = "drawer", next = "drawer"{keys} }}"#
        ))
    };
    assert_eq!(with_drawer(""), "");
    assert_eq!(with_drawer(r#", when = ["not clues.spoon"]"#), "");
    let dead_end = with_drawer(r#", when = ["not clues.crumbs"]"#);
    assert!(
        dead_end.contains("pie.npcs.toml:1: mistake: the case has a dead end"),
        "{dead_end}"
    );
    assert!(
        dead_end.contains("gains `crumbs` too early") && dead_end.contains("out of reach: `spoon`")
    );
    for keys in [", farewell = true", r#", when = ["cases.pie = solved"]"#] {
        assert!(
            with_drawer(keys).contains("can find 1 of the 2 clues"),
            "{keys}"
        );
    }
}

#[test]
fn check_warns_of_a_move_that_one_player_sets_off_for_all() {
    let npcs = "[room]\nyard = {}\n[npc.ned]\naccepts_item = \"coal\"\nsets_flag = \"paid\"\n\
        movement = { type = \"triggered\", trigger_flag = \"paid\", destination = \"yard\" }";
    let content = builtin_with(&[("ned.npcs.toml", npcs)]);
    assert!(
        content.warnings()[0]
            .to_string()
            .contains("moves this NPC for everybody")
    );
}

#[test]
fn a_patrol_waits_until_the_talk_has_ended() {
    let mut world = alone_with(
        "[room]\ngate = {}\nwall = {}\n[npc.ned]\ndialogue.default = \"Halt.\"\nmovement = { type = \"patrol\", \
         schedule = [{ room = \"gate\", duration = 2 }, { room = \"wall\", duration = 9 }] }",
    );
    world.send(json!({"type": "player", "id": "p", "room": "gate"}));
    for line in ["hi ned", "the gate", "the wall", "the king", "the weather"] {
        assert_eq!(world.text(line), "Halt.");
    }
    world.chat("p", "goodbye");
    world.settle();
    assert_eq!(world.engine.npc_place("ned").unwrap().0.unwrap(), "wall");
}

#[test]
fn a_keyword_fits_its_plural_unless_another_is_exact() {
    let mut world = alone_with(
        "[npc.ned.dialogue.topics]\nspirit.text = \"A ghost.\"\nspirits.text = \"Gin.\"\n\
         children.text = \"Six.\"\ngoose.text = \"Honk.\"",
    );
    world.say("hi ned");
    for (line, answer) in [
        ("spirit", "A ghost."),
        ("the spirits", "Gin."),
        ("your child", "Six."),
        ("the geese", "Honk."),
    ] {
        assert_eq!(world.text(line), answer);
    }
}

#[test]
fn a_hand_in_takes_its_whole_count_or_nothing() {
    let mut world = alone_with("[npc.ned]\naccepts_item = \"coal\"\naccepts_count = 5");
    world.send(json!({"type": "player", "id": "p", "items": {"coal": 9}}));
    let question = world.text("give 3 coal to ned").to_lowercase();
    assert!(question.contains("coal x5 to"), "{question}");
    world.say("yes");
    assert_eq!(
        json!(world.actions[0].args),
        json!({"take": "coal", "count": 5})
    );
    assert!(
        world
            .text("give coal to ned")
            .contains("5 of those, and you have 4")
    );
    // The game has not taken the five yet.
    world.send(json!({"type": "player", "id": "p", "items": {"coal": 9}}));
    assert!(world.text("give coal to ned").contains("you have 4"));
}

#[test]
fn check_finds_a_name_that_is_read_but_never_set() {
    let replies = "[pet]\non = \"greet\"\nremember = { pet = \"cat\" }\nwhen = [\"flags.met\", \"not flags.mett\"]\n\
        replies = [{ type = \"How is your {memory.pet}?\" },\n{ type = \"And your {memory.pett}?\" }]";
    let npcs = "[npc.ned.dialogue]\nsets_flag = \"met\"\ngreeting = [{ when = [\"cases.pie = solved\"], text = \"Hi.\" }]";
    let content = builtin_with(&[("a.replies.toml", replies), ("a.npcs.toml", npcs)]);
    let found: Vec<_> = content.warnings().iter().map(ToString::to_string).collect();
    assert_eq!(found.len(), 3, "{found:?}");
    for wanted in [
        "a.npcs.toml:3: mistake: unknown case `pie`",
        "a.replies.toml:4: mistake: flag `mett` is never set",
        "a.replies.toml:6: mistake: `memory.pett` is never set",
    ] {
        assert!(found.join("\n").contains(wanted), "{found:?}");
    }
}

#[test]
fn a_suspect_with_nothing_left_to_tell_stays_open_to_clicks() {
    let mut world = alone_with(
        "[npc.ned.nodes]\nstart.options = [{ text = \"the pie\", next = \"pie\" }]\npie.text = \"Gone.\"",
    );
    world.say("talk to ned");
    assert!(!world.say("1").unwrap().npc.unwrap().open);
    let again = click(&mut world, "ned", "talk", "");
    assert_eq!(keys(&again), ["1", "goodbye"]);
    assert!(again.npc.unwrap().open);
}
