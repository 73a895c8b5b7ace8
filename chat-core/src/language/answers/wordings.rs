//! Compares a line with a few wordings at a time, such as the questions that an NPC has on offer.

use super::NEAR_OVERLAP;
use super::entry::Entry;
use super::index::Index;
use super::terms::Vocabulary;
use crate::language::lexicon::Lexicon;
use crate::language::line::TaggedLine;
use crate::language::tables::QuestionWords;

#[derive(Default)]
pub(crate) struct Wordings(Vocabulary);

impl Wordings {
    pub fn new<'a>(
        all: impl Iterator<Item = &'a Vec<String>>,
        words: &QuestionWords,
        lexicon: &Lexicon,
    ) -> Self {
        let lines: Vec<_> = all.map(|wording| untagged(wording, lexicon)).collect();
        Self(Vocabulary::new(words, &lines, lexicon))
    }

    /// Returns the candidate that shares the most with a line, or several if they tie.
    pub fn best<'w, T>(
        &self,
        typed: &[String],
        candidates: impl Iterator<Item = (T, &'w [Vec<String>])>,
        lexicon: &Lexicon,
    ) -> Vec<T> {
        let terms = |words: &[String]| self.0.terms(&untagged(words, lexicon), lexicon);
        let with_entry = |(item, wordings): (T, &[Vec<String>])| {
            let questions = wordings.iter().map(|wording| terms(wording)).collect();
            (item, Entry::new(questions, Vec::new(), &self.0))
        };
        let (items, entries): (Vec<_>, Vec<_>) = candidates.map(with_entry).unzip();
        let (index, mut said) = (Index::new(entries, &self.0), terms(typed));
        index.weigh(&mut said);
        let overlaps = index.overlaps(&said, &self.0);
        let best = overlaps.iter().copied().fold(NEAR_OVERLAP, f32::max);
        let winners = items.into_iter().zip(overlaps);
        let winners = winners.filter(|(_, overlap)| *overlap == best);
        winners.map(|(item, _)| item).collect()
    }
}

fn untagged(words: &[String], lexicon: &Lexicon) -> TaggedLine {
    let mut line = TaggedLine::default();
    lexicon
        .normaliser
        .normalise(&words.join(" "), &mut line.tokens);
    line
}
