//! Adds and removes examples in one file of the owner's pack, and leaves the rest of it as it was.

use std::io::{self, Write};
use std::path::Path;

use toml_edit::{Array, DocumentMut, Item, Value};

const HEADER: &str = "# Lines taught in the playground. Edit them as you like.\n";

/// The file's text with an example added, or with its last copy removed.
pub(super) fn edited(
    text: Option<&str>,
    intent: &str,
    example: &str,
    is_added: bool,
) -> Result<String, String> {
    let before = text.unwrap_or_default();
    let mut document: DocumentMut = before
        .parse()
        .map_err(|error: toml_edit::TomlError| error.message().to_owned())?;
    let table = document
        .entry(intent)
        .or_insert(toml_edit::table())
        .as_table_like_mut();
    let examples = table.and_then(|table| {
        table
            .entry("examples")
            .or_insert(Item::Value(new_list().into()))
            .as_array_mut()
    });
    let examples =
        examples.ok_or_else(|| format!("`{intent}` is not a table with a list of `examples`"))?;
    if is_added {
        // What stands after the last comma, such as a comment, belongs before the new line.
        let trailing = examples.trailing().as_str().unwrap_or_default().to_owned();
        let is_column = trailing.contains('\n');
        let prefix = if is_column {
            format!("{}\n    ", trailing.trim_end())
        } else {
            " ".repeat(usize::from(!examples.is_empty()))
        };
        examples.push_formatted(Value::from(example).decorated(prefix, ""));
        examples.set_trailing(if is_column { "\n" } else { &trailing });
        examples.set_trailing_comma(is_column);
    } else {
        let last = examples
            .iter()
            .enumerate()
            .filter(|(_, value)| value.as_str() == Some(example))
            .last();
        let removed = examples.remove(
            last.map(|(index, _)| index)
                .ok_or("that line is no longer in the file")?,
        );
        let prefix = removed
            .decor()
            .prefix()
            .and_then(|prefix| prefix.as_str())
            .unwrap_or_default()
            .trim_end();
        examples.set_trailing(format!(
            "{prefix}{}",
            examples.trailing().as_str().unwrap_or_default()
        ));
    }
    let after = if text.is_some() {
        document.to_string()
    } else {
        format!("{HEADER}{document}")
    };
    Ok(if before.contains("\r\n") {
        after.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        after
    })
}

/// Replaces the file in one step. A link is replaced, not followed, so nothing outside the pack is written.
pub(super) fn save(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(path.metadata().map_or(
        std::os::unix::fs::PermissionsExt::from_mode(0o644),
        |file| file.permissions(),
    ));
    let mut file = builder.tempfile_in(folder)?;
    file.write_all(text.as_bytes())?;
    Ok(file.persist(path).map(drop)?)
}

fn new_list() -> Array {
    let mut list = Array::new();
    list.set_trailing("\n");
    list
}
