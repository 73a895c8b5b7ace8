//! Runs slow work on the packs without harm to the worlds.

use std::panic::{AssertUnwindSafe, catch_unwind};

pub(super) fn spawn_in_background(work: impl FnOnce() + Send + 'static) {
    std::thread::spawn(move || {
        // Lowers this thread's priority, so that it does not delay ticks. Only on Linux does `nice` apply to a
        // single thread.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(19);
        work();
    });
}

/// Turns a panic into a message, so that the next job still runs. A panic leaves nothing half changed, as
/// each job starts afresh.
pub(super) fn catch_panic<T>(job: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(job)).map_err(|panic| {
        let cause = (panic.downcast_ref::<&str>().copied())
            .or(panic.downcast_ref::<String>().map(String::as_str))
            .unwrap_or("no message");
        format!("the reload panicked, which is a bug: {cause}")
    })
}
