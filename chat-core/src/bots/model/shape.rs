//! Takes a model's answer apart, and checks that what is left looks like one line of chat.

use crate::language::entities::Entities;
use crate::language::markup::line_as_seen;
use crate::language::sayable::has_hidden_character;
use crate::message::settings::Settings;
use crate::text::have_same_slug;

/// These mark stage directions, code, mentions or markup in some game.
const MARKS: &str = "<>[]{}|*`\\§@#_^=";
/// With this many digits, a line could hold a telephone number.
const MAX_DIGIT_COUNT: usize = 6;

/// Returns the action in square brackets that the answer starts with, and its words. Finished thoughts, the
/// speaker's name and quotation marks around the words are dropped.
pub(super) fn unwrap<'a>(answer: &'a str, bot_name: &str) -> (Option<&'a str>, &'a str) {
    let mut text = answer.rsplit("</think>").next().unwrap_or_default().trim();
    if let Some((_, rest)) = text
        .split_once(':')
        .filter(|(name, _)| is_called(name, bot_name))
    {
        text = rest.trim();
    }
    let bracketed = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let (action, text) = bracketed.map_or((None, text), |(name, rest)| (Some(name), rest.trim()));
    let quoted = text
        .strip_prefix(['"', '“'])
        .and_then(|rest| rest.strip_suffix(['"', '”']));
    (action, quoted.unwrap_or(text).trim())
}

/// Returns the text, or as many of its whole sentences as fit in a line. The error says what is wrong.
pub(super) fn one_line(
    text: &str,
    bot_name: &str,
    settings: &Settings,
    entities: &Entities,
) -> Result<String, &'static str> {
    if has_hidden_character(text) {
        return Err("it is not one line");
    }
    let plain = text.replace(['‘', '’'], "'").replace('…', "...");
    let plain = plain.replace(" — ", ", ").replace(['—', '–'], ", ");
    let plain = plain.replace(is_emoji, "");
    let text = fitted(plain.trim(), settings.max_chat_length).ok_or("it is too long")?;
    let has_aside = text
        .split('(')
        .skip(1)
        .any(|rest| rest.starts_with(char::is_alphabetic));
    if settings.is_command_or_empty(text) {
        Err("it is empty or starts with a command prefix")
    } else if text.contains(|letter| MARKS.contains(letter))
        || has_aside
        || is_narrated(text, bot_name)
        || line_as_seen(text, settings.markup, entities) != text
    {
        Err("it has markup or a stage direction")
    } else if text.split(' ').any(is_link_or_command) || has_long_number(text) {
        Err("it has a link, a command or a telephone number")
    } else {
        Ok(text.into())
    }
}

fn is_called(word: &str, name: &str) -> bool {
    name.split(' ')
        .chain([name])
        .any(|it| have_same_slug(it, word))
}

/// Most games cannot show one.
fn is_emoji(letter: char) -> bool {
    matches!(letter, '\u{1f000}'..='\u{1faff}' | '\u{2600}'..='\u{27bf}' | '\u{fe0f}')
}

/// Whether the text is "Wren: hello" or "Ivy laughs", rather than what a player would type.
fn is_narrated(text: &str, bot_name: &str) -> bool {
    let (first, _) = text.split_once(' ').unwrap_or_default();
    let is_label = first
        .strip_suffix(':')
        .is_some_and(|it| it.ends_with(char::is_alphabetic));
    // The first word of "Iron Ivy" may well start a line.
    let last_name = bot_name.rsplit(' ').next().unwrap_or_default();
    is_label || first == last_name || text.starts_with(&format!("{bot_name} "))
}

fn fitted(text: &str, limit: usize) -> Option<&str> {
    let Some((end, _)) = text
        .char_indices()
        .nth(limit + 1)
        .or(text.char_indices().nth(limit))
    else {
        return Some(text);
    };
    let is_stop = |(index, _): &(usize, &str)| text[index + 1..].starts_with(' ');
    let mut stops = text[..end].rmatch_indices(['.', '!', '?']).filter(is_stop);
    stops.find_map(|(index, _)| Some(&text[..=index]).filter(|it| it.chars().count() <= limit))
}

fn is_link_or_command(word: &str) -> bool {
    let is_name = |part: &str| part.chars().take(2).filter(|it| it.is_alphabetic()).count() == 2;
    let parts: Vec<_> = word.split(['.', '。']).collect();
    let has_domain = parts
        .array_windows()
        .any(|[host, top]| !host.is_empty() && is_name(top));
    let is_command = word
        .strip_prefix("::")
        .or(word.strip_prefix(['/', '!']))
        .is_some_and(is_name);
    has_domain || is_command || word.contains(":/")
}

/// Whether a line has what may be a telephone number or an email address.
pub(crate) fn has_contact_details(text: &str) -> bool {
    let mut hosts = text.split(' ').filter_map(|word| word.split_once('@'));
    has_long_number(text) || hosts.any(|(_, host)| is_link_or_command(host))
}

fn has_long_number(text: &str) -> bool {
    let runs = text.split(|letter: char| !letter.is_numeric() && !" -.()+".contains(letter));
    runs.map(|run| run.matches(char::is_numeric).count())
        .any(|count| count > MAX_DIGIT_COUNT)
}
