//! An NPC's script as steps, each with what it needs and what it gains.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use crate::npcs::script::{Case, Npc};
use crate::rules::{Condition, StoryTest};

/// Something that a player can gain, and never loses.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gain {
    Flag(SmolStr),
    Clue(SmolStr),
    Heard { npc: SmolStr, topic: SmolStr },
}

/// A node of an interview, as the NPC's key and the node's id.
pub(super) type Node = (SmolStr, SmolStr);

/// One thing that a player can do: greet, trade, hear a topic, ask a question or get a grant.
#[derive(Default)]
pub(super) struct Step<'a> {
    /// For a question, the node where it is asked and the node that it leads to.
    pub from: Option<Node>,
    pub to: Option<Node>,
    pub conditions: &'a [Condition],
    /// If this is not empty, the player needs at least one of these gains.
    pub ways_in: Vec<Gain>,
    pub gains: Vec<Gain>,
}

impl Step<'_> {
    /// Each flag and clue that its conditions test, and whether the player must have it.
    pub fn tests(&self) -> impl Iterator<Item = (Gain, bool)> {
        let tests = self.conditions.iter().filter_map(Condition::story_test);
        tests.filter_map(|test| match test {
            StoryTest::Flag { name, is_wanted } => Some((Gain::Flag(name.clone()), is_wanted)),
            StoryTest::Clue { name, is_wanted } => Some((Gain::Clue(name.clone()), is_wanted)),
            StoryTest::ClosedCase(_) => None,
        })
    }

    pub fn is_open(&self, gained: &BTreeSet<Gain>, case: &Case) -> bool {
        let mut story_tests = self.conditions.iter().filter_map(Condition::story_test);
        let is_for_later = story_tests.any(|test| test == StoryTest::ClosedCase(&case.id));
        let is_led_to =
            self.ways_in.is_empty() || self.ways_in.iter().any(|way| gained.contains(way));
        let is_met = |(gain, is_wanted)| gained.contains(&gain) == is_wanted;
        !is_for_later && is_led_to && self.tests().all(is_met)
    }
}

pub(super) fn steps_of(npc: &Npc) -> Vec<Step<'_>> {
    let flags = |flag: &Option<SmolStr>| Vec::from_iter(flag.clone().map(Gain::Flag));
    let heard = |topic: &SmolStr| Gain::Heard {
        npc: npc.key.clone(),
        topic: topic.clone(),
    };
    let mut steps = Vec::from_iter(npc.trade.as_ref().map(|trade| Step {
        conditions: &trade.conditions,
        gains: flags(&trade.sets_flag),
        ..Step::default()
    }));
    if npc.is_creature {
        return steps;
    }
    steps.push(Step {
        gains: flags(&npc.greeting_flag),
        ..Step::default()
    });
    for topic in &npc.topics {
        let mut step = Step {
            conditions: &topic.lock.conditions,
            ways_in: flags(&topic.opened_by),
            gains: flags(&topic.sets_flag),
            ..Step::default()
        };
        step.ways_in.extend(topic.ways_in.iter().map(heard));
        if !topic.leads_to.is_empty() {
            step.gains.push(heard(&topic.id));
        }
        steps.push(step);
    }
    for (id, node) in npc.nodes.iter() {
        steps.extend(node.questions.iter().map(|question| {
            let next = question.next.clone().filter(|_| !question.is_farewell);
            Step {
                from: Some((npc.key.clone(), id.clone())),
                to: next.map(|next| (npc.key.clone(), next)),
                conditions: &question.lock.conditions,
                ways_in: Vec::new(),
                gains: Vec::from_iter(question.reveals.clone().map(Gain::Clue)),
            }
        }));
    }
    steps
}
