//! The records here are packed from real files' metadata, in the way that xnu's `vfs_attrlist.c` does.

use std::cell::{Cell, RefCell};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::records::{COMMON_ATTRIBUTES, FILE_ATTRIBUTES, parse};
use super::*;
use crate::platform::Dir;

const RETURNED_COMMON_AT: usize = 4;
const NAME_OFFSET_AT: usize = 24;
const DEVICE_AT: usize = 32;
const FLAGS_AT: usize = 72;

fn record(path: &Path) -> Vec<u8> {
    let stat = fs::symlink_metadata(path).unwrap();
    let name = path.file_name().unwrap().as_bytes();
    let (kind, file_attributes) = match stat.file_type() {
        kind if kind.is_dir() => (2u32, 0),
        kind if kind.is_symlink() => (5, FILE_ATTRIBUTES),
        _ => (1, FILE_ATTRIBUTES),
    };
    let times = [
        stat.mtime(),
        stat.mtime_nsec(),
        stat.ctime(),
        stat.ctime_nsec(),
    ];
    let header = [0, COMMON_ATTRIBUTES, 0, 0, file_attributes, 0];
    let mut record = header.map(u32::to_ne_bytes).concat();
    record.extend([0, name.len() as u32 + 1].map(u32::to_ne_bytes).concat());
    record.extend((stat.dev() as i32).to_ne_bytes());
    record.extend(kind.to_ne_bytes());
    record.extend(times.map(i64::to_ne_bytes).concat());
    record.extend(0u32.to_ne_bytes());
    record.extend(stat.ino().to_ne_bytes());
    if !stat.is_dir() {
        record.extend((stat.nlink() as u32).to_ne_bytes());
        record.extend(stat.size().to_ne_bytes());
    }
    let name_offset = record.len() - NAME_OFFSET_AT;
    record.extend(name);
    let length = (record.len() + 1).next_multiple_of(8);
    record.resize(length, 0);
    set(&mut record, 0, length as u32);
    set(&mut record, NAME_OFFSET_AT, name_offset as u32);
    record
}

fn set(record: &mut [u8], at: usize, value: u32) {
    record[at..at + 4].copy_from_slice(&value.to_ne_bytes());
}

/// A real directory, which counts the calls that it gets.
struct Directory {
    path: PathBuf,
    _scratch: tempfile::TempDir,
    is_supported: bool,
    /// The records that have not been read yet. `None` stands for an error.
    unread: RefCell<Vec<Option<Vec<u8>>>>,
    stats: Cell<usize>,
    reads: Cell<usize>,
}

impl Directory {
    fn with_files(count: usize) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let path = scratch.path().canonicalize().unwrap();
        for n in 0..count {
            fs::write(path.join(format!("é{n}")), "x".repeat(n)).unwrap();
        }
        Self {
            path,
            _scratch: scratch,
            is_supported: true,
            unread: RefCell::default(),
            stats: Cell::new(0),
            reads: Cell::new(0),
        }
    }

    /// The files of [`Self::with_files`] come first.
    fn names(&self) -> Vec<OsString> {
        let entries = fs::read_dir(&self.path).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
        names.sort_by(|a, b| b.cmp(a));
        names
    }

    fn pack(&self, alter: impl Fn(&OsStr, Vec<u8>) -> Option<Vec<u8>>) {
        let pack = |name: &OsString| alter(name, record(&self.path.join(name)));
        self.unread.replace(self.names().iter().map(pack).collect());
    }

    /// As `stat` gives it on macOS, which cannot tell whether a file is mounted.
    fn true_stamp(&self, name: &OsStr) -> io::Result<Stamp> {
        Ok(Stamp {
            has_other_names: true,
            ..Dir::open(&self.path)?.stamp_of(name)?
        })
    }

    /// Checks the stamps of the first `count` entries, and returns the `stat`s that they took.
    fn check(&self, count: usize) -> usize {
        let bulk = BulkStamps::default();
        for name in self.names().iter().take(count) {
            let stamp = bulk.stamp_of(self, name).unwrap();
            assert!(stamp == self.true_stamp(name).unwrap(), "{name:?}");
        }
        self.stats.take()
    }
}

impl StampSource for Directory {
    fn stat(&self, name: &OsStr) -> io::Result<Stamp> {
        self.stats.update(|stats| stats + 1);
        self.true_stamp(name)
    }

    fn entry_count(&self) -> Option<usize> {
        self.is_supported.then(|| self.names().len())
    }

    fn read_records(&self, mut buffer: &mut [u8]) -> io::Result<usize> {
        self.reads.update(|reads| reads + 1);
        let mut unread = self.unread.borrow_mut();
        let mut count = 0;
        while let Some(next) = unread.last() {
            let record = next.as_ref().ok_or(io::ErrorKind::Other)?;
            let Some(room) = buffer.split_off_mut(..record.len()) else {
                break;
            };
            room.copy_from_slice(record);
            unread.pop();
            count += 1;
        }
        Ok(count)
    }
}

#[test]
fn a_batch_gives_the_stamps_of_stat_across_several_buffers() {
    let directory = Directory::with_files(800);
    directory.pack(|_, record| Some(record));
    assert_eq!(directory.check(800), 800 / ENTRIES_PER_STAT);
    assert_eq!(directory.reads.get(), 4);
}

#[test]
fn a_few_files_or_another_file_system_start_no_batch() {
    let mut directory = Directory::with_files(160);
    assert_eq!(directory.check(9), 9);
    directory.is_supported = false;
    assert_eq!(directory.check(160), 160);
    assert_eq!(directory.reads.get(), 0);
}

#[test]
fn whatever_is_not_a_plain_file_gets_a_stat() {
    let directory = Directory::with_files(10);
    let path = |name| directory.path.join(name);
    for name in ["compressed", "dataless", "incomplete", "linked"] {
        fs::write(path(name), name).unwrap();
    }
    fs::hard_link(path("linked"), path("link")).unwrap();
    fs::create_dir(path("directory")).unwrap();
    std::os::unix::fs::symlink("linked", path("symlink")).unwrap();
    directory.pack(|name, mut record| {
        match name.as_bytes() {
            b"compressed" => set(&mut record, FLAGS_AT, 0x20),
            b"dataless" => set(&mut record, FLAGS_AT, 0x4000_0000),
            b"incomplete" => set(&mut record, RETURNED_COMMON_AT, COMMON_ATTRIBUTES & !0x800),
            _ => {}
        }
        Some(record)
    });
    fs::write(path("created-since"), "").unwrap();
    assert_eq!(directory.check(18), MIN_STATS + 8);
}

#[test]
fn a_batch_that_fails_or_disagrees_with_stat_is_not_used() {
    let directory = Directory::with_files(10);
    directory.pack(|name, record| (name != "é5").then_some(record));
    assert_eq!(directory.check(10), 10);
    for (at, value) in [(DEVICE_AT, 12_345), (0, 0), (0, u32::MAX)] {
        directory.pack(|_, mut record| {
            set(&mut record, at, value);
            Some(record)
        });
        assert_eq!(directory.check(10), 10);
    }
}

#[test]
fn a_negative_device_is_widened_as_stat_widens_it() {
    let directory = Directory::with_files(1);
    let mut record = record(&directory.path.join("é0"));
    set(&mut record, DEVICE_AT, -2i32 as u32);
    assert_eq!(parse(&record, 1).unwrap()[0].1.device, u64::MAX - 1);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_record_never_gives_its_neighbour_a_wrong_stamp(word in 1..26usize, value: u32) {
        let directory = Directory::with_files(2);
        let [mut damaged, whole] = ["é0", "é1"].map(|name| record(&directory.path.join(name)));
        set(&mut damaged, word * 4, value);
        let buffer = [damaged, whole].concat();
        let (name, stamp) = parse(&buffer, 2).unwrap().pop().unwrap();
        prop_assert!(name == "é1" && stamp == directory.true_stamp(&name).unwrap());
        prop_assert!(parse(&buffer[..value as usize % buffer.len()], 2).is_none());
    }
}
