//! Turns what a player typed into plain words: "whats ur lvl?" into `what is your level ?`.

mod commands;
mod numbers;
mod stretching;
mod tokens;

use std::collections::{BTreeMap, HashMap};

use ahash::AHashMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
pub(crate) use tokens::Tokens;

use super::tables::WordTables;
use crate::text::{fold_into, words};

/// The token that a line such as `!stats` or `::home` starts with.
const COMMAND: &str = "!";

pub(crate) struct Normaliser {
    words: AHashMap<SmolStr, Word>,
    /// Each smiley and the word that it stands for, grouped by first byte, with the longest first.
    smileys: Vec<Vec<(SmolStr, SmolStr)>>,
    number_suffixes: BTreeMap<SmolStr, f64>,
}

#[derive(Default)]
struct Word {
    /// How often the examples and names use the word.
    count: u32,
    /// The words that it stands for, if the word is slang.
    meaning: Option<Box<[SmolStr]>>,
}

/// How often the packs' examples and names use each word.
#[derive(Serialize, Deserialize)]
pub(crate) struct Spellings(HashMap<SmolStr, u32, ahash::RandomState>);

impl Spellings {
    pub fn count<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = HashMap::<SmolStr, u32, _>::default();
        let mut folded = String::new();
        for text in texts {
            folded.clear();
            fold_into(text, &mut folded);
            for word in words(&folded).filter(|word| word.chars().all(char::is_alphabetic)) {
                match counts.get_mut(word) {
                    Some(count) => *count += 1,
                    None if stretching::has_triple(word) => {}
                    None => drop(counts.insert(word.into(), 1)),
                }
            }
        }
        Self(counts)
    }

    /// Adds the commands whose signs matter to the examples, each of which is a meaning and a text.
    pub fn with_commands<'a>(mut self, examples: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let rivals = commands::rivals(examples).into_iter();
        self.0.extend(rivals.map(|command| (command, 1)));
        self
    }
}

impl Normaliser {
    /// `spellings` teach it which words exist, so that it can shrink a stretched one.
    pub fn new(tables: &WordTables, spellings: &Spellings) -> Self {
        let word = |(text, count): (&SmolStr, &u32)| {
            let (count, meaning) = (*count, None);
            (text.clone(), Word { count, meaning })
        };
        let mut known: AHashMap<_, _> = spellings.0.iter().map(word).collect();
        for (slang, meaning) in &tables.slang {
            for word in words(meaning).chain([slang.as_str()]) {
                known.entry(word.into()).or_default().count += 1;
            }
            known.entry(slang.clone()).or_default().meaning =
                Some(words(meaning).map(SmolStr::from).collect());
        }
        let mut smileys = vec![Vec::new(); 256];
        // Reverse order puts a smiley before any shorter one that it starts with, so the longest match wins.
        for (smiley, meaning) in tables.smileys.iter().rev() {
            if let Some(&first) = smiley.as_bytes().first() {
                smileys[usize::from(first)].push((smiley.clone(), meaning.clone()));
            }
        }
        Self {
            words: known,
            smileys,
            number_suffixes: tables.number_suffixes.clone(),
        }
    }

    /// Replaces `tokens` with those of a line.
    pub fn normalise(&self, text: &str, tokens: &mut Tokens) {
        tokens.clear();
        self.append(text, tokens);
    }

    /// Like `normalise`, but keeps placeholders such as `{skill}`, which only examples may use.
    /// `placeholder_for` is given what stands between the braces.
    pub fn normalise_example<'a>(
        &self,
        text: &str,
        placeholder_for: impl Fn(&str) -> Option<&'a str>,
        tokens: &mut Tokens,
    ) {
        tokens.clear();
        for piece in text.split_inclusive('}') {
            if let Some((before, name)) = piece
                .strip_suffix('}')
                .and_then(|piece| piece.rsplit_once('{'))
                && let Some(placeholder) = placeholder_for(name)
            {
                self.append(before, tokens);
                tokens.push(placeholder);
            } else {
                self.append(piece, tokens);
            }
        }
    }

    pub fn is_slang(&self, word: &str) -> bool {
        self.words
            .get(word)
            .is_some_and(|word| word.meaning.is_some())
    }

    fn append(&self, text: &str, tokens: &mut Tokens) {
        let mut folded = std::mem::take(&mut tokens.folded);
        folded.clear();
        fold_into(text, &mut folded);
        let mut rest = folded.trim_start();
        if tokens.is_empty() && is_command(rest) && self.smiley_at(rest).is_none() {
            tokens.push(COMMAND);
        }
        while let Some(letter) = rest.chars().next() {
            let length = if let Some(command) = self.known_command_at(&folded, rest) {
                // Its name follows as a word, for a player who leaves the signs out.
                tokens.push(command);
                command.find(char::is_alphabetic).unwrap_or(command.len())
            } else if let Some((smiley, meaning)) = self.smiley_at(rest) {
                for word in words(meaning) {
                    tokens.push(word);
                }
                smiley.len()
            } else if letter.is_alphanumeric() || starts_a_fraction(&folded, rest) {
                self.push_run(rest, tokens)
            } else {
                match letter {
                    '?' if tokens.last() != Some("?") => tokens.push("?"),
                    ',' | '.' | '!' | ';' => tokens.pause(),
                    '+' | '-' | '*' | '/' if is_operator(tokens, rest) => tokens.push(&rest[..1]),
                    _ => {}
                }
                letter.len_utf8()
            };
            rest = &rest[length..];
        }
        tokens.folded = folded;
    }

    fn known_command_at<'a>(&self, line: &str, rest: &'a str) -> Option<&'a str> {
        let command = commands::leading(rest).filter(|it| self.words.contains_key(*it))?;
        let before = &line[..line.len() - rest.len()];
        (!before.ends_with(|letter: char| letter.is_alphanumeric() || letter == '.'))
            .then_some(command)
    }

    fn smiley_at(&self, text: &str) -> Option<&(SmolStr, SmolStr)> {
        self.smileys[usize::from(*text.as_bytes().first()?)]
            .iter()
            .find(|(smiley, _)| {
                // A smiley must not run into a word: "price:pls" does not hold ":p".
                text.strip_prefix(smiley.as_str()).is_some_and(|after| {
                    !(smiley.ends_with(char::is_alphanumeric)
                        && after.starts_with(char::is_alphanumeric))
                })
            })
    }

    /// Pushes the word or number that `text` starts with, and returns its length.
    fn push_run(&self, text: &str, tokens: &mut Tokens) -> usize {
        let mut run = leading_run(text);
        if !run.is_ascii() && !self.is_slang(run) {
            run = first_word(run);
        }
        if self.push_known(run, tokens) {
            return run.len();
        }
        if let Some((value, length)) = numbers::read(text, &self.number_suffixes) {
            match value {
                Some(value) => tokens.push_number(value),
                None => tokens.push(&text[..length]),
            }
            return length;
        }
        // "lvl99" is a word and a number.
        let letters = run.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if !letters.is_empty()
            && run.len() - letters.len() >= 2
            && letters.chars().all(char::is_alphabetic)
        {
            return self.push_run(letters, tokens);
        }
        let mut buffers = std::mem::take(&mut tokens.spellings);
        let word = stretching::shrink(
            run,
            |word| self.words.get(word).map(|word| word.count),
            &mut buffers,
        );
        if word.len() == run.len() || !self.push_known(word, tokens) {
            tokens.push(word);
        }
        tokens.spellings = buffers;
        run.len()
    }

    fn push_known(&self, word: &str, tokens: &mut Tokens) -> bool {
        match self.words.get(word) {
            Some(Word {
                meaning: Some(meaning),
                ..
            }) => {
                for word in meaning {
                    tokens.push(word);
                }
            }
            Some(_) => tokens.push(word),
            None => return false,
        }
        true
    }
}

/// Returns the first word of a run of letters. Chinese has no spaces, so each of its characters is a word.
fn first_word(run: &str) -> &str {
    match run.find(|letter| matches!(letter, '\u{3400}'..='\u{9fff}')) {
        Some(start) => &run[..run.ceil_char_boundary(start.max(1))],
        None => run,
    }
}

fn leading_run(text: &str) -> &str {
    let ascii = text
        .bytes()
        .position(|byte| !byte.is_ascii_alphanumeric())
        .unwrap_or(text.len());
    &text[..text[ascii..]
        .find(|letter: char| !letter.is_alphanumeric())
        .map_or(text.len(), |more| ascii + more)]
}

/// Whether the sign that `rest` starts with stands between two numbers.
fn is_operator(tokens: &Tokens, rest: &str) -> bool {
    let starts_with_digit = |text: &str| text.starts_with(|letter: char| letter.is_ascii_digit());
    tokens.last().is_some_and(starts_with_digit) && starts_with_digit(rest[1..].trim_start())
}

fn is_command(text: &str) -> bool {
    let name = text.trim_start_matches(['!', '/', ':', ';']);
    name.len() < text.len() && name.starts_with(char::is_alphabetic)
}

/// Whether `rest` starts with a number's decimal point, as in "whip .5m" but not in "wait...5 mins".
fn starts_a_fraction(line: &str, rest: &str) -> bool {
    matches!(rest.as_bytes(), [b'.', b'0'..=b'9', ..])
        && line[..line.len() - rest.len()]
            .chars()
            .next_back()
            .is_none_or(char::is_whitespace)
}
