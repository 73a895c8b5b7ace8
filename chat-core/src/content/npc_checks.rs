//! Finds what no player could ever reach in NPCs' scripts, and names that refer to nothing.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use smol_str::SmolStr;

use super::npcs::Written;
use crate::entities::{Entities, ITEM};
use crate::npc::{MAX_DEPTH, Npc, START, Script};
use crate::pack::npc_files::{Case, CharacterRole, HostGrants, Id, MovementType};
use crate::pack::{Fault, Origin, Severity};
use crate::text::suggestion;

pub(super) struct Checker<'a> {
    script: &'a Script,
    grants: &'a HostGrants,
    entities: &'a Entities,
    faults: &'a mut Vec<Fault>,
    /// What a player who tried everything would end up with.
    flags: BTreeSet<&'a Id>,
    clues: BTreeSet<&'a Id>,
    /// By NPC.
    topics: Vec<BTreeSet<&'a Id>>,
    /// By NPC, with the fewest choices that reach each.
    nodes: Vec<BTreeMap<SmolStr, usize>>,
}

impl<'a> Checker<'a> {
    pub fn new(
        script: &'a Script,
        grants: &'a HostGrants,
        entities: &'a Entities,
        faults: &'a mut Vec<Fault>,
    ) -> Self {
        let set_freely = script.npcs.iter().flat_map(|npc| {
            npc.dialogue
                .sets_flag
                .iter()
                .chain(npc.sets_flag.iter().filter(|_| npc.accepts_item.is_some()))
        });
        let flags = grants.flags.iter().chain(set_freely).collect();
        let clues = grants.clues.iter().collect();
        let topics = vec![BTreeSet::new(); script.npcs.len()];
        let nodes = vec![BTreeMap::new(); script.npcs.len()];
        Self {
            script,
            grants,
            entities,
            faults,
            flags,
            clues,
            topics,
            nodes,
        }
    }

    pub fn check(mut self, npcs: &[Written], cases: &[(SmolStr, Written)]) {
        let mut size = usize::MAX;
        while size != self.flags.len() + self.clues.len() {
            size = self.flags.len() + self.clues.len();
            for (index, npc) in self.script.npcs.iter().enumerate() {
                self.explore(index, npc);
            }
        }
        if let Some(first) = npcs.first().filter(|_| self.script.messages.is_empty()) {
            self.faults.push(
                first
                    .origin
                    .error("NPCs need [messages] and [commands], which the `base` pack has"),
            );
        }
        for ((index, npc), written) in self.script.npcs.iter().enumerate().zip(npcs) {
            self.check_npc(npc, written);
            self.check_topics(index, npc, written);
            self.check_nodes(index, npc, written);
        }
        for (id, written) in cases {
            self.check_case(&self.script.cases[id], written);
        }
    }

    fn explore(&mut self, index: usize, npc: &'a Npc) {
        let (topics, heard) = (&npc.dialogue.topics, &mut self.topics[index]);
        let mut heard_count = usize::MAX;
        while std::mem::replace(&mut heard_count, heard.len()) != heard.len() {
            for (id, topic) in topics.iter().map(|(id, topic)| (id, topic.get_ref())) {
                let mut ways_in = topics
                    .iter()
                    .filter(|(_, other)| other.get_ref().leads_to.contains(id))
                    .peekable();
                let is_led_to =
                    ways_in.peek().is_none() || ways_in.any(|(way, _)| heard.contains(way));
                if is_led_to
                    && topic
                        .requires_flag
                        .as_ref()
                        .is_none_or(|flag| self.flags.contains(flag))
                {
                    heard.insert(id);
                    self.flags.extend(&topic.sets_flag);
                }
            }
        }
        let mut depths = BTreeMap::new();
        let mut queue = VecDeque::from([(START, 0)]);
        while let Some((id, depth)) = queue.pop_front() {
            let Some(node) = npc.node(&id).filter(|_| !depths.contains_key(&id)) else {
                continue;
            };
            depths.insert(id, depth);
            for question in node.options.iter().map(|question| question.get_ref()) {
                if question
                    .requires
                    .iter()
                    .all(|clue| self.clues.contains(clue))
                {
                    self.clues.extend(&question.reveals);
                    queue.extend(question.next.iter().map(|next| (next.0.clone(), depth + 1)));
                }
            }
        }
        self.nodes[index] = depths;
    }

    fn check_npc(&mut self, npc: &Npc, written: &Written) {
        let origin = &written.origin;
        if let Some(room) = &npc.room {
            self.need_room(room, origin);
        }
        for item in npc.accepts_item.iter().chain(&npc.gives_item) {
            self.need_item(item, origin);
        }
        if let Some(case) = npc
            .case
            .as_ref()
            .filter(|case| !self.script.cases.contains_key(&case.0))
        {
            self.faults
                .push(origin.error(format!("unknown case `{}`", case.0)));
        }
        if npc.accepts_item.is_none() && (npc.gives_item.is_some() || npc.sets_flag.is_some()) {
            self.mistake(
                origin,
                "`gives_item` and the NPC's `sets_flag` need an `accepts_item`".into(),
            );
        }
        let Some(movement) = &npc.entry.movement else {
            return;
        };
        let origin = &written.at(movement.span());
        let movement = movement.get_ref();
        let rooms = movement
            .schedule
            .iter()
            .flat_map(|step| step.blocked_while_player_in.iter().chain([&step.room]));
        for room in rooms.chain(&movement.destination) {
            self.need_room(room, origin);
        }
        if let Some(flag) = &movement.trigger_flag {
            self.need_flag(flag, origin);
        }
        let is_whole = match movement.r#type {
            MovementType::Patrol => !movement.schedule.is_empty(),
            MovementType::Triggered => {
                movement.trigger_flag.is_some() && movement.destination.is_some()
            }
        };
        if !is_whole {
            self.faults.push(origin.error(
                "a patrol needs a `schedule`, and a triggered move a `trigger_flag` and a `destination`",
            ));
        }
    }

    fn check_topics(&mut self, index: usize, npc: &Npc, written: &Written) {
        let topics = &npc.dialogue.topics;
        for (id, topic) in topics {
            let origin = &written.at(topic.span());
            let topic = topic.get_ref();
            if let Some(item) = &topic.requires_item {
                self.need_item(item, origin);
            }
            if let Some(flag) = &topic.requires_flag {
                self.need_flag(flag, origin);
            }
            for next in topic
                .leads_to
                .iter()
                .filter(|next| !topics.contains_key(*next))
            {
                self.mistake(
                    origin,
                    format!(
                        "unknown topic `{}`{}",
                        next.0,
                        suggestion(next, topics.keys().map(|id| id.as_str()))
                    ),
                );
            }
            if !self.topics[index].contains(id)
                && topic
                    .requires_flag
                    .as_ref()
                    .is_none_or(|flag| self.flags.contains(flag))
            {
                let cause = "what leads to it is a loop with no way in, or is unreachable too";
                self.mistake(origin, format!("topic `{}` is unreachable: {cause}", id.0));
            }
        }
    }

    fn check_nodes(&mut self, index: usize, npc: &Npc, written: &Written) {
        if !npc.nodes.is_empty() && !npc.has_interview() {
            return self.faults.push(
                written
                    .origin
                    .error(format!("an interview needs a node named `{START}`")),
            );
        }
        let case = self.script.case_of(npc).map(|(_, case)| case);
        for (id, node) in &npc.nodes {
            match self.nodes[index].get(&id.0) {
                None => self.mistake(
                    &written.at(node.span()),
                    format!("node `{}` is unreachable", id.0),
                ),
                Some(depth) if *depth == MAX_DEPTH + 1 => {
                    self.mistake(
                        &written.at(node.span()),
                        format!(
                            "node `{}` is too deep: an interview ends after {MAX_DEPTH} choices",
                            id.0
                        ),
                    );
                }
                Some(_) => {}
            }
            for question in &node.get_ref().options {
                let origin = &written.at(question.span());
                let question = question.get_ref();
                if let Some(next) = question
                    .next
                    .as_ref()
                    .filter(|next| npc.node(next).is_none())
                {
                    self.faults.push(origin.error(format!(
                        "unknown node `{}`{}",
                        next.0,
                        suggestion(next, npc.nodes.keys().map(|id| id.as_str()))
                    )));
                }
                for clue in &question.requires {
                    self.need_clue(clue, origin);
                }
                if let Some(clue) = question
                    .reveals
                    .as_ref()
                    .filter(|clue| case.is_some_and(|case| !case.clues.contains_key(*clue)))
                {
                    self.mistake(origin, format!("the NPC's case has no clue `{}`", clue.0));
                }
            }
        }
    }

    fn check_case(&mut self, case: &Case, written: &Written) {
        for (id, clue) in &case.clues {
            self.need_clue(id, &written.at(clue.span()));
            if let Some(other) =
                clue.get_ref().points_at.as_ref().filter(|id| {
                    !case.characters.contains_key(*id) && self.script.npc(id).is_none()
                })
            {
                self.mistake(
                    &written.at(clue.span()),
                    format!("unknown character `{}`", other.0),
                );
            }
        }
        for character in case.characters.values() {
            if let Some(npc) = character
                .get_ref()
                .npc
                .as_ref()
                .filter(|npc| self.script.npc(npc).is_none())
            {
                self.faults.push(
                    written
                        .at(character.span())
                        .fault(Severity::Warning, format!("unknown NPC `{}`", npc.0)),
                );
            }
        }
        if !case
            .characters
            .values()
            .any(|character| character.get_ref().role == CharacterRole::Murderer)
        {
            self.faults.push(written.origin.fault(
                Severity::Warning,
                "no character is the `murderer`, so the case cannot be solved",
            ));
        }
    }

    fn need_room(&mut self, room: &SmolStr, origin: &Origin) {
        if !self.script.rooms.contains_key(room) {
            self.mistake(
                origin,
                format!(
                    "unknown room `{room}`{}",
                    suggestion(room, self.script.rooms.keys().map(SmolStr::as_str))
                ),
            );
        }
    }

    fn need_item(&mut self, item: &Id, origin: &Origin) {
        if self.entities.find(ITEM, item).is_none() && !self.grants.items.contains(item) {
            self.mistake(
                origin,
                format!(
                    "unknown item `{}`; add it to an entities file, or to [host] items",
                    item.0
                ),
            );
        }
    }

    fn need_flag(&mut self, flag: &Id, origin: &Origin) {
        if !self.flags.contains(flag) {
            self.mistake(
                origin,
                format!(
                    "flag `{}` is never set; if the game sets it, add it to [host] flags",
                    flag.0
                ),
            );
        }
    }

    fn need_clue(&mut self, clue: &Id, origin: &Origin) {
        if !self.clues.contains(clue) {
            self.mistake(
                origin,
                format!(
                    "clue `{}` is never revealed; if the game reveals it, add it to [host] clues",
                    clue.0
                ),
            );
        }
    }

    fn mistake(&mut self, origin: &Origin, message: String) {
        self.faults.push(origin.fault(Severity::Mistake, message));
    }
}
