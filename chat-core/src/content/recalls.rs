//! Finds the notes, flags, clues and cases that a text reads, but that nothing ever sets.

use std::cell::RefCell;
use std::collections::BTreeSet;

use smol_str::SmolStr;

use crate::pack::{Fault, Origin, Severity};
use crate::rules::Store;
use crate::text::suggestion;

/// Gathers names from every compile step, since a later step may set what an earlier one reads.
#[derive(Default)]
pub(super) struct Recalls {
    read: RefCell<Vec<(Store, SmolStr, Origin)>>,
    set: RefCell<BTreeSet<(Store, SmolStr)>>,
}

impl Recalls {
    pub fn note_read<'n>(&self, names: impl Iterator<Item = (Store, &'n SmolStr)>, at: &Origin) {
        let reads = names.map(|(store, name)| (store, name.clone(), at.clone()));
        self.read.borrow_mut().extend(reads);
    }

    pub fn note_set<'n>(&self, store: Store, names: impl Iterator<Item = &'n SmolStr>) {
        let names = names.map(|name| (store, name.clone()));
        self.set.borrow_mut().extend(names);
    }

    pub fn check(&self, faults: &mut Vec<Fault>) {
        let set = self.set.borrow();
        for (store, name, origin) in self.read.take() {
            if !set.contains(&(store, name.clone())) {
                let known = set.iter().filter(|(other, _)| *other == store);
                let hint = suggestion(&name, known.map(|(_, name)| name.as_str()));
                faults.push(origin.fault(Severity::Mistake, never_set(store, &name) + &hint));
            }
        }
    }
}

fn never_set(store: Store, name: &str) -> String {
    match store {
        Store::Notes => format!("`memory.{name}` is never set, as no rule has it in `remember`"),
        Store::Flags => {
            format!("flag `{name}` is never set; if the game sets it, add it to [host] flags")
        }
        Store::Clues => format!(
            "clue `{name}` is never revealed; if the game reveals it, add it to [host] clues"
        ),
        Store::Cases => format!("unknown case `{name}`"),
    }
}
