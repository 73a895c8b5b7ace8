//! Places, which are the folders under `area/`, and their shops as sources of items.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::Data;
use crate::import::json::list;
use crate::import::names::Names;
use crate::import::output::{Import, Sheet, slug};

/// Dungeons are drawn far to the north, where directions mean nothing.
const SURFACE_EDGE: f64 = 4200.0;
const SHOPS_PER_ITEM: usize = 3;

pub fn add(
    data: &Data,
    items: &BTreeMap<String, String>,
    names: &mut Names,
    knowledge: &mut Sheet,
    import: &mut Import,
) {
    // By place: the centre of each of its areas, and whether that is its own teleport.
    let mut centres = BTreeMap::<String, Vec<(bool, [f64; 2])>>::new();
    for (folder, name, area) in data.sections("areas") {
        if let (Some(place), Some(x), Some(y @ ..SURFACE_EDGE)) = (
            places_of(folder).next(),
            middle(&area["x"]),
            middle(&area["y"]),
        ) {
            centres
                .entry(place.clone())
                .or_default()
                .push((name == format!("{place}_teleport"), [x, y]));
        }
    }
    for (place, centres) in centres {
        let is_known = names.known.entity("location", &place).is_some();
        // A folder named `agility` is no place.
        if !is_known
            && ["skill", "minigame", "npc"]
                .iter()
                .any(|kind| names.known.entity(kind, &place).is_some())
        {
            continue;
        }
        // A teleport is exact. Any other area is only a guess, which must not replace what is known.
        let teleport = centres.iter().find(|(is_teleport, _)| *is_teleport);
        let tile = teleport
            .or(centres.get(centres.len() / 2).filter(|_| !is_known))
            .map(|(_, [x, y])| json!({ "x": *x as i64, "y": *y as i64 }));
        let id = names.id_for("location", &place);
        *names.entry("location", &id) =
            json!({ "name": (!is_known).then(|| title(&place)), "tile": tile });
    }

    let mut sources = BTreeMap::<&str, Vec<Value>>::new();
    // A shop's free samples are a shop of their own, and one whose stock grows is several with numbers.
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
        // A shop at the far end of the world is no better an answer than one that was chosen for the item.
        let stocked = stocked.filter(|item| {
            names
                .known
                .entity("item", item)
                .is_none_or(|known| known.id() != *item)
        });
        for item in stocked {
            sources
                .entry(item)
                .or_default()
                .push(json!({ "text": text, "place": place }));
        }
    }
    knowledge.table("source.item");
    for (item, shops) in &mut sources {
        shops.dedup_by_key(|shop| shop["place"].clone());
        shops.sort_by_key(|shop| shop["place"].is_null());
        knowledge.row(item, &shops[..shops.len().min(SHOPS_PER_ITEM)].into());
    }
    import.note(format!(
        "Read {} shop(s), which sell {} item(s).",
        data.sections("shops").count(),
        sources.len()
    ));
}

/// The places that a folder is in, innermost first.
fn places_of(folder: &Path) -> impl Iterator<Item = String> {
    let inside = folder.iter().skip_while(|part| *part != "area").skip(1);
    inside
        .map(|part| slug(&part.to_string_lossy()))
        .filter(|place| !place.is_empty())
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
}

fn middle(coordinates: &Value) -> Option<f64> {
    let numbers = || list(coordinates).filter_map(Value::as_f64);
    Some(
        numbers()
            .reduce(f64::min)?
            .midpoint(numbers().reduce(f64::max)?),
    )
}

fn title(id: &str) -> String {
    let capitalise = |word: &str| {
        word.chars()
            .take(1)
            .flat_map(char::to_uppercase)
            .chain(word.chars().skip(1))
            .collect::<String>()
    };
    id.split('_').map(capitalise).collect::<Vec<_>>().join(" ")
}
