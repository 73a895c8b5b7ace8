//! What `botchat check` does: finds every fault in the packs, and plays their conversation tests.

mod conversations;
mod expectations;
mod facts;

use std::sync::Arc;

use crate::content::{Content, ContentBuilder};
use crate::message::settings::Settings;
use crate::pack::{Fault, Severity};

/// What came of [`ContentBuilder::check`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct CheckReport {
    /// How many conversation tests were played.
    pub test_count: usize,
    /// Every fault and warning, then each test that failed, at the step that failed.
    pub faults: Vec<Fault>,
}

impl CheckReport {
    /// Whether there is nothing worse than a warning.
    pub fn has_passed(&self) -> bool {
        self.faults
            .iter()
            .all(|fault| fault.severity == Severity::Warning)
    }

    fn play_tests(&mut self, content: Content, builder: &ContentBuilder, settings: &Settings) {
        let settings = if builder.ends_with_builtin_pack() {
            &Settings::default()
        } else {
            settings
        };
        self.test_count += content.scenes.tests.len();
        self.faults
            .extend(conversations::failures(&Arc::new(content), settings));
    }
}

impl ContentBuilder {
    /// Finds every fault, and plays each pack's conversation tests with that pack and those before it. The
    /// tests of your own packs start with `settings`, and only the last pack's tests run with your Rust
    /// handlers.
    pub fn check(&self, settings: &Settings) -> CheckReport {
        let whole = match self.build() {
            Ok(content) => content,
            Err(faults) => {
                return CheckReport {
                    test_count: 0,
                    faults: faults.0,
                };
            }
        };
        let mut report = CheckReport {
            test_count: 0,
            faults: whole.warnings().to_vec(),
        };
        report.faults.extend(facts::never_said(&whole, settings));
        for earlier in self.earlier_tested_stacks() {
            match earlier.build() {
                Ok(content) => report.play_tests(content, &earlier, settings),
                Err(faults) => report.faults.extend(faults.0),
            }
        }
        report.play_tests(whole, self, settings);
        report
    }
}
