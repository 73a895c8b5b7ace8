//! One thing that a line names.

use std::ops::Range;

use smol_str::{SmolStr, format_smolstr};

use crate::language::entities::NUMBER;

/// A thing that a line names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tag {
    pub(crate) kind: SmolStr,
    pub(crate) id: SmolStr,
    pub(crate) placeholder: SmolStr,
    pub(crate) tokens: Range<usize>,
    /// The line names it only to set it aside, as in "not mining" and "from Lumbridge".
    pub(crate) is_passed_over: bool,
}

impl Tag {
    /// An entity that a game event names.
    pub(crate) fn unspoken(kind: &str, id: &str) -> Self {
        Self {
            kind: kind.into(),
            id: id.into(),
            placeholder: SmolStr::default(),
            tokens: 0..0,
            is_passed_over: false,
        }
    }

    /// An entity that these tokens stand for, though no pack gives it that name.
    pub(crate) fn over(tokens: Range<usize>, kind: &str, id: &str) -> Self {
        Self {
            placeholder: format_smolstr!("{{{kind}}}"),
            tokens,
            ..Self::unspoken(kind, id)
        }
    }

    /// Whether it is anything but a number.
    pub(crate) fn is_thing(&self) -> bool {
        self.kind != NUMBER
    }

    /// Its type, such as `skill` or `number`.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Its id; for a number, its digits.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its value, if it is a number.
    pub fn number(&self) -> Option<f64> {
        self.id.parse().ok().filter(|_| self.kind == NUMBER)
    }
}
