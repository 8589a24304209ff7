//! When files are indexed. The first search that reads a file only scans it, in case there is no second.

use std::ffi::OsStr;

/// How much of a tree, in percent, is indexed after each search that reads it. Later searches index
/// more, as they have less left to read.
const INDEXED_AFTER: [u64; 5] = [0, 17, 39, 67, 100];
/// A larger file is indexed in those same shares. A smaller one waits for its turn and is indexed whole.
const INDEXED_WHOLE: u64 = 8 << 20;

/// How much of one file the current search should index. The default is none of it.
#[derive(Clone, Copy, Default)]
pub struct IndexShare {
    percent: u64,
    is_due: bool,
}

impl IndexShare {
    pub(super) fn new(name: &OsStr, earlier_reads: u8) -> Self {
        let percent = INDEXED_AFTER[usize::from(earlier_reads).min(INDEXED_AFTER.len() - 1)];
        let turn = || xxhash_rust::xxh3::xxh3_64(name.as_encoded_bytes()) % 100;
        Self {
            percent,
            is_due: percent > 0 && turn() < percent,
        }
    }

    /// Whether it is this file's turn, should it be a small one.
    pub fn is_due(self) -> bool {
        self.is_due
    }

    /// The offset up to which a file of this size should be indexed.
    pub fn end(self, size: u64) -> u64 {
        match size {
            _ if self.percent == 100 => u64::MAX,
            0..=INDEXED_WHOLE if self.is_due => u64::MAX,
            0..=INDEXED_WHOLE => 0,
            _ => size / 100 * self.percent,
        }
    }
}
