//! A progress bar, which shows only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Returns a callback that takes the number of training passes done and their total. Nothing is drawn until
/// it is called.
pub fn training() -> impl FnMut(usize, usize) {
    let style = ProgressStyle::with_template("Training {wide_bar} {percent}%")
        .unwrap_or(ProgressStyle::default_bar());
    let bar = ProgressBar::no_length()
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    move |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
}
