//! `botchat check`: every fault at once, then the conversation tests.

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use botchat_core::{Fault, Severity, run_conversation_tests};

use crate::progress;
use crate::setup::Setup;

#[derive(clap::Args)]
pub struct Args {
    /// Print this NPC's dialogue as a Mermaid diagram instead
    #[arg(long, value_name = "NPC")]
    graph: Option<String>,
}

pub fn run(args: &Args, setup: &Setup) -> Result<()> {
    if let Some(npc) = &args.graph {
        let content = setup.content()?;
        let hint = botchat_core::suggestion(npc, content.npcs().map(|(id, _)| id));
        let graph =
            content.dialogue_graph(npc).with_context(|| format!("no pack has the NPC `{npc}`{hint}"))?;
        return Ok(writeln!(io::stdout(), "{graph}")?);
    }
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
