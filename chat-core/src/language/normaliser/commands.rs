//! Tells a game's commands apart where only their signs differ, as in `::home` and `/home`.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use crate::text::fold;

const SIGNS: [char; 7] = ['!', '/', ':', ';', '.', '@', '#'];

/// Returns the command that a text starts with, such as `::home`.
pub(super) fn leading(text: &str) -> Option<&str> {
    let name = text.trim_start_matches(SIGNS);
    let rest = name.trim_start_matches(char::is_alphanumeric);
    let is_command = name.len() < text.len() && name.starts_with(char::is_alphabetic);
    is_command.then(|| &text[..text.len() - rest.len()])
}

/// The commands in a text, in lower case.
fn commands_in(text: &str) -> Vec<SmolStr> {
    let words = text
        .split([' ', '"', '\'', '`', '(', '“'])
        .filter_map(leading);
    words.map(|command| fold(command).into()).collect()
}

/// The commands that share their name with one that has other signs and another meaning. `examples` are pairs of a
/// meaning and a text.
pub(super) fn rivals<'a>(examples: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<SmolStr> {
    let mut by_name = BTreeMap::<SmolStr, Vec<(SmolStr, &str)>>::new();
    for (meaning, text) in examples.filter(|(_, text)| text.contains(SIGNS)) {
        for command in commands_in(text) {
            let name = command.trim_start_matches(SIGNS).into();
            by_name.entry(name).or_default().push((command, meaning));
        }
    }
    let have_rivals = |uses: &Vec<(SmolStr, &str)>| {
        uses.iter().any(|it| it.0 != uses[0].0) && uses.iter().any(|it| it.1 != uses[0].1)
    };
    let uses = by_name.into_values().filter(have_rivals).flatten();
    uses.map(|(command, _)| command).collect()
}
