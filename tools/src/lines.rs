//! Reads a stream line by line, in bounded memory.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

pub const MAX_LINE_BYTES: u64 = 4 << 20;
const BUFFER_BYTES: usize = 256 << 10;

#[derive(Debug, thiserror::Error)]
pub enum BadLine {
    #[error("the line is over the limit of {MAX_LINE_BYTES} bytes")]
    TooLong,
    #[error("the line is not UTF-8 text")]
    NotText,
}

/// Each line of a stream, trimmed. The text is UTF-8 or, with a byte-order mark, UTF-16.
pub struct Lines<R>(BufReader<DecodeReaderBytes<R, Vec<u8>>>);

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        let decoded = DecodeReaderBytesBuilder::new()
            .strip_bom(true)
            .utf8_passthru(true)
            .build(source);
        Self(BufReader::with_capacity(BUFFER_BYTES, decoded))
    }

    /// Waits for one line, and returns it with any others that have already come. At the end, there are none.
    pub fn next_batch(&mut self) -> io::Result<Vec<Result<String, BadLine>>> {
        let mut batch = Vec::from_iter(next_line(&mut self.0)?);
        while self.0.buffer().contains(&b'\n') {
            batch.extend(next_line(&mut self.0)?);
        }
        Ok(batch)
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = io::Result<Result<String, BadLine>>;

    fn next(&mut self) -> Option<Self::Item> {
        next_line(&mut self.0).transpose()
    }
}

fn next_line(source: &mut impl BufRead) -> io::Result<Option<Result<String, BadLine>>> {
    let mut bytes = Vec::new();
    match source
        .take(MAX_LINE_BYTES + 1)
        .read_until(b'\n', &mut bytes)? as u64
    {
        0 => Ok(None),
        length if length > MAX_LINE_BYTES && !bytes.ends_with(b"\n") => {
            source.skip_until(b'\n')?;
            Ok(Some(Err(BadLine::TooLong)))
        }
        _ => Ok(Some(
            str::from_utf8(&bytes)
                .map(|line| line.trim().into())
                .map_err(|_| BadLine::NotText),
        )),
    }
}
