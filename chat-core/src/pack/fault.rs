//! Faults in authors' files, as values that can be collected and shown.

use std::fmt;
use std::sync::Arc;

use crate::text::excerpt;

/// How much a fault matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing, but nothing is wrong with the packs.
    Warning,
    /// The content loads, but `botchat check` fails.
    Mistake,
    /// The content does not load.
    Error,
}

/// A fault in a file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Fault {
    /// The file's path.
    pub file: String,
    /// The line, from 1; or 0 for the file as a whole.
    pub line: usize,
    /// How much it matters.
    pub severity: Severity,
    /// The cause.
    pub message: String,
}

impl Fault {
    /// An error on one line of a file.
    pub fn at_line(file: &str, line: usize, message: impl AsRef<str>) -> Self {
        Self {
            file: file.into(),
            line,
            severity: Severity::Error,
            message: excerpt(message.as_ref()),
        }
    }

    pub(crate) fn in_file(file: &str, message: impl AsRef<str>) -> Self {
        Self::at_line(file, 0, message)
    }

    pub(crate) fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = match self.severity {
            Severity::Warning => "warning",
            Severity::Mistake => "mistake",
            Severity::Error => "error",
        };
        let origin = Origin {
            file: self.file.as_str().into(),
            line: self.line,
        };
        write!(formatter, "{origin}: {severity}: {}", self.message)
    }
}

impl std::error::Error for Fault {}

/// Every fault that was found, when at least one is an error.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Faults(pub(crate) Vec<Fault>);

impl Faults {
    /// The faults, by file and line.
    pub fn as_slice(&self) -> &[Fault] {
        &self.0
    }
}

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Self {
        Self(vec![fault])
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(
            &self
                .0
                .iter()
                .map(Fault::to_string)
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }
}

impl std::error::Error for Faults {}

/// Where something was written.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Origin {
    pub file: Arc<str>,
    pub line: usize,
}

impl Origin {
    pub fn fault(&self, severity: Severity, message: impl AsRef<str>) -> Fault {
        Fault::at_line(&self.file, self.line, message).with_severity(severity)
    }

    pub fn error(&self, message: impl AsRef<str>) -> Fault {
        self.fault(Severity::Error, message)
    }
}

impl From<&std::panic::Location<'_>> for Origin {
    fn from(caller: &std::panic::Location) -> Self {
        Self {
            file: caller.file().into(),
            line: caller.line() as usize,
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(formatter, "{}", self.file),
            line => write!(formatter, "{}:{line}", self.file),
        }
    }
}
