//! Tests on small caches that are built here. `PROPTEST_CASES` turns the property tests into a fuzzer.

use std::collections::BTreeMap;
use std::io::Write;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::{Game, read};

/// By index: each group's id, and its files' ids and bytes.
type Records = BTreeMap<u8, Vec<(u16, Vec<(u16, Vec<u8>)>)>>;
type Disk = BTreeMap<String, Vec<u8>>;

fn records() -> Records {
    let long_name = [&b"\x02"[..], &[b'x'; 600], b"\0\0"].concat();
    let whip = b"\x28\x01\0\0\0\0\xf9\x02\x01\0\0\0a\0\0\0\0\0\0\0\0\0\x02Whip\0\x10\0".to_vec();
    let agility =
        b"\x01My Agility level is <.\0\x02\x02\x02\x64\0\x01\x03\x01\0\x04\0\x10\0".to_vec();
    Records::from([
        (
            17,
            vec![(
                1,
                vec![(
                    4,
                    b"\x01i\x02s\x05\0\x01\0\0\0\x08iron\0\x07\0\x09\0\x01\0\x02a\x96b\x81\0\x03\0\0"
                        .to_vec(),
                )],
            )],
        ),
        (18, vec![(1, vec![(2, b"\x6a\0\0\0\0\x01\0\0\0\0\x02Hans\0\0".to_vec()), (3, long_name)])]),
        (19, vec![(16, vec![(55, whip), (56, b"\x61\x10\x37\x62\x03\x1f\0".to_vec())])]),
        (
            24,
            vec![
                (0, vec![(0, b"\x01Menu\0\x03\x01\0\x01a\0".to_vec())]),
                (1, vec![(1, agility), (3, b"\x03\x01\0\0\x01\x04\x01<\0\0".to_vec())]),
            ],
        ),
        (25, vec![(1, vec![(5, b"\x04\x01How are you?\0\x02\x01\0\x06\0".to_vec())])]),
    ])
}

fn container(data: &[u8], compression: u8) -> Vec<u8> {
    let mut bzip2 = Vec::new();
    let mut gzip = Vec::new();
    let body = match compression {
        1 => bzip2::write::BzEncoder::new(&mut bzip2, bzip2::Compression::new(1))
            .write_all(data)
            .map(|()| 4),
        2 => flate2::write::GzEncoder::new(&mut gzip, flate2::Compression::fast())
            .write_all(data)
            .map(|()| 0),
        _ => return [&[0][..], &(data.len() as u32).to_be_bytes(), data].concat(),
    };
    let body = &[bzip2, gzip].concat()[body.unwrap()..];
    [
        &[compression][..],
        &(body.len() as u32).to_be_bytes(),
        &(data.len() as u32).to_be_bytes(),
        body,
    ]
    .concat()
}

/// Several files are stored in two chunks.
fn group(files: &[(u16, Vec<u8>)]) -> Vec<u8> {
    if let [(_, only)] = files {
        return only.clone();
    }
    let mut data = Vec::new();
    let mut table = Vec::new();
    for chunk in 0..2 {
        let mut previous = 0;
        for (_, file) in files {
            let piece = <[_; 2]>::from(file.split_at(file.len() / 2))[chunk];
            data.extend(piece);
            table.extend(
                (piece.len() as i32 - std::mem::replace(&mut previous, piece.len() as i32))
                    .to_be_bytes(),
            );
        }
    }
    [data, table, vec![2]].concat()
}

fn store(disk: &mut Disk, index: u8, group: u16, stored: &[u8]) {
    let sectors = disk.entry("dat2".into()).or_insert(vec![0; 520]);
    let first = sectors.len() as u32 / 520;
    for (part, piece) in (0u16..).zip(stored.chunks(512)) {
        let next = (first + u32::from(part) + 1).to_be_bytes();
        sectors.extend(
            [
                &group.to_be_bytes()[..],
                &part.to_be_bytes(),
                &next[1..],
                &[index],
                piece,
            ]
            .concat(),
        );
        sectors.resize(sectors.len().next_multiple_of(520), 0);
    }
    let entries = disk.entry(format!("idx{index}")).or_default();
    entries.resize(usize::from(group) * 6, 0);
    entries.extend(
        [
            &(stored.len() as u32).to_be_bytes()[1..],
            &first.to_be_bytes()[1..],
        ]
        .concat(),
    );
}

fn build(records: &Records, compression: u8, protocol: u8) -> Disk {
    let deltas = |ids: Vec<u16>| {
        ids.iter()
            .zip([0].iter().chain(&ids))
            .flat_map(|(id, last)| (id - last).to_be_bytes())
            .collect::<Vec<_>>()
    };
    let mut disk = Disk::new();
    for (index, groups) in records {
        let mut table = [
            vec![protocol],
            vec![0; if protocol >= 6 { 5 } else { 1 }],
            (groups.len() as u16).to_be_bytes().into(),
        ]
        .concat();
        table.extend(deltas(groups.iter().map(|group| group.0).collect()));
        for (id, files) in groups {
            let packed = container(&group(files), compression);
            let mut crc = flate2::Crc::new();
            crc.update(&packed);
            table.extend(crc.sum().to_be_bytes());
            store(&mut disk, *index, *id, &[packed, vec![0, 1]].concat());
        }
        table.extend(vec![0; 4 * groups.len()]);
        table.extend(
            groups
                .iter()
                .flat_map(|(_, files)| (files.len() as u16).to_be_bytes()),
        );
        table.extend(
            groups
                .iter()
                .flat_map(|(_, files)| deltas(files.iter().map(|file| file.0).collect())),
        );
        store(
            &mut disk,
            255,
            (*index).into(),
            &container(&table, compression),
        );
    }
    disk
}

fn open(disk: &Disk) -> anyhow::Result<Game> {
    let folder = tempfile::tempdir()?;
    for (suffix, bytes) in disk {
        std::fs::write(
            folder.path().join(format!("main_file_cache.{suffix}")),
            bytes,
        )?;
    }
    read(folder.path())
}

#[test]
fn every_compression_and_protocol_reads_alike() {
    for (compression, protocol) in [(0, 5), (1, 6), (2, 7)] {
        let game = open(&build(&records(), compression, protocol)).unwrap();
        assert_eq!(
            (
                game.phrases[&1].slots[0].to_string(),
                &game.phrases[&1].replies
            ),
            ("<SkillLevel:16>".into(), &vec![612, 1])
        );
        assert_eq!(
            (
                game.phrases[&0x8005].text.as_str(),
                &game.phrases[&0x8005].replies
            ),
            ("How are you?", &vec![0x8006])
        );
        assert_eq!(
            (
                game.options[&260].texts[&8].as_str(),
                game.options[&260].texts[&2].as_str()
            ),
            ("iron", "a–b?")
        );
        assert_eq!(
            (
                game.items[&4151].name.as_deref(),
                game.items[&4152].original
            ),
            (Some("Whip"), Some(4151))
        );
        assert_eq!(
            (game.npcs[&130].name.as_deref(), &game.menus[&0].phrases),
            (Some("Hans"), &vec![1])
        );
    }
}

#[test]
fn damage_is_named() {
    let failure = |disk: &Disk| format!("{:#}", open(disk).err().unwrap());
    let patched = |compression, at: usize, bytes: &[u8]| {
        let mut disk = build(&records(), compression, 6);
        disk.get_mut("dat2").unwrap()[at..at + bytes.len()].copy_from_slice(bytes);
        failure(&disk)
    };
    // Sector 1 is the enums' group, and sectors 3 and 4 the NPCs'.
    assert!(patched(0, 520 + 20, b"X").contains("index 17, group 1: its checksum is wrong"));
    assert!(patched(0, 3 * 520 + 4, &[0, 0, 3]).contains("the sectors loop"));
    assert!(patched(2, 520 + 13, &[0x7f]).contains("unpacked length"));
    assert!(patched(2, 2 * 520 + 8, &[3]).contains("compression 3 is from another era"));
    assert!(failure(&build(&records(), 0, 9)).contains("protocol 9 is from another era"));
    let mut disk = build(&records(), 0, 6);
    disk.get_mut("dat2").unwrap().truncate(1000);
    assert!(failure(&disk).contains("truncated"));
    let mut later = records();
    later.get_mut(&19).unwrap()[0].1[0].1 = vec![200, 0];
    assert!(failure(&build(&later, 0, 6)).contains("item 4151: unknown opcode 200"));
    later.remove(&24);
    assert!(failure(&build(&later, 0, 6)).contains("no index 24"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn changed_sectors_never_give_a_wrong_name(compression in 0..3u8, changes in prop::collection::vec(any::<(Index, Index, u8)>(), 1..4)) {
        let mut disk = build(&records(), compression, 6 + compression % 2);
        for (sector, offset, byte) in changes {
            let sectors = disk.get_mut("dat2").unwrap();
            let at = sector.index(sectors.len() / 520) * 520 + offset.index(60);
            sectors[at] = byte;
        }
        if let Ok(game) = open(&disk) {
            prop_assert!(game.items.values().all(|item| [None, Some("Whip")].contains(&item.name.as_deref())));
        }
    }

    #[test]
    fn a_changed_record_reads_or_is_named_in_the_error(index in prop::sample::select(vec![17u8, 18, 19, 24, 25]), changes in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let mut records = records();
        let record = &mut records.get_mut(&index).unwrap().last_mut().unwrap().1[0].1;
        changes.into_iter().for_each(|(at, byte)| *at.get_mut(record) = byte);
        if let Err(error) = open(&build(&records, 0, 6)) {
            prop_assert!(["enum ", "NPC ", "item ", "phrase "].iter().any(|kind| error.to_string().starts_with(kind)), "{}", error);
        }
    }
}
