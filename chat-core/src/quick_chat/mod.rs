//! The phrase book, and Quick Chat's bytes in both directions.

mod book;
mod choices;
mod options;
mod phrase;
mod picks;
mod slot;

pub(crate) use book::phrase_key;
pub use book::{Menu, PhraseBook};
pub(crate) use choices::Choice;
pub use options::OptionList;
pub use phrase::{Direction, Phrase, PhraseError};
pub(crate) use picks::Pick;
pub use slot::{Slot, SlotType};
