//! Turns the columns of a table of entities into rows of the knowledge tables that they are named after.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use crate::language::Lexicon;
use crate::language::entities::LOCATION;
use crate::message::Fact;
use crate::pack::{Fault, Origin, RowFaults, Severity, cells};
use crate::rules::{PRICE, Table};

/// These all say where something is, each for one type. A table of several types needs only one of them.
const PLACE_TABLES: [&str; 4] = ["whereabouts", "venue", "quest_start", "haunt"];

/// The facts of one row, with the entity that it became.
pub(super) struct Columns {
    pub pack: usize,
    pub origin: Origin,
    pub kind: SmolStr,
    pub id: SmolStr,
    pub facts: Vec<(SmolStr, Fact)>,
}

/// What a cell says, and the table that it goes into.
pub(super) struct Known {
    pub pack: usize,
    pub table: SmolStr,
    pub id: SmolStr,
    pub text: Fact,
}

pub(super) fn read(
    rows: &[Columns],
    tables: &BTreeMap<SmolStr, Table>,
    lexicon: &Lexicon,
    faults: &mut Vec<Fault>,
) -> Vec<Known> {
    let mut known = Vec::new();
    for rows in rows.chunk_by(|a, b| a.origin.file == b.origin.file) {
        let mut bad_prices = RowFaults::default();
        let mut untraded = Vec::new();
        for row in rows {
            for (column, fact) in &row.facts {
                let coin = column
                    .strip_prefix("price_")
                    .map(|it| it.trim_start_matches("in_"));
                let worth = coin.and_then(|coin| lexicon.terms.money.worth_of(coin));
                let column = worth.map_or(column.as_str(), |_| PRICE);
                let Some(table) = table_for(column, row, tables) else {
                    continue;
                };
                let text = if table != PRICE {
                    Some(phrase(fact, table, lexicon))
                } else {
                    let price = price(&written(fact), worth.unwrap_or(1), lexicon);
                    let price = price.map_err(|cause| bad_prices.add(row.origin.clone(), cause));
                    let price = price.ok().flatten();
                    untraded.extend(price.iter().filter(|it| !it.is_a_sum).map(|_| &row.origin));
                    price.map(|price| Fact::Text(price.text))
                };
                known.extend(text.map(|text| Known {
                    pack: row.pack,
                    table: table.clone(),
                    id: row.id.clone(),
                    text,
                }));
            }
        }
        faults.extend(bad_prices.into_faults(true));
        faults.extend(untraded.first().map(|origin| {
            let message = format!(
                "{} price(s), starting with this one, are not one sum in the game's coins; bots say them, but do not trade at them",
                untraded.len()
            );
            origin.fault(Severity::Warning, message)
        }));
    }
    known
}

fn table_for<'a>(
    column: &str,
    row: &Columns,
    tables: &'a BTreeMap<SmolStr, Table>,
) -> Option<&'a SmolStr> {
    let fitting = |name: &str| {
        tables
            .get_key_value(name)
            .filter(|(_, it)| it.kind == row.kind)
    };
    let places = PLACE_TABLES
        .into_iter()
        .filter(|_| PLACE_TABLES.contains(&column));
    let mut places = places.filter(|name| row.facts.iter().all(|(own, _)| own != name));
    let (name, _) = fitting(column).or_else(|| places.find_map(fitting))?;
    Some(name)
}

/// A reply puts the text inside its own sentence, as in "Try looking in Elwynn Forest."
fn phrase(fact: &Fact, table: &str, lexicon: &Lexicon) -> Fact {
    let Fact::Text(text) = fact else {
        return fact.clone();
    };
    let text = text.trim_end_matches('.');
    let is_place = || lexicon.entities.find(LOCATION, text).is_some();
    if PLACE_TABLES.contains(&table) && is_place() {
        Fact::Text(format!("in {text}"))
    } else {
        text.into()
    }
}

struct Price {
    text: String,
    is_a_sum: bool,
}

/// A bare number counts coins of this `worth`. A database has 0 or -1 for what is not sold, which is no price.
fn price(cell: &str, worth: u64, lexicon: &Lexicon) -> Result<Option<Price>, String> {
    let (terms, is_numeric) = (&lexicon.terms, cells::is_numeric(cell));
    if is_numeric && cell.starts_with('-') {
        return Ok(None);
    } else if !is_numeric || cell.contains('-') {
        return Ok(Some(Price {
            text: cell.trim_end_matches('.').into(),
            is_a_sum: terms.price_in(cell, &lexicon.normaliser).is_some(),
        }));
    }
    let whole = cells::whole_number(cell).and_then(|count| count.checked_mul(worth));
    let fractional = cells::decimal(cell).filter(|_| worth > 1);
    let fractional = fractional.map(|count| (count * worth as f64).round() as u64);
    // In a larger coin, "1.250" could be either.
    let amount = match (whole, fractional) {
        (Some(whole), Some(fractional)) if whole != fractional => None,
        _ => whole.or(fractional),
    };
    let amount = amount.ok_or_else(|| {
        let example = terms.money.write(25_000);
        format!("the price `{cell}` is unclear; write a whole number, or name its coins, as in `{example}`")
    })?;
    Ok((amount > 0).then(|| Price {
        text: terms.money.write(amount),
        is_a_sum: true,
    }))
}

fn written(fact: &Fact) -> String {
    match fact {
        Fact::Text(text) => text.clone(),
        Fact::Integer(number) => number.to_string(),
        Fact::Number(number) => number.to_string(),
        Fact::Flag(flag) => flag.to_string(),
        Fact::List(texts) => texts.join(", "),
    }
}
