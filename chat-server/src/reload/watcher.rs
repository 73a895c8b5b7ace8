//! Notices changes to the packs' files.
//!
//! It polls, because the operating system's notifications follow the folder that was there at the start, and
//! so miss a folder that is replaced or a link that is switched.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use botchat_core::tooling::fingerprint;

const INTERVAL: Duration = Duration::from_millis(150);
/// The watcher rests at least this many times as long as its last scan took, which matters for very large
/// packs.
const REST_FACTOR: u32 = 50;

/// A running watch on the packs' folders. Dropping it ends the watch.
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
