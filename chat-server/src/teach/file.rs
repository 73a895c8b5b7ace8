//! The lessons file or the answers file, on disk.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use botchat_core::tooling::read_text;

use super::TeachError;

/// The first line of a new file. A file that is left with nothing else in it is deleted.
const HEADER: &str = "# Lines taught in the playground. Edit them as you like.\n";

/// The file as it was found.
pub(super) struct TaughtFile {
    path: PathBuf,
    pub text: String,
    /// The file's first three bytes, which are enough to hold a byte-order mark.
    first_bytes: Vec<u8>,
}

impl TaughtFile {
    pub fn open(path: PathBuf) -> Result<Self, TeachError> {
        let mut text = HEADER.into();
        let mut first_bytes = Vec::new();
        if path.exists() {
            text = read_text(&path)?;
            let file = std::fs::File::open(&path)?;
            file.take(3).read_to_end(&mut first_bytes)?;
        }
        Ok(Self {
            path,
            text,
            first_bytes,
        })
    }

    /// Replaces the file atomically. A symbolic link is replaced rather than followed, so nothing outside the
    /// pack is written.
    pub fn save(&self, text: &str) -> io::Result<()> {
        if text == HEADER {
            return std::fs::remove_file(&self.path);
        }
        let folder = self.path.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(self.path.metadata().map_or(
            std::os::unix::fs::PermissionsExt::from_mode(0o644),
            |file| file.permissions(),
        ));
        let mut file = builder.tempfile_in(folder)?;
        file.write_all(&self.encoded_as_before(text))?;
        Ok(file.persist(&self.path).map(drop)?)
    }

    fn encoded_as_before(&self, text: &str) -> Vec<u8> {
        let marked = format!("\u{feff}{text}");
        match self.first_bytes[..] {
            [0xef, 0xbb, 0xbf] => marked.into(),
            [0xff, 0xfe, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            [0xfe, 0xff, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into(),
        }
    }
}
