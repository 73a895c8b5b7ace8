//! Finds the things that a line names.

mod tag;
mod usage;

use std::cmp::Reverse;
use std::sync::Arc;

use ahash::AHashMap;
use smol_str::{SmolStr, format_smolstr};

pub use self::tag::Tag;
pub(crate) use self::usage::Usage;
use crate::language::entities::{Entities, NUMBER, NUMBER_PLACEHOLDER};
use crate::language::normaliser::{Normaliser, Tokens};
use crate::language::plurals::{Plurals, Singular};
use crate::language::tables::WordTables;
use crate::text::one_typo_apart;

/// Shorter words are one letter away from too many others. A nickname needs one letter more.
const MIN_TYPO_LENGTH: usize = 5;
/// A wrong first letter is believed only in a word this long.
const MIN_LENGTH_FOR_FIRST_LETTER_TYPO: usize = 7;
/// Players type 80 characters, so longer names never match.
const MAX_NAME_WORDS: usize = 16;

/// A trie of names, word by word.
pub(crate) struct Tagger {
    entities: Arc<Entities>,
    pub plurals: Plurals,
    words: AHashMap<SmolStr, Word>,
    /// From a node and a word's number to the next node. A name's first word is a node by its own number.
    edges: AHashMap<(u32, u32), u32>,
    nodes: Vec<Node>,
    /// By length: the words that may be mistyped.
    correctable: Vec<Vec<Correctable>>,
}

#[derive(Clone, Copy, Default)]
struct Word {
    /// Missing if no name has the word.
    number: Option<u32>,
    is_stop_word: bool,
    usage: Usage,
}

#[derive(Clone, Copy, Default)]
struct Node {
    named: Option<Named>,
    continues: bool,
}

/// An entity that a name stands for. Of several, the least wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Named {
    is_made_singular: bool,
    kind: u32,
    pack: Reverse<u32>,
    first_pack: u32,
    is_nickname: bool,
    entity: u32,
}

struct Correctable {
    letters: u32,
    number: u32,
    word: SmolStr,
}

/// The longest match wins, then an exact one, then the type's priority.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Match {
    end: Reverse<usize>,
    has_typo: bool,
    is_plural: bool,
    named: Named,
}

#[derive(Clone, Copy)]
struct Walk {
    node: Option<u32>,
    position: usize,
    has_typo: bool,
    is_plural: bool,
}

impl Tagger {
    pub fn new(entities: Arc<Entities>, tables: &WordTables, normaliser: &Normaliser) -> Self {
        let stop_word = Word {
            is_stop_word: true,
            ..Word::default()
        };
        let mut tagger = Self {
            entities: entities.clone(),
            plurals: tables.plurals.clone(),
            words: tables
                .stop_words
                .iter()
                .map(|word| (word.clone(), stop_word))
                .collect(),
            edges: AHashMap::new(),
            nodes: Vec::new(),
            correctable: Vec::new(),
        };
        let mut tokens = Tokens::default();
        for (kind, of_kind) in (0..).zip(&entities.kinds) {
            for (entity, details) in (0..)
                .zip(&of_kind.entities)
                .filter(|(_, entity)| !entity.is_untagged)
            {
                let names = details.names().enumerate();
                for (index, name) in names.filter(|(_, name)| !details.is_everyday(name)) {
                    normaliser.normalise(name, &mut tokens);
                    let pack = Reverse(details.pack as u32);
                    let named = Named {
                        is_made_singular: false,
                        kind,
                        pack,
                        first_pack: details.first_pack as u32,
                        is_nickname: index > 0,
                        entity,
                    };
                    tagger.add_name(
                        tokens.iter().filter(|token| *token != "?").collect(),
                        named,
                        of_kind.typos,
                    );
                }
            }
        }
        tagger
    }

    /// Replaces `tags` with what the tokens name, left to right.
    pub fn tag(&self, tokens: &Tokens, allow_typos: bool, tags: &mut Vec<Tag>) {
        tags.clear();
        let mut start = 0;
        while let Some(token) = tokens.get(start) {
            let mut best = None;
            let walk = Walk {
                node: None,
                position: start,
                has_typo: false,
                is_plural: false,
            };
            self.extend(tokens, walk, allow_typos, &mut best);
            let end = best.map_or(start + 1, |best: Match| best.end.0);
            if let Some(Match { named, .. }) = best {
                let kind = &self.entities.kinds[named.kind as usize];
                let id = kind.entities[named.entity as usize].id.clone();
                tags.push(Tag {
                    kind: kind.name.clone(),
                    id,
                    placeholder: kind.placeholder.clone(),
                    tokens: start..end,
                    is_passed_over: false,
                });
            } else if token
                .bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b'.')
            {
                let kind = SmolStr::new_inline(NUMBER);
                let placeholder = SmolStr::new_inline(NUMBER_PLACEHOLDER);
                tags.push(Tag {
                    kind,
                    id: token.into(),
                    placeholder,
                    tokens: start..end,
                    is_passed_over: false,
                });
            }
            start = end;
        }
    }

    /// Tries each reading of the next token: as it is, as a plural, and as a typo.
    fn extend(&self, tokens: &Tokens, walk: Walk, allow_typos: bool, best: &mut Option<Match>) {
        let Some(token) = tokens.get(walk.position) else {
            return;
        };
        let word = self.words.get(token);
        let mut step = |number: u32, walk: Walk| {
            let next = walk.node.map_or(Some(number), |node| {
                self.edges.get(&(node, number)).copied()
            });
            let Some(node) = next.map(|next| self.nodes[next as usize]) else {
                return;
            };
            let is_lone_stop_word =
                walk.node.is_none() && word.is_some_and(|word| word.is_stop_word);
            if let Some(named) = node.named
                && !is_lone_stop_word
                && (!walk.has_typo || self.entities.kinds[named.kind as usize].typos)
            {
                let Walk {
                    has_typo,
                    is_plural,
                    ..
                } = walk;
                let found = Match {
                    end: Reverse(walk.position + 1),
                    has_typo,
                    is_plural,
                    named,
                };
                *best = Some(best.map_or(found, |best| best.min(found)));
            }
            if node.continues && !walk.is_plural {
                let walk = Walk {
                    node: next,
                    position: walk.position + 1,
                    ..walk
                };
                self.extend(tokens, walk, allow_typos && !walk.has_typo, best);
            }
        };
        if let Some(number) = word.and_then(|word| word.number) {
            step(number, walk);
        }
        for Singular { stem, ending } in self.plurals.singulars(token) {
            let singular = match ending {
                "" => self.words.get(stem),
                _ => self.words.get(&format_smolstr!("{stem}{ending}")),
            };
            if let Some(number) = singular.and_then(|word| word.number) {
                step(
                    number,
                    Walk {
                        is_plural: true,
                        ..walk
                    },
                );
            }
        }
        if word.is_none() && allow_typos {
            for number in self.corrections(token) {
                step(
                    number,
                    Walk {
                        has_typo: true,
                        ..walk
                    },
                );
            }
        }
    }

    fn corrections<'a>(&'a self, token: &'a str) -> impl Iterator<Item = u32> + 'a {
        let length = token.chars().count();
        let letters = letter_set(token);
        let similar = self
            .correctable
            .iter()
            .skip(length.saturating_sub(1))
            .take(3)
            .flatten();
        // One typo adds a letter, removes a letter, or both.
        let shortlist = similar.filter(move |known| (known.letters ^ letters).count_ones() <= 2);
        shortlist
            .filter(move |known| {
                let starts_alike = known.word.chars().next() == token.chars().next();
                (starts_alike || length >= MIN_LENGTH_FOR_FIRST_LETTER_TYPO)
                    && one_typo_apart(token, &known.word)
            })
            .map(|known| known.number)
    }

    fn add_name(&mut self, mut words: Vec<&str>, named: Named, typos: bool) {
        if words.len() > MAX_NAME_WORDS {
            return;
        }
        self.insert(&words, named);
        if typos {
            for word in &words {
                self.allow_typos_in(word, MIN_TYPO_LENGTH + usize::from(named.is_nickname));
            }
        }
        // "yew log" names "Yew logs", but "log" alone is too vague for "Logs".
        if let [_, .., last] = &mut words[..]
            && let Some(stem_length) = self.stem_length(last)
        {
            *last = &last[..stem_length];
            self.insert(
                &words,
                Named {
                    is_made_singular: true,
                    ..named
                },
            );
        }
    }

    fn stem_length(&self, plural: &str) -> Option<usize> {
        Some(self.plurals.singulars(plural).next()?.stem.len())
    }

    fn insert(&mut self, words: &[&str], named: Named) {
        let is_stop_word = |word: &str| self.words.get(word).is_some_and(|word| word.is_stop_word);
        let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
        if matches!(words, [word] if is_stop_word(word) || is_number(word)) {
            return;
        }
        let mut node: Option<u32> = None;
        for word in words {
            let nodes = &mut self.nodes;
            let mut new_node = || {
                nodes.push(Node::default());
                nodes.len() as u32 - 1
            };
            let number = *self
                .words
                .entry((*word).into())
                .or_default()
                .number
                .get_or_insert_with(&mut new_node);
            let next = node.map_or(number, |node| {
                *self.edges.entry((node, number)).or_insert_with(new_node)
            });
            if let Some(node) = node {
                self.nodes[node as usize].continues = true;
            }
            node = Some(next);
        }
        if let Some(node) = node {
            let rival = &mut self.nodes[node as usize].named;
            *rival = Some(rival.map_or(named, |rival| rival.min(named)));
        }
    }

    fn allow_typos_in(&mut self, word: &str, min_length: usize) {
        let length = word.chars().count();
        let Some(number) = self
            .words
            .get(word)
            .and_then(|word| word.number)
            .filter(|_| length >= min_length)
        else {
            return;
        };
        self.correctable
            .resize_with(self.correctable.len().max(length + 1), Vec::new);
        let alike = &mut self.correctable[length];
        if let Err(index) = alike.binary_search_by_key(&number, |known| known.number) {
            alike.insert(
                index,
                Correctable {
                    letters: letter_set(word),
                    number,
                    word: word.into(),
                },
            );
        }
    }
}

fn letter_set(word: &str) -> u32 {
    word.chars()
        .fold(0, |set, letter| set | 1 << (letter as u32 % 32))
}
