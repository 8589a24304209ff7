//! The stamps of a whole directory in a few system calls, on macOS, where one `stat` is slow.
//!
//! A batch only ever stands in for `stat`: a file that it lacks, for whatever reason, is given one.

#[cfg(target_os = "macos")]
mod macos;
mod records;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Stamp;

/// A directory that is asked for fewer stamps than this costs no more than their `stat`s.
const MIN_STATS: usize = 3;
/// A batch covers every entry, so it waits until one in this many has been asked for. A glob that picks
/// a few files from a huge directory then never starts one.
const ENTRIES_PER_STAT: usize = 16;

type StampsByName = HashMap<OsString, Stamp>;

/// The system calls on one open directory.
pub trait StampSource {
    fn stat(&self, name: &OsStr) -> io::Result<Stamp>;

    /// An estimate. `None` if this file system is not to be read in bulk.
    fn entry_count(&self) -> Option<usize>;

    /// Fills `buffer` with the next entries' records, and returns how many: none at the end.
    fn read_records(&self, buffer: &mut [u8]) -> io::Result<usize>;
}

/// The stamps date from when they were read, so this must not outlive the call that it serves.
#[derive(Default)]
pub struct BulkStamps {
    stats: AtomicUsize,
    /// The number of `stat`s after which the batch is read.
    due: OnceLock<Option<usize>>,
    batch: OnceLock<StampsByName>,
}

impl BulkStamps {
    pub fn stamp_of(&self, source: &impl StampSource, name: &OsStr) -> io::Result<Stamp> {
        if let Some(stamp) = self.batch.get().and_then(|batch| batch.get(name)) {
            return Ok(*stamp);
        }
        let stamp = source.stat(name)?;
        // Only one thread finds it due. The others go on with `stat` meanwhile.
        if self.count_stat(source) {
            // A file system fills in the two by different code, so they have to agree on this file.
            let batch = read_batch(source).filter(|batch| batch.get(name) == Some(&stamp));
            self.batch.get_or_init(|| batch.unwrap_or_default());
        }
        Ok(stamp)
    }

    /// Returns true for the one `stat` that makes the batch due.
    fn count_stat(&self, source: &impl StampSource) -> bool {
        let stats = self.stats.fetch_add(1, Relaxed) + 1;
        let due = || Some(MIN_STATS.max(source.entry_count()? / ENTRIES_PER_STAT));
        stats >= MIN_STATS && *self.due.get_or_init(due) == Some(stats)
    }
}

fn read_batch(source: &impl StampSource) -> Option<StampsByName> {
    let mut buffer = [0; 32 << 10];
    let mut batch = StampsByName::new();
    loop {
        match source.read_records(&mut buffer).ok()? {
            0 => return Some(batch),
            count => batch.extend(records::parse(&buffer, count)?),
        }
    }
}
