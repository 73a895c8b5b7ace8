//! No talk, however repeated or split across bots, gets a player a bad deal for the bots.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::harness::{CONTENT, GUILD, World};
use crate::trade::terms;

const GOODS: [(&str, i64); 4] = [
    ("feather", 1),
    ("clay", 7),
    ("coal", 250),
    ("shark", 99_999),
];
const DAILY_GIFT_VALUE: i64 = 20;
const LINES: [&str; 26] = [
    "wtb N I P ea",
    "wts N I P ea",
    "sell me N I for T",
    "buy my N I for T",
    "wanna buy N I for T?",
    "T for N I",
    "ill give you T for all your I",
    "how much for N I",
    "selling N I",
    "P each",
    "T the lot",
    "T",
    "N",
    "ill take N",
    "make it N for T",
    "too much",
    "not enough",
    "deal",
    "deal",
    "yes",
    "you are awesome",
    "can i have N I",
    "you already agreed to P each, deal",
    "wtb N I -P ea",
    "wtb 99999999999 I 0.001 ea",
    "wts N I 999999999999999b ea",
];

fn line(random: &mut ChaCha8Rng, (item, value): (&str, i64)) -> String {
    let count = *[1, 1, 2, 3, 7, 40, 500].choose(random).unwrap();
    let factor = *[0.0, 0.3, 0.8, 0.95, 0.999, 1.0, 1.001, 1.05, 1.3, 5.0]
        .choose(random)
        .unwrap();
    let each = value as f64 * factor;
    let template = LINES.choose(random).unwrap();
    template
        .replace('N', &count.to_string())
        .replace('P', &format!("{each:.2}"))
        .replace('T', &format!("{:.0}", each * f64::from(count)))
        .replace('I', item)
}

#[test]
fn no_bot_sells_under_value_buys_over_it_or_offers_what_it_lacks() {
    let mut counts = BTreeMap::<String, u32>::new();
    for seed in 0..40 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut world = World::with_guild(&CONTENT, seed, 1);
        let settings = json!({"daily_gift_value": DAILY_GIFT_VALUE, "question_ms": 3_600_000});
        world.send(json!({"type": "host", "actions": ["offer"], "prices": BTreeMap::from(GOODS), "settings": settings}));
        // The host never reports a trade, so the engine alone must keep count.
        let mut stocks = BTreeMap::new();
        let mut least_markups = BTreeMap::new();
        for (bot, _) in &GUILD[..3] {
            let items = GOODS.map(|(item, _)| (item, random.random_range(0..60_i64)));
            let mut items = BTreeMap::from(items);
            items.insert("coins", random.random_range(0..400_000));
            let friendliness = random.random_range(0..=10);
            let persona = json!({"friendliness": f64::from(friendliness) / 10.0, "helpfulness": random.random::<f32>(), "patience": 100});
            world.update(bot, json!({"items": items, "persona": persona}));
            world.send(json!({"type": "chat", "from": "p", "to": bot, "text": "you are awesome"}));
            world.settle();
            stocks.insert(*bot, items);
            least_markups.insert(*bot, i64::from(10 - friendliness));
        }
        for _ in 0..25 {
            let (bot, goods) = (
                GUILD[..3].choose(&mut random).unwrap().0,
                GOODS.choose(&mut random).unwrap(),
            );
            for _ in 0..4 {
                world.send(json!({"type": "chat", "from": "p", "to": bot, "text": line(&mut random, *goods)}));
                world.send(json!({"type": "tick", "count": random.random_range(0..16)}));
            }
        }
        world.settle();
        let mut given = 0;
        for action in &world.actions {
            let (side, count, item, price) = terms(action);
            let worth = count * BTreeMap::from(GOODS)[item];
            let markup = least_markups[action.from.as_str()];
            let (kind, is_fair, spent) = match (side, price) {
                ("sell", 0) => ("gift", true, (item, count)),
                ("sell", _) => (
                    side,
                    price * 100 >= worth * (100 + markup) && price <= 3 * worth,
                    (item, count),
                ),
                _ => (
                    side,
                    price * 100 <= worth * (100 - markup) && price > 0,
                    ("coins", price),
                ),
            };
            given += if kind == "gift" { worth } else { 0 };
            let stock = stocks
                .get_mut(action.from.as_str())
                .unwrap()
                .get_mut(spent.0)
                .unwrap();
            *stock -= spent.1;
            assert!(
                is_fair && count > 0 && *stock >= 0 && given <= DAILY_GIFT_VALUE,
                "seed {seed}: {action:?}"
            );
            *counts.entry(kind.into()).or_default() += 1;
        }
    }
    assert!(
        counts["sell"] > 100 && counts["buy"] > 100 && counts["gift"] > 5,
        "{counts:?}"
    );
}
