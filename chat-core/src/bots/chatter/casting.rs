//! Picks a script for an occasion, and bots for its roles.

use std::cmp::Reverse;

use rand_chacha::ChaCha8Rng;

use super::Script;
use super::composing::Composed;
use super::occasion::{Occasion, approach_mark, by_chance, script_mark};
use crate::bots::Bots;
use crate::world::pacing::Spoken;

/// The search for a script with no repeated line ends after this many scripts that have one.
const MAX_STALE_SCRIPT_COUNT: usize = 4;

impl Bots<'_> {
    /// Returns the first script that fits and repeats no line, or failing that the one with the fewest
    /// repeats. Scripts are tried by priority, then unheard ones first, then in weighted random order.
    pub(super) fn choose(
        self,
        scripts: &[Script],
        occasion: &Occasion,
        random: &mut ChaCha8Rng,
    ) -> Option<Composed> {
        if occasion.leads.is_empty() {
            return None;
        }
        let tick = occasion.world.tick;
        let mut scripts = by_chance(scripts.iter(), |script| script.weight, random);
        scripts.sort_by_cached_key(|script| {
            (
                Reverse(script.priority),
                occasion.has_heard(script_mark(script, tick)),
            )
        });
        let mut with_repeats = Vec::new();
        for script in scripts {
            let Some(composed) = self.cast(script, occasion, random) else {
                continue;
            };
            let repeat_count = repeat_count(&composed, occasion);
            if repeat_count == 0 {
                return Some(composed);
            }
            with_repeats.push((repeat_count, composed));
            if with_repeats.len() == MAX_STALE_SCRIPT_COUNT {
                break;
            }
        }
        let freshest = with_repeats.into_iter().min_by_key(|(count, _)| *count);
        freshest.map(|(_, composed)| composed)
    }

    pub(super) fn cast(
        self,
        script: &Script,
        occasion: &Occasion,
        random: &mut ChaCha8Rng,
    ) -> Option<Composed> {
        let tick = occasion.world.tick;
        let is_approach = script.approaches_player();
        if is_approach && !occasion.may_approach {
            return None;
        }
        occasion.leads.iter().find_map(|lead| {
            if is_approach && occasion.has_heard(approach_mark(&lead.id, tick)) {
                return None;
            }
            let others = occasion
                .bots
                .iter()
                .filter(|other| occasion.are_together(lead, other));
            let cast: Vec<_> = [lead]
                .into_iter()
                .chain(others)
                .take(script.role_count)
                .copied()
                .collect();
            if cast.len() < script.role_count {
                return None;
            }
            let mut composed = self.compose(script, &cast, occasion, random)?;
            composed.marks.push(script_mark(script, tick));
            if is_approach {
                composed
                    .marks
                    .extend([approach_mark("", tick), approach_mark(&lead.id, tick)]);
            }
            Some(composed)
        })
    }
}

fn repeat_count(composed: &Composed, occasion: &Occasion) -> usize {
    let texts = composed.lines.iter().map(|line| &line.answer.line.text);
    texts
        .filter(|text| occasion.has_heard(Spoken::new(text, 0)))
        .count()
}
