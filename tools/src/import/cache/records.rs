//! The records inside a cache: phrases, menus, option lists, and the names of items and NPCs.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use botchat_core::quick_chat::{Slot, SlotType};

use super::bytes::Bytes;

const NOTE_LINK: u8 = 97;
const NOTE_TEMPLATE: u8 = 98;
const LOAN_LINK: u8 = 121;
const LOAN_TEMPLATE: u8 = 122;

#[derive(Default)]
pub struct Phrase {
    /// Each `<` is a slot.
    pub text: String,
    pub replies: Vec<u16>,
    pub slots: Vec<Slot>,
}

#[derive(Default)]
pub struct Menu {
    pub caption: String,
    pub menus: Vec<u16>,
    pub phrases: Vec<u16>,
}

#[derive(Default)]
pub struct Options {
    pub texts: BTreeMap<u32, String>,
    pub default: Option<String>,
}

#[derive(Default)]
pub struct Named {
    pub name: Option<String>,
    /// If the item is a banknote or a lent copy, this is the id of the original.
    pub original: Option<u32>,
}

/// Reads a phrase. `top_bit` is added to the ids of its replies, which index 25 stores without that bit.
pub fn phrase(record: &[u8], top_bit: u16) -> Result<Phrase> {
    let mut bytes = Bytes(record);
    let mut phrase = Phrase::default();
    while let Some(opcode) = bytes.opcode()? {
        match opcode {
            1 => phrase.text = bytes.text()?,
            2 => phrase.replies = bytes.list(|bytes| Ok(bytes.u16()? | top_bit))?,
            3 => phrase.slots = bytes.list(slot)?,
            4 => {}
            _ => return unknown(opcode),
        }
    }
    Ok(phrase)
}

fn slot(bytes: &mut Bytes) -> Result<Slot> {
    let number = bytes.u16()?;
    let kind =
        SlotType::from_number(number).with_context(|| format!("unknown slot type {number}"))?;
    let mut parameters = [0; 2];
    for parameter in &mut parameters[..kind.parameter_count()] {
        *parameter = bytes.u16()?;
    }
    Ok(Slot::new(kind, parameters))
}

pub fn menu(record: &[u8], top_bit: u16) -> Result<Menu> {
    let mut bytes = Bytes(record);
    let mut menu = Menu::default();
    // The last byte is a hotkey.
    let link = |bytes: &mut Bytes| Ok((bytes.number(3)? >> 8) as u16 | top_bit);
    while let Some(opcode) = bytes.opcode()? {
        match opcode {
            1 => menu.caption = bytes.text()?,
            2 => menu.menus = bytes.list(link)?,
            3 => menu.phrases = bytes.list(link)?,
            4 => {}
            _ => return unknown(opcode),
        }
    }
    Ok(menu)
}

pub fn options(record: &[u8]) -> Result<Options> {
    let mut bytes = Bytes(record);
    let mut options = Options::default();
    while let Some(opcode) = bytes.opcode()? {
        match opcode {
            1 | 2 => {
                bytes.u8()?;
            }
            3 => options.default = Some(bytes.text()?),
            4 => {
                bytes.number(4)?;
            }
            5..=8 => {
                // Opcodes 7 and 8 have a capacity first, and shorter keys.
                let (capacity_width, key_width) = if opcode >= 7 { (2, 2) } else { (0, 4) };
                bytes.take(capacity_width)?;
                for _ in 0..bytes.u16()? {
                    let key = bytes.number(key_width)?;
                    let text = if opcode % 2 == 1 {
                        bytes.text()?
                    } else {
                        (bytes.number(4)? as i32).to_string()
                    };
                    options.texts.insert(key, text);
                }
            }
            _ => return unknown(opcode),
        }
    }
    Ok(options)
}

/// Reads an item. Fields carry no length, so finding the name requires knowing the size of every other field.
pub fn item(record: &[u8]) -> Result<Named> {
    let mut bytes = Bytes(record);
    let mut item = Named::default();
    // An original and its copy link to each other, and only the copy has a template.
    let mut links = BTreeMap::new();
    while let Some(opcode) = bytes.opcode()? {
        let skipped = match opcode {
            NOTE_LINK | NOTE_TEMPLATE | LOAN_LINK | LOAN_TEMPLATE => {
                links.insert(opcode, bytes.number(2)?);
                0
            }
            11 | 16 | 65 => 0,
            96 | 113..=115 | 134 => 1,
            1 | 4..=8 | 18 | 23..=26 | 78 | 79 | 90..=93 | 95 | 110..=112 | 139 | 140 => 2,
            125..=130 => 3,
            12 | 100..=109 => 4,
            35..=39 => bytes.text().map(|_| 0)?,
            132 => 2 * usize::from(bytes.u8()?),
            _ => shared_field(opcode, &mut bytes, &mut item)?,
        };
        bytes.take(skipped)?;
    }
    item.original = [(NOTE_LINK, NOTE_TEMPLATE), (LOAN_LINK, LOAN_TEMPLATE)]
        .into_iter()
        .filter(|(_, template)| links.contains_key(template))
        .find_map(|(link, _)| links.get(&link).copied());
    Ok(item)
}

pub fn npc(record: &[u8]) -> Result<Named> {
    let mut bytes = Bytes(record);
    let mut npc = Named::default();
    while let Some(opcode) = bytes.opcode()? {
        let skipped = match opcode {
            93 | 99 | 107 | 109 | 111 | 141 | 143 | 158 | 159 | 162 => 0,
            12 | 100 | 101 | 119 | 125 | 128 | 140 | 163 | 165 | 168 => 1,
            95 | 97 | 98 | 102 | 103 | 114 | 122 | 123 | 127 | 137..=139 | 142 => 2,
            135 | 136 => 3,
            113 | 155 | 164 => 4,
            134 => 9,
            150..=154 => bytes.text().map(|_| 0)?,
            1 | 60 | 160 => 2 * usize::from(bytes.u8()?),
            121 => 4 * usize::from(bytes.u8()?),
            106 | 118 => {
                bytes.take(if opcode == 106 { 4 } else { 6 })?;
                2 * (usize::from(bytes.u8()?) + 1)
            }
            _ => shared_field(opcode, &mut bytes, &mut npc)?,
        };
        bytes.take(skipped)?;
    }
    Ok(npc)
}

/// Reads a field that items and NPCs have in common, and returns how many more bytes to skip.
fn shared_field(opcode: u8, bytes: &mut Bytes, named: &mut Named) -> Result<usize> {
    match opcode {
        2 => named.name = Some(bytes.text()?),
        30..=34 => {
            bytes.text()?;
        }
        40 | 41 => return Ok(4 * usize::from(bytes.u8()?)),
        42 => return Ok(bytes.u8()?.into()),
        249 => {
            let parameter = |bytes: &mut Bytes| {
                if bytes.number(4)? >> 24 == 1 {
                    bytes.text().map(drop)
                } else {
                    bytes.take(4).map(drop)
                }
            };
            bytes.list(parameter)?;
        }
        _ => return unknown(opcode),
    }
    Ok(0)
}

fn unknown<T>(opcode: u8) -> Result<T> {
    bail!(
        "unknown opcode {opcode}: the cache is damaged, or from another era than revisions 634-667"
    )
}
