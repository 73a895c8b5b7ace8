//! A game's codes for colours, effects and links: reads lines and names without them, and writes lines that set
//! off none by chance.

use std::borrow::Cow;

use super::entities::{Entities, ITEM};
use crate::message::settings::Markup;

/// RuneScape's style tags, separated by spaces. A `<` that opens no known tag is plain text, as in "<3".
const RUNESCAPE_STYLES: &str = "col shad trans argb u str b i img sprite";
const RUNESCAPE_LETTERS: [(&str, &str); 10] = [
    ("lt", "<"),
    ("gt", ">"),
    ("at", "@"),
    ("br", " "),
    ("nbsp", " "),
    ("shy", ""),
    ("times", "×"),
    ("euro", "€"),
    ("copy", "©"),
    ("reg", "®"),
];
/// Older clients write these styles between two `@` signs, as in `@red@`.
const RUNESCAPE_OLD_STYLES: &str =
    "red gre blu yel cya mag whi bla lre dre dbl or1 or2 or3 gr1 gr2 gr3 ran str end cr1 cr2";
/// A line may start with one colour and one motion, each followed by a colon.
const RUNESCAPE_COLOURS: &str =
    "yellow red green cyan purple white flash1 flash2 flash3 glow1 glow2 glow3 rainbow";
const RUNESCAPE_MOTIONS: &str = "wave wave2 shake scroll slide";

const WOW_RAID_ICONS: &str =
    "rt1 rt2 rt3 rt4 rt5 rt6 rt7 rt8 star circle coin diamond triangle moon square cross x skull";
const WOW_COLOUR_DIGITS: usize = 8;

/// A markup code at the start of some text: what the player sees in its place, and the text after it.
struct Code<'a> {
    shown: &'a str,
    rest: &'a str,
}

impl<'a> Code<'a> {
    fn unseen(rest: &'a str) -> Self {
        Self { shown: "", rest }
    }
}

pub(crate) fn line_as_seen<'a>(line: &'a str, markup: Markup, entities: &Entities) -> Cow<'a, str> {
    let line = match markup {
        Markup::Runescape => without_effects(line),
        _ => line,
    };
    as_seen(line, markup, entities)
}

pub(crate) fn as_seen<'a>(text: &'a str, markup: Markup, entities: &Entities) -> Cow<'a, str> {
    if markup == Markup::None {
        return text.into();
    }
    let mut seen = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        let after = &rest[letter.len_utf8()..];
        let code = match (markup, letter) {
            (Markup::Runescape, '<') => runescape_tag(after),
            (Markup::Runescape, '@') => listed_code(after, '@', RUNESCAPE_OLD_STYLES),
            (Markup::Wow, '|') => wow_code(after, entities),
            (Markup::Wow, '{') => listed_code(after, '}', WOW_RAID_ICONS),
            (Markup::Minecraft, '§') => Some(Code::unseen(without_first_letter(after))),
            _ => None,
        };
        match code {
            Some(code) => {
                seen.push_str(code.shown);
                rest = code.rest;
            }
            None => {
                seen.push(letter);
                rest = after;
            }
        }
    }
    seen.into()
}

/// Returns a line as the game must get it, for a player to see it as written. Codes that were plainly meant are kept,
/// and so is an escape, so escaping twice changes nothing.
pub(crate) fn escaped(text: &str, markup: Markup) -> Cow<'_, str> {
    let signs: &[char] = match markup {
        Markup::None => &[],
        Markup::Runescape => &['<', '>'],
        Markup::Wow => &['|'],
        Markup::Minecraft => &['§'],
    };
    if !text.contains(signs) {
        return text.into();
    }
    let no_entities = Entities::default();
    // "|n" and "|h" are codes, but "yes|no" and "tank|healer" are just words.
    let opens_a_span =
        |after: &str| after.starts_with(['c', 'H', 'T']) && wow_code(after, &no_entities).is_some();
    let has_span = text
        .match_indices('|')
        .any(|(index, _)| opens_a_span(&text[index + 1..]));
    let (mut sent, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(signs) {
        let after = without_first_letter(&rest[start..]);
        let (code, escape) = match rest[start..].chars().next() {
            Some('<') => (runescape_tag(after), "<lt>"),
            Some('>') => (None, "<gt>"),
            Some('|') => (
                wow_code(after, &no_entities).filter(|it| has_span || it.shown == "|"),
                "||",
            ),
            // Minecraft has no escape, and throws out a player who sends the sign.
            _ => (None, ""),
        };
        let code_rest = code.map(|code| code.rest);
        match code_rest {
            Some(after_code) => sent.push_str(&rest[..rest.len() - after_code.len()]),
            None => sent.extend([&rest[..start], escape]),
        }
        rest = match code_rest {
            Some(rest) => rest,
            None if escape.is_empty() => after
                .strip_prefix(|it: char| it.is_ascii_alphanumeric())
                .unwrap_or(after),
            None => after,
        };
    }
    (sent + rest).into()
}

/// Strips the colour and the motion from the start of a line: "red:wave:hello" becomes "hello".
fn without_effects(line: &str) -> &str {
    let after = |line, names| listed_code(line, ':', names).map(|code| code.rest);
    match after(line, RUNESCAPE_COLOURS) {
        Some(rest) => after(rest, RUNESCAPE_MOTIONS).unwrap_or(rest),
        None => after(line, RUNESCAPE_MOTIONS)
            .map_or(line, |rest| after(rest, RUNESCAPE_COLOURS).unwrap_or(rest)),
    }
}

fn runescape_tag(text: &str) -> Option<Code<'_>> {
    let (tag, rest) = text.split_at(text.find(['<', '>'])?);
    let rest = rest.strip_prefix('>')?;
    let name = tag.trim_start_matches('/').split('=').next()?;
    if is_listed(name, RUNESCAPE_STYLES) {
        return Some(Code::unseen(rest));
    }
    let mut letters = RUNESCAPE_LETTERS.iter();
    let (_, shown) = letters.find(|(known, _)| known.eq_ignore_ascii_case(tag))?;
    Some(Code { shown, rest })
}

fn wow_code<'a>(text: &'a str, entities: &'a Entities) -> Option<Code<'a>> {
    let rest = without_first_letter(text);
    match text.chars().next()? {
        '|' => Some(Code { shown: "|", rest }),
        'n' => Some(Code { shown: " ", rest }),
        'r' | 'R' | 'h' => Some(Code::unseen(rest)),
        'c' | 'C' => wow_colour(rest).map(Code::unseen),
        'T' => wow_payload(rest, "|t").map(|(_, rest)| Code::unseen(rest)),
        'A' => wow_payload(rest, "|a").map(|(_, rest)| Code::unseen(rest)),
        'H' => {
            let (target, rest) = wow_payload(rest, "|h")?;
            Some(renamed_link(target, rest, entities).unwrap_or(Code::unseen(rest)))
        }
        _ => None,
    }
}

/// Returns the text after a colour, which is either hex digits such as "ff1eff00" or a name such as "nIQ2:".
fn wow_colour(text: &str) -> Option<&str> {
    if let Some(named) = text.strip_prefix('n') {
        let rest =
            named.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
        return rest.strip_prefix(':');
    }
    let (digits, rest) = text.split_at_checked(WOW_COLOUR_DIGITS)?;
    digits
        .bytes()
        .all(|byte| byte.is_ascii_hexdigit())
        .then_some(rest)
}

/// Returns the text before and after `end`, if `end` is the next code.
fn wow_payload<'a>(text: &'a str, end: &str) -> Option<(&'a str, &'a str)> {
    let (payload, rest) = text.split_at(text.find('|')?);
    Some((payload, rest.strip_prefix(end)?))
}

/// Replaces an item link's label with the pack's name for the item, found by the link's number, if no pack
/// has the label. That happens when the player's client is in another language.
fn renamed_link<'a>(target: &str, text: &'a str, entities: &'a Entities) -> Option<Code<'a>> {
    let game_id = target
        .strip_prefix("item:")?
        .split(':')
        .next()?
        .parse()
        .ok()?;
    let (label, rest) = wow_payload(text, "|h")?;
    let item = entities.with_game_id(ITEM, game_id)?;
    let is_unknown = entities.find(ITEM, label).is_none();
    is_unknown.then_some(Code {
        shown: item.name(),
        rest,
    })
}

/// Reads a code that is one of the space-separated `names`, followed by `end`.
fn listed_code<'a>(text: &'a str, end: char, names: &str) -> Option<Code<'a>> {
    let (name, rest) = text.split_at(text.find(|letter: char| !letter.is_ascii_alphanumeric())?);
    let rest = rest.strip_prefix(end)?;
    is_listed(name, names).then_some(Code::unseen(rest))
}

fn is_listed(name: &str, names: &str) -> bool {
    names
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(name))
}

fn without_first_letter(text: &str) -> &str {
    let mut letters = text.chars();
    letters.next();
    letters.as_str()
}
