use std::sync::{Arc, LazyLock};

use botchat_core::Content;
use botchat_core::quick_chat::{Direction, PhraseError};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::harness::{CONTENT, World, builtin, builtin_with, pack};

const EVERY_SLOT: &str = "<MultipleChoice:1529> <AllItems> <Count> <ServerNumber> <SkillLevel:14> <LongNumber> \
    <SlayerAssignment:1563,395> <ClanRank:7> <Varp:101> <Varbit:5> <TradeItems> <SkillExperience:8,14> <ClanSize> \
    <AverageCombatLevel> <WorldVariable:3> <CombatLevel> <VarbitChoice:7,6>";

static WIDE: LazyLock<Arc<Content>> = LazyLock::new(|| {
    let phrases = format!(
        "[phrases]\n2000 = \"{EVERY_SLOT}\"\n32773 = \"How are you?\"\n2001 = {{ text = \"Fancy a race?\", replies = [153, 154] }}\n\
         2003 = \"<ClanRank:7>\"\n2002 = \"thanks a lot mate\"\n[options.7]\n3 = \"Captain\"\n[options.8]\n45 = \"6471\"\n[variables]\n\"varbit.5\" = \"charges\""
    );
    let rule = "[x]\non = \"greet\"\npriority = 9\nreplies = [{ say = 2000, with = [\"iron_ore\", \"whip\", 70000, 2, 5000000000, \"coal\"] }]";
    builtin_with(&[("x.phrases.toml", &phrases), ("x.replies.toml", rule)])
});

#[test]
fn the_worked_examples_hold_in_both_directions() {
    let book = WIDE.phrase_book();
    for (shown, id, values, to_server, to_client) in [
        ("Hello!", 0x93, &[][..], &[][..], &[][..]),
        ("My Attack level is 63.", 0x08, &[63], &[0], &[0x3f]),
        ("I'm mining ore: iron.", 0x83, &[8], &[0, 8], &[0, 8]),
        (
            "I am smithing: rune daggers.",
            0x62,
            &[5, 9],
            &[0, 5, 0, 9],
            &[0, 5, 0, 9],
        ),
        (
            "My current Slayer assignment is: goblins.",
            0x69,
            &[2],
            &[],
            &[0, 0, 0, 2],
        ),
        (
            "I like your item: Abyssal whip.",
            0xd1,
            &[4151],
            &[0x10, 0x37],
            &[0x10, 0x37],
        ),
        ("My combat level is: 126.", 0x3b8, &[126], &[], &[0x7e]),
        ("How are you?", 0x8005, &[], &[], &[]),
    ] {
        let phrase = book.get(id).unwrap();
        assert_eq!(
            phrase.encode(values, Direction::ToServer).unwrap(),
            to_server
        );
        assert_eq!(
            phrase.encode(values, Direction::ToClient).unwrap(),
            to_client
        );
        assert_eq!(
            book.render(
                phrase,
                &phrase.decode(to_client, Direction::ToClient).unwrap()
            ),
            shown
        );
    }
    assert_eq!(
        book.get(8).unwrap().encode(&[256], Direction::ToServer),
        Err(PhraseError::TooLarge(256))
    );
    assert_eq!(book.render(book.get(2003).unwrap(), &[Some(999)]), "null");
}

#[test]
fn a_bot_fills_every_type_of_slot() {
    let mut world = World::with_ivy(&WIDE, 1);
    let facts = json!({
        "slayer_task": "goblin", "clan_rank": "captain", "quest_points": 300, "charges": 4294967295u32, "clan_size": 9,
        "clan_combat_level": 80, "world.3": 7, "varbit.6": 3,
    });
    world.update("ivy", json!({"facts": facts}));
    let say = world.say("hi ivy").unwrap();
    assert_eq!(
        say.text,
        "iron Abyssal whip 70000 2 45 5000000000 goblins Captain 300 4294967295 Coal 6471 9 80 7 30 Captain"
    );
    let encoded = say.quick_chat.unwrap();
    assert_eq!(
        encoded.to_server,
        [
            0, 8, 16, 55, 0, 1, 17, 112, 0, 0, 0, 0, 1, 42, 5, 242, 0, 1, 197
        ]
    );
    assert_eq!(
        encoded.to_client.len(),
        2 + 2 + 4 + 2 + 1 + 8 + 4 + 1 + 4 + 4 + 2 + 1 + 1 + 1 + 4 + 1 + 4
    );

    world.update("ivy", json!({"facts": {"clan_size": 256}}));
    assert!(!world.text("hello ivy").contains("whip"));
}

#[test]
fn a_missing_level_is_never_made_up() {
    for seed in 0..20 {
        let text = World::with_ivy(&CONTENT, seed).text("whats ur fishing lvl");
        assert!(!text.contains(char::is_numeric), "{text}");
    }
}

#[test]
fn a_players_phrase_goes_by_pattern_then_suggestions_then_the_model() {
    let mut world = World::with_ivy(&WIDE, 1);
    world.send(json!({"type": "host", "actions": ["lead"]}));
    let mut pick = |event: serde_json::Value| {
        let mut event = event;
        event["type"] = "quick_chat".into();
        event["from"] = "p".into();
        world.send(event);
        world.only_reply().unwrap()
    };
    assert_eq!(pick(json!({"phrase": 2001})).text, "No.");
    assert_eq!(
        pick(json!({"phrase": 141})).text,
        "My Woodcutting level is 31."
    );
    assert_eq!(pick(json!({"phrase": 2002})).intent, "thanks");
    assert_eq!(
        pick(json!({"phrase": 229, "data": [1, -59]})).intent,
        "ask_where_item"
    );
    assert_eq!(
        pick(json!({"phrase": 5000, "text": "What is your combat level?"})).intent,
        "ask_combat"
    );
    assert_eq!(
        world.engine.conversation("ivy", "p").unwrap().topic("item"),
        Some("coal")
    );
}

#[test]
fn a_later_book_lies_over_ours_by_id() {
    let book = "[phrases]\n127 = \"Mining: <SkillLevel:14>\"\n952 = \"I am strong.\"";
    let content = Arc::new(
        builtin()
            .pack(pack(&[("x.phrases.toml", book)]))
            .build()
            .unwrap(),
    );
    let mut world = World::with_ivy(&content, 1);
    assert_eq!(world.text("whats ur mining lvl"), "Mining: 45");
    assert_ne!(world.text("whats ur combat"), "I am strong.");
    assert!(
        content
            .warnings()
            .iter()
            .any(|warning| warning.to_string().contains("warning: left out"))
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_payload_of_the_right_length_decodes_renders_and_encodes_again(bytes in prop::collection::vec(any::<u8>(), 44..49)) {
        let book = WIDE.phrase_book();
        let phrase = book.get(2000).unwrap();
        match phrase.decode(&bytes, Direction::ToClient) {
            Ok(values) => {
                prop_assert!(!book.render(phrase, &values).is_empty());
                prop_assert_eq!(phrase.encode(&Vec::from_iter(values.into_iter().flatten()), Direction::ToClient).unwrap(), bytes);
            }
            Err(error) => prop_assert_eq!(error, PhraseError::Length { expected: 46, found: bytes.len() }),
        }
    }
}
