//! Turns the draft into the script that runs.

use smol_str::SmolStr;
use toml::Spanned;

use super::draft::{Draft, Source, Written};
use crate::content::recalls::Recalls;
use crate::language::Lexicon;
use crate::language::entities::ITEM;
use crate::language::matching::{Commands, Matcher, Words};
use crate::language::names::Names;
use crate::npcs::script::{
    Case, Character, Clue, Course, Lock, Movement, Node, Npc, Part, PatrolStep, Question, Script,
    Topic, Trade,
};
use crate::pack::npc_files::{self as file, CharacterRole, Id, MovementType, NpcEntry, NpcText};
use crate::pack::{Fault, Severity};
use crate::rules::{Alternative, Alternatives, Condition, Template, Vocabulary};
use crate::text::{fold, slug};

const DEFAULT_CLUES_NEEDED: usize = 3;

/// Compiles one entry.
struct Compiler<'a> {
    matcher: Matcher<'a>,
    vocabulary: Vocabulary<'a>,
    recalls: &'a Recalls,
    source: &'a Source,
    faults: &'a mut Vec<Fault>,
}

pub(super) fn compile(
    draft: &Draft,
    lexicon: &Lexicon,
    vocabulary: Vocabulary,
    recalls: &Recalls,
    faults: &mut Vec<Fault>,
) -> Script {
    let commands = commands(draft, lexicon);
    let matcher = Matcher {
        commands: &commands,
        lexicon,
    };
    let mut script = Script::default();
    let tiles = draft
        .rooms
        .iter()
        .filter_map(|(id, room)| Some((id.clone(), room.tile?)));
    script.room_tiles.extend(tiles);
    for (key, Written { entry, source, .. }) in &draft.messages {
        let message = Compiler {
            matcher,
            vocabulary,
            recalls,
            source,
            faults,
        }
        .text(entry);
        script.messages.insert(key.clone(), message);
    }
    for (key, written) in &draft.npcs {
        let source = &written.source;
        let case = draft.case_of(key).map(|(id, _)| id.clone());
        let npc = Compiler {
            matcher,
            vocabulary,
            recalls,
            source,
            faults,
        }
        .npc(written, case, &script);
        if let Some(movement) = &written.entry.movement {
            script.movers.push(script.npcs.len());
            script
                .trigger_flags
                .extend(id_of(&movement.get_ref().trigger_flag));
        }
        let name_words = npc.names.spoken.iter().flatten().cloned();
        script.name_words.extend(name_words);
        script.npc_indexes.insert(key.clone(), script.npcs.len());
        script.npcs.push(npc);
    }
    // Where two cases name one clue, the first wins.
    for (id, clue) in draft
        .cases
        .values()
        .rev()
        .flat_map(|case| &case.entry.clues)
    {
        script
            .clue_names
            .extend(clue.get_ref().name.clone().map(|name| (id.0.clone(), name)));
    }
    for (id, Written { entry, source, .. }) in &draft.cases {
        let case = Compiler {
            matcher,
            vocabulary,
            recalls,
            source,
            faults,
        }
        .case(id, entry, &script);
        script.cases.insert(id.clone(), case);
    }
    Script { commands, ..script }
}

fn commands(draft: &Draft, lexicon: &Lexicon) -> Commands {
    let matcher = Matcher {
        commands: &Commands::default(),
        lexicon,
    };
    let mut commands = Commands::default();
    for (name, texts) in &draft.commands {
        // Navigation is compared with the line as typed, before slang.
        let words = |text: &String| {
            if name == "navigation" {
                vec![fold(text.trim())]
            } else {
                matcher.words(text)
            }
        };
        commands
            .entry(name.clone())
            .or_default()
            .extend(texts.iter().map(words));
    }
    commands
}

impl Compiler<'_> {
    fn npc(&mut self, written: &Written<NpcEntry>, case: Option<SmolStr>, script: &Script) -> Npc {
        let Written { id, entry, .. } = written;
        let name = entry.name.clone().unwrap_or_else(|| id.to_string());
        let movement = entry
            .movement
            .as_ref()
            .and_then(|movement| self.movement(movement.get_ref()));
        let first_patrol_room = match movement.as_ref().map(|movement| &movement.course) {
            Some(Course::Patrol(steps)) => steps.first().map(|step| step.room.clone()),
            _ => None,
        };
        let dialogue = &entry.dialogue;
        Npc {
            id: id.clone(),
            key: slug(id),
            names: Names {
                spoken: self.wordings([&name].into_iter().chain(&entry.keywords.0)),
                id: self.matcher.words(id),
            },
            name,
            home: script.place(entry.room.clone().or(first_patrol_room), entry.tile),
            other_homes: entry
                .also_in
                .iter()
                .map(|room| script.place(Some(room.clone()), None))
                .collect(),
            is_creature: entry.creature,
            talk_text: self.text(&entry.talk_text),
            voice: entry.voice.clone(),
            description: self.text(&entry.description),
            greeting: self.text(&dialogue.greeting),
            greeting_flag: id_of(&dialogue.sets_flag),
            default: self.text(&dialogue.default),
            topics: dialogue
                .topics
                .iter()
                .map(|(id, topic)| self.topic(id, topic.get_ref(), dialogue))
                .collect(),
            trade: self.trade(entry),
            movement,
            case,
            nodes: entry
                .nodes
                .iter()
                .map(|(id, node)| (id.0.clone(), self.node(id, node.get_ref())))
                .collect(),
        }
    }

    fn topic(&mut self, id: &Id, topic: &file::Topic, dialogue: &file::Dialogue) -> Topic {
        let mut lock = Lock::default();
        if let Some(flag) = id_of(&topic.requires_flag) {
            lock.notes.push(format!("needs {flag}"));
            lock.conditions.push(Condition::has_flag(flag));
        }
        if let Some(item) = id_of(&topic.requires_item) {
            lock.notes.push(format!("needs item {item}"));
            lock.conditions.push(Condition::has_item(
                self.vocabulary.entities.id_for(ITEM, &item),
            ));
        }
        self.add_conditions(&mut lock, &topic.when);
        let ways_in = dialogue
            .topics
            .iter()
            .filter(|(_, other)| other.get_ref().leads_to.contains(id));
        Topic {
            id: id.0.clone(),
            keywords: self.wordings(
                topic
                    .keywords
                    .0
                    .iter()
                    .map(String::as_str)
                    .chain([id.as_str()]),
            ),
            text: self.text(&topic.text),
            lock,
            locked_text: self.text(&topic.locked_text),
            sets_flag: id_of(&topic.sets_flag),
            leads_to: topic.leads_to.iter().map(|next| next.0.clone()).collect(),
            ways_in: ways_in.map(|(way, _)| way.0.clone()).collect(),
            opened_by: id_of(&topic.opened_by),
        }
    }

    fn trade(&mut self, npc: &NpcEntry) -> Option<Trade> {
        Some(Trade {
            takes: id_of(&npc.accepts_item)?,
            count: npc.accepts_count.map_or(1, u32::from),
            gives: id_of(&npc.gives_item),
            conditions: self.conditions(&npc.accepts_when),
            text: self.text(&npc.accept_message),
            refusal: self.text(&npc.refuse_message),
            sets_flag: id_of(&npc.sets_flag),
            is_once: npc.once,
        })
    }

    /// Returns `None` if the movement lacks a required key, which `checks` reports.
    fn movement(&mut self, movement: &file::Movement) -> Option<Movement> {
        let step = |step: &file::Step| PatrolStep {
            room: step.room.clone(),
            duration: step.duration,
            blocking_rooms: step.blocked_while_player_in.clone(),
        };
        let course = match movement.r#type {
            MovementType::Patrol if movement.schedule.is_empty() => return None,
            MovementType::Patrol => Course::Patrol(movement.schedule.iter().map(step).collect()),
            MovementType::Triggered => Course::Triggered {
                flag: id_of(&movement.trigger_flag)?,
                destination: movement.destination.clone()?,
            },
        };
        Some(Movement {
            course,
            departure: self.text(&movement.depart_msg),
            arrival: self.text(&movement.arrive_msg),
        })
    }

    fn node(&mut self, id: &Id, node: &file::Node) -> Node {
        Node {
            description: self.text(&node.description),
            text: self.text(&node.text),
            questions: node
                .options
                .iter()
                .map(|question| self.question(id, question.get_ref()))
                .collect(),
        }
    }

    fn question(&mut self, node: &Id, question: &file::Question) -> Question {
        let mut lock = Lock::default();
        if !question.requires.is_empty() {
            let clues: Vec<_> = question
                .requires
                .iter()
                .map(|clue| clue.0.clone())
                .collect();
            lock.notes.push(format!("needs {}", clues.join(", ")));
            lock.conditions
                .extend(clues.into_iter().map(Condition::has_clue));
        }
        if let Some(level) = question.level {
            lock.notes.push(format!("needs level {level}"));
            lock.conditions.push(Condition::has_story_level(level));
        }
        self.add_conditions(&mut lock, &question.when);
        let sounds_like_goodbye = self
            .matcher
            .is_command(&self.matcher.words(&question.text), "goodbye");
        let mark = |name: &str| format!("{}/{}", node.0, slug(name));
        let texts = [&question.text].into_iter().chain(&question.was.0);
        Question {
            text: question.text.clone(),
            wordings: self.wordings(question.phrases.0.iter().chain([&question.text])),
            mark: mark(
                question
                    .id
                    .as_ref()
                    .map_or(question.text.as_str(), |id| &id.0),
            ),
            former_marks: texts.map(|text| mark(text)).collect(),
            lock,
            next: id_of(&question.next),
            reveals: id_of(&question.reveals),
            reward: question.reward.clone(),
            is_farewell: question.farewell.unwrap_or(sounds_like_goodbye),
        }
    }

    fn case(&mut self, id: &SmolStr, case: &file::Case, script: &Script) -> Case {
        let clue = |(id, clue): (&Id, &Spanned<file::Clue>)| Clue {
            id: id.0.clone(),
            wordings: self.wordings([id.as_str(), &script.clue_name(id)]),
            points_at: id_of(&clue.get_ref().points_at),
        };
        Case {
            id: id.clone(),
            clues: case.clues.iter().map(clue).collect(),
            clues_needed: case.clues_needed.unwrap_or(DEFAULT_CLUES_NEEDED),
            reward: case.reward.clone(),
            solved_text: self.text(&case.solved_text),
            failed_text: self.text(&case.failed_text),
            allows_retry: case.retry,
            characters: case
                .characters
                .iter()
                .map(|(id, character)| self.character(id, character.get_ref(), script))
                .collect(),
        }
    }

    fn character(&mut self, id: &Id, character: &file::Character, script: &Script) -> Character {
        let mut wordings = self.wordings(
            [id.as_str(), &character.name]
                .into_iter()
                .chain(character.title.as_deref()),
        );
        if let Some(npc) = character.npc.as_ref().and_then(|npc| script.npc(npc)) {
            wordings.extend(npc.names.spoken.clone());
        }
        Character {
            id: id.0.clone(),
            name: character.name.clone(),
            wordings,
            part: match character.role {
                CharacterRole::Suspect => Part::Innocent,
                CharacterRole::Murderer => Part::Culprit,
                CharacterRole::Victim => Part::Victim,
                CharacterRole::QuestGiver => Part::QuestGiver,
            },
            npc: id_of(&character.npc),
            description: self.text(&character.description),
            relationship: self.text(&character.relationship),
            alibi: self.text(&character.alibi),
            main_trait: character.traits.0.first().map(|text| text.to_lowercase()),
            portrait: character.portrait.clone(),
        }
    }

    fn text(&mut self, text: &NpcText) -> Alternatives {
        let mut alternatives = Vec::new();
        for written in &text.0 {
            let (template, slips) = Template::parse_leniently(&written.text, self.vocabulary);
            for cause in slips {
                let message = format!("shown as it is written: {cause}");
                self.faults
                    .push(self.source.origin.fault(Severity::Warning, message));
            }
            self.recalls
                .note_read(template.recalls(), &self.source.origin);
            alternatives.push(Alternative {
                conditions: self.conditions(&written.when),
                template,
            });
        }
        Alternatives(alternatives)
    }

    fn add_conditions(&mut self, lock: &mut Lock, when: &[Spanned<String>]) {
        lock.notes
            .extend(when.iter().map(|text| format!("when {}", text.get_ref())));
        lock.conditions.extend(self.conditions(when));
    }

    fn conditions(&mut self, when: &[Spanned<String>]) -> Vec<Condition> {
        let mut conditions = Vec::new();
        for text in when {
            let origin = self.source.at(text.span());
            let normaliser = &self.matcher.lexicon.normaliser;
            match Condition::parse(text.get_ref(), self.vocabulary, normaliser) {
                Ok(condition) => {
                    self.recalls.note_read(condition.recalls(), &origin);
                    conditions.push(condition);
                }
                Err(cause) => self.faults.push(origin.error(cause)),
            }
        }
        conditions
    }

    fn wordings(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Words> {
        texts
            .into_iter()
            .map(|text| self.matcher.words(text.as_ref()))
            .collect()
    }
}

fn id_of(id: &Option<Id>) -> Option<SmolStr> {
    id.as_ref().map(|id| id.0.clone())
}
