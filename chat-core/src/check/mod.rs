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

    fn play_tests(
        &mut self,
        content: &Arc<Content>,
        builder: &ContentBuilder,
        settings: &Settings,
    ) {
        let defaults = Settings::default();
        let is_builtin = builder.ends_with_builtin_pack();
        let settings = if is_builtin { &defaults } else { settings };
        self.test_count += content.scenes.tests.len();
        self.faults
            .extend(conversations::failures(content, settings));
    }
}

impl ContentBuilder {
    /// Finds every fault, and plays each pack's conversation tests with that pack and those before it. The
    /// tests of your own packs start with `settings`, and only the last pack's tests run with your Rust
    /// handlers.
    pub fn check(&self, settings: &Settings) -> CheckReport {
        match self.build() {
            Ok(whole) => self.check_stacks(&whole.into(), settings, |_| true),
            Err(faults) => CheckReport {
                test_count: 0,
                faults: faults.0,
            },
        }
    }

    /// Like [`check`](Self::check), for content that this builder has built. It skips the tests of the
    /// built-in packs, which nothing of an owner's can change.
    #[doc(hidden)]
    pub fn check_built(&self, whole: &Arc<Content>, settings: &Settings) -> CheckReport {
        self.check_stacks(whole, settings, |stack| !stack.ends_with_builtin_pack())
    }

    fn check_stacks(
        &self,
        whole: &Arc<Content>,
        settings: &Settings,
        is_tested: fn(&Self) -> bool,
    ) -> CheckReport {
        let mut report = CheckReport {
            test_count: 0,
            faults: whole.warnings().to_vec(),
        };
        report.faults.extend(facts::never_said(whole, settings));
        for earlier in self.earlier_tested_stacks().filter(is_tested) {
            match earlier.build() {
                Ok(content) => report.play_tests(&content.into(), &earlier, settings),
                Err(faults) => report.faults.extend(faults.0),
            }
        }
        if is_tested(self) {
            report.play_tests(whole, self, settings);
        }
        report
    }
}
