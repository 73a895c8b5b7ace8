//! Everything that the packs say about NPCs, compiled: names become normalised words, and locks become
//! conditions.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use ahash::{AHashMap, AHashSet};
use smol_str::SmolStr;

use super::directory::Directory;
use crate::language::aims::Aims;
use crate::language::answers::Wordings;
use crate::language::matching::{Commands, Words};
use crate::language::names::Names;
use crate::message::settings::Settings;
use crate::message::{Fact, Tile};
use crate::ordered::OrderedMap;
use crate::rules::{Alternatives, Condition, Situation};
use crate::text::slug;
use crate::world::npc_state::{NpcState, Place};
use crate::world::roster::Actor;

/// The node at which an interview opens.
pub(crate) const START: SmolStr = SmolStr::new_inline("start");
/// An interview ends after this many choices.
pub(crate) const MAX_DEPTH: usize = 50;

pub(crate) type Reward = BTreeMap<String, Fact>;

#[derive(Default)]
pub(crate) struct Script {
    /// The NPCs, in file order.
    pub npcs: Vec<Npc>,
    /// Indexes into `npcs`, keyed by the slug of the NPC's id.
    pub npc_indexes: AHashMap<SmolStr, usize>,
    pub name_words: AHashSet<String>,
    /// Built when it is first needed.
    pub directory: OnceLock<Directory>,
    pub room_tiles: BTreeMap<SmolStr, Tile>,
    pub cases: BTreeMap<SmolStr, Case>,
    pub clue_names: AHashMap<SmolStr, String>,
    pub trigger_flags: BTreeSet<SmolStr>,
    /// The indexes of the NPCs that move.
    pub movers: Vec<usize>,
    pub messages: AHashMap<SmolStr, Alternatives>,
    pub commands: Commands,
    pub aims: Aims,
    pub wordings: Wordings,
}

pub(crate) struct Npc {
    /// The id as the pack wrote it.
    pub id: SmolStr,
    /// The id's slug, which progress and cases use.
    pub key: SmolStr,
    pub name: String,
    pub names: Names,
    /// Where the NPC is until it moves, or the host puts it elsewhere.
    pub home: Place,
    /// Other places where the NPC is at the same time, as rats may be in several rooms.
    pub other_homes: Vec<Place>,
    pub is_creature: bool,
    /// What happens when a player talks to a creature.
    pub talk_text: Alternatives,
    pub voice: Option<String>,
    pub description: Alternatives,
    pub greeting: Alternatives,
    /// The flag that is set when the NPC greets a player.
    pub greeting_flag: Option<SmolStr>,
    /// The NPC's answer to a line that matches no topic.
    pub default: Alternatives,
    pub topics: Vec<Topic>,
    pub trade: Option<Trade>,
    pub movement: Option<Movement>,
    /// The case that the NPC is part of, by its own `case` key or as a character.
    pub case: Option<SmolStr>,
    /// The nodes of the NPC's interview, in file order.
    pub nodes: OrderedMap<SmolStr, Node>,
}

/// What a player needs before something is open to them.
#[derive(Default)]
pub(crate) struct Lock {
    pub conditions: Vec<Condition>,
    /// The conditions in words, for a diagram.
    pub notes: Vec<String>,
}

pub(crate) struct Topic {
    pub id: SmolStr,
    /// The words that ask about the topic. They include the topic's id.
    pub keywords: Vec<Words>,
    pub text: Alternatives,
    pub lock: Lock,
    pub locked_text: Alternatives,
    pub sets_flag: Option<SmolStr>,
    pub leads_to: Vec<SmolStr>,
    /// The topics that lead to this one. If there are any, one must have been heard.
    pub ways_in: Vec<SmolStr>,
    /// A flag that also opens the topic, as an alternative to `ways_in`.
    pub opened_by: Option<SmolStr>,
}

pub(crate) struct Trade {
    /// The item that the NPC wants, as the pack names it.
    pub takes: SmolStr,
    pub count: u32,
    pub gives: Option<SmolStr>,
    pub conditions: Vec<Condition>,
    pub text: Alternatives,
    /// What the NPC says to the right item when the conditions do not hold, or when a one-time trade has
    /// already been made.
    pub refusal: Alternatives,
    pub sets_flag: Option<SmolStr>,
    pub is_once: bool,
}

pub(crate) struct Movement {
    pub course: Course,
    pub departure: Alternatives,
    pub arrival: Alternatives,
}

pub(crate) enum Course {
    /// The steps of a patrol. There is at least one.
    Patrol(Vec<PatrolStep>),
    Triggered {
        flag: SmolStr,
        destination: SmolStr,
    },
}

pub(crate) struct PatrolStep {
    pub room: SmolStr,
    pub duration: u32,
    /// The NPC waits to enter this step while a player is in any of these rooms.
    pub blocking_rooms: Vec<SmolStr>,
}

pub(crate) struct Node {
    pub description: Alternatives,
    pub text: Alternatives,
    pub questions: Vec<Question>,
}

pub(crate) struct Question {
    pub text: String,
    pub wordings: Vec<Words>,
    /// The key that records in a player's progress that the question was asked. Reordering the questions does
    /// not change it.
    pub mark: String,
    /// The marks made from the question's texts, which it had before it was given an id.
    pub former_marks: Vec<String>,
    pub lock: Lock,
    pub next: Option<SmolStr>,
    pub reveals: Option<SmolStr>,
    pub reward: Option<Reward>,
    pub is_farewell: bool,
}

pub(crate) struct Case {
    pub id: SmolStr,
    pub clues_needed: usize,
    pub reward: Option<Reward>,
    pub solved_text: Alternatives,
    pub failed_text: Alternatives,
    /// A player who has accused the wrong character may start again.
    pub allows_retry: bool,
    pub clues: Vec<Clue>,
    pub characters: Vec<Character>,
}

pub(crate) struct Clue {
    pub id: SmolStr,
    pub wordings: Vec<Words>,
    pub points_at: Option<SmolStr>,
}

pub(crate) struct Character {
    pub id: SmolStr,
    pub name: String,
    pub wordings: Vec<Words>,
    pub part: Part,
    pub npc: Option<SmolStr>,
    pub description: Alternatives,
    pub relationship: Alternatives,
    pub alibi: Alternatives,
    pub main_trait: Option<String>,
    pub portrait: Option<String>,
}

/// A character's role in its case.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Innocent,
    Culprit,
    Victim,
    QuestGiver,
}

impl Script {
    pub fn npc(&self, id: &str) -> Option<&Npc> {
        self.npc_indexes
            .get(&slug(id))
            .map(|index| &self.npcs[*index])
    }

    /// Makes a place. If no tile is given, the place gets the tile of its room.
    pub fn place(&self, room: Option<SmolStr>, tile: Option<Tile>) -> Place {
        let tile = tile.or_else(|| self.room_tiles.get(room.as_ref()?).copied());
        Place { room, tile }
    }

    /// The NPCs that a typed name could mean, in file order.
    pub fn npcs_named_like(&self, name: &[String]) -> Vec<&Npc> {
        let directory = self.directory.get_or_init(|| Directory::new(&self.npcs));
        let positions = directory.shortlist(name).into_iter();
        positions.map(|position| &self.npcs[position]).collect()
    }

    pub fn is_in_an_npcs_name(&self, word: &str) -> bool {
        self.name_words.contains(word)
    }

    pub fn case_of(&self, npc: &Npc) -> Option<&Case> {
        self.cases.get(npc.case.as_ref()?)
    }

    pub fn character_of(&self, npc: &Npc) -> Option<&Character> {
        let mut characters = self.case_of(npc)?.characters.iter();
        characters.find(|character| character.npc.as_ref() == Some(&npc.key))
    }

    pub fn quest_giver(&self, case: &Case) -> Option<&Npc> {
        let giver = case
            .characters
            .iter()
            .find(|character| character.part == Part::QuestGiver)?;
        self.npc(giver.npc.as_ref()?)
    }

    pub fn is_world_flag(&self, flag: &SmolStr, settings: &Settings) -> bool {
        self.trigger_flags.contains(flag)
            || settings
                .world_flags
                .iter()
                .any(|listed| slug(listed) == *flag)
    }

    pub fn clue_name(&self, clue: &SmolStr) -> String {
        self.clue_names
            .get(clue)
            .cloned()
            .unwrap_or_else(|| clue.replace('_', " "))
    }

    /// What NPCs call a player whose name is not fit to be said.
    pub fn stranger(&self) -> Option<&str> {
        Some(self.messages.get("stranger")?.usual_text())
    }

    /// A system message with its `{arguments}` filled in.
    pub fn message(&self, key: &str, arguments: &[(&str, &str)], situation: &Situation) -> String {
        match self.messages.get(key) {
            Some(message) => message.render(situation, arguments).unwrap_or_default(),
            None => key.into(),
        }
    }
}

impl Question {
    pub fn marks(&self) -> impl Iterator<Item = &String> {
        [&self.mark].into_iter().chain(&self.former_marks)
    }
}

impl Npc {
    /// The keywords of its topics, and the wordings of its questions.
    pub fn wordings(&self) -> impl Iterator<Item = &Words> {
        let questions = self.nodes.values().flat_map(|node| &node.questions);
        let keywords = self.topics.iter().flat_map(|topic| &topic.keywords);
        keywords.chain(questions.flat_map(|question| &question.wordings))
    }

    /// The texts of its topics and nodes, as written.
    pub fn answers(&self) -> impl Iterator<Item = &str> {
        let of_topics = self.topics.iter().map(|topic| &topic.text);
        let texts = of_topics.chain(self.nodes.values().map(|node| &node.text));
        texts
            .flat_map(|text| &text.0)
            .map(|it| it.template.text.as_str())
    }

    pub fn place<'a>(&'a self, state: &'a NpcState) -> &'a Place {
        state.places.get(&self.key).unwrap_or(&self.home)
    }

    pub fn places<'a>(&'a self, state: &'a NpcState) -> impl Iterator<Item = &'a Place> {
        [self.place(state)].into_iter().chain(&self.other_homes)
    }

    pub fn is_near(&self, player: &Actor, reach: u32, state: &NpcState) -> bool {
        self.places(state).any(|place| place.is_near(player, reach))
    }

    pub fn has_interview(&self) -> bool {
        self.nodes.contains_key(&START)
    }

    pub fn topic(&self, id: &str) -> Option<&Topic> {
        self.topics.iter().find(|topic| topic.id == id)
    }
}

impl Case {
    pub fn suspects(&self) -> impl Iterator<Item = &Character> {
        let is_suspect =
            |character: &&Character| matches!(character.part, Part::Innocent | Part::Culprit);
        self.characters.iter().filter(is_suspect)
    }

    pub fn suspect(&self, id: &str) -> Option<&Character> {
        self.suspects().find(|suspect| suspect.id == id)
    }
}
