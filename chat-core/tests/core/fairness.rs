//! No one player, and no one event, can take the bots from the rest or speak through them.

use serde_json::json;

use crate::harness::{CONTENT, GUILD, MANOR, World, builtin_with};

const QUESTIONS: [&str; 5] = [
    "whats ur mining lvl",
    "what are you doing",
    "whats ur combat",
    "where do i find cows",
    "whats ur wc lvl",
];

/// For ten minutes `p` talks to three bots once a tick, while five others ask something every two minutes.
/// Gives the replies to `p` and to the others.
fn replies_under_flood(flood: impl Fn(usize) -> String, others_name_a_bot: bool) -> (usize, usize) {
    let mut world = World::empty(&CONTENT, 1);
    for (id, name) in &GUILD[..3] {
        world.bot(id, name, 1);
        world.update(id, json!({"persona": {"patience": 100}}));
    }
    let mut said = Vec::new();
    for tick in 0..1000 {
        world.chat("p", &format!("{} {}", GUILD[tick % 3].0, flood(tick)));
        if tick % 20 == 10 {
            let turn = tick / 20;
            let other = format!("other{turn}");
            let name = if others_name_a_bot {
                GUILD[turn % 3].0
            } else {
                ""
            };
            world.player(&other, "Guest", 0);
            world.chat(&other, &format!("{name} {}", QUESTIONS[turn % 5]));
        }
        said.extend(world.send(json!({"type": "tick"})));
    }
    let floods = said.iter().filter(|say| say.to == "p").count();
    (floods, said.len() - floods)
}

#[test]
fn a_flooder_leaves_the_others_their_answers() {
    for others_name_a_bot in [true, false] {
        let (own, others) = replies_under_flood(|_| "lol".into(), others_name_a_bot);
        println!("one line: {own} and {others} of 50");
        assert!(own <= 130 && others >= 47);
        let (own, others) =
            replies_under_flood(|tick| format!("whats {tick} plus 1"), others_name_a_bot);
        println!("fresh lines: {own} and {others} of 50");
        assert!(own <= 220 && others >= 47);
    }
}

#[test]
fn five_repeats_a_tick_end_in_being_ignored() {
    for text in ["ivy whats ur mining lvl", "ivy lol"] {
        let mut world = World::new();
        world.player("q", "Quin", 0);
        world.send(json!({"type": "host", "actions": ["ignore"]}));
        for _ in 0..100 {
            (0..5).for_each(|_| world.chat("p", text));
            world.send(json!({"type": "tick"}));
        }
        assert!(
            world.actions.iter().any(|action| action.action == "ignore"),
            "{text}"
        );
    }
}

#[test]
fn a_full_queue_of_npc_outputs_refuses_only_lines_for_npcs() {
    let mut world = World::with_ivy(&MANOR, 1);
    world.send(json!({"type": "player", "id": "q", "room": "study"}));
    let click = json!({"type": "interact", "from": "q", "to": "wizard", "verb": "examine"});
    while world.try_send(click.clone()).is_ok() {}
    assert!(
        world
            .try_send(json!({"type": "chat", "from": "q", "text": "talk to wizard"}))
            .is_err()
    );
    world.chat("p", "ivy whats ur mining lvl");
    assert!(world.settle().iter().any(|say| say.from == "ivy"));
}

#[test]
fn patrols_rest_in_a_long_skip_and_the_host_knows_where() {
    let mut world = World::empty(&MANOR, 1);
    world.settings(json!({"patrol_turn_ms": 600}));
    world.send(json!({"type": "tick", "count": 1_000_000}));
    let last_move = world.actions.last().unwrap();
    assert!(world.actions.len() <= 50_001 && world.engine.tick_count() == 1_000_000);
    assert_eq!(
        json!(last_move.args["room"]),
        json!(world.engine.npc_place("cat").unwrap().0)
    );
}

#[test]
fn a_name_is_said_only_if_it_looks_like_one() {
    let rule =
        "[greet]\npriority = 50\nreplies = [{ type = '{speaker.name} hello', exact = true }]";
    let npc = "[npc.sage]\nname = 'Sage'\ndialogue.greeting = 'Hail, {speaker.name}.'";
    let content = builtin_with(&[("t.replies.toml", rule), ("t.npcs.toml", npc)]);
    let fit = [
        "Wren",
        "xX_Zed_99_Xx",
        "Dr. O'Neil-Smith",
        "Zoë",
        "Влад",
        "勇者",
        "अर्जुन",
    ];
    let unfit = [
        "I sell gold at scam.example",
        "scam.example",
        "cheap gold ask me now",
        "<col=ff0000>Wren",
        "|cffff0000Wren",
        "§kWren",
        "@everyone",
        "Wren\u{202e}nab",
        "\u{200b}/ban Tom",
        "Wren\u{2028}hi",
    ];
    for name in fit.into_iter().chain(unfit) {
        let mut world = World::with_ivy(&content, 1);
        world.player("p", name, 0);
        world.settle();
        let is_fit = fit.contains(&name);
        assert_eq!(world.text("hello ivy").contains(name), is_fit, "{name}");
        let called = if is_fit { name } else { "stranger" };
        assert!(
            world
                .text("talk to sage")
                .starts_with(&format!("Hail, {called}."))
        );
    }
}
