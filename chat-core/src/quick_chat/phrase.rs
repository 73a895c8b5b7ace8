//! One phrase: its text, and its slot values as bytes.

use super::{Slot, SlotType};

/// Which way a payload travels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// From a client.
    ToServer,
    /// To a client.
    ToClient,
}

/// Why a phrase cannot be read or written.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PhraseError {
    /// The text's slots are not written as `<Type:parameters>`.
    #[error("{0}")]
    Syntax(String),
    /// A payload is too long or too short for the slots.
    #[error("the phrase takes {expected} bytes, but has {found}")]
    Length {
        /// The bytes that the slots take.
        expected: usize,
        /// The bytes given.
        found: usize,
    },
    /// There is not one value for each slot.
    #[error("the phrase has {0} slots, and needs a value for each")]
    ValueCount(usize),
    /// A value does not fit its slot's bytes.
    #[error("{0} is too large for its slot")]
    TooLarge(u64),
}

/// A Quick Chat phrase.
#[derive(Debug, Clone)]
pub struct Phrase {
    pub(crate) id: u16,
    /// The text around the slots: one piece more than there are slots.
    pieces: Vec<String>,
    slots: Vec<Slot>,
    pub(crate) replies: Vec<u16>,
    pub(crate) agrees: bool,
    pub(crate) excuse: bool,
}

impl Phrase {
    pub(crate) fn parse(id: u16, text: &str) -> Result<Self, PhraseError> {
        let mut parts = text.split('<');
        let mut pieces = vec![parts.next().unwrap_or_default().to_owned()];
        let mut slots = Vec::new();
        for part in parts {
            let (slot, piece) = part
                .split_once('>')
                .ok_or(PhraseError::Syntax("a `<` has no `>`".into()))?;
            slots.push(Slot::parse(slot)?);
            pieces.push(piece.into());
        }
        Ok(Self {
            id,
            pieces,
            slots,
            replies: Vec::new(),
            agrees: false,
            excuse: false,
        })
    }

    /// Its id.
    pub fn id(&self) -> u16 {
        self.id
    }

    /// Its text, with each slot as `<Type>`.
    pub fn text(&self) -> String {
        self.join(|_, slot, text| text.extend(["<", slot.kind.name(), ">"]))
    }

    /// Its slots, left to right.
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// The ids of the phrases that the game offers in answer.
    pub fn replies(&self) -> &[u16] {
        &self.replies
    }

    /// Writes one value for each slot.
    pub fn encode(&self, values: &[u64], direction: Direction) -> Result<Vec<u8>, PhraseError> {
        if values.len() != self.slots.len() {
            return Err(PhraseError::ValueCount(self.slots.len()));
        }
        let mut bytes = Vec::new();
        for (slot, &value) in self.slots.iter().zip(values) {
            if (value.leading_zeros() as usize) < 64 - 8 * slot.kind.width(Direction::ToClient) {
                return Err(PhraseError::TooLarge(value));
            }
            let sent = if carries_value(slot.kind, direction) {
                value
            } else {
                0
            };
            bytes.extend(&sent.to_be_bytes()[8 - slot.kind.width(direction)..]);
        }
        Ok(bytes)
    }

    /// Reads one value for each slot; `None` for those that a client leaves to the server.
    pub fn decode(
        &self,
        bytes: &[u8],
        direction: Direction,
    ) -> Result<Vec<Option<u64>>, PhraseError> {
        let expected = self
            .slots
            .iter()
            .map(|slot| slot.kind.width(direction))
            .sum();
        if bytes.len() != expected {
            return Err(PhraseError::Length {
                expected,
                found: bytes.len(),
            });
        }
        let mut bytes = bytes.iter();
        let read = |slot: &Slot| {
            let digits = bytes.by_ref().take(slot.kind.width(direction));
            let value = digits.fold(0, |value, &byte| value << 8 | u64::from(byte));
            carries_value(slot.kind, direction).then_some(value)
        };
        Ok(self.slots.iter().map(read).collect())
    }

    /// The text, with whatever `fill` appends for each slot.
    pub(super) fn join(&self, mut fill: impl FnMut(usize, &Slot, &mut String)) -> String {
        let mut text = self.pieces[0].clone();
        for (index, (slot, piece)) in self.slots.iter().zip(&self.pieces[1..]).enumerate() {
            fill(index, slot, &mut text);
            text += piece;
        }
        text
    }

    /// Whether values that suit one phrase suit the other. Option lists may be numbered differently.
    pub(super) fn has_slots_like(&self, other: &Self) -> bool {
        // Game revisions differ in whether a phrase offers all items or only tradeable ones, so the two count
        // as alike.
        let shape = |slot: &Slot| match slot.kind {
            SlotType::TradeItems => (SlotType::AllItems, None),
            kind => (kind, slot.skill()),
        };
        self.slots
            .iter()
            .map(shape)
            .eq(other.slots.iter().map(shape))
    }
}

fn carries_value(kind: SlotType, direction: Direction) -> bool {
    direction == Direction::ToClient || kind.is_chosen()
}
