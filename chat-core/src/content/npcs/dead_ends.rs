//! Proves that a case can be solved, whatever a player has done so far.
//!
//! Players only ever gain flags and clues. So a case is safe unless some order of play ends with too few
//! clues and nothing more to gain, and this module searches for such an order. Conditions on levels, items
//! and dates depend on the game, and are assumed to hold.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::Draft;
use super::steps::{Gain, Node, Step, steps_of};
use crate::npcs::script::{Case, START, Script};
use crate::pack::{Fault, Severity};

const MAX_STATE_COUNT: usize = 20_000;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    gained: BTreeSet<Gain>,
    /// The interview node where the last step left the player, who may be unable to return to it later.
    node: Option<Node>,
}

/// Every step in the packs, with one group for each NPC and one for each flag or clue that the host grants.
struct Story<'a> {
    groups: Vec<Vec<Step<'a>>>,
    groups_by_gain: BTreeMap<Gain, BTreeSet<usize>>,
}

/// The steps that bear on one case.
struct Search<'a> {
    case: &'a Case,
    steps_by_node: BTreeMap<Option<&'a Node>, Vec<&'a Step<'a>>>,
    starts: Vec<&'a Node>,
    /// The gains that can close off a step, because some condition requires the player not to have them.
    closers: BTreeSet<Gain>,
}

enum Verdict {
    Solvable,
    /// No order of play solves it.
    Unsolvable(State),
    DeadEnd(State),
    TooManyStates,
}

pub(super) fn check(draft: &Draft, script: &Script, faults: &mut Vec<Fault>) {
    if script.cases.is_empty() {
        return;
    }
    let story = Story::new(draft, script);
    for (case, written) in script.cases.values().zip(draft.cases.values()) {
        let search = story.search_for(case);
        let origin = &written.source.origin;
        let needed = case.clues_needed;
        let message = match search.run() {
            Verdict::Solvable => continue,
            Verdict::Unsolvable(state) => {
                format!(
                    "the case cannot be solved: a player can find {}",
                    search.shortfall(&state)
                )
            }
            Verdict::DeadEnd(state) => format!(
                "the case has a dead end: a player who gains {} too early can be left with {}",
                list(search.closers.intersection(&state.gained).cloned()),
                search.shortfall(&state)
            ),
            Verdict::TooManyStates => {
                let message = format!(
                    "the case may have a dead end: its `not` conditions allow over {MAX_STATE_COUNT} orders of play"
                );
                faults.push(origin.fault(Severity::Warning, message));
                continue;
            }
        };
        // The rest of its clues may be in a file that is still to be written or imported.
        let is_unfinished = case.clues.len() < needed;
        let severity = if is_unfinished {
            Severity::Warning
        } else {
            Severity::Mistake
        };
        faults.push(origin.fault(severity, message));
    }
}

impl<'a> Story<'a> {
    fn new(draft: &Draft, script: &'a Script) -> Self {
        let flags = draft.grants.flags.iter().map(|id| Gain::Flag(id.0.clone()));
        let clues = draft.grants.clues.iter().map(|id| Gain::Clue(id.0.clone()));
        let grant = |gain| {
            vec![Step {
                gains: vec![gain],
                ..Step::default()
            }]
        };
        let grants = flags.chain(clues).map(grant);
        let groups: Vec<_> = script.npcs.iter().map(steps_of).chain(grants).collect();
        let mut groups_by_gain = BTreeMap::<_, BTreeSet<_>>::new();
        for (index, steps) in groups.iter().enumerate() {
            for gain in steps.iter().flat_map(|step| &step.gains) {
                groups_by_gain
                    .entry(gain.clone())
                    .or_default()
                    .insert(index);
            }
        }
        Self {
            groups,
            groups_by_gain,
        }
    }

    /// Works back from the case's clues, to whatever gives them and whatever that depends on.
    fn search_for(&'a self, case: &'a Case) -> Search<'a> {
        let mut search = Search {
            case,
            steps_by_node: BTreeMap::new(),
            starts: Vec::new(),
            closers: BTreeSet::new(),
        };
        let mut wanted: Vec<_> = clues_of(case).collect();
        let mut included = BTreeSet::new();
        while let Some(gain) = wanted.pop() {
            let givers = self.groups_by_gain.get(&gain).into_iter().flatten();
            let new_givers = givers.filter(|group| included.insert(**group));
            for step in new_givers.flat_map(|group| &self.groups[*group]) {
                wanted.extend(step.ways_in.iter().cloned());
                for (gain, is_wanted) in step.tests() {
                    search.closers.extend((!is_wanted).then(|| gain.clone()));
                    wanted.push(gain);
                }
                let from = step.from.as_ref();
                search
                    .starts
                    .extend(from.filter(|(_, node)| *node == START));
                search.steps_by_node.entry(from).or_default().push(step);
            }
        }
        search
    }
}

impl Search<'_> {
    fn run(&self) -> Verdict {
        let mut seen = BTreeSet::new();
        let mut waiting = vec![State::default()];
        let (mut has_solution, mut dead_end) = (false, None);
        while let Some(mut state) = waiting.pop() {
            self.take_harmless_steps(&mut state);
            let is_solved = self.clue_count(&state) >= self.case.clues_needed;
            has_solution |= is_solved;
            if is_solved || !seen.insert(state.clone()) {
                continue;
            } else if seen.len() > MAX_STATE_COUNT {
                return dead_end.map_or(Verdict::TooManyStates, Verdict::DeadEnd);
            } else if self.new_steps(&state.gained, None, |_| true).is_empty() {
                dead_end.get_or_insert_with(|| state.clone());
            }
            for step in self.new_steps(&state.gained, state.node.as_ref(), |_| true) {
                let mut gained = state.gained.clone();
                gained.extend(step.gains.iter().cloned());
                let node = step.to.clone();
                waiting.push(State { gained, node });
            }
        }
        match dead_end {
            None => Verdict::Solvable,
            Some(state) if has_solution => Verdict::DeadEnd(state),
            Some(state) => Verdict::Unsolvable(state),
        }
    }

    /// Takes every step that can neither be closed off nor close off another. The order of such steps does
    /// not matter, so the search need not branch on them.
    fn take_harmless_steps(&self, state: &mut State) {
        let is_harmless = |step: &Step| {
            step.tests().all(|(_, is_wanted)| is_wanted)
                && !step.gains.iter().any(|gain| self.closers.contains(gain))
        };
        loop {
            let steps = self.new_steps(&state.gained, None, is_harmless);
            if steps.is_empty() {
                return;
            }
            let gains = steps.iter().flat_map(|step| &step.gains);
            state.gained.extend(gains.cloned());
        }
    }

    /// The steps that would gain something, and that the player can get to without gaining anything else.
    fn new_steps(
        &self,
        gained: &BTreeSet<Gain>,
        node: Option<&Node>,
        is_allowed: impl Fn(&Step) -> bool,
    ) -> Vec<&Step<'_>> {
        let starts = self.starts.iter().copied().chain(node).map(Some);
        let mut waiting: Vec<_> = starts.chain([None]).collect();
        let mut seen = BTreeSet::new();
        let mut found = Vec::new();
        while let Some(from) = waiting.pop() {
            if !seen.insert(from) {
                continue;
            }
            let steps = self.steps_by_node.get(&from).into_iter().flatten().copied();
            for step in steps.filter(|step| is_allowed(step) && step.is_open(gained, self.case)) {
                if step.gains.iter().all(|gain| gained.contains(gain)) {
                    waiting.push(step.to.as_ref());
                } else {
                    found.push(step);
                }
            }
        }
        found
    }

    fn clue_count(&self, state: &State) -> usize {
        let held = clues_of(self.case).filter(|clue| state.gained.contains(clue));
        held.count()
    }

    fn shortfall(&self, state: &State) -> String {
        let (count, needed) = (self.clue_count(state), self.case.clues_needed);
        let lost = clues_of(self.case).filter(|clue| !state.gained.contains(clue));
        let mut message = format!("{count} of the {needed} clues needed");
        if count < self.case.clues.len() {
            message += &format!("; out of reach: {}", list(lost));
        }
        message
    }
}

fn clues_of(case: &Case) -> impl Iterator<Item = Gain> {
    case.clues.iter().map(|clue| Gain::Clue(clue.id.clone()))
}

fn list(gains: impl Iterator<Item = Gain>) -> String {
    let name = |gain| match gain {
        Gain::Flag(name) | Gain::Clue(name) | Gain::Heard { topic: name, .. } => {
            format!("`{name}`")
        }
    };
    gains.map(name).collect::<Vec<_>>().join(", ")
}
