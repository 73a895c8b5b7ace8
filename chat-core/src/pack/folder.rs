//! Walks a pack's folder.

use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::MAX_FOLDER_ENTRIES;
use super::sheet_names::kind_unless_toml;

/// Returns every entry that is not hidden, following symbolic links, sorted by name.
pub(super) fn walk(folder: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let visible = entries
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path()));
    // Errors on hidden paths are ignored. Emacs locks a file with a hidden broken link, which gives an error
    // before `filter_entry` sees it.
    visible.filter(|entry| match entry {
        Err(error) => error.depth() == 0 || !error.path().is_some_and(is_hidden),
        Ok(_) => true,
    })
}

pub(super) fn is_content(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        || kind_unless_toml(path).is_some()
}

/// Returns a hash that changes whenever a folder's content files do, including changes behind links and a
/// swap of the whole folder. It is only comparable within one process.
pub fn fingerprint(folder: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    for entry in walk(folder).take(MAX_FOLDER_ENTRIES) {
        match entry {
            Ok(entry) if is_content(entry.path()) => {
                entry.path().hash(&mut hasher);
                let file = entry.metadata().ok();
                let version = file.map(|file| (file.len(), file.modified().ok(), identity(&file)));
                version.hash(&mut hasher);
            }
            Ok(_) => {}
            Err(error) => error.path().hash(&mut hasher),
        }
    }
    hasher.finish()
}

/// Tells apart two files with the same length and modification time, which deployments can produce.
#[cfg(unix)]
fn identity(file: &Metadata) -> impl Hash + use<> {
    use std::os::unix::fs::MetadataExt;
    (file.ino(), file.ctime(), file.ctime_nsec())
}

#[cfg(not(unix))]
fn identity(file: &Metadata) -> impl Hash + use<> {
    file.created().ok()
}

fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
}
