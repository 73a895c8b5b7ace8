//! Notices changes to the packs' files.
//!
//! It looks rather than listens: the system's notices follow the folder that was there at the start, and so
//! miss a folder that is replaced and a link that is switched.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use botchat_core::tooling::fingerprint;

const INTERVAL: Duration = Duration::from_millis(150);
/// With very large packs, it waits this many times as long as a look took.
const REST_FACTOR: u32 = 50;

/// Dropping it ends the watch.
pub(super) struct Watcher {
    _stop: mpsc::Sender<()>,
}

/// Calls `on_change` for every change from now on.
pub(super) fn start(folders: Vec<PathBuf>, on_change: impl Fn() + Send + 'static) -> Watcher {
    let (stop, stopped) = mpsc::channel();
    let look = move || -> Vec<u64> { folders.iter().map(|folder| fingerprint(folder)).collect() };
    let mut last = look();
    std::thread::spawn(move || {
        let mut rest = INTERVAL;
        while !last.is_empty() && stopped.recv_timeout(rest) == Err(RecvTimeoutError::Timeout) {
            let start = Instant::now();
            let now = look();
            rest = INTERVAL.max(start.elapsed() * REST_FACTOR);
            if now != last {
                last = now;
                on_change();
            }
        }
    });
    Watcher { _stop: stop }
}
