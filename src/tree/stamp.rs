//! A file's or directory's metadata, as evidence that it has not changed.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

/// Two writes this close together can leave the same stamp (git's "racily clean" rule).
static SETTLE_MS: AtomicU64 = AtomicU64::new(2000);

pub fn set_settle_time(milliseconds: u64) {
    SETTLE_MS.store(milliseconds, Relaxed);
}

#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    pub device: u64,
    pub inode: u64,
    pub size: u64,
    /// Nanoseconds since the epoch.
    pub modified: i64,
    pub changed: i64,
    pub has_other_links: bool,
    pub is_file: bool,
}

impl Stamp {
    pub fn identity(&self) -> (u64, u64) {
        (self.device, self.inode)
    }

    /// The whole stamp in eight bytes, for the cache to keep for every file.
    pub fn digest(&self) -> u64 {
        let fields = [
            self.device,
            self.inode,
            self.size,
            self.modified as u64,
            self.changed as u64,
        ];
        xxhash_rust::xxh3::xxh3_64(fields.map(u64::to_le_bytes).as_flattened())
    }

    /// Whether any write after `moment` is certain to move the stamp.
    pub fn was_settled_at(&self, moment: SystemTime) -> bool {
        let changed = Duration::from_nanos(self.changed.max(0) as u64);
        SystemTime::UNIX_EPOCH + changed + Duration::from_millis(SETTLE_MS.load(Relaxed)) < moment
    }
}
