//! What a line means. It is read once, screened, and weighed against the catalogue of meanings. The ranker then
//! picks a meaning in the light of the conversation. Each of these modules uses only those in the groups above it.

pub(crate) mod entities;
pub(crate) mod feeling;
pub(crate) mod intent;
pub(crate) mod money;
pub(crate) mod plurals;
pub(crate) mod sayable;
mod signs;
mod stems;
pub(crate) mod term;

pub(crate) mod tables;

pub(crate) mod markup;
pub(crate) mod names;
pub(crate) mod normaliser;

pub(crate) mod lines;
pub(crate) mod runs;
pub(crate) mod tagger;

pub(crate) mod line;

pub(crate) mod catalogue;
pub(crate) mod expectation;
pub(crate) mod grammar;
pub(crate) mod hints;
pub(crate) mod terms;

mod lexicon;

pub(crate) mod answers;
pub(crate) mod forms;
pub(crate) mod matching;
pub(crate) mod screen;

mod reading;

pub(crate) mod candidates;

pub(crate) mod ranker;

pub(crate) mod aims;
pub(crate) mod parts;
mod utterance;

mod understanding;

pub use lexicon::Labelled;
pub(crate) use lexicon::{Lexicon, spellings};
pub(crate) use reading::Reading;
pub(crate) use understanding::Language;
pub use utterance::Utterance;
