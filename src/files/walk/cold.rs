//! Noticing that a walk is waiting for the disk. One thread for each core then leaves the disk and the
//! cores mostly idle, so the walk sets its remaining directories aside for a wider pool.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::PendingDir;
use crate::platform;

/// A walk that is shorter than this makes no system call here.
const CHECK_EVERY: Duration = Duration::from_millis(2);
/// Of [`platform::disk_reads`]: more than a few stray files account for.
const COLD_READS: u64 = 512;

pub(super) struct ColdDisk<'a>(Mutex<DiskPhase<'a>>);

enum DiskPhase<'a> {
    Measuring {
        next_check: Instant,
        first_reads: Option<u64>,
    },
    SettingAside(Vec<PendingDir<'a>>),
    Resumed,
}

impl<'a> ColdDisk<'a> {
    pub fn new() -> Self {
        Self(Mutex::new(DiskPhase::Measuring {
            next_check: Instant::now() + CHECK_EVERY,
            first_reads: None,
        }))
    }

    /// Gives the directory back if it is to be opened now.
    pub fn admit(&self, directory: PendingDir<'a>) -> Option<PendingDir<'a>> {
        // No worker waits here. One directory more or less on the narrow pool makes no difference.
        let Some(mut phase) = self.0.try_lock() else {
            return Some(directory);
        };
        match &mut *phase {
            DiskPhase::SettingAside(directories) => {
                directories.push(directory);
                return None;
            }
            DiskPhase::Measuring {
                next_check,
                first_reads,
            } if Instant::now() >= *next_check => {
                *next_check = Instant::now() + CHECK_EVERY;
                let reads = platform::disk_reads();
                if reads >= *first_reads.get_or_insert(reads) + COLD_READS {
                    *phase = DiskPhase::SettingAside(Vec::new());
                }
            }
            DiskPhase::Measuring { .. } | DiskPhase::Resumed => {}
        }
        Some(directory)
    }

    /// The directories that were set aside. No more will be.
    pub fn resume(&self) -> Vec<PendingDir<'a>> {
        match std::mem::replace(&mut *self.0.lock(), DiskPhase::Resumed) {
            DiskPhase::SettingAside(directories) => directories,
            DiskPhase::Measuring { .. } | DiskPhase::Resumed => Vec::new(),
        }
    }
}
