//! `botchat check`: every fault at once, then the conversation tests, then the language model.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use botchat_core::Severity;
use botchat_core::tooling::suggestion;

use crate::setup::Setup;
use crate::trial;

#[derive(clap::Args)]
pub struct Args {
    /// Packs to check, as with --pack
    #[arg(value_name = "DIR")]
    pub folders: Vec<PathBuf>,
    /// Print this NPC's dialogue as a Mermaid diagram instead
    #[arg(long, value_name = "NPC")]
    graph: Option<String>,
}

pub fn run(args: &Args, setup: &Setup) -> Result<()> {
    if let Some(npc) = &args.graph {
        let content = setup.content()?;
        let hint = suggestion(npc, content.npcs().map(|(id, _)| id));
        let graph = content
            .dialogue_graph(npc)
            .with_context(|| format!("no pack has the NPC `{npc}`{hint}"))?;
        return Ok(writeln!(io::stdout(), "{graph}")?);
    }
    if setup.folders.is_empty() {
        eprintln!("Checking only the built-in packs; add yours with --pack DIR.");
    } else if let Some(note) = setup.note_on_foundations() {
        eprintln!("{note}");
    }
    let packs = setup.packs()?;
    let report = setup.builder(&packs).check(&setup.settings);
    let mut out = io::stdout().lock();
    for fault in &report.faults {
        writeln!(out, "{fault}")?;
    }
    let warning_count = report
        .faults
        .iter()
        .filter(|fault| fault.severity == Severity::Warning)
        .count();
    let fault_count = report.faults.len() - warning_count;
    ensure!(
        report.has_passed(),
        "{fault_count} fault(s) and {warning_count} warning(s)"
    );
    let passed = format!("{} conversation test(s) passed", report.test_count);
    writeln!(
        out,
        "{} pack(s) checked: no faults, {warning_count} warning(s), {passed}",
        packs.len()
    )?;
    if setup.settings.has_llm() {
        trial::run(setup, &mut out)?;
    }
    Ok(())
}
