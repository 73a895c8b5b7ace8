//! Packs as text: finding their files and parsing them. The `content` module gives the text its meaning.

pub(crate) mod answer_lists;
pub(crate) mod answers;
pub(crate) mod cells;
pub(crate) mod entity_table;
mod fault;
pub(crate) mod files;
mod folder;
mod headings;
pub(crate) mod manifest;
mod markdown;
pub(crate) mod npc_files;
mod reader;
mod row_faults;
mod rows;
pub(crate) mod sheet;
mod sheet_names;

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub(crate) use fault::Origin;
pub use fault::{Fault, Faults, Severity};
pub use folder::fingerprint;
use folder::{is_content, walk};
pub(crate) use reader::{Entry, Lines, Reader};
pub(crate) use row_faults::RowFaults;
pub(crate) use rows::with_unix_line_ends;
use sheet_names::kind_unless_toml;

const MAX_FILE_BYTES: u64 = 32 << 20;
const MAX_PACK_BYTES: usize = 128 << 20;
const MAX_FOLDER_ENTRIES: usize = 100_000;

pub(crate) const FILE_KINDS: [&str; 17] = [
    "pack",
    "answers",
    "intents",
    "forms",
    "feelings",
    "themes",
    "words",
    "entities",
    "knowledge",
    "self",
    "replies",
    "chatter",
    "brief",
    "phrases",
    "npcs",
    "aims",
    "conversations",
];

/// A folder of content files.
#[derive(Debug, Clone)]
pub struct Pack {
    name: String,
    pub(crate) is_builtin: bool,
    pub(crate) files: Vec<PackFile>,
    /// Files that were surely meant to be read, such as `pets.intents.toml.txt`.
    pub(crate) misnamed: Vec<String>,
    /// Files that may have been meant to be read, such as `faq.csv`, each with advice.
    possible_sheets: Vec<(String, &'static str)>,
}

#[derive(Debug, Clone)]
pub(crate) struct PackFile {
    pub path: Arc<str>,
    /// `intents` for `pets.intents.toml`, and `pack` for `pack.toml`.
    pub kind: String,
    pub text: Cow<'static, str>,
}

impl PackFile {
    fn new(path: &str, text: Cow<'static, str>) -> Self {
        let name = path.to_lowercase();
        let kind = name
            .trim_end_matches(".toml")
            .rsplit(['.', '/', '\\'])
            .next()
            .unwrap_or_default();
        Self {
            path: path.into(),
            kind: kind_unless_toml(Path::new(path)).unwrap_or(kind).into(),
            text,
        }
    }

    pub fn is_toml(&self) -> bool {
        kind_unless_toml(Path::new(&*self.path)).is_none()
    }
}

impl Pack {
    /// An empty pack, to fill with [`with_file`](Self::with_file).
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            is_builtin: false,
            files: Vec::new(),
            misnamed: Vec::new(),
            possible_sheets: Vec::new(),
        }
    }

    /// Leaves out the files in a folder, to see what replacing them would give.
    #[doc(hidden)]
    pub fn without_folder(mut self, folder: &Path) -> Self {
        self.files
            .retain(|file| !Path::new(&*file.path).starts_with(folder));
        self
    }

    /// Adds a file, among the others in the order of their paths. Its suffix, such as `.intents.toml`,
    /// says what it holds.
    pub fn with_file(mut self, path: &str, text: impl Into<String>) -> Self {
        let index = self
            .files
            .partition_point(|file| Path::new(&*file.path) <= Path::new(path));
        self.files
            .insert(index, PackFile::new(path, Cow::Owned(text.into())));
        self
    }

    pub(crate) fn with_file_as(mut self, kind: &str, path: &str, text: String) -> Self {
        self.files.push(PackFile {
            kind: kind.into(),
            ..PackFile::new(path, text.into())
        });
        self
    }

    /// The built-in pack `base`, `runescape` or `demo`.
    pub fn builtin(name: &str) -> Result<Self, Faults> {
        let files = botchat_data::FILES
            .iter()
            .filter(|(path, _)| path.split('/').next() == Some(name));
        let files: Vec<_> = files
            .map(|&(path, text)| PackFile::new(path, text.into()))
            .collect();
        if files.is_empty() {
            return Err(Fault::in_file(
                name,
                "there is no such built-in pack; try base, runescape or demo",
            )
            .into());
        }
        Ok(Self {
            name: name.into(),
            is_builtin: true,
            files,
            misnamed: Vec::new(),
            possible_sheets: Vec::new(),
        })
    }

    /// Reads every content file in a folder, at any depth, except hidden ones.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Faults> {
        let folder = folder.as_ref();
        let mut pack = Self::new(folder.display().to_string());
        if !folder.is_dir() {
            return Err(Fault::in_file(&pack.name, "there is no such folder").into());
        }
        let mut faults = Vec::new();
        let mut size = 0;
        for (index, entry) in walk(folder).enumerate() {
            if index == MAX_FOLDER_ENTRIES || size > MAX_PACK_BYTES {
                let limit = format!(
                    "a pack holds at most {MAX_FOLDER_ENTRIES} files and {MAX_PACK_BYTES} bytes"
                );
                return Err(Fault::in_file(&pack.name, limit).into());
            }
            match entry {
                Ok(entry) if entry.file_type().is_file() && is_content(entry.path()) => {
                    match read_text(entry.path()) {
                        Ok(text) => {
                            size += text.len();
                            pack = pack.with_file(&entry.path().display().to_string(), text);
                        }
                        Err(fault) => faults.push(fault),
                    }
                }
                Ok(entry) if entry.file_type().is_file() && is_misnamed(entry.path()) => {
                    pack.misnamed.push(entry.path().display().to_string())
                }
                Ok(entry) if entry.file_type().is_file() => {
                    let advice = sheet_names::advice_for(entry.path());
                    let path = entry.path().display().to_string();
                    pack.possible_sheets
                        .extend(advice.map(|advice| (path, advice)));
                }
                Ok(_) => {}
                Err(error) => faults.push(Fault::in_file(&pack.name, error.to_string())),
            }
        }
        if faults.is_empty() {
            Ok(pack)
        } else {
            Err(Faults(faults))
        }
    }

    pub(crate) fn sheet_hints(&self) -> impl Iterator<Item = Fault> {
        let paths = self.possible_sheets.iter();
        paths.filter_map(|(path, advice)| sheet_names::hint(path, advice, &self.files))
    }

    pub(crate) fn has_conversations(&self) -> bool {
        self.files.iter().any(|file| file.kind == "conversations")
    }

    /// The built-in name, or the folder.
    pub fn name(&self) -> &str {
        &self.name
    }
}

fn is_misnamed(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    name.ends_with(".toml.txt")
        || name
            .rsplit_once('.')
            .is_some_and(|(_, suffix)| FILE_KINDS.contains(&suffix))
}

/// Reads a text file of up to 32 MiB, in UTF-8 or, with a byte-order mark, UTF-16.
pub fn read_text(path: &Path) -> Result<String, Fault> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| Fault::in_file(&name, error.to_string()))? as u64 > MAX_FILE_BYTES {
        return Err(Fault::in_file(
            &name,
            format!("the file is over the limit of {MAX_FILE_BYTES} bytes"),
        ));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || text.contains('\0') {
        let line = text
            .lines()
            .position(|line| line.contains(['\u{fffd}', '\0']))
            .unwrap_or(0)
            + 1;
        return Err(Fault::at_line(
            &name,
            line,
            "this is not UTF-8 text; save the file as UTF-8",
        ));
    }
    Ok(text.into_owned())
}
