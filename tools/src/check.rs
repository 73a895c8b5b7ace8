//! `botchat check`: every fault at once, then the conversation tests.

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::{Result, ensure};
use botchat_core::{Fault, Severity, run_conversation_tests};

use crate::progress;
use crate::setup::Setup;

pub fn run(setup: &Setup) -> Result<()> {
    let packs = setup.packs()?;
    let build = |count: usize| setup.builder(&packs[..count]).build_with_progress(&mut progress::training());
    let (mut faults, mut test_count) = (Vec::<Fault>::new(), 0);
    match build(packs.len()) {
        Err(found) => faults.extend_from_slice(found.as_slice()),
        Ok(content) => {
            faults.extend_from_slice(content.warnings());
            // A pack's tests are about the packs up to it.
            let whole = Arc::new(content);
            let earlier = (1..packs.len()).filter(|count| packs[count - 1].has_conversations());
            for content in earlier.map(|count| build(count).map(Arc::new)).chain([Ok(whole)]) {
                match content.map(|content| run_conversation_tests(&content)) {
                    Ok(results) => {
                        test_count += results.test_count;
                        faults.extend(results.failures);
                    }
                    Err(found) => faults.extend_from_slice(found.as_slice()),
                }
            }
        }
    }

    let mut out = io::stdout().lock();
    faults.iter().try_for_each(|fault| writeln!(out, "{fault}"))?;
    let warning_count = faults.iter().filter(|fault| fault.severity == Severity::Warning).count();
    ensure!(
        faults.len() == warning_count,
        "{} fault(s) and {warning_count} warning(s)",
        faults.len() - warning_count
    );
    let pack_count = packs.len();
    Ok(writeln!(
        out,
        "{pack_count} pack(s) checked: no faults, {warning_count} warning(s), {test_count} conversation test(s) passed"
    )?)
}
