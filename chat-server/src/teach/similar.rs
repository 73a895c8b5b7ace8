//! Groups similar lines by the letter pairs (bigrams) that they share.

use std::collections::{HashMap, HashSet};

/// The similarity of letter pairs (Dice coefficient) that a line needs with the first line of a group to join
/// it.
const SIMILARITY: f64 = 0.6;

/// An inverted index from letter pairs to groups. The page asks for the groups every few seconds, so
/// comparing every two lines would be too slow.
#[derive(Default)]
pub(super) struct Grouper {
    groups_by_pair: HashMap<(char, char), Vec<usize>>,
    /// The number of letter pairs in each group's first line.
    pair_counts: Vec<usize>,
}

impl Grouper {
    /// Returns the index of the first group that the line is similar to, starting a new group if there is
    /// none.
    pub fn group_of(&mut self, line: &str) -> usize {
        let letters = line.chars().filter(|letter| *letter != ' ');
        let pairs: HashSet<_> = letters.clone().zip(letters.skip(1)).collect();
        let mut shared_counts = vec![0; self.pair_counts.len()];
        let sharers = pairs.iter().filter_map(|it| self.groups_by_pair.get(it));
        for group in sharers.flatten() {
            shared_counts[*group] += 1;
        }
        let is_alike = |group: &usize| {
            let mean_count = (pairs.len() + self.pair_counts[*group]) as f64 / 2.0;
            !pairs.is_empty() && f64::from(shared_counts[*group]) >= SIMILARITY * mean_count
        };
        let new_group = self.pair_counts.len();
        if let Some(group) = (0..new_group).find(is_alike) {
            return group;
        }
        self.pair_counts.push(pairs.len());
        for pair in pairs {
            self.groups_by_pair.entry(pair).or_default().push(new_group);
        }
        new_group
    }
}
