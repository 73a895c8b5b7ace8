//! Errands and groups end when the host or the player says so, and bots know it.

use serde_json::json;

use crate::harness::{CONTENT, World};

fn world() -> World {
    let mut world = World::with_guild(&CONTENT, 1, 1);
    let actions = [
        "follow",
        "lead",
        "stop",
        "join_group",
        "leave_group",
        "cast",
    ];
    world.send(json!({"type": "host", "actions": actions, "settings": {"speech": "typed"}}));
    world
}

impl World {
    fn deeds(&mut self) -> Vec<String> {
        let deeds = self.actions.drain(..);
        deeds
            .map(|it| format!("{} {}", it.from, it.action))
            .collect()
    }
}

#[test]
fn everyone_stop_stops_every_follower_of_that_player_only() {
    let mut world = world();
    world.player("q", "Tamsin", 0);
    world.chat("q", "fennick follow me");
    world.settle();
    for name in ["ivy", "dax", "quill"] {
        world.say(&format!("{name} follow me"));
    }
    assert_eq!(world.deeds().len(), 4);
    world.say("everyone stop");
    let mut deeds = world.deeds();
    deeds.sort();
    assert_eq!(deeds, ["dax stop", "ivy stop", "quill stop"]);
}

#[test]
fn a_follower_that_has_given_up_tells_the_player_once_and_is_free_again() {
    let mut world = world();
    world.say("ivy follow me");
    world.player("p", "Wren", 90);
    let ended = |action| json!({"type": "action_ended", "from": "ivy", "action": action, "reason": "gave_up"});
    world.send(ended("lead"));
    assert_eq!(world.only_reply(), None, "it was not leading");
    world.send(ended("follow"));
    assert!(
        world.only_reply().unwrap().private,
        "the player is out of earshot"
    );
    world.send(ended("follow"));
    assert_eq!(world.say("how are you"), None);

    world.player("q", "Tamsin", 0);
    world.chat("q", "ivy follow me");
    world.settle();
    assert_eq!(world.deeds(), ["ivy follow", "ivy follow"]);
}

#[test]
fn a_leader_says_when_it_has_arrived_however_the_ticks_are_sent() {
    let arrival = |tick_counts: &[u64]| {
        let mut world = world();
        world.say("ivy take me to falador");
        assert_eq!(world.deeds(), ["ivy lead"]);
        let tile = CONTENT.entity("location", "falador").unwrap().tile();
        world.update("ivy", json!({"tile": tile}));
        let ticks = tick_counts
            .iter()
            .map(|count| json!({"type": "tick", "count": count}));
        Vec::from_iter(ticks.flat_map(|tick| world.send(tick)))
    };
    let said = arrival(&[30]);
    assert!(
        said.len() == 1 && said[0].intent == "action_ended",
        "{said:?}"
    );
    assert_eq!(said, arrival(&[1; 30]));
}

#[test]
fn a_bot_is_in_one_group_at_a_time() {
    let mut world = world();
    world.player("q", "Tamsin", 0);
    world.chat("p", "ivy join my party");
    world.chat("q", "ivy join my party");
    world.settle();
    world.chat("q", "ivy leave the group");
    world.settle();
    assert_eq!(world.deeds(), ["ivy join_group"]);
    world.send(json!({"type": "action_ended", "from": "ivy", "action": "join_group"}));
    world.settle();
    world.chat("q", "ivy wanna join my group?");
    world.settle();
    assert_eq!(world.deeds(), ["ivy join_group"]);
}

#[test]
fn a_call_finds_the_one_tank_in_a_large_guild() {
    let mut world = world();
    for number in 0..300 {
        let role = if number == 123 { "tank" } else { "dps" };
        let id = format!("b{number}");
        world.bot(&id, &id, 500);
        world.update(&id, json!({"channels": ["guild"], "facts": {"role": role}}));
    }
    for text in ["lf1m healer", "lf1m tank"] {
        world.send(json!({"type": "chat", "from": "p", "channel": "guild", "text": text}));
        assert_eq!(world.settle().len(), usize::from(text.ends_with("tank")));
    }
    assert_eq!(world.deeds(), ["b123 join_group"]);
}
