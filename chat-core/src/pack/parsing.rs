//! Parses TOML files, on a second thread where that helps.

use std::sync::mpsc;
use std::thread;

use toml::Spanned;
use toml::de::{DeTable, Error};

use super::PackFile;

/// With less text than this, starting a thread costs more than it saves.
const MIN_BYTES_FOR_THREAD: usize = 50_000;
/// A parsed file is many times the size of its text, so only a few may wait.
const MAX_WAITING_COUNT: usize = 4;

pub(crate) struct Parsed<'a> {
    pub(super) file: &'a PackFile,
    pub(super) table: Spanned<DeTable<'a>>,
    pub(super) errors: Vec<Error>,
}

impl<'a> Parsed<'a> {
    pub fn new(file: &'a PackFile) -> Self {
        let (table, errors) = DeTable::parse_recoverable(&file.text);
        Self {
            file,
            table,
            errors,
        }
    }
}

/// Gives `work` the files in order. While it deals with one, the next are being parsed.
pub(crate) fn parse_ahead<'a>(
    files: &[&'a PackFile],
    work: impl FnOnce(&mut dyn Iterator<Item = Parsed<'a>>),
) {
    let mut one_by_one = files.iter().copied().map(Parsed::new);
    if files.iter().map(|file| file.text.len()).sum::<usize>() < MIN_BYTES_FOR_THREAD {
        return work(&mut one_by_one);
    }
    thread::scope(|scope| {
        let (sender, parsed) = mpsc::sync_channel(MAX_WAITING_COUNT);
        let mut ahead = one_by_one.clone();
        let parse_all = move || ahead.all(|file| sender.send(file).is_ok());
        match thread::Builder::new().spawn_scoped(scope, parse_all) {
            Ok(_) => work(&mut parsed.into_iter()),
            Err(_) => work(&mut one_by_one),
        }
    });
}
