//! Bots that buy, sell, haggle and give.

use std::sync::{Arc, LazyLock};

use botchat_core::message::Action;
use botchat_core::{Content, Fact, Pack};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::harness::{CONTENT, MODEL_CACHE, World, builtin, pack};

static BASE: LazyLock<Arc<Content>> = LazyLock::new(|| base_with(&[]));

fn base_with(files: &[(&str, &str)]) -> Arc<Content> {
    let base = Content::builder().pack(Pack::builtin("base").unwrap());
    base.pack(pack(files))
        .model_cache(MODEL_CACHE)
        .build()
        .unwrap()
        .into()
}

fn shop(content: &Arc<Content>, items: Value) -> World {
    let mut world = World::with_ivy(content, 1);
    world.send(json!({"type": "host", "actions": ["offer"]}));
    world.update("ivy", json!({"items": items, "persona": {"slang": 0}}));
    world.say("hi ivy");
    world
}

/// Iron ore is worth 95 and coal 250. Ivy asks 15% more at first, and 5% at the least.
fn miner() -> World {
    let items = json!({"iron ore": 14, "coal": 300, "rune_pickaxe": 1, "coins": 5000});
    let mut world = shop(&CONTENT, items);
    let activity = json!({"skill": "mining", "product": "iron_ore", "tool": "rune pickaxe"});
    world.update("ivy", json!({"activity": activity}));
    world
}

fn herbalist() -> World {
    let mut world = shop(
        &BASE,
        json!({"silverleaf": 40, "healing_potion": 3, "coins": 50_000}),
    );
    let prices = json!({"silverleaf": 45, "healing potion": 12_000, "wolf_pelt": 300});
    world.send(json!({"type": "host", "prices": prices}));
    world
}

pub fn terms(action: &Action) -> (&str, i64, &str, i64) {
    match ["side", "count", "item", "price"].map(|key| &action.args[key]) {
        [
            Fact::Text(side),
            Fact::Integer(count),
            Fact::Text(item),
            Fact::Integer(price),
        ] => (side, *count, item, *price),
        args => panic!("{args:?}"),
    }
}

impl World {
    /// Says the lines between the bars, and returns the offers that came of them and the last reply.
    fn haggle(&mut self, lines: &str) -> (String, String) {
        let replies: Vec<_> = lines.split('|').map(|line| self.say(line.trim())).collect();
        let offers = self.actions.drain(..).map(|action| {
            let (side, count, item, price) = terms(&action);
            format!("{side} {count} {item} {price}")
        });
        let last = replies.into_iter().next_back().flatten();
        (
            Vec::from_iter(offers).join(", "),
            last.map(|it| it.text).unwrap_or_default(),
        )
    }
}

#[test]
fn a_trade_closes_on_the_terms_that_the_player_meant() {
    let of_miner = [
        ("wtb 10 iron 110 ea", "sell 10 iron_ore 1100"),
        ("wtb 200 iron 110 ea | ok", "sell 14 iron_ore 1540"),
        ("wtb coal x5 1.4k", "sell 5 coal 1400"),
        ("1500 for 5 coal | deal", "sell 5 coal 1500"),
        ("can i buy ten coal for 2,700gp", "sell 10 coal 2700"),
        ("how much for all of it | deal", "sell 14 iron_ore 1540"),
        (
            "how much for your iron ore? | ill take 5",
            "sell 5 iron_ore 550",
        ),
        ("how much is coal | can i buy 2 | yes", "sell 2 coal 576"),
        (
            "ill give you 150gp for your ore | yes",
            "sell 14 iron_ore 2100",
        ),
        ("wtb 5 iron 50 ea | 450 | 520", "sell 5 iron_ore 520"),
        (
            "wtb 5 iron | nice pick btw | deal | deal",
            "sell 5 iron_ore 550",
        ),
        (
            "how much for ur coal | i dont need that many, just 25 | sure",
            "sell 25 coal 7200",
        ),
        (
            "wtb 6 iron | Splendid, that suits me. I'll take them.",
            "sell 6 iron_ore 660",
        ),
        (
            "wts 20 coal 260 ea | 212 is robbery, 235 | ok",
            "buy 20 coal 4700",
        ),
        (
            "wtb 4 coal | 1100 is a generous sum, my friend | yes",
            "sell 4 coal 1100",
        ),
        (
            "wtb 2 iron 110 ea | coal too, 40 | ya",
            "sell 2 iron_ore 220, sell 40 coal 11520",
        ),
        ("i need 30 coal for my bars | ok", "sell 30 coal 8640"),
        ("i cant use iron. coal, sell me 3 | deal", "sell 3 coal 864"),
        ("wtb 5 iron | ok ty ill take them", "sell 5 iron_ore 550"),
        (
            "wtb 5 iron | yes ok thank you very much",
            "sell 5 iron_ore 550",
        ),
        ("wtb 5 iron | ok thanks", ""),
        ("wtb 5 iron | too rich for me, ill pass | ok", ""),
        ("could i buy a stack of 20 coal | ok", "sell 20 coal 5760"),
        ("pc coal | k ill take 15 | ok", "sell 15 coal 4320"),
        ("wts 3 lobsters, interested? | ok", "buy 3 lobster 237"),
        ("wts 20 iron ore 80 ea", "buy 20 iron_ore 1600"),
        ("wanna buy 5 iron for 400 | yes", "buy 5 iron_ore 400"),
        ("wanna buy my lobsters | 3", "buy 3 lobster 237"),
        ("selling 100 coal 230 each | ok", "buy 21 coal 4830"),
    ];
    for (lines, offer) in of_miner {
        assert_eq!(miner().haggle(lines).0, offer, "{lines}");
    }
    let of_herbalist = [
        (
            "can i buy 2 potions | 2g60s the lot",
            "sell 2 healing_potion 26000",
        ),
        ("sell me 5 silverleaf for 3s", "sell 5 silverleaf 300"),
        (
            "sell me a healing potion for 1g 30s",
            "sell 1 healing_potion 13000",
        ),
        (
            "ill give you 1.5g for a potion",
            "sell 1 healing_potion 15000",
        ),
        (
            "wtb 2 healing potions 1g50 each",
            "sell 2 healing_potion 30000",
        ),
        ("wtb 2 healing potions for 3", "sell 2 healing_potion 30000"),
        ("do u buy pelts? | 6", "buy 6 wolf_pelt 1530"),
        (
            "u want wolf pelts? 5 at 2s each | yes",
            "buy 5 wolf_pelt 1000",
        ),
        ("wts 4 wolf pelts 2s 50c each", "buy 4 wolf_pelt 1000"),
    ];
    for (lines, offer) in of_herbalist {
        assert_eq!(herbalist().haggle(lines).0, offer, "{lines}");
    }
}

#[test]
fn nothing_is_traded_that_was_not_asked_for_and_a_refusal_gives_its_reason() {
    for (lines, reason) in [
        ("how much for 5 iron", "550gp"),
        ("how much for 5 iron | ok thanks", ""),
        ("wtb 5 iron | no thanks | deal", ""),
        ("wtb 5 iron | whats ur mining lvl | ok", ""),
        (
            "wtb 5 iron | ill give you 600 for your sword",
            "nothing like that",
        ),
        ("i dont want to buy 5 iron for 600", ""),
        ("where can i buy 5 iron", ""),
        ("wanna buy 5 iron for 600", "400gp"),
        ("ill buy a stack of coal for 3k", "300 Coal"),
        ("wtb 2 coal 100k ea", "too much"),
        ("can i have some coal | can i have 2 coal", "2 Coal"),
        ("i mined 40 coal today | ok", ""),
        ("wtb 5 iron | brb 2 min | ok", ""),
        ("wtb 5 iron | ill take them if my friend pays", ""),
        ("wtb 5 iron | ill buy 3 swords", ""),
        ("wtb 5 iron | too much, ill check elsewhere | ok", ""),
        ("wtb 0 coal 300 ea", ""),
        ("sell me your pickaxe", "spare"),
        ("wtb 2 lobsters 500 ea", "o Lobster"),
        ("wts a rune platebody", "Rune platebody"),
        ("trade my ruby for your coal?", "One thing at a time"),
        ("sell me 5 coal for $1500", "game money"),
    ] {
        let (offers, reply) = miner().haggle(lines);
        assert_eq!(offers, "", "{lines}");
        assert!(reply.contains(reason), "{lines}: {reply}");
    }
}

#[test]
fn a_bot_gives_ground_three_times_and_no_further() {
    let mut world = miner();
    for (line, price) in [
        ("wtb 10 coal", 2880),
        ("too much", 2790),
        ("2000", 2710),
        ("cheaper pls", 2630),
        ("2600", 2630),
    ] {
        let (offers, reply) = world.haggle(line);
        assert!(
            offers.is_empty() && reply.contains(&format!("{price}gp")),
            "{line}: {reply}"
        );
    }
    assert_eq!(world.haggle("fine").0, "sell 10 coal 2630");
}

#[test]
fn a_bot_trades_only_where_the_host_allows_it() {
    let changes = [
        json!({"type": "host", "actions": []}),
        json!({"type": "host", "settings": {"trading": false}}),
        json!({"type": "bot", "id": "ivy", "actions": ["follow"]}),
        json!({"type": "bot", "id": "ivy", "facts": {"keeps": ["Iron ore"]}}),
    ];
    for change in changes {
        let mut world = miner();
        world.send(change.clone());
        let (offers, reply) = world.haggle("wtb 5 iron 110 ea");
        assert!(
            offers.is_empty() && !reply.is_empty() && !reply.contains("gp"),
            "{change}: {reply}"
        );
    }
}

#[test]
fn the_hosts_price_overrides_the_packs_even_for_a_quote_on_the_table() {
    let mut world = miner();
    world.haggle("wtb 5 iron");
    world.send(json!({"type": "host", "prices": {"iron ore": 200}}));
    assert_eq!(world.haggle("deal").0, "");
    assert_eq!(world.haggle("deal").0, "sell 5 iron_ore 1150");
    assert!(world.text("what is iron ore worth").contains("200gp"));
    world.send(json!({"type": "host", "prices": {"iron ore": null}}));
    assert!(world.text("whats the price of iron ore").contains("95 gp"));
}

#[test]
fn the_same_goods_are_not_offered_twice_unless_the_trade_fails() {
    let mut world = miner();
    assert_eq!(
        world.haggle("wtb 14 iron 110 ea | wtb 14 iron 120 ea").0,
        "sell 14 iron_ore 1540"
    );
    world.send(json!({"type": "action_failed", "from": "ivy", "to": "p", "action": "offer"}));
    world.settle();
    assert_eq!(
        world.haggle("wtb 14 iron 115 ea").0,
        "sell 14 iron_ore 1610"
    );

    assert_eq!(world.haggle("wtb 200 coal 300 ea").0, "sell 200 coal 60000");
    world.update("ivy", json!({"items": {"coal": 100}}));
    world.update("ivy", json!({"items": {"coal": 130}}));
    assert_eq!(
        world.haggle("wtb 125 coal 300 ea").0,
        "sell 125 coal 37500",
        "the first trade is done"
    );

    world.chat("p", "wtb 5 coal 300 ea");
    world.update("ivy", json!({"items": {"coal": 4}}));
    assert!(
        world.settle().is_empty() && world.actions.is_empty(),
        "the coal went while the bot typed"
    );
}

#[test]
fn gifts_go_to_friends_within_the_days_limit() {
    let mut world = miner();
    world.say("you are awesome");
    world.say("thanks so much");
    assert_eq!(
        world.haggle("can i have some iron ore").0,
        "",
        "the limit is 0 unless set"
    );
    world.settings(json!({"daily_gift_value": 300}));
    world.player("q", "Tamsin", 0);
    world.chat("q", "ivy can i have some iron ore");
    world.settle();
    assert!(world.actions.is_empty(), "a stranger gets nothing");
    assert_eq!(
        world.haggle("ivy can i have 2 iron ore").0,
        "sell 2 iron_ore 0"
    );
    assert_eq!(
        world
            .haggle("give me some coins pls | can i have some coal")
            .0,
        ""
    );
    assert_eq!(
        world.haggle("could i have 5 iron ore pls").0,
        "sell 1 iron_ore 0"
    );
    world.send(json!({"type": "leave", "id": "p"}));
    world.player("p", "Wren", 0);
    assert_eq!(world.haggle("ivy can i have an iron ore").0, "");
    world.wait_seconds(86_400);
    assert_eq!(world.haggle("ivy can i have some coal").0, "sell 1 coal 0");
}

#[test]
fn quick_chat_buys_and_sells() {
    let pick = |world: &mut World, phrase: u16, data: &[u8]| {
        world.send(json!({"type": "quick_chat", "from": "p", "phrase": phrase, "data": data}));
        world.only_reply().unwrap()
    };
    let (buy_one, sell_one, yes, iron_ore) = (483, 488, 153, 440_u16.to_be_bytes());
    let mut world = miner();
    assert!(pick(&mut world, buy_one, &iron_ore).text.contains("110gp"));
    assert!(world.actions.is_empty());
    pick(&mut world, yes, &[]);
    world.settings(json!({"speech": "quick_chat"}));
    assert!(pick(&mut world, sell_one, &iron_ore).quick_chat.is_some());
    let offers: Vec<_> = world.actions.iter().map(terms).collect();
    assert_eq!(
        offers,
        [("sell", 1, "iron_ore", 110), ("buy", 1, "iron_ore", 80)]
    );
}

#[test]
fn a_shout_on_a_channel_is_answered_by_the_bot_that_has_the_goods() {
    for seed in 0..8 {
        let mut world = World::with_guild(&CONTENT, seed, 100);
        world.send(json!({"type": "host", "actions": ["offer"]}));
        world.update("quill", json!({"items": {"lobster": 20}}));
        let mut shout = |text| {
            world.send(json!({"type": "chat", "from": "p", "channel": "guild", "text": text}));
            world.only_reply().map(|it| it.from)
        };
        assert_eq!(shout("anyone selling sharks?"), None);
        assert_eq!(shout("wtb 5 lobsters").as_deref(), Some("quill"));
    }
}

#[test]
fn a_language_model_is_never_asked_about_a_trade() {
    let mut world = miner();
    world.settings(json!({"report_unanswered": true, "llm_timeout_ms": 9000, "llm_threshold": 1}));
    assert_eq!(
        world
            .haggle("wtb 5 iron | 90 ea | hmm my dude that feels too steep | deal")
            .0,
        "sell 5 iron_ore 515"
    );
    assert_eq!(world.reports, []);
}

#[test]
fn a_pack_describes_its_coins() {
    let money = r#"[money]
        item = "Credit"
        coins = [{ worth = 1, names = ["credits", "cr"], one = "credit" }, { worth = 12, names = ["crowns"], one = "crown" }]"#;
    let goods = "[item]\nfuel_cell = { name = \"Fuel cell\" }";
    let prices = "[price.item]\nfuel_cell = \"about 1 crown 8 credits each\"";
    let content = base_with(&[
        ("a.words.toml", money),
        ("a.entities.toml", goods),
        ("a.knowledge.toml", prices),
    ]);
    let mut world = shop(&content, json!({"fuel cell": 9, "credit": 30}));
    world.settings(json!({"max_chat_length": 100}));
    assert!(
        world
            .haggle("how much for 3 fuel cells")
            .1
            .contains("5 crowns 9 credits")
    );
    assert_eq!(world.haggle("5 crowns 5cr").0, "sell 3 fuel_cell 65");
    assert_eq!(
        world.haggle("wts 2 fuel cells 18cr each | yes").0,
        "buy 1 fuel_cell 18"
    );

    for (coins, cause) in [
        ("{ worth = 5, names = [\"g\"] }", "worth = 1"),
        ("{ worth = 1, names = [] }", "needs a name"),
        ("{ worth = 1, names = [\"gold piece\"] }", "one word"),
        (
            "{ worth = 1, names = [\"g\"] }, { worth = 9, names = [\"G\"] }",
            "two coins",
        ),
    ] {
        let text = format!("[money]\nitem = \"coins\"\ncoins = [{coins}]");
        let faults = builtin()
            .pack(pack(&[("a.words.toml", &text)]))
            .build()
            .unwrap_err()
            .to_string();
        assert!(
            faults.contains("a.words.toml:1") && faults.contains(cause),
            "{faults}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_jumble_of_terms_gets_a_fair_offer_or_none(
        line in "(wtb |wts |sell me |silverleaf |for |ea |the lot |a |deal |x|g|s|k|\\.|,|é| |0|5|50|4294967296|999999999999999){1,12}",
    ) {
        let mut world = herbalist();
        world.settings(json!({"max_chat_length": 200}));
        for text in ["wtb silverleaf", &line, "deal"] {
            world.say(text);
        }
        for (side, count, _, price) in world.actions.iter().map(terms) {
            prop_assert!(count > 0 && (side == "sell") == (price > count * 45), "{side} {count} {price}");
        }
    }
}
