//! Finds what no player could ever reach in NPCs' scripts, and names that refer to nothing.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use smol_str::SmolStr;
use toml::Spanned;

use super::draft::{Draft, Source};
use crate::content::recalls::Recalls;
use crate::language::entities::{Entities, ITEM};
use crate::npcs::script::{MAX_DEPTH, START};
use crate::pack::npc_files::{Case, CharacterRole, Id, MovementType, NpcEntry};
use crate::pack::{Fault, Origin, Severity};
use crate::rules::Store;
use crate::text::{slug, suggestion};

struct Checker<'a> {
    draft: &'a Draft,
    entities: &'a Entities,
    recalls: &'a Recalls,
    faults: &'a mut Vec<Fault>,
    host_flags: BTreeSet<&'a Id>,
    host_items: BTreeSet<&'a Id>,
    /// What a player who tried everything would end up with.
    flags: BTreeSet<&'a Id>,
    clues: BTreeSet<&'a Id>,
    /// For each NPC, the topics that can be reached.
    topics: Vec<BTreeSet<&'a Id>>,
    /// For each NPC, the nodes that can be reached, with the fewest choices that reach each.
    nodes: Vec<BTreeMap<SmolStr, usize>>,
}

pub(super) fn check(
    draft: &Draft,
    entities: &Entities,
    recalls: &Recalls,
    faults: &mut Vec<Fault>,
) {
    let set_freely = draft.npcs.values().flat_map(|npc| {
        let npc = &npc.entry;
        let by_trade = npc.sets_flag.iter().filter(|_| npc.accepts_item.is_some());
        npc.dialogue.sets_flag.iter().chain(by_trade)
    });
    let mut checker = Checker {
        draft,
        entities,
        recalls,
        faults,
        host_flags: draft.grants.flags.iter().collect(),
        host_items: draft.grants.items.iter().collect(),
        flags: draft.grants.flags.iter().chain(set_freely).collect(),
        clues: draft.grants.clues.iter().collect(),
        topics: vec![BTreeSet::new(); draft.npcs.len()],
        nodes: vec![BTreeMap::new(); draft.npcs.len()],
    };
    checker.explore_everything();
    recalls.note_set(Store::Flags, checker.flags.iter().map(|flag| &flag.0));
    recalls.note_set(Store::Clues, checker.clues.iter().map(|clue| &clue.0));
    recalls.note_set(Store::Cases, draft.cases.keys());
    if let Some(first) = draft
        .npcs
        .values()
        .next()
        .filter(|_| draft.messages.is_empty())
    {
        let message = "NPCs need [messages] and [commands], which the `base` pack has";
        checker.faults.push(first.source.origin.error(message));
    }
    for (index, (key, npc)) in draft.npcs.iter().enumerate() {
        let case = draft.case_of(key).map(|(_, case)| &case.entry);
        checker.check_npc(&npc.entry, &npc.source);
        checker.check_topics(index, &npc.entry, &npc.source);
        checker.check_nodes(index, &npc.entry, case, &npc.source);
    }
    for case in draft.cases.values() {
        checker.check_case(&case.entry, &case.source);
    }
}

impl<'a> Checker<'a> {
    /// Explores every NPC until nothing new is found, since one NPC's flag or clue may unlock more of
    /// another.
    fn explore_everything(&mut self) {
        loop {
            let count_before = self.flags.len() + self.clues.len();
            for (index, npc) in self.draft.npcs.values().enumerate() {
                self.explore(index, &npc.entry);
            }
            if self.flags.len() + self.clues.len() == count_before {
                return;
            }
        }
    }

    fn explore(&mut self, index: usize, npc: &'a NpcEntry) {
        let (topics, heard) = (&npc.dialogue.topics, &mut self.topics[index]);
        let mut heard_count = None;
        while heard_count != Some(heard.len()) {
            heard_count = Some(heard.len());
            for (id, topic) in topics.iter().map(|(id, topic)| (id, topic.get_ref())) {
                let mut ways_in = topics
                    .iter()
                    .filter(|(_, other)| other.get_ref().leads_to.contains(id))
                    .peekable();
                let is_led_to = (ways_in.peek().is_none() && topic.opened_by.is_none())
                    || ways_in.any(|(way, _)| heard.contains(way))
                    || topic
                        .opened_by
                        .as_ref()
                        .is_some_and(|flag| self.flags.contains(flag));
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
            let Some(node) = npc
                .nodes
                .get(&id)
                .map(Spanned::get_ref)
                .filter(|_| !depths.contains_key(&id))
            else {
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

    fn check_npc(&mut self, npc: &NpcEntry, source: &Source) {
        let origin = &source.origin;
        for room in npc.room.iter().chain(&npc.also_in) {
            self.need_room(room, origin);
        }
        for item in npc.accepts_item.iter().chain(&npc.gives_item) {
            self.need_item(item, origin);
        }
        if let Some(case) = npc
            .case
            .as_ref()
            .filter(|case| !self.draft.cases.contains_key(&case.0))
        {
            self.faults
                .push(origin.error(format!("unknown case `{}`", case.0)));
        }
        let has_terms =
            npc.accepts_count.is_some() || npc.gives_item.is_some() || npc.sets_flag.is_some();
        if npc.accepts_item.is_none() && has_terms {
            self.mistake(
                origin,
                "`accepts_count`, `gives_item` and the NPC's `sets_flag` need an `accepts_item`"
                    .into(),
            );
        }
        let Some(movement) = &npc.movement else {
            return;
        };
        let origin = &source.at(movement.span());
        let movement = movement.get_ref();
        let rooms = movement
            .schedule
            .iter()
            .flat_map(|step| step.blocked_while_player_in.iter().chain([&step.room]));
        for room in rooms.chain(&movement.destination) {
            self.need_room(room, origin);
        }
        if let Some(flag) = &movement.trigger_flag {
            self.need(Store::Flags, flag, origin);
            self.check_move_spoils_nothing(npc, flag, origin);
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

    /// A triggered move happens once for the whole world, so later players would miss the NPC.
    fn check_move_spoils_nothing(&mut self, npc: &NpcEntry, flag: &Id, origin: &Origin) {
        let is_needed = npc.accepts_item.is_some() || !npc.nodes.is_empty();
        if is_needed && !self.host_flags.contains(flag) && self.flags.contains(flag) {
            let message = format!(
                "the first player to earn `{}` moves this NPC for everybody, though others may still need it \
                 where it was; if that is meant, add the flag to [host] flags",
                flag.0
            );
            self.faults.push(origin.fault(Severity::Warning, message));
        }
    }

    fn check_topics(&mut self, index: usize, npc: &NpcEntry, source: &Source) {
        let topics = &npc.dialogue.topics;
        for (id, topic) in topics {
            let origin = &source.at(topic.span());
            let topic = topic.get_ref();
            if let Some(item) = &topic.requires_item {
                self.need_item(item, origin);
            }
            for flag in topic.requires_flag.iter().chain(&topic.opened_by) {
                self.need(Store::Flags, flag, origin);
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

    fn check_nodes(&mut self, index: usize, npc: &NpcEntry, case: Option<&Case>, source: &Source) {
        if !npc.nodes.is_empty() && !npc.nodes.contains_key(&START) {
            return self.faults.push(
                source
                    .origin
                    .error(format!("an interview needs a node named `{START}`")),
            );
        }

        for (id, node) in &npc.nodes {
            match self.nodes[index].get(&id.0) {
                None => self.mistake(
                    &source.at(node.span()),
                    format!("node `{}` is unreachable", id.0),
                ),
                Some(depth) if *depth == MAX_DEPTH + 1 => {
                    self.mistake(
                        &source.at(node.span()),
                        format!(
                            "node `{}` is too deep: an interview ends after {MAX_DEPTH} choices",
                            id.0
                        ),
                    );
                }
                Some(_) => {}
            }
            let mut question_ids = BTreeSet::new();
            for question in &node.get_ref().options {
                let origin = &source.at(question.span());
                let question = question.get_ref();
                match &question.id {
                    Some(id) if !question_ids.insert(id) => {
                        let message = format!("another option of this node has the id `{}`", id.0);
                        self.faults.push(origin.error(message));
                    }
                    None if question.reward.is_some() => {
                        let message = format!(
                            "rewording this option would pay its reward again; give it id = \"{}\"",
                            slug(&question.text)
                        );
                        self.faults.push(origin.fault(Severity::Warning, message));
                    }
                    _ => {}
                }
                if let Some(next) = question
                    .next
                    .as_ref()
                    .filter(|next| !npc.nodes.contains_key(*next))
                {
                    self.faults.push(origin.error(format!(
                        "unknown node `{}`{}",
                        next.0,
                        suggestion(next, npc.nodes.keys().map(|id| id.as_str()))
                    )));
                }
                for clue in &question.requires {
                    self.need(Store::Clues, clue, origin);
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

    fn check_case(&mut self, case: &Case, source: &Source) {
        for (id, clue) in &case.clues {
            self.need(Store::Clues, id, &source.at(clue.span()));
            if let Some(other) = clue.get_ref().points_at.as_ref().filter(|id| {
                !case.characters.contains_key(*id) && !self.draft.npcs.contains_key(&id.0)
            }) {
                self.mistake(
                    &source.at(clue.span()),
                    format!("unknown character `{}`", other.0),
                );
            }
        }
        for character in case.characters.values() {
            if let Some(npc) = character
                .get_ref()
                .npc
                .as_ref()
                .filter(|npc| !self.draft.npcs.contains_key(&npc.0))
            {
                self.faults.push(
                    source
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
            self.faults.push(source.origin.fault(
                Severity::Warning,
                "no character is the `murderer`, so the case cannot be solved",
            ));
        }
    }

    fn need_room(&mut self, room: &SmolStr, origin: &Origin) {
        if !self.draft.rooms.contains_key(room) {
            self.mistake(
                origin,
                format!(
                    "unknown room `{room}`{}",
                    suggestion(room, self.draft.rooms.keys().map(SmolStr::as_str))
                ),
            );
        }
    }

    fn need_item(&mut self, item: &Id, origin: &Origin) {
        if self.entities.find(ITEM, item).is_none() && !self.host_items.contains(item) {
            self.mistake(
                origin,
                format!(
                    "unknown item `{}`; add it to an entities file, or to [host] items",
                    item.0
                ),
            );
        }
    }

    fn need(&self, store: Store, name: &Id, origin: &Origin) {
        let names = std::iter::once((store, &name.0));
        self.recalls.note_read(names, origin);
    }

    fn mistake(&mut self, origin: &Origin, message: String) {
        self.faults.push(origin.fault(Severity::Mistake, message));
    }
}
