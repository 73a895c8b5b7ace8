//! "Did you mean" for a name that is not known.

use std::cell::Cell;

/// Each suggestion compares a name with every known one, which is too slow for thousands of faults.
const MAX_SUGGESTION_COUNT: usize = 200;

thread_local! {
    /// How many more suggestions this thread will make. There is no limit outside a [`SuggestionLimit`].
    static ALLOWANCE: Cell<Option<usize>> = const { Cell::new(None) };
}

/// While this lives, only the first faults that its thread finds get a suggestion.
pub(crate) struct SuggestionLimit(());

impl SuggestionLimit {
    pub fn start() -> Self {
        ALLOWANCE.set(Some(MAX_SUGGESTION_COUNT));
        Self(())
    }
}

impl Drop for SuggestionLimit {
    fn drop(&mut self) {
        ALLOWANCE.set(None);
    }
}

/// "; did you mean `x`?" for the closest of the choices, or nothing if none is close.
pub fn suggestion<'a>(wrong: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let allowance = ALLOWANCE.get();
    if allowance == Some(0) {
        return String::new();
    }
    ALLOWANCE.set(allowance.map(|count| count - 1));
    let wrong: String = wrong.to_lowercase().chars().take(100).collect();
    let reach = wrong.len() / 3 + 1;
    let near = choices
        .into_iter()
        .filter(|choice| choice.len().abs_diff(wrong.len()) <= reach);
    match near
        .map(|choice| (strsim::osa_distance(&wrong, &choice.to_lowercase()), choice))
        .min()
    {
        Some((distance, choice)) if distance <= reach => format!("; did you mean `{choice}`?"),
        _ => String::new(),
    }
}

/// The wrong name and the right ones, in serde's "unknown field `x`, expected one of `a`, `b`".
/// `kind` is `field` or `variant`.
pub(crate) fn unknown_name<'a>(message: &'a str, kind: &str) -> Option<(&'a str, Vec<&'a str>)> {
    let (_, rest) = message.split_once(&format!("unknown {kind} `"))?;
    let (wrong, choices) = rest.rsplit_once("`, expected ")?;
    Some((wrong, choices.split('`').skip(1).step_by(2).collect()))
}

/// Advice on a key that is none of the known ones, or nothing.
pub(crate) fn key_advice(wrong: &str, known: &[&str]) -> String {
    // A third axis is no misspelling of the other two.
    if wrong.eq_ignore_ascii_case("z") && known.contains(&"plane") {
        return "; a tile is a place on the map, so send the eastward axis as `x` and the northward one as `y`, \
                leave the height out, and use `plane` for floors and worlds that chat does not cross"
            .into();
    }
    suggestion(wrong, known.iter().copied())
}

/// Serde's message, with the likeliest name in place of its list of them all.
pub fn with_suggestion(message: &str) -> String {
    let unknown = unknown_name(message, "field").or_else(|| unknown_name(message, "variant"));
    let hint = unknown
        .map(|(wrong, choices)| key_advice(wrong, &choices))
        .unwrap_or_default();
    match message.rsplit_once(", expected ") {
        Some((start, _)) if !hint.is_empty() => format!("{start}{hint}"),
        _ => message.into(),
    }
}
