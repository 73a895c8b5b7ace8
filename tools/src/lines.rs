//! Reads a stream line by line, in bounded memory.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

pub const MAX_LINE_BYTES: u64 = 4 << 20;

#[derive(Debug, thiserror::Error)]
pub enum BadLine {
    #[error("the line is over the limit of {MAX_LINE_BYTES} bytes")]
    TooLong,
    #[error("the line is not UTF-8 text")]
    NotText,
}

/// Each line, trimmed. The text is UTF-8 or, with a byte-order mark, UTF-16.
pub fn read(source: impl Read) -> impl Iterator<Item = io::Result<Result<String, BadLine>>> {
    let decoded = DecodeReaderBytesBuilder::new()
        .strip_bom(true)
        .utf8_passthru(true)
        .build(source);
    let mut source = BufReader::new(decoded);
    std::iter::from_fn(move || next_line(&mut source).transpose())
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
