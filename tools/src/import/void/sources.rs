//! Where items come from: shops, and the table `chat_item_sources`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Data;
use super::places::{add_named, places_of, title};
use crate::import::json::list;
use crate::import::names::Names;
use crate::import::output::{Import, Sheet, slug};

const SHOPS_PER_ITEM: usize = 3;

/// Adds the table of item sources. `items` maps Void's item ids to the pack's.
pub fn add(
    data: &Data,
    items: &BTreeMap<String, String>,
    names: &mut Names,
    knowledge: &mut Sheet,
    import: &mut Import,
) {
    let mut sources = shops_by_item(data, items, names);
    import.note(format!(
        "Read {} shop(s), which sell {} item(s).",
        data.sections("shops").count(),
        sources.len()
    ));
    let table = data.rows("chat_item_sources");
    for (name, row) in table.iter() {
        let known = names
            .known
            .entity("item", name)
            .map(|item| item.id().into());
        let item = items.get(name).cloned().or(known);
        let location = table.inherited(row, "location").as_str();
        let (Some(item), Some(location)) = (item, location.filter(|name| !slug(name).is_empty()))
        else {
            import.note(format!(
                "Skipped the source of `{name}`: it is no item, or has no `location`."
            ));
            continue;
        };
        let place = add_named(location, names);
        let known = names.known.entity("location", &place);
        let text = known.map_or_else(|| title(&place), |known| known.name().into());
        sources.insert(item, vec![json!({ "text": text, "place": place })]);
    }
    knowledge.table("source.item");
    for (item, rows) in sources {
        knowledge.row(&item, &rows.into());
    }
}

fn shops_by_item(
    data: &Data,
    items: &BTreeMap<String, String>,
    names: &Names,
) -> BTreeMap<String, Vec<Value>> {
    let mut sources = BTreeMap::<String, Vec<Value>>::new();
    // Void lists a shop's free samples as a separate shop, and a shop whose stock grows as several numbered
    // shops.
    for (folder, shop, values) in data
        .sections("shops")
        .filter(|(_, shop, _)| !shop.ends_with("_sample"))
    {
        let shop = shop.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '_');
        let place = places_of(folder)
            .map(|place| names.id_for("location", &place))
            .find(|id| names.has("location", id) || names.known.entity("location", id).is_some());
        let name = values["title"]
            .as_str()
            .map_or_else(|| title(shop), |title| title.trim_end_matches('.').into());
        let text = match &place {
            Some(place) if !slug(&name).contains(place.as_str()) => {
                format!("{name} in {}", title(place))
            }
            _ => name,
        };
        let stocked = list(&values["defaults"])
            .filter(|stock| stock["amount"] != 0)
            .filter_map(|stock| items.get(stock["id"].as_str()?));
        // Items that other packs know are skipped: the source chosen there is a better answer than a shop
        // that may be far away.
        let stocked = stocked.filter(|item| {
            names
                .known
                .entity("item", item)
                .is_none_or(|known| known.id() != *item)
        });
        for item in stocked {
            let shops = sources.entry(item.clone()).or_default();
            shops.push(json!({ "text": text, "place": place }));
        }
    }
    for shops in sources.values_mut() {
        shops.dedup_by_key(|shop| shop["place"].clone());
        shops.sort_by_key(|shop| shop["place"].is_null());
        shops.truncate(SHOPS_PER_ITEM);
    }
    sources
}
