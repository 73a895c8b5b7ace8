//! Compares what a player typed with what an author wrote, word by word.

use ahash::AHashMap;
use smol_str::SmolStr;

use super::lexicon::Lexicon;
use super::normaliser::Tokens;
use crate::text::one_typo_apart;

/// The lists in `[commands]`.
pub(crate) const COMMANDS: [&str; 28] = [
    "talk",
    "hello",
    "about",
    "to",
    "give",
    "handing",
    "examine",
    "glance",
    "confront",
    "accuse",
    "yes",
    "no",
    "retry",
    "clues",
    "pause",
    "asking",
    "more",
    "previous",
    "questions",
    "goodbye",
    "navigation",
    "alibi",
    "alibi_options",
    "ordinals",
    "numbers",
    "last",
    "negation",
    "filler",
];

const MIN_TYPO_LENGTH: usize = 4;

/// A normalised text, without its question marks.
pub(crate) type Words = Vec<String>;

/// The wordings of each of `COMMANDS`.
pub(crate) type Commands = AHashMap<SmolStr, Vec<Words>>;

/// How well a line fits a wording. The variants are ordered from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum WordingFit {
    SharesWords(usize),
    /// The line holds the whole wording, which has this many words.
    Contains(usize),
    Equals,
}

#[derive(Clone, Copy)]
pub(crate) struct Matcher<'a> {
    pub commands: &'a Commands,
    pub lexicon: &'a Lexicon,
}

impl<'a> Matcher<'a> {
    pub fn words(&self, text: &str) -> Words {
        let mut words = self.tokens(text);
        words.retain(|word| word != "?");
        words
    }

    /// Returns the normalised words of a text, with its question marks kept as tokens.
    pub fn tokens(&self, text: &str) -> Vec<String> {
        let mut tokens = Tokens::default();
        self.lexicon.normaliser.normalise(text, &mut tokens);
        tokens.iter().map(String::from).collect()
    }

    pub fn command(&self, name: &str) -> &'a [Words] {
        self.commands.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether `typed` is the written word, its plural or singular, or a typo of it that is not an everyday
    /// word.
    pub fn is_same_word(&self, typed: &str, written: &str) -> bool {
        let is_typo = || {
            let is_alike = typed.chars().next() == written.chars().next()
                && !typed.starts_with(char::is_numeric);
            is_alike
                && written.chars().count() >= MIN_TYPO_LENGTH
                && one_typo_apart(typed, written)
                && !self.lexicon.is_everyday(typed)
        };
        self.lexicon.tagger.plurals.are_one_word(typed, written) || is_typo()
    }

    pub fn is_same(&self, typed: &[String], written: &[String]) -> bool {
        !written.is_empty()
            && typed.len() == written.len()
            && typed
                .iter()
                .zip(written)
                .all(|(a, b)| self.is_same_word(a, b))
    }

    pub fn position(&self, typed: &[String], run: &[String]) -> Option<usize> {
        typed
            .windows(run.len().max(1))
            .position(|window| self.is_same(window, run))
    }

    /// Whether `typed` matches some consecutive words of `written`.
    pub fn has_run_like(&self, written: &[String], typed: &[String]) -> bool {
        let mut runs = written.windows(typed.len().max(1));
        runs.any(|run| self.is_same(typed, run))
    }

    /// Returns the rest of the line after the longest of `runs` that it starts with.
    pub fn after<'t>(&self, typed: &'t [String], runs: &[Words]) -> Option<&'t [String]> {
        let lengths = runs
            .iter()
            .filter(|run| {
                typed
                    .get(..run.len())
                    .is_some_and(|start| self.is_same(start, run))
            })
            .map(Vec::len);
        lengths.max().map(|length| &typed[length..])
    }

    /// Splits the line at the first of a command's wordings, and returns the words before and after that
    /// wording.
    pub fn split<'t>(
        &self,
        typed: &'t [String],
        command: &str,
    ) -> Option<(&'t [String], &'t [String])> {
        (0..typed.len()).find_map(|index| {
            Some((
                &typed[..index],
                self.after(&typed[index..], self.command(command))?,
            ))
        })
    }

    /// Whether the line is one of a command's wordings and nothing more, filler aside.
    pub fn is_command(&self, typed: &[String], command: &str) -> bool {
        let gist = self.gist(typed);
        self.command(command).iter().any(|wording| {
            self.is_same(typed, wording)
                || (self.position(typed, wording).is_some()
                    && self.is_same(&gist, &self.gist(wording)))
        })
    }

    pub fn is_filler(&self, word: &str) -> bool {
        self.lists("filler", word)
    }

    /// Whether the word by itself is one of a command's wordings.
    pub fn lists(&self, command: &str, word: &str) -> bool {
        let mut wordings = self.command(command).iter();
        wordings.any(|wording| wording == &[word])
    }

    pub fn has_negation(&self, words: &[String]) -> bool {
        self.split(words, "negation").is_some()
    }

    /// Whether the player asks for time, as in "just a second".
    pub fn is_pause(&self, words: &[String]) -> bool {
        self.split(words, "pause").is_some()
    }

    pub fn after_filler<'t>(&self, typed: &'t [String]) -> &'t [String] {
        let filler = typed.iter().take_while(|word| self.is_filler(word));
        &typed[filler.count()..]
    }

    /// The words that are not filler.
    pub fn gist(&self, typed: &[String]) -> Words {
        typed
            .iter()
            .filter(|word| !self.is_filler(word))
            .cloned()
            .collect()
    }

    /// The number that a line such as "2", "option 2 please" or "the second one" picks from `count` options.
    pub fn number(&self, typed: &[String], count: usize) -> Option<usize> {
        let listed = |command, word: &String| {
            self.command(command)
                .iter()
                .position(|wording| self.is_same(std::slice::from_ref(word), wording))
        };
        let by_rank = |word| {
            listed("ordinals", word)
                .map(|index| index + 1)
                .or(listed("last", word).map(|_| count))
        };
        match &self.gist(typed)[..] {
            _ if self.is_pause(typed) => None,
            [word] => word
                .parse()
                .ok()
                .or(by_rank(word))
                .or(listed("numbers", word).map(|index| index + 1)),
            [word, one] if listed("numbers", one) == Some(0) => by_rank(word),
            _ => None,
        }
    }

    /// Whether every word that is not filler is in one of the wordings. Actions that cannot be undone require
    /// a match this strict.
    pub fn names_only(&self, typed: &[String], wordings: &[Words]) -> bool {
        let gist = self.gist(typed);
        !gist.is_empty()
            && gist.iter().all(|word| {
                wordings
                    .iter()
                    .flatten()
                    .any(|other| self.is_same_word(word, other))
            })
    }

    /// Returns the candidate that fits a line best, or several if they tie. Each has one or more wordings.
    pub fn best<'w, T>(
        &self,
        typed: &[String],
        candidates: impl Iterator<Item = (T, &'w [Words])>,
    ) -> Vec<T> {
        let gist = self.gist(typed);
        let fit = |wording: &Words| {
            let shared = gist
                .iter()
                .filter(|word| wording.iter().any(|other| self.is_same_word(word, other)))
                .count();
            if self.is_same(typed, wording) {
                Some(WordingFit::Equals)
            } else if self.has_negation(typed) && !self.has_negation(wording) {
                None
            } else if self.position(typed, wording).is_some() {
                Some(WordingFit::Contains(wording.len()))
            } else {
                (shared > 0 && shared * 2 >= gist.len()).then_some(WordingFit::SharesWords(shared))
            }
        };
        let fits: Vec<_> = candidates
            .filter_map(|(item, wordings)| Some((wordings.iter().filter_map(fit).max()?, item)))
            .collect();
        let best = fits.iter().map(|(fit, _)| *fit).max();
        fits.into_iter()
            .filter(|(fit, _)| Some(*fit) == best)
            .map(|(_, item)| item)
            .collect()
    }
}
