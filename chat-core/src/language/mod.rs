//! What a line means. The normaliser makes tokens, the tagger finds entities among them, and the
//! classifier gives the intent.

pub(crate) mod answers;
mod classifier;
pub(crate) mod entities;
mod hints;
pub(crate) mod intent;
mod lexicon;
pub(crate) mod matching;
pub(crate) mod names;
pub(crate) mod normaliser;
pub(crate) mod plurals;
pub(crate) mod tagger;
mod utterance;

pub(crate) use classifier::Language;
pub use lexicon::Labelled;
pub(crate) use lexicon::Lexicon;
pub use utterance::Utterance;
