//! Places: the folders under `area/`, and the table `locations`.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::{Data, aliases};
use crate::import::json::list;
use crate::import::names::Names;
use crate::import::output::slug;

/// Dungeons are drawn far to the north, where directions mean nothing.
const SURFACE_EDGE: f64 = 4200.0;

pub fn add(data: &Data, names: &mut Names) {
    add_folders(data, names);
    let locations = data.rows("locations");
    for (name, row) in locations.iter() {
        let id = add_named(name, names);
        let place = names.entry("location", &id);
        place["aka"] = aliases(row).into();
        let tile = locations.inherited(row, "tile");
        // An `x` of 0 stands for no tile.
        if tile["x"].as_i64().is_some_and(|x| x != 0) {
            place["tile"] = json!({ "x": tile["x"], "y": tile["y"], "plane": tile["level"] });
        }
    }
}

/// Makes sure that there is such a place, and returns its id.
pub fn add_named(name: &str, names: &mut Names) -> String {
    let id = names.id_for("location", name);
    if names.known.entity("location", name).is_none() {
        names.entry("location", &id)["name"] = title(&id).into();
    }
    id
}

fn add_folders(data: &Data, names: &mut Names) {
    // For each place: whether each of its areas is the place's own teleport, and the area's centre.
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
        let id = add_named(&place, names);
        names.entry("location", &id)["tile"] = tile.into();
    }
}

/// The places that a folder is in, innermost first.
pub fn places_of(folder: &Path) -> impl Iterator<Item = String> {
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

pub fn title(id: &str) -> String {
    let capitalise = |word: &str| {
        word.chars()
            .take(1)
            .flat_map(char::to_uppercase)
            .chain(word.chars().skip(1))
            .collect::<String>()
    };
    id.split('_').map(capitalise).collect::<Vec<_>>().join(" ")
}
