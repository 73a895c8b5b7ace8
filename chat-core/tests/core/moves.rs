//! The `moves` event.

use botchat_core::message::ErrorCode;
use botchat_core::{Event, Moves, Tile};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::harness::{MANOR, World};

#[test]
fn a_bot_that_is_moved_into_earshot_answers() {
    let mut world = World::new();
    world.send(json!({"type": "moves", "steps": [["ivy", 3300, 3200]]}));
    assert_eq!(world.answerer("ivy whats ur mining lvl"), "nobody");
    world.send(json!({"type": "moves", "steps": [["p", 3299.5, 3200, 1.0]]}));
    assert_eq!(world.answerer("ivy whats ur mining lvl"), "nobody");
    world.send(json!({"type": "moves", "steps": [["p", 3299.5, 3200]]}));
    assert_eq!(
        world.text("ivy whats ur mining lvl"),
        "My Mining level is 45."
    );
}

#[test]
fn an_unknown_id_costs_only_its_own_step_and_a_bad_step_costs_all() {
    for (bad_step, code, x) in [
        (json!(["ghost", 1, 1]), ErrorCode::UnknownActor, 7.0),
        (json!(["", 1, 1]), ErrorCode::UnknownActor, 7.0),
        (json!(["p", 1e9, 1]), ErrorCode::Invalid, 3201.0),
        (json!(["p", 1]), ErrorCode::Malformed, 3201.0),
        (json!(["p", 1, 1, 0, 0]), ErrorCode::Malformed, 3201.0),
    ] {
        let mut world = World::new();
        let moves = json!({"type": "moves", "steps": [bad_step, ["ivy", 7, 7]]});
        assert_eq!(world.try_send(moves).unwrap_err().code, code, "{bad_step}");
        assert_eq!(world.engine.actor("ivy").unwrap().tile().unwrap().x, x);
    }
    let too_many: Moves = (0..=Moves::MAX_COUNT)
        .map(|_| ("p", Tile::new(0.0, 0.0)))
        .collect();
    assert_eq!(
        World::new().engine.handle(too_many).unwrap_err().code,
        ErrorCode::Limit
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(50) })]

    #[test]
    fn it_does_what_one_event_for_each_step_does(steps in prop::collection::vec((0..4usize, 30..34, 31..33, 0..2), 0..30)) {
        let actors = [("player", "p"), ("bot", "ivy"), ("bot", "unplaced"), ("player", "a player with a rather long id")];
        let [mut bulk, mut single] = [(); 2].map(|()| {
            let mut world = World::with_ivy(&MANOR, 1);
            for (role, id) in actors {
                world.send(json!({"type": role, "id": id}));
            }
            world.send(json!({"type": "npc", "id": "butler_jenkins", "tile": {"x": 32, "y": 32}}));
            world
        });
        let mut moves = Moves::default();
        for (actor, x, y, plane) in steps {
            let (role, id) = actors[actor];
            let tile = Tile::new(x as f32, y as f32).on_plane(plane);
            moves.push(id, tile);
            single.send(json!({"type": role, "id": id, "tile": tile}));
        }
        bulk.send(json!(Event::from(moves)));
        for world in [&mut bulk, &mut single] {
            world.chat("p", "hi all");
        }
        prop_assert_eq!(bulk.settle(), single.settle());
        prop_assert!(bulk.engine.snapshot() == single.engine.snapshot());
    }
}
