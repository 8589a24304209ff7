//! The metadata of a file or directory that a write changes.

#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    pub device: u64,
    pub inode: u64,
    pub size: u64,
    /// Nanoseconds since the epoch.
    pub modified: i64,
    pub changed: i64,
    /// Whether it may be written by way of another directory: through a hard link, or where it was
    /// mounted from.
    pub has_other_names: bool,
    pub is_file: bool,
}

impl Stamp {
    pub fn identity(&self) -> (u64, u64) {
        (self.device, self.inode)
    }

    /// The whole stamp in eight bytes, small enough to keep for every file.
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
}

#[cfg(unix)]
pub(super) fn nanoseconds(seconds: i64, rest: i64) -> i64 {
    seconds.saturating_mul(1_000_000_000).saturating_add(rest)
}
