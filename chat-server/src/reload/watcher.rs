//! Notices changes to the packs' files.

use std::path::PathBuf;

use botchat_core::tooling::is_answer_sheet;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

/// Calls `on_change` for as long as the watcher is kept.
pub(super) fn start(
    folders: &[PathBuf],
    on_change: impl Fn() + Send + 'static,
) -> Option<RecommendedWatcher> {
    if folders.is_empty() {
        return None;
    }
    let started = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| matters(&event)) {
            on_change();
        }
    });
    let watching = started.and_then(|mut watcher| {
        for folder in folders {
            watcher.watch(folder, RecursiveMode::Recursive)?;
        }
        Ok(watcher)
    });
    watching
        .inspect_err(
            |error| tracing::warn!(%error, "cannot watch the packs; reload them by request"),
        )
        .ok()
}

/// Reading the packs is an event too, and a store or a log may be in the same folder.
fn matters(event: &Event) -> bool {
    let may_be_content = |path: &PathBuf| {
        path.extension()
            .is_none_or(|extension| extension.eq_ignore_ascii_case("toml"))
            || is_answer_sheet(path)
    };
    !event.kind.is_access() && event.paths.iter().any(may_be_content)
}
