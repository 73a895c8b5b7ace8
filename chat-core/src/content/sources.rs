//! Hands each compile step the files of its kind, and gathers the faults that they find.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::answers::{self, Shorthand};
use super::table_knowledge::Columns;
use crate::message::settings::Settings;
use crate::pack::manifest::Manifest;
use crate::pack::{Entry, FILE_KINDS, Fault, Faults, Pack, PackFile, Reader, Severity};
use crate::text::{SuggestionLimit, suggestion};

pub(super) struct Sources<'a> {
    packs: &'a [Pack],
    answers: Vec<Shorthand>,
    /// The default settings, as the packs change them.
    pub settings: Settings,
    /// What the tables of entities hold for the knowledge tables, which are compiled later.
    pub columns: Vec<Columns>,
    pub faults: Vec<Fault>,
    _suggestion_limit: SuggestionLimit,
}

impl<'a> Sources<'a> {
    /// Checks that the packs are of a format that we read.
    pub fn open(packs: &'a [Pack]) -> Self {
        let mut faults = Vec::new();
        let mut sources = Self {
            _suggestion_limit: SuggestionLimit::start(),
            packs,
            answers: answers::read(packs, &mut faults),
            settings: Manifest::read(packs, &mut faults).settings,
            columns: Vec::new(),
            faults,
        };
        for pack in packs {
            for file in pack
                .files
                .iter()
                .filter(|file| !FILE_KINDS.contains(&file.kind.as_str()))
            {
                let hint = suggestion(&file.kind, FILE_KINDS);
                let severity = if hint.is_empty() {
                    Severity::Warning
                } else {
                    Severity::Mistake
                };
                let message =
                    format!("not read, as its name does not end like `.intents.toml`{hint}");
                sources
                    .faults
                    .push(Fault::in_file(&file.path, message).with_severity(severity));
            }
            for path in &pack.misnamed {
                let fault = Fault::in_file(path, "not read, as its name does not end in `.toml`");
                sources.faults.push(fault.with_severity(Severity::Mistake));
            }
            if pack.files.is_empty() {
                let fault = Fault::in_file(pack.name(), "the pack has no content files");
                sources.faults.push(fault.with_severity(Severity::Warning));
            }
        }
        sources
    }

    /// Whether it is a built-in pack with an owner's above it, who cannot edit it.
    pub fn is_out_of_reach(&self, pack: usize) -> bool {
        self.packs[pack].is_builtin && self.packs.iter().any(|pack| !pack.is_builtin)
    }

    pub fn is_builtin(&self, pack: usize) -> bool {
        self.packs[pack].is_builtin
    }

    pub fn has_builtin(&self, name: &str) -> bool {
        let mut packs = self.packs.iter();
        packs.any(|pack| pack.is_builtin && pack.name() == name)
    }

    /// The answers of each entry of the answer files as one text, by the entry's intent.
    pub fn answer_texts(&self) -> BTreeMap<SmolStr, String> {
        self.answers
            .iter()
            .filter_map(Shorthand::answer_text)
            .collect()
    }

    pub fn pack_count(&self) -> usize {
        self.packs.len()
    }

    /// The files of a kind that are not TOML, each with its pack's index.
    pub fn sheets(&self, kind: &'a str) -> impl Iterator<Item = (usize, &'a PackFile)> + use<'a> {
        let packs = self.packs.iter().enumerate();
        let files =
            packs.flat_map(|(index, pack)| pack.files.iter().map(move |file| (index, file)));
        files.filter(move |(_, file)| file.kind == kind && !file.is_toml())
    }

    /// Visits every top-level entry of every TOML file of a kind, with its pack's index, in order. A pack's
    /// answers come first, as the intents and rules that they are short for.
    pub fn each_entry(
        &mut self,
        kind: &str,
        mut visit: impl for<'r> FnMut(usize, &mut Reader<'r>, Entry<'r>),
    ) {
        for (index, pack) in self.packs.iter().enumerate() {
            for answer in self.answers.iter().filter(|answer| answer.pack == index) {
                if let Some(entry) = answer.table_for(kind) {
                    let mut reader = Reader::new(answer.lines.clone(), &mut self.faults);
                    visit(index, &mut reader, entry);
                }
            }
            let files = pack.files.iter();
            for file in files.filter(|file| file.kind == kind && file.is_toml()) {
                let (mut reader, entries) = Reader::open(file, &mut self.faults);
                for entry in entries {
                    visit(index, &mut reader, entry);
                }
            }
        }
    }

    /// The warnings, unless there is an error.
    pub fn finish(mut self) -> Result<Vec<Fault>, Faults> {
        self.faults.sort();
        self.faults.dedup();
        let has_error = self
            .faults
            .iter()
            .any(|fault| fault.severity == Severity::Error);
        if has_error {
            Err(Faults(self.faults))
        } else {
            Ok(self.faults)
        }
    }
}
