//! A cache's sectors, containers, reference tables and groups.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::bytes::Bytes;

const REFERENCE_INDEX: u8 = 255;
const SECTOR_BYTES: usize = 520;
/// The largest real groups that we read have under 200 KB.
const MAX_GROUP_BYTES: usize = 16 << 20;
const MAX_INDEX_BYTES: usize = 64 << 20;
const MAX_FILE_COUNT: usize = 500_000;

/// An index's files, by group and file id.
pub type Files = BTreeMap<(u32, u32), Vec<u8>>;

pub struct Archive {
    folder: PathBuf,
    sectors: File,
}

struct Group {
    id: u32,
    checksum: u32,
    file_ids: Vec<u32>,
}

impl Archive {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("main_file_cache.dat2");
        let sectors = File::open(&path).with_context(|| {
            format!(
                "{} is not a cache of revision 634-667: {}",
                folder.display(),
                path.display()
            )
        })?;
        Ok(Self {
            folder: folder.into(),
            sectors,
        })
    }

    /// Reads every file of an index. Returns `None` if the cache lacks the index.
    pub fn read_index(&mut self, index: u8) -> Result<Option<Files>> {
        let table = self
            .read_stored(REFERENCE_INDEX, index.into())
            .and_then(|stored| {
                stored
                    .map(|stored| groups(&unpack(&stored, None)?))
                    .transpose()
            });
        let Some(groups) =
            table.with_context(|| format!("the reference table of index {index}"))?
        else {
            return Ok(None);
        };
        let mut files = Files::new();
        let mut size = 0;
        for Group {
            id,
            checksum,
            file_ids,
        } in groups
        {
            let mut read = || {
                let stored = self.read_stored(index, id)?.context("it is missing")?;
                let data = unpack(&stored, Some(checksum))?;
                size += data.len() + stored.len();
                ensure!(
                    size <= MAX_INDEX_BYTES,
                    "the index is over the limit of {MAX_INDEX_BYTES} bytes"
                );
                split(data, file_ids.len())
            };
            let pieces = read().with_context(|| format!("index {index}, group {id}"))?;
            files.extend(file_ids.into_iter().map(|file| (id, file)).zip(pieces));
        }
        Ok(Some(files))
    }

    fn read_stored(&mut self, index: u8, group: u32) -> Result<Option<Vec<u8>>> {
        let path = self.folder.join(format!("main_file_cache.idx{index}"));
        let entry = File::open(&path)
            .and_then(|mut file| read_at(&mut file, u64::from(group) * 6, 6))
            .with_context(|| path.display().to_string())?;
        let mut entry = Bytes(&entry);
        let (Ok(length), Ok(mut sector @ 1..)) = (entry.number(3), entry.number(3)) else {
            return Ok(None);
        };
        let mut stored = Vec::new();
        let group_width = if group > 0xffff { 4 } else { 2 };
        // Part numbers must rise by one, so a cycle in the chain of sectors is caught at once.
        for part in 0.. {
            let wanted = (length as usize - stored.len()).min(SECTOR_BYTES - group_width - 6);
            if wanted == 0 {
                break;
            }
            let bytes = read_at(
                &mut self.sectors,
                u64::from(sector) * SECTOR_BYTES as u64,
                SECTOR_BYTES,
            )?;
            ensure!(sector != 0, "its chain of sectors ends early");
            ensure!(
                bytes.len() >= group_width + 6 + wanted,
                "main_file_cache.dat2 is truncated at sector {sector}"
            );
            let mut bytes = Bytes(&bytes);
            let (owner, number, next, owner_index) = (
                bytes.number(group_width)?,
                bytes.number(2)?,
                bytes.number(3)?,
                bytes.u8()?,
            );
            ensure!(
                (owner, owner_index) == (group, index),
                "sector {sector} belongs to another group"
            );
            ensure!(
                number == part,
                "sector {sector} is part {number}, not {part}: the sectors loop or are out of order"
            );
            stored.extend(bytes.take(wanted)?);
            sector = next;
        }
        Ok(Some(stored))
    }
}

fn read_at(file: &mut File, offset: u64, length: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length);
    file.seek(SeekFrom::Start(offset))?;
    file.take(length as u64)
        .read_to_end(&mut bytes)
        .map(|_| bytes)
}

fn unpack(stored: &[u8], checksum: Option<u32>) -> Result<Vec<u8>> {
    let mut bytes = Bytes(stored);
    let compression = bytes.u8()?;
    let packed_length = bytes.number(4)? as usize;
    let length = if compression == 0 {
        packed_length
    } else {
        bytes.number(4)? as usize
    };
    ensure!(
        length <= MAX_GROUP_BYTES,
        "its unpacked length of {length} is over the limit of {MAX_GROUP_BYTES}"
    );
    let body = bytes.take(packed_length)?;
    let mut crc = flate2::Crc::new();
    crc.update(&stored[..stored.len() - bytes.0.len()]);
    ensure!(
        checksum.is_none_or(|checksum| checksum == crc.sum()),
        "its checksum is wrong"
    );
    let reader: Box<dyn Read> = match compression {
        0 => Box::new(body),
        1 => Box::new(bzip2::read::BzDecoder::new(b"BZh1".chain(body))),
        2 => Box::new(flate2::read::GzDecoder::new(body)),
        other => bail!("compression {other} is from another era than revisions 634-667"),
    };
    let mut data = Vec::new();
    reader
        .take(length as u64 + 1)
        .read_to_end(&mut data)
        .context("it cannot be unpacked")?;
    ensure!(
        data.len() == length,
        "it does not unpack to its stated length of {length}"
    );
    Ok(data)
}

fn groups(table: &[u8]) -> Result<Vec<Group>> {
    let bytes = &mut Bytes(table);
    let protocol = bytes.u8()?;
    ensure!(
        (5..=7).contains(&protocol),
        "protocol {protocol} is from another era than revisions 634-667"
    );
    bytes.take(if protocol >= 6 { 4 } else { 0 })?;
    let flags = bytes.u8()?;
    let count = |bytes: &mut Bytes| match bytes.0.first() {
        Some(0x80..) if protocol == 7 => bytes.number(4).map(|count| count & 0x7fff_ffff),
        _ => bytes.number(2),
    };
    let mut total = 0;
    let mut ids = |bytes: &mut Bytes, length: u32| {
        total += length as usize;
        ensure!(
            total <= MAX_FILE_COUNT,
            "it lists more than the limit of {MAX_FILE_COUNT} files"
        );
        let mut id = 0u32;
        let next = |_| {
            id = id
                .checked_add(count(bytes)?)
                .context("an id is out of range")?;
            Ok(id)
        };
        (0..length).map(next).collect::<Result<Vec<_>>>()
    };
    let group_count = count(bytes)?;
    let group_ids = ids(bytes, group_count)?;
    let width_if = |flag: u8, width: usize| {
        if flags & flag == 0 {
            0
        } else {
            width * group_ids.len()
        }
    };
    bytes.take(width_if(1, 4))?;
    let checksums = group_ids
        .iter()
        .map(|_| bytes.number(4))
        .collect::<Result<Vec<_>>>()?;
    // Skips further checksums, digests and lengths, and then the versions.
    bytes.take(width_if(8, 4) + width_if(2, 64) + width_if(4, 8) + 4 * group_ids.len())?;
    let file_counts = group_ids
        .iter()
        .map(|_| count(bytes))
        .collect::<Result<Vec<_>>>()?;
    let group = |((id, checksum), file_count)| {
        Ok(Group {
            id,
            checksum,
            file_ids: ids(bytes, file_count)?,
        })
    };
    group_ids
        .iter()
        .copied()
        .zip(checksums)
        .zip(file_counts)
        .map(group)
        .collect()
}

/// Splits a group into its files. They are stored in pieces, chunk by chunk, with a table of the pieces'
/// lengths at the end.
fn split(data: Vec<u8>, file_count: usize) -> Result<Vec<Vec<u8>>> {
    if file_count <= 1 {
        return Ok(vec![data]);
    }
    let (chunk_count, rest) = data.split_last().context("it is empty")?;
    let table_start = rest
        .len()
        .checked_sub(usize::from(*chunk_count) * file_count * 4)
        .context("its table of files does not fit")?;
    let mut pieces = Bytes(&rest[..table_start]);
    let mut table = Bytes(&rest[table_start..]);
    let mut files = vec![Vec::new(); file_count];
    for _ in 0..*chunk_count {
        let mut length = 0u32;
        for file in &mut files {
            length = length.wrapping_add(table.number(4)?);
            file.extend(
                pieces
                    .take(length as usize)
                    .context("a file's length is wrong")?,
            );
        }
    }
    Ok(files)
}
