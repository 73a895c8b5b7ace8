//! Which words are the plurals of which, as the packs say.

use schemars::JsonSchema;
use serde::Deserialize;

/// A shorter singular is more likely another word: "yes" is not the plural of "ye".
const MIN_SINGULAR_LENGTH: usize = 3;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table with `endings`")]
pub(crate) struct Plurals {
    /// The plural endings, the commonest first.
    endings: Vec<Ending>,
    /// A word that ends in one of these is no plural.
    except: Vec<String>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Ending {
    /// How the plural ends.
    plural: String,
    /// What the singular has in its place.
    #[serde(default)]
    singular: String,
    /// If this list is not empty, the stem must end in one of its entries.
    #[serde(default)]
    after: Vec<String>,
}

/// A possible singular of a word, kept in two pieces so that nothing is allocated.
#[derive(Clone, Copy)]
pub(crate) struct Singular<'a> {
    pub stem: &'a str,
    pub ending: &'a str,
}

impl Plurals {
    pub const MAX_ENTRY_COUNT: usize = 100;

    pub fn entry_count(&self) -> usize {
        let ending_sizes = self.endings.iter().map(|ending| 1 + ending.after.len());
        self.except.len() + ending_sizes.sum::<usize>()
    }

    /// Returns the table with its texts folded, so that they match folded words.
    pub fn folded(mut self) -> Self {
        let ending_texts = self.endings.iter_mut().flat_map(|ending| {
            let pair = [&mut ending.plural, &mut ending.singular];
            pair.into_iter().chain(&mut ending.after)
        });
        for text in ending_texts.chain(&mut self.except) {
            *text = crate::text::fold(text.trim());
        }
        self
    }

    pub fn singulars<'a>(&'a self, word: &'a str) -> impl Iterator<Item = Singular<'a>> {
        self.endings.iter().filter_map(move |ending| {
            let stem = without_ending(word, &ending.plural)?;
            let fits = (ending.after.is_empty() || ends_with_any(stem, &ending.after))
                && stem.len() + ending.singular.len() >= MIN_SINGULAR_LENGTH
                && !ends_with_any(word, &self.except);
            fits.then_some(Singular {
                stem,
                ending: &ending.singular,
            })
        })
    }

    /// Every word that would be read as this one's plural.
    pub fn of<'a>(&'a self, word: &'a str) -> impl Iterator<Item = String> {
        let plural =
            |ending: &Ending| Some([word.strip_suffix(&ending.singular)?, &ending.plural].concat());
        let plurals = self.endings.iter().filter_map(plural);
        plurals.filter(|plural| self.is_plural_of(plural, word))
    }

    /// Whether two words are the same, or one is the plural of the other.
    pub fn are_one_word(&self, a: &str, b: &str) -> bool {
        a == b || self.is_plural_of(a, b) || self.is_plural_of(b, a)
    }

    fn is_plural_of(&self, plural: &str, word: &str) -> bool {
        self.singulars(plural)
            .any(|singular| word.strip_prefix(singular.stem) == Some(singular.ending))
    }
}

/// Strips `ending` from `word`. The last byte is compared first, because that quickly rules out most words.
fn without_ending<'a>(word: &'a str, ending: &str) -> Option<&'a str> {
    if word.as_bytes().last() == ending.as_bytes().last() {
        word.strip_suffix(ending)
    } else {
        None
    }
}

fn ends_with_any(word: &str, endings: &[String]) -> bool {
    endings.iter().any(|ending| word.ends_with(ending))
}
