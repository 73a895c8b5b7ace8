//! Guilds, parties and whispers.

use std::collections::BTreeSet;

use botchat_core::Output;
use botchat_core::message::Say;
use serde_json::json;

use crate::harness::{CONTENT, GUILD, MANOR, World};

const FAR: i32 = 500;

fn tell(world: &mut World, channel: &str, text: &str) -> Vec<Say> {
    world.send(json!({"type": "chat", "from": "p", "text": text, "channel": channel}));
    world.settle()
}

fn assert_is_a_chorus(said: &[Say], channel: &str) {
    assert!((1..=3).contains(&said.len()), "{said:?}");
    let distinct = |part: fn(&Say) -> String| said.iter().map(part).collect::<BTreeSet<_>>().len();
    assert_eq!(distinct(|say| say.from.clone()), said.len());
    assert_eq!(distinct(|say| say.tick.to_string()), said.len());
    assert_eq!(distinct(|say| say.text.to_lowercase()), said.len());
    assert!(
        said.iter()
            .all(|say| say.channel.as_deref() == Some(channel) && !say.private)
    );
}

#[test]
fn members_hear_at_any_distance_and_others_not_at_all() {
    let mut world = World::with_guild(&CONTENT, 1, FAR);
    world.bot("tom", "Tomtom", 1);
    let said = tell(&mut world, "guild", "ivy whats ur mining lvl");
    assert_eq!(
        (&*said[0].from, said[0].channel.as_deref()),
        ("ivy", Some("guild"))
    );
    assert!(tell(&mut world, "guild", "tomtom whats ur mining lvl").is_empty());

    world.update("ivy", json!({"channels": null}));
    assert!(tell(&mut world, "guild", "ivy whats ur wc lvl").is_empty());
}

#[test]
fn a_line_for_the_group_draws_one_to_three_different_answers() {
    let lines = [
        "hello everyone",
        "hi",
        "morning all",
        "anyone up for a dungeon?",
        "bye guys",
        "hows everyone doing",
    ];
    let mut counts = BTreeSet::new();
    for (seed, text) in (0..10).flat_map(|seed| lines.map(|text| (seed, text))) {
        let mut world = World::with_guild(&CONTENT, seed, FAR);
        for (id, _) in GUILD {
            world.update(id, json!({"persona": null}));
        }
        let said = tell(&mut world, "guild", text);
        assert!(!said.is_empty(), "{text}");
        assert_is_a_chorus(&said, "guild");
        counts.insert(said.len());
    }
    assert_eq!(counts, [1, 2, 3].into());
}

#[test]
fn listed_hearers_make_a_channel_too() {
    let mut world = World::with_guild(&CONTENT, 1, FAR);
    let hearers = ["dax", "ivy"];
    world.send(json!({"type": "chat", "from": "p", "text": "hi all", "channel": "party", "heard_by": hearers}));
    let said = world.settle();
    assert_is_a_chorus(&said, "party");
    assert!(said.iter().all(|say| hearers.contains(&&*say.from)));
}

#[test]
fn nearby_only_one_bot_answers_unless_chatter_is_on() {
    for (chatter, count) in [(0.0, 1), (0.1, 3)] {
        let mut world = World::with_guild(&CONTENT, 1, 1);
        world.settings(json!({"chatter": chatter}));
        world.chat("p", "hello everyone");
        assert_eq!(world.settle().len(), count);
    }
}

#[test]
fn a_guild_congratulates_a_distant_member() {
    let mut world = World::with_guild(&CONTENT, 1, FAR);
    world.send(json!({
        "type": "game_event", "event": "level_up", "actor": "p", "args": {"skill": "mining", "level": 60},
        "channel": "guild", "trace": true,
    }));
    let said = world.settle();
    assert_is_a_chorus(&said, "guild");
    let [Output::Trace(trace)] = &world.reports[..] else {
        panic!("{:?}", world.reports);
    };
    let traced: Vec<_> = trace
        .replies
        .iter()
        .map(|reply| (&reply.from, reply.tick))
        .collect();
    assert_eq!(
        traced,
        said.iter()
            .map(|say| (&say.from, say.tick))
            .collect::<Vec<_>>()
    );
}

#[test]
fn each_channel_has_its_own_partner() {
    let mut world = World::with_guild(&CONTENT, 1, 1);
    for (id, _) in GUILD {
        world.update(id, json!({"persona": {"chattiness": 0}}));
    }
    world.send(json!({"type": "chat", "from": "p", "text": "whats ur mining lvl", "to": "ivy", "channel": "pm"}));
    assert!(world.only_reply().unwrap().private);
    assert!(tell(&mut world, "guild", "whats the best way to train cooking").is_empty());
    assert_eq!(world.answerer("what are you doing"), "nobody");

    assert_eq!(world.answerer("oakley whats ur mining lvl"), "oakley");
    tell(&mut world, "guild", "dax whats ur mining lvl");
    world.send(
        json!({"type": "chat", "from": "p", "text": "hello", "to": "zappo", "channel": "pm"}),
    );
    world.settle();
    assert_eq!(world.answerer("and wc?"), "oakley");
    assert_eq!(tell(&mut world, "guild", "and wc?")[0].from, "dax");
}

#[test]
fn a_whisper_and_its_apology_are_private() {
    let mut world = World::with_guild(&CONTENT, 1, FAR);
    world.send(json!({"type": "host", "actions": ["follow"]}));
    world.send(json!({"type": "chat", "from": "p", "text": "follow me", "to": "ivy"}));
    let reply = world.only_reply().unwrap();
    assert!(reply.private && reply.channel.is_none());
    world.send(json!({"type": "action_failed", "from": "ivy", "to": "p", "action": "follow"}));
    assert!(world.only_reply().unwrap().private);

    world.bot("tom", "Tomtom", 1);
    assert!(!world.say("tomtom follow me").unwrap().private);
    world.send(json!({"type": "action_failed", "from": "tom", "to": "p", "action": "follow"}));
    assert!(!world.only_reply().unwrap().private);
}

#[test]
fn each_channel_has_its_own_limit() {
    let mut world = World::with_guild(&CONTENT, 1, 1);
    world.settings(json!({"area_lines_per_minute": 1}));
    assert_eq!(
        tell(&mut world, "guild", "ivy whats ur mining lvl").len(),
        1
    );
    assert_eq!(
        tell(&mut world, "guild", "dax whats ur mining lvl").len(),
        0
    );
    assert_eq!(world.answerer("dax whats ur mining lvl"), "dax");
    for bot in ["quill", "zappo"] {
        world.send(json!({"type": "chat", "from": "p", "text": "whats ur wc lvl", "channel": "party", "heard_by": [bot]}));
        assert_eq!(
            world.settle().len(),
            1,
            "two parties of one name share no limit"
        );
    }
}

#[test]
fn on_a_channel_only_a_plain_request_starts_an_errand() {
    let cases = [
        ("dax you coming?", false),
        ("dax you coming", false),
        ("dax are you coming with us?", false),
        ("tom you coming?", false),
        ("you coming?", false),
        ("follow me", false),
        ("dax follow me", true),
        ("dax can you follow me?", true),
    ];
    for (seed, (text, follows)) in (0..4).flat_map(|seed| cases.map(|case| (seed, case))) {
        let mut world = World::with_guild(&CONTENT, seed, 1);
        world.send(json!({"type": "host", "actions": ["follow", "lead"]}));
        tell(&mut world, "guild", text);
        assert_eq!(!world.actions.is_empty(), follows, "{text}");
    }
}

#[test]
fn npcs_do_not_hear_a_channel() {
    let mut world = World::with_guild(&MANOR, 1, FAR);
    world.send(json!({"type": "player", "id": "p", "tile": null, "room": "hall"}));
    world.settle();
    let is_npcs = |said: Vec<Say>| said.iter().any(|say| say.npc.is_some());
    assert!(!is_npcs(tell(&mut world, "guild", "talk to jenkins")));
    assert!(is_npcs(tell(&mut world, "only a label", "talk to jenkins")));
}

#[test]
fn a_bot_that_has_left_a_channel_does_not_say_its_waiting_reply() {
    for (channels, reply_count) in [(json!(["guild", "party"]), 1), (json!(["party"]), 0)] {
        let mut world = World::with_guild(&CONTENT, 1, FAR);
        let line = "ivy whats ur mining lvl";
        world.send(json!({"type": "chat", "from": "p", "text": line, "channel": "guild"}));
        world.update("ivy", json!({"channels": channels}));
        assert_eq!(world.settle().len(), reply_count);
    }
}
