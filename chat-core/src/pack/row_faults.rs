//! Keeps the report on a file of many rows short.

use std::fmt::Display;

use super::{Fault, Origin, Severity};

/// A file that was saved wrongly has a fault in every row.
const MAX_SHOWN_COUNT: usize = 20;

/// The rows of one file that are left out. They fail `check`, but a half-finished file still loads.
#[derive(Default)]
pub(crate) struct RowFaults {
    shown: Vec<(Origin, String)>,
    /// The first that is not shown, and how many are not.
    rest: Option<(Origin, usize)>,
}

impl RowFaults {
    pub fn add(&mut self, origin: Origin, cause: impl Display) {
        if self.shown.len() < MAX_SHOWN_COUNT {
            self.shown.push((origin, cause.to_string()));
        } else {
            self.rest.get_or_insert((origin, 0)).1 += 1;
        }
    }

    /// Whether no row is left out.
    pub fn is_empty(&self) -> bool {
        self.shown.is_empty()
    }

    /// A file with no good row was saved wrongly. That is an error, so that a running service keeps what it has.
    pub fn into_faults(self, has_good_row: bool) -> impl Iterator<Item = Fault> {
        let severity = if has_good_row {
            Severity::Mistake
        } else {
            Severity::Error
        };
        let rest = self.rest.map(|(origin, count)| {
            let message = format!("{count} more fault(s) are not shown, starting with this line's");
            (origin, message)
        });
        let all = self.shown.into_iter().chain(rest);
        all.map(move |(origin, cause)| origin.fault(severity, cause))
    }
}
