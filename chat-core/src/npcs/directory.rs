//! Shortlists the NPCs that a typed name could mean, so that a name is not compared with every NPC's.

use std::collections::BTreeSet;

use ahash::AHashMap;
use smol_str::SmolStr;

use super::Npc;
use crate::language::matching::Words;

/// A piece of a name that more NPCs share is looked for in only this many of them.
const MAX_LIST_LENGTH: usize = 200;

/// Each map leads to the positions of NPCs, in file order.
#[derive(Default)]
pub(crate) struct Directory {
    by_name: AHashMap<Words, Vec<usize>>,
    /// By every run of two and of three bytes in a name.
    by_piece: AHashMap<Box<[u8]>, Vec<usize>>,
    /// By each word of a name, as it is and with any one letter left out. Words that are one typo apart
    /// have such a spelling in common.
    by_spelling: AHashMap<SmolStr, Vec<usize>>,
}

impl Directory {
    pub fn new(npcs: &[Npc]) -> Self {
        let mut directory = Self::default();
        for (position, npc) in npcs.iter().enumerate() {
            let add_to = |list: &mut Vec<usize>| {
                if list.last() != Some(&position) {
                    list.push(position);
                }
            };
            for name in npc.names.spoken.iter().chain([&npc.names.id]) {
                add_to(directory.by_name.entry(name.clone()).or_default());
                let bytes = name.join(" ").into_bytes();
                for piece in bytes.windows(2).chain(bytes.windows(3)) {
                    add_to(directory.by_piece.entry(piece.into()).or_default());
                }
                for spelling in name.iter().flat_map(|word| spellings(word)) {
                    add_to(directory.by_spelling.entry(spelling).or_default());
                }
            }
        }
        directory
    }

    pub fn shortlist(&self, name: &[String]) -> BTreeSet<usize> {
        let bytes = name.join(" ").into_bytes();
        let pieces = bytes.windows(bytes.len().clamp(2, 3));
        let with_piece = pieces.map(|piece| self.by_piece.get(piece));
        let with_rarest_piece = with_piece.min_by_key(|list| list.map_or(0, Vec::len));
        let spelt_alike = name.iter().flat_map(|word| spellings(word));
        let spelt_alike = spelt_alike.map(|spelling| self.by_spelling.get(&spelling));
        let lists = [self.by_name.get(name), with_rarest_piece.flatten()];
        let lists = lists.into_iter().chain(spelt_alike).flatten();
        lists
            .flat_map(|list| list.iter().take(MAX_LIST_LENGTH))
            .copied()
            .collect()
    }
}

fn spellings(word: &str) -> impl Iterator<Item = SmolStr> {
    let without = |(start, letter): (usize, char)| {
        SmolStr::from_iter([&word[..start], &word[start + letter.len_utf8()..]])
    };
    word.char_indices().map(without).chain([word.into()])
}
