//! Shrinks stretched words: `goood` to `good`, but `heyyyy` to `hey`.

/// Each repeated letter doubles the spellings to try, so only this many are varied.
const MAX_VARIED_RUNS: u32 = 4;
/// Each double letter that a spelling keeps multiplies its frequency by this, so that "tooo" becomes "too"
/// rather than the commoner "to".
const DOUBLE_LETTER_BONUS: u64 = 16;

pub(super) fn has_triple(word: &str) -> bool {
    runs(word).any(|(_, length)| length >= 3)
}

/// The likeliest known spelling of an unknown word, given how often each known word is used.
pub(super) fn shrink<'a>(
    word: &'a str,
    count: impl Fn(&str) -> Option<u32>,
    buffers: &'a mut [String; 2],
) -> &'a str {
    let is_stretched = has_triple(word);
    let ends_doubled = word.len() >= 4 && word.chars().next_back() == word.chars().nth_back(1);
    if !is_stretched && !ends_doubled {
        return word;
    }
    let [best, attempt] = buffers;
    let run_count = runs(word).filter(|&(_, length)| length >= 2).count() as u32;
    let mut best_score = 0;
    for singles in 0..1u32 << run_count.min(MAX_VARIED_RUNS) {
        spell(word, singles, attempt);
        let score = u64::from(count(attempt).unwrap_or(0))
            * DOUBLE_LETTER_BONUS.pow(MAX_VARIED_RUNS - singles.count_ones());
        if score > best_score {
            best_score = score;
            best.clone_from(attempt);
        }
    }
    if best_score == 0 {
        spell(word, 0, best);
    }
    best
}

/// Writes the word with each repeated letter twice, or once where its bit in `singles` is set.
fn spell(word: &str, mut singles: u32, spelling: &mut String) {
    spelling.clear();
    for (letter, length) in runs(word) {
        spelling.push(letter);
        if length >= 2 {
            spelling.extend((singles & 1 == 0).then_some(letter));
            singles >>= 1;
        }
    }
}

/// Returns each run of one letter, with its length. Digits never count as repeated.
fn runs(word: &str) -> impl Iterator<Item = (char, usize)> {
    let mut letters = word.chars().peekable();
    std::iter::from_fn(move || {
        let letter = letters.next()?;
        let mut length = 1;
        while !letter.is_numeric() && letters.next_if_eq(&letter).is_some() {
            length += 1;
        }
        Some((letter, length))
    })
}
