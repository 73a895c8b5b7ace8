//! Hashes the code that reads examples, so that a cached digest of them is not used by other code.

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    let mut hasher = DefaultHasher::new();
    for folder in ["src/content", "src/language", "src/pack", "src/text"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() {
                hasher.write(&std::fs::read(path)?);
            }
        }
    }
    println!(
        "cargo::rustc-env=BOTCHAT_SOURCE_HASH={:016x}",
        hasher.finish()
    );
    Ok(())
}
