//! Bots that speak first.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use botchat_core::message::Say;
use botchat_core::{Content, Output, Pack};
use serde_json::json;

use crate::harness::{CONTENT, GUILD, MODEL_CACHE, World, builtin, builtin_with, pack};

const HOUR: u64 = 3600;

/// They outrank the built-in scripts, and each needs a fact of its own.
const SCRIPTS: &str = r#"
[debate]
priority = 50
when = ["bot.facts.debates", "not channel"]
about.skill = "mining"
lines = [
    { by = "asker", to = "peer", replies = [{ type = "{other.name}, what is your {skill}?", exact = true }] },
    { by = "peer", name = "low", when = ["bot.level < 50"], replies = [{ type = "Only {bot.level}", exact = true }] },
    { by = "peer", replies = [{ type = "A proud {bot.level}", exact = true }] },
    { by = "asker", after = "low", replies = [{ type = "Keep at it", exact = true, emote = "clap" }] },
]

[moan]
priority = 50
when = ["bot.facts.moans"]
replies = [{ type = "Fishing is slow today", exact = true, rejoinders.why = "No bites" }]

[offer]
priority = 50
when = ["bot.facts.offers", "not channel"]
to = "player"
replies = [{ type = "Want a riddle?", exact = true, ask = "riddle" }]
"#;
const RULES: &str = r#"
[riddle]
on = "yes:riddle"
replies = [{ type = "What has keys but no locks?", exact = true }]
"#;

static SCRIPTED: LazyLock<Arc<Content>> =
    LazyLock::new(|| builtin_with(&[("t.chatter.toml", SCRIPTS), ("t.replies.toml", RULES)]));

fn chatty(content: &Arc<Content>, seed: u64, east: i32) -> World {
    let mut world = World::with_guild(content, seed, east);
    world.settings(json!({"chatter": 0.5}));
    world
}

/// Ivy has the fact that one of the scripts needs, and there is no channel.
fn scripted(fact: &str) -> World {
    let mut world = chatty(&SCRIPTED, 1, 1);
    world.send(json!({"type": "player", "id": "p", "channels": []}));
    world.update("ivy", json!({"facts": {fact: true}}));
    world
}

fn next_line(world: &mut World) -> Say {
    let mut lines = (0..6000).flat_map(|_| world.send(json!({"type": "tick"})));
    lines.next().expect("nothing was said in an hour")
}

fn texts(said: &[Say]) -> Vec<&str> {
    said.iter().map(|say| say.text.as_str()).collect()
}

#[test]
fn an_hour_has_a_line_or_two_a_minute_and_nine_in_ten_differ() {
    let base = Content::builder().pack(Pack::builtin("base").unwrap());
    let base: Arc<Content> = base.model_cache(MODEL_CACHE).build().unwrap().into();
    let worlds = [
        (&*CONTENT, "mixed"),
        (&*CONTENT, "quick_chat"),
        (&base, "typed"),
    ];
    for (seed, (content, speech)) in (0..4).flat_map(|seed| worlds.map(|world| (seed, world))) {
        let mut world = chatty(content, seed, 1);
        world.settings(json!({"speech": speech}));
        if seed % 2 == 0 {
            world.send(json!({"type": "player", "id": "p", "channels": []}));
        }
        for (level, (id, _)) in (20..).step_by(9).zip(GUILD) {
            let levels = json!({"mining": level, "fishing": 90 - level, "cooking": level + 3, "attack": level - 5});
            world.update(
                id,
                json!({"persona": null, "levels": levels, "combat_level": level}),
            );
        }
        let said = world.wait_seconds(HOUR);
        let plain = |say: &Say| {
            say.text
                .to_lowercase()
                .replace(|letter: char| !letter.is_alphanumeric(), "")
        };
        let different = said.iter().map(plain).collect::<BTreeSet<_>>().len();
        println!(
            "{speech}, seed {seed}: {different} different of {}",
            said.len()
        );
        assert!((60..=120).contains(&said.len()), "{speech}, seed {seed}");
        assert!(different * 10 >= said.len() * 9, "{speech}, seed {seed}");
        assert!(speech != "quick_chat" || said.iter().all(|say| say.quick_chat.is_some()));
    }
}

#[test]
fn nothing_is_said_unless_it_is_on_and_a_player_can_hear() {
    assert!(
        World::with_guild(&CONTENT, 1, 1)
            .wait_seconds(HOUR)
            .is_empty()
    );

    let mut world = chatty(&CONTENT, 1, 100);
    let said = world.wait_seconds(HOUR);
    assert!(!said.is_empty() && said.iter().all(|say| say.channel.is_some()));
    world.send(json!({"type": "player", "id": "p", "channels": []}));
    assert!(world.wait_seconds(HOUR).is_empty());

    world.player("p", "Wren", 100);
    world.settings(json!({"muted": true}));
    assert!(world.wait_seconds(HOUR).is_empty());
}

#[test]
fn a_crowd_of_players_hears_no_more_than_one_does() {
    let mut world = chatty(&CONTENT, 1, 1);
    for number in 0..50 {
        world.player(&format!("p{number}"), "Guest", 2);
    }
    assert!((60..=130).contains(&world.wait_seconds(HOUR).len()));
}

#[test]
fn an_exchange_is_filled_from_the_bots_and_takes_their_branch() {
    let mut world = scripted("debates");
    world.send(json!({"type": "host", "actions": ["emote"]}));
    let first = next_line(&mut world);
    let peer = world.engine.actor(&first.to).unwrap().name();
    assert_eq!(first.text, format!("{peer}, what is your Mining?"));
    let rest = world.settle();
    assert_eq!(texts(&rest), ["Only 45", "Keep at it"]);
    assert_eq!(
        (&rest[0].from, &*rest[0].to, &*rest[0].intent),
        (&first.to, "ivy", "debate")
    );
    assert_eq!(
        json!([world.actions[0].action, world.actions[0].args]),
        json!(["emote", {"name": "clap"}])
    );

    let mut world = scripted("debates");
    for (id, _) in GUILD {
        world.update(id, json!({"levels": {"mining": 80}}));
    }
    next_line(&mut world);
    assert_eq!(texts(&world.settle()), ["A proud 80"]);
}

#[test]
fn an_exchange_that_would_hang_on_a_question_is_not_started() {
    let mut world = scripted("debates");
    for (id, _) in GUILD {
        world.update(id, json!({"levels": null}));
    }
    assert!(
        world
            .wait_seconds(600)
            .iter()
            .all(|say| say.intent != "debate")
    );
}

#[test]
fn an_exchange_gives_way() {
    let interruptions = [
        json!({"type": "chat", "from": "p", "text": "whats ur wc lvl"}),
        json!({"type": "player", "id": "p", "tile": {"x": 0, "y": 0}}),
        json!({"type": "game_event", "event": "death", "actor": "ivy"}),
        json!({"type": "host", "settings": {"chatter": 0}}),
        json!({"type": "forget", "id": "p"}),
    ];
    for event in interruptions {
        let mut world = scripted("debates");
        next_line(&mut world);
        world.send(event.clone());
        assert!(
            world.settle().iter().all(|say| say.intent != "debate"),
            "{event}"
        );
    }
}

#[test]
fn a_player_answers_chatter_without_a_name() {
    let mut world = scripted("moans");
    assert_eq!(next_line(&mut world).to, "");
    assert_eq!(world.text("why?"), "No bites");
    assert_eq!(world.answerer("do you like it"), "ivy");
    assert_eq!(
        world
            .engine
            .conversation("ivy", "p")
            .unwrap()
            .topic("skill"),
        Some("fishing")
    );

    let mut world = scripted("offers");
    assert_eq!(next_line(&mut world).to, "p");
    assert_eq!(world.text("yes"), "What has keys but no locks?");
}

#[test]
fn a_bot_greets_a_player_that_it_knows_with_what_it_remembers() {
    for seed in 0..4 {
        let mut world = World::with_guild(&CONTENT, seed, 1);
        world.say("ivy i love fishing");
        world.send(json!({"type": "leave", "id": "p"}));
        world.wait_seconds(HOUR);
        world.player("p", "Wren", 0);
        world.settings(json!({"chatter": 0.5}));
        let line = next_line(&mut world);
        assert_eq!((&*line.from, &*line.to), ("ivy", "p"));
        assert!(line.text.to_lowercase().contains("fishing"), "{line:?}");
    }
}

#[test]
fn chatter_uses_up_no_limit() {
    let mut world = scripted("debates");
    world.settings(json!({"area_lines_per_minute": 2, "bot_lines_per_minute": 2}));
    next_line(&mut world);
    assert_eq!(world.settle().len(), 2);
    assert_eq!(world.answerer("ivy whats ur mining lvl"), "ivy");
    assert_eq!(world.answerer("and wc?"), "ivy");
}

#[test]
fn bots_keep_quiet_around_grief() {
    let mut world = chatty(&CONTENT, 1, 1);
    world.send(json!({"type": "player", "id": "p", "channels": []}));
    world.say("ivy my mum died yesterday");
    assert!(world.wait_seconds(580).is_empty());
    assert!(!world.wait_seconds(300).is_empty());
}

#[test]
fn every_built_in_event_is_spoken_of_for_a_player_and_for_a_bot() {
    let events = [
        "level_up",
        "death",
        "loot",
        "quest_complete",
        "kill",
        "login",
        "logout",
        "join_group",
    ];
    let cases = events
        .into_iter()
        .flat_map(|event| [(event, "p"), (event, "ivy")]);
    for ((event, actor), speech) in cases.flat_map(|case| [(case, "typed"), (case, "quick_chat")]) {
        let is_spoken_of = |seed, chatter: f32| {
            let mut world = World::with_guild(&CONTENT, seed, 1);
            world.settings(json!({"chatter": chatter, "speech": speech}));
            world.send(json!({"type": "game_event", "event": event, "actor": actor}));
            let said = world.settle();
            said.first()
                .is_some_and(|say| [&say.from, &say.to].contains(&&actor.to_owned()))
        };
        assert!(
            (0..12).any(|seed| is_spoken_of(seed, 0.5)),
            "{event} of {actor} in {speech}"
        );
        let is_always_answered = actor == "p" && ["level_up", "death"].contains(&event);
        assert_eq!(
            is_spoken_of(0, 0.0),
            is_always_answered,
            "{event} of {actor}"
        );
    }
}

#[test]
fn a_stream_of_events_does_not_flood() {
    let mut world = chatty(&CONTENT, 1, 1);
    world.send(json!({"type": "player", "id": "p", "channels": []}));
    let mut count = 0;
    for (event, (bot, _)) in ["kill", "loot", "level_up", "death", "login"]
        .iter()
        .cycle()
        .zip(GUILD.iter().cycle())
        .take(1200)
    {
        world.send(json!({"type": "game_event", "event": event, "actor": bot}));
        count += world.wait_seconds(3).len();
    }
    assert!((40..=120).contains(&count), "{count}");
}

#[test]
fn a_bot_that_dies_drops_its_reply() {
    let mut world = World::new();
    world.chat("p", "ivy whats ur mining lvl");
    world.send(json!({"type": "game_event", "event": "death", "actor": "ivy"}));
    assert!(world.settle().is_empty());
}

#[test]
fn chatter_is_traced() {
    let mut world = scripted("moans");
    world.settings(json!({"trace_chatter": true}));
    let line = next_line(&mut world);
    let [Output::Trace(trace)] = &world.reports[..] else {
        panic!("{:?}", world.reports);
    };
    assert_eq!(
        (&*trace.intent, trace.due, &trace.text),
        ("moan", Some(line.tick), &line.text)
    );
    assert!(
        trace.candidates[0].chosen && trace.candidates[0].source.starts_with("t.chatter.toml:")
    );
}

#[test]
fn a_faulty_script_is_refused_with_its_line_and_cause() {
    let line = |keys: &str| format!("lines = [{{ replies = [{{ type = 'x' }}], {keys} }}]");
    let cases = [
        (line("by = 'a', to = 'b'"), "no line is by `b`"),
        (
            line("by = 'a', after = 'x'"),
            "no earlier line is named `x`",
        ),
        (line("to = 'player'"), "a line needs `by`"),
        (
            line("by = 'a', when = ['bot.levle']"),
            "did you mean `bot.level`",
        ),
        (
            "replies = [{ type = 'x', then = { action = 'follow' } }]".into(),
            "cannot use `then`",
        ),
        (
            "about.skil = '*'\nreplies = [{ type = 'x' }]".into(),
            "did you mean `skill`",
        ),
    ];
    for (keys, cause) in cases {
        let file = format!("[script]\n{keys}");
        let faults = builtin()
            .pack(pack(&[("t.chatter.toml", &file)]))
            .build()
            .unwrap_err()
            .to_string();
        assert!(
            faults.contains("t.chatter.toml:2") && faults.contains(cause),
            "{faults}"
        );
    }
}
