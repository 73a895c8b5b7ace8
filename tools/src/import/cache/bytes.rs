//! Reads big-endian values, and fails cleanly at the end of the data.

use anyhow::{Context, Result};

pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).context("the data ends early")
    }

    pub fn number(&mut self, width: usize) -> Result<u32> {
        Ok(self
            .take(width)?
            .iter()
            .fold(0, |value, byte| value << 8 | u32::from(*byte)))
    }

    pub fn u8(&mut self) -> Result<u8> {
        Ok(self.number(1)? as u8)
    }

    pub fn u16(&mut self) -> Result<u16> {
        Ok(self.number(2)? as u16)
    }

    /// Reads zero-terminated Windows-1252 text. The encoding's five unassigned bytes become `?`.
    pub fn text(&mut self) -> Result<String> {
        let length = self
            .0
            .iter()
            .position(|byte| *byte == 0)
            .context("a text has no end")?;
        let (text, _) = encoding_rs::WINDOWS_1252
            .decode_without_bom_handling(&self.take(length + 1)?[..length]);
        Ok(text.replace(['\u{81}', '\u{8d}', '\u{8f}', '\u{90}', '\u{9d}'], "?"))
    }

    /// Reads a one-byte count, and then that many items.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.u8()?).map(|_| item(self)).collect()
    }

    /// The next opcode of a record, or `None` at its end.
    pub fn opcode(&mut self) -> Result<Option<u8>> {
        Ok(Some(self.u8()?).filter(|opcode| *opcode != 0))
    }
}
