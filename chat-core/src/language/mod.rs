//! What a line means. The normaliser makes tokens, the tagger finds entities among them, and the
//! classifier gives the intent, the form and the feeling.

pub(crate) mod aims;
pub(crate) mod answers;
mod classifier;
pub(crate) mod entities;
pub(crate) mod feeling;
pub(crate) mod grammar;
mod hints;
pub(crate) mod intent;
mod lexicon;
pub(crate) mod likeness;
pub(crate) mod manner;
pub(crate) mod markup;
pub(crate) mod matching;
pub(crate) mod names;
pub(crate) mod normaliser;
pub(crate) mod parts;
pub(crate) mod plurals;
mod runs;
pub(crate) mod sayable;
pub(crate) mod screening;
mod stems;
pub(crate) mod tagger;
pub(crate) mod taught;
mod utterance;

pub(crate) use classifier::Language;
pub use lexicon::Labelled;
pub(crate) use lexicon::{Lexicon, spellings};
pub(crate) use manner::Manner;
pub use utterance::Utterance;
