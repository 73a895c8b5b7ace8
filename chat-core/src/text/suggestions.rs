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
