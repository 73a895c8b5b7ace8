//! Fits what a bot says into the game's lines of chat.

use super::markup::escaped;
use crate::message::settings::Settings;

/// The most lines that one answer is said in.
pub(crate) const MAX_LINE_COUNT: usize = 3;
/// What a line should end with, the best first.
const ENDINGS: [&[char]; 3] = [
    &['.', '!', '?', '。', '！', '？'],
    &[',', ';', ':', '，', '、'],
    &[],
];
const WIDE_STOPS: [char; 5] = ['。', '！', '？', '，', '、'];

#[derive(Debug, thiserror::Error)]
pub(crate) enum Unfit {
    #[error("it is empty")]
    Empty,
    #[error(
        "it starts with `{0}`, which is in the setting command_prefixes; put a word such as \"Type\" before it"
    )]
    Command(char),
    #[error("it has {length} {unit}, and the setting {name} is {limit}{}", in_lines(*.line_count))]
    TooLong {
        length: usize,
        unit: &'static str,
        name: &'static str,
        limit: usize,
        line_count: usize,
    },
}

/// Cuts a text into as few lines as will hold it, and at most `line_count`. No word is cut, and no line looks like a
/// command.
pub(crate) fn cut<'a>(
    text: &'a str,
    line_count: usize,
    settings: &Settings,
) -> Result<Vec<&'a str>, Unfit> {
    if settings.is_command_or_empty(text) {
        return Err(text.chars().next().map_or(Unfit::Empty, Unfit::Command));
    }
    let lines = (1..=line_count).find_map(|count| cut_into(text, count, settings));
    lines.ok_or_else(|| {
        let (bytes, byte_limit) = (
            escaped(text, settings.markup).len(),
            settings.max_chat_bytes,
        );
        let (length, unit, name, limit) = if (1..bytes).contains(&byte_limit) {
            (bytes, "bytes", "max_chat_bytes", byte_limit)
        } else {
            (
                text.chars().count(),
                "characters",
                "max_chat_length",
                settings.max_chat_length,
            )
        };
        Unfit::TooLong {
            length,
            unit,
            name,
            limit,
            line_count,
        }
    })
}

pub(crate) fn fits(text: &str, settings: &Settings) -> bool {
    has_room(text, 1, settings)
}

fn has_room(text: &str, line_count: usize, settings: &Settings) -> bool {
    // A space is dropped at each cut.
    let room = |limit: usize| limit.saturating_add(1).saturating_mul(line_count) - 1;
    text.chars().count() <= room(settings.max_chat_length)
        && (settings.max_chat_bytes == 0
            || escaped(text, settings.markup).len() <= room(settings.max_chat_bytes))
}

fn cut_into<'a>(text: &'a str, count: usize, settings: &Settings) -> Option<Vec<&'a str>> {
    if settings.is_command_or_empty(text) || !has_room(text, count, settings) {
        return None;
    } else if count == 1 {
        return Some(vec![text]);
    }
    let letters = text.char_indices().take(settings.max_chat_length + 1);
    let gaps = letters.filter(|(_, letter)| *letter == ' ' || WIDE_STOPS.contains(letter));
    let halves = gaps.map(|(index, letter)| text.split_at(index + letter.len_utf8()));
    let mut halves: Vec<_> = halves
        .map(|(first, rest)| (first.trim_end(), rest.trim_start()))
        .collect();
    // A link's label stands in square brackets.
    halves.retain(|(first, _)| first.rfind('[') <= first.rfind(']') && fits(first, settings));
    ENDINGS.iter().find_map(|marks| {
        let mut choices = halves
            .iter()
            .rev()
            .filter(|it| marks.is_empty() || it.0.ends_with(*marks));
        choices.find_map(|(first, rest)| {
            Some([vec![*first], cut_into(rest, count - 1, settings)?].concat())
        })
    })
}

fn in_lines(line_count: usize) -> String {
    match line_count {
        1 => String::new(),
        _ => format!("; it cannot be cut into {line_count} such lines"),
    }
}
