//! The model file: one gzip member around a little-endian payload.
//!
//! The payload is the magic bytes, the version (`u32`), the fingerprint (`u64`), the "none of these" score
//! (`f32`), the labels and the words (each a `u32` count of texts, each text a `u32` length and UTF-8), the
//! output layer (`f32`), every bucket's rarity (`u8`), then the rows (`i8`). Gzip's own checksum covers the
//! payload.

use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use flate2::{Compression, bufread::GzDecoder, write::GzEncoder};

use crate::features::BUCKET_COUNT;
use crate::kernels::{Block, ByteRow};
use crate::model::{Model, Weights};
use crate::rarity::Rarity;
use crate::trainer::MAX_LABEL_COUNT;

const MAGIC: &[u8; 8] = b"botchatm";
const VERSION: u32 = 2;
const COMPRESSION_LEVEL: u32 = 4;
const MAX_PAYLOAD_BYTES: u64 = 128 << 20;
const MAX_WORD_COUNT: usize = 4 << 20;

/// Why a model file cannot be read. Retraining mends all of these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The file cannot be opened, ends early or fails its checksum.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is of another version.
    #[error("it is a version {0} model, and this program reads version {VERSION}")]
    Version(u32),
    /// The contents make no sense.
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
}

impl Model {
    /// Writes the model atomically, so that readers see the old file or the new one, never a partial file.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        self.save_with(path, Compression::new(COMPRESSION_LEVEL))
    }

    /// Like [`save`](Self::save), but the file is larger and quicker to load.
    pub fn save_uncompressed(&self, path: &Path) -> io::Result<()> {
        self.save_with(path, Compression::none())
    }

    fn save_with(&self, path: &Path, compression: Compression) -> io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        self.write_with(&mut file, compression)?;
        file.persist(path)?;
        Ok(())
    }

    /// Reads the file that [`save`](Self::save) wrote.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        Self::read(BufReader::with_capacity(1 << 16, fs::File::open(path)?))
    }

    /// Writes the bytes of a model file.
    pub fn write(&self, sink: impl Write) -> io::Result<()> {
        self.write_with(sink, Compression::new(COMPRESSION_LEVEL))
    }

    fn write_with(&self, sink: impl Write, compression: Compression) -> io::Result<()> {
        let weights = &self.weights;
        let mut payload = MAGIC.to_vec();
        payload.extend(VERSION.to_le_bytes());
        payload.extend(weights.fingerprint.to_le_bytes());
        payload.extend(weights.doubt.to_le_bytes());
        for texts in [&weights.labels, &weights.words] {
            payload.extend((texts.len() as u32).to_le_bytes());
            for text in texts {
                payload.extend((text.len() as u32).to_le_bytes());
                payload.extend(text.as_bytes());
            }
        }
        for block in &weights.output {
            payload.extend(block.0.as_flattened().iter().flat_map(|x| x.to_le_bytes()));
        }
        payload.extend(weights.rarity.iter().map(|rarity| rarity.0));
        for row in &weights.rows {
            payload.extend(row.0.map(i8::cast_unsigned));
        }
        let mut gzip = GzEncoder::new(sink, compression);
        gzip.write_all(&payload)?;
        gzip.finish().map(drop)
    }

    /// Reads the bytes of a model file.
    pub fn read(source: impl BufRead) -> Result<Self, FileError> {
        let payload =
            &mut BufReader::with_capacity(1 << 16, GzDecoder::new(source).take(MAX_PAYLOAD_BYTES));
        if &take(payload)? != MAGIC {
            return Err(FileError::Damaged("it does not start like a model"));
        }
        let version = u32::from_le_bytes(take(payload)?);
        if version != VERSION {
            return Err(FileError::Version(version));
        }
        let fingerprint = u64::from_le_bytes(take(payload)?);
        let doubt = take_number(payload)?;
        let labels = take_texts(payload, MAX_LABEL_COUNT)?;
        let words = take_texts(payload, MAX_WORD_COUNT)?;
        let mut output = Block::for_labels(labels.len());
        for weight in output
            .iter_mut()
            .flat_map(|block| block.0.as_flattened_mut())
        {
            *weight = take_number(payload)?;
        }
        let rarity = (0..BUCKET_COUNT).map(|_| take(payload).map(|[byte]| Rarity(byte)));
        let rarity = rarity.collect::<io::Result<Vec<_>>>()?;
        let mut rows = Vec::with_capacity(BUCKET_COUNT);
        for _ in 0..BUCKET_COUNT {
            rows.push(ByteRow(take(payload)?.map(u8::cast_signed)));
        }
        // Reading to the end is what makes gzip verify its checksum.
        if !payload.fill_buf()?.is_empty() {
            return Err(FileError::Damaged("there are bytes after the weights"));
        }
        if labels.is_empty() || rarity.iter().any(|&rarity| rarity < Rarity::LOWEST) {
            return Err(FileError::Damaged(
                "its labels or feature weights are impossible",
            ));
        }
        Ok(Self::new(Weights {
            fingerprint,
            labels,
            words,
            rarity,
            rows,
            output,
            doubt,
        }))
    }
}

fn take<const N: usize>(payload: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    payload.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Reads an `f32`, and rejects one that is huge or not finite. The other weights are bytes and need no such
/// check.
fn take_number(payload: &mut impl Read) -> Result<f32, FileError> {
    let number = f32::from_le_bytes(take(payload)?);
    if number.abs() < 1e6 {
        Ok(number)
    } else {
        Err(FileError::Damaged("a weight is too big or not finite"))
    }
}

fn take_texts(payload: &mut impl Read, limit: usize) -> Result<Vec<String>, FileError> {
    let count = u32::from_le_bytes(take(payload)?) as usize;
    if count > limit {
        return Err(FileError::Damaged("a list is impossibly long"));
    }
    let mut texts = Vec::new();
    for _ in 0..count {
        let length = u32::from_le_bytes(take(payload)?);
        let mut text = String::new();
        payload
            .by_ref()
            .take(length.into())
            .read_to_string(&mut text)?;
        texts.push(text);
    }
    Ok(texts)
}
