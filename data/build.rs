//! Lists the pack files, so that a new one is built in without editing any Rust.

use std::{env, error::Error, fmt::Write, fs, path::Path};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    let root = env::var("CARGO_MANIFEST_DIR")?;
    let mut code = String::from("&[");
    for pack in ["base", "runescape", "demo"] {
        println!("cargo::rerun-if-changed={pack}");
        for entry in WalkDir::new(Path::new(&root).join(pack)).sort_by_file_name() {
            let path = entry?.into_path();
            if path
                .extension()
                .is_some_and(|extension| extension == "toml")
            {
                let name = path
                    .strip_prefix(&root)?
                    .to_string_lossy()
                    .replace('\\', "/");
                write!(code, "({name:?}, include_str!({path:?})),")?;
            }
        }
    }
    fs::write(
        Path::new(&env::var("OUT_DIR")?).join("files.rs"),
        code + "]",
    )?;
    Ok(())
}
