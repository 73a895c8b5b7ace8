//! The built-in content packs of botchat, compiled in so that an installed binary has them.

/// Every file as its path and text, sorted by path within each pack. A path starts with its
/// pack's name: `base/`, `runescape/` or `demo/`.
pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
