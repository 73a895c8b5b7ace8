//! botchat beside the `fasttext` crate, on one thread: `cargo bench --bench compare -- [DATA] [SECTION...]`.
//!
//! DATA is the absolute path of a folder with `clinc150/` and `banking77/`; without it, only the built-in
//! packs are measured. The sections are `classifiers`, `start` and `ticks`, and all run unless some are
//! named.

mod classifiers;
mod peer;
#[path = "../shared/mod.rs"]
mod shared;
mod ticks;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const SECTIONS: [&str; 3] = ["classifiers", "start", "ticks"];

fn main() {
    let arguments: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"))
        .collect();
    let (named, folders): (Vec<_>, Vec<_>) = arguments
        .iter()
        .partition(|argument| SECTIONS.contains(&argument.as_str()));
    let is_wanted = |section: &str| named.is_empty() || named.iter().any(|name| *name == section);
    if is_wanted("classifiers") {
        classifiers::run(folders.first().map(Path::new));
    }
    if is_wanted("start") {
        start();
    }
    if is_wanted("ticks") {
        ticks::run();
    }
}

/// The whole process, from its launch until it exits having read no input.
fn start() {
    let file = shared::builtin()
        .build()
        .unwrap()
        .model_file()
        .unwrap()
        .to_owned();
    let mut command = Command::new(env!("CARGO_BIN_EXE_botchat"));
    command
        .args(["console", "--model-cache"])
        .arg(file.parent().unwrap())
        .stdin(Stdio::null());
    let mut times: Vec<_> = (0..21)
        .map(|_| seconds(|| assert!(command.status().unwrap().success())).1)
        .collect();
    let size = file.metadata().unwrap().len() as f64 / 1e6;
    println!(
        "\nStart with a cached model: {:.1} ms; model file {size:.2} MB",
        percentile(&mut times, 0.5) * 1e3
    );
}

fn seconds<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn percentile(values: &mut [f64], share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}
