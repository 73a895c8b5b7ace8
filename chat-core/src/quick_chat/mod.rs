//! The phrase book, and Quick Chat's bytes in both directions.

mod book;
mod filling;
mod phrase;
mod slot;

pub(crate) use book::phrase_key;
pub use book::{Menu, OptionList, PhraseBook};
pub(crate) use filling::{Choice, Filler};
pub use phrase::{Direction, Phrase, PhraseError};
pub use slot::{Slot, SlotType};
