//! Items' prices, as a player would quote them.

use std::collections::BTreeMap;

use super::Data;
use crate::import::output::Sheet;

/// Adds the table of prices. `items` maps Void's item ids to the pack's.
pub fn add(data: &Data, items: &BTreeMap<String, String>, knowledge: &mut Sheet) {
    let mut prices = BTreeMap::new();
    let entries = data.items();
    for (name, values) in entries.iter() {
        if let Some(id) = items.get(name)
            && let Some(coins @ 1..) = entries.inherited(values, "price").as_u64()
        {
            prices.insert(id, quoted(coins));
        }
    }
    knowledge.table("price.item");
    for (id, price) in prices {
        knowledge.row(id, &price.into());
    }
}

fn quoted(coins: u64) -> String {
    let in_units = |unit: f64| (coins as f64 / unit * 10.0).round() / 10.0;
    match coins {
        ..1_000 => format!("{coins} gp"),
        1_000..10_000 => format!("{}k", in_units(1e3)),
        10_000..999_500 => format!("{}k", (coins + 500) / 1000),
        _ => format!("{}m", in_units(1e6)),
    }
}
