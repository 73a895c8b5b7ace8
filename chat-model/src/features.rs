//! Feature hashing: maps words, word pairs and letter n-grams to buckets, which are the rows of the model.
//! These hashes are part of the file format.

use xxhash_rust::xxh3::xxh3_64;

pub(crate) const BUCKET_COUNT: usize = 1 << 16;

/// The hash of an imaginary word at each end of a text, so that word pairs show which word is first or last.
pub(crate) const EDGE: u64 = 0x5851_f42d_4c95_7f2d;

// How much each kind of feature counts. Whole numbers let prediction add rows as integers.
pub(crate) const WORD_SCALE: u8 = 4;
/// A pair counts for less than a word, because a new wording keeps more of an example's words than its pairs.
pub(crate) const PAIR_SCALE: u8 = 3;
/// A word has many n-grams, so each counts for less than the word itself.
pub(crate) const NGRAM_SCALE: u8 = 2;

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline(always)]
pub(crate) fn word_hash(word: &str) -> u64 {
    xxh3_64(word.as_bytes())
}

#[inline(always)]
pub(crate) fn pair_bucket(first: u64, second: u64) -> u16 {
    bucket(first.rotate_left(23) ^ second)
}

#[inline(always)]
pub(crate) fn word_bucket(word: &str) -> u16 {
    bucket(word_hash(word))
}

/// Visits the bucket of each of a word's letter n-grams.
#[inline(always)]
pub(crate) fn each_ngram(word: &str, mut visit: impl FnMut(u16)) {
    // The letters of a placeholder such as `{skill}` are not something that a player typed.
    if word.starts_with('{') {
        return;
    }
    // `ending[n]` is the hash of the n + 1 letters that end at the current one.
    let mut ending = [0u64; 4];
    for (position, letter) in ['<']
        .into_iter()
        .chain(word.chars())
        .chain(['>'])
        .enumerate()
    {
        let extend = |hash: u64| (hash ^ u64::from(letter)).wrapping_mul(0x0100_0000_01b3);
        ending = [
            extend(EDGE),
            extend(ending[0]),
            extend(ending[1]),
            extend(ending[2]),
        ];
        for &hash in ending.iter().take(position + 1).skip(2) {
            visit(bucket(hash));
        }
    }
}

#[inline(always)]
fn bucket(hash: u64) -> u16 {
    ((hash ^ (hash >> 32)).wrapping_mul(GOLDEN) >> 48) as u16
}
