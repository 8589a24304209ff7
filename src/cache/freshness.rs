//! Whether a record still describes its file or directory.
//!
//! A record is made with a [`Validity`], from a stamp taken before the read. It is valid for as long as
//! the stamp is the same. One comparison serves for a whole [`Epoch`].

use std::fs::File;
use std::io;
use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use crate::platform::{self, Disk, Pages, Stamp};

/// Two writes this close together can leave the same stamp (git's "racily clean" rule).
const SETTLE_TIME: Duration = Duration::from_secs(2);
const UNSET: u64 = u64::MAX;
static WAIT_OVERRIDE_MS: AtomicU64 = AtomicU64::new(UNSET);

/// For tests. It replaces the wait for write-back too, so they have to flush their files themselves.
pub fn set_settle_time(milliseconds: u64) {
    WAIT_OVERRIDE_MS.store(milliseconds, Relaxed);
}

/// Whether the last change was so long before `moment` that any later write will move the stamp.
pub fn is_settled(stamp: &Stamp, moment: SystemTime) -> bool {
    is_unchanged_for(SETTLE_TIME, stamp, moment)
}

fn is_unchanged_for(wait: Duration, stamp: &Stamp, moment: SystemTime) -> bool {
    let wait = match WAIT_OVERRIDE_MS.load(Relaxed) {
        UNSET => wait,
        milliseconds => Duration::from_millis(milliseconds),
    };
    let changed = SystemTime::UNIX_EPOCH + Duration::from_nanos(stamp.changed.max(0) as u64);
    changed + wait < moment
}

/// Whether a write through a memory map will move the stamp, which takes a clean page. A page became
/// dirty no later than the stamp last moved.
fn is_written_back(file: &File, stamp: &Stamp, moment: SystemTime) -> bool {
    match platform::pages(file, stamp.size) {
        Pages::Clean => true,
        Pages::Dirty => false,
        Pages::CleanAfter(wait) => is_unchanged_for(wait, stamp, moment),
    }
}

/// A period in which one look at a directory or a file is enough. With a watch, it lasts until the directory
/// has an event. Without one it is a call, from the start of its preparation if it had one. No two share a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Epoch(NonZeroU64);

impl Epoch {
    pub(super) fn of_call() -> Self {
        Self::begin(0)
    }

    #[cfg_attr(
        not(any(target_os = "linux", test)),
        expect(dead_code, reason = "only Linux has a watch")
    )]
    pub(super) fn of_watch() -> Self {
        Self::begin(1)
    }

    /// The lowest bit tells the two kinds apart, which keeps a record small.
    fn begin(kind: u64) -> Self {
        static ISSUED: AtomicU64 = AtomicU64::new(1);
        let number = ISSUED.fetch_add(1, Relaxed);
        Self(NonZeroU64::new((number << 1) | kind).expect("they are counted from 1"))
    }

    fn is_of_watch(self) -> bool {
        self.0.get() & 1 == 1
    }
}

/// What is known of the directory that a file was listed in. A file that was named has none of it.
#[derive(Clone, Copy, Default)]
pub struct Location {
    pub disk: Option<Disk>,
    pub epoch: Option<Epoch>,
}

impl Location {
    fn disk_of(self, stamp: &Stamp) -> Option<Disk> {
        self.disk.filter(|disk| disk.device == stamp.device)
    }

    /// A directory's watch misses writes through another link, and to a file mounted from elsewhere.
    fn epoch_covering(self, stamp: &Stamp) -> Option<Epoch> {
        let is_heard = !stamp.has_other_names && self.disk_of(stamp).is_some();
        self.epoch.filter(|epoch| is_heard || !epoch.is_of_watch())
    }

    /// For a file that is opened by its path: a watch vouches only for the directory that it was put on.
    pub fn without_watch(self) -> Self {
        Self {
            epoch: self.epoch.filter(|epoch| !epoch.is_of_watch()),
            ..self
        }
    }
}

/// The conditions under which a record may be used.
#[derive(Clone, Copy)]
pub struct Validity {
    /// The digest of the stamp. `None` if it had not settled, so that the record ends with its epoch.
    stamp: Option<NonZeroU64>,
    /// The epoch in which the record was last known to be right.
    verified_in: Option<Epoch>,
}

impl Validity {
    /// For a file that is about to be indexed. `stamp` was taken after `now`. `None` if a later write might
    /// leave no trace in `stamp`, in which case nothing may be remembered.
    pub fn of_file(
        file: &File,
        stamp: &Stamp,
        now: SystemTime,
        location: Location,
    ) -> Option<Self> {
        let is_local = || match location.disk_of(stamp) {
            Some(disk) => disk.is_local,
            None => platform::is_local_disk(file),
        };
        let is_reliable = is_settled(stamp, now) && is_local() && is_written_back(file, stamp, now);
        is_reliable.then(|| Self {
            stamp: Some(digest(stamp)),
            verified_in: location.epoch_covering(stamp),
        })
    }

    /// For git's index, which is replaced whole and never written through a map. `stamp` was taken
    /// after `now`.
    pub(super) fn of_index(file: &File, stamp: &Stamp, now: SystemTime) -> Option<Self> {
        (is_settled(stamp, now) && platform::is_local_disk(file)).then(|| Self {
            stamp: Some(digest(stamp)),
            verified_in: None,
        })
    }

    /// For a directory on a local disk that is about to be listed. `stamp` was taken after `now`.
    pub(super) fn of_directory(stamp: &Stamp, now: SystemTime, epoch: Option<Epoch>) -> Self {
        Self {
            stamp: is_settled(stamp, now).then(|| digest(stamp)),
            verified_in: epoch,
        }
    }

    /// Whether the record has been checked in this epoch already, which costs no system call.
    #[inline]
    pub(super) fn is_verified_in(&self, epoch: Option<Epoch>) -> bool {
        epoch.is_some() && epoch == self.verified_in
    }

    pub fn has_stamp(&self, stamp: &Stamp) -> bool {
        self.stamp == Some(digest(stamp))
    }

    pub(super) fn is_same_version(&self, other: &Self) -> bool {
        self.stamp.is_some() && self.stamp == other.stamp
    }

    /// Whether a file's record is valid. `stamp` is called only once in an epoch.
    #[inline]
    pub(super) fn verify_file(
        &mut self,
        location: Location,
        stamp: impl FnOnce() -> io::Result<Stamp>,
    ) -> bool {
        if self.is_verified_in(location.epoch) {
            return true;
        }
        let Some(stamp) = stamp().ok().filter(|stamp| self.has_stamp(stamp)) else {
            return false;
        };
        self.verified_in = location.epoch_covering(&stamp);
        true
    }

    /// Whether a directory's record is valid, given a stamp that was taken within `epoch`.
    pub(super) fn verify_directory(&mut self, stamp: &Stamp, epoch: Option<Epoch>) -> bool {
        let is_valid = self.has_stamp(stamp);
        if is_valid {
            self.verified_in = epoch;
        }
        is_valid
    }
}

/// Never zero, so that an optional one takes no more room.
fn digest(stamp: &Stamp) -> NonZeroU64 {
    NonZeroU64::new(stamp.digest()).unwrap_or(NonZeroU64::MIN)
}

#[cfg(test)]
mod tests {
    use super::*;

    const STAMP: Stamp = Stamp {
        device: 1,
        inode: 2,
        size: 3,
        modified: 4,
        changed: 5,
        has_other_names: false,
        is_file: true,
    };

    fn watched() -> Location {
        Location {
            disk: Some(Disk {
                device: 1,
                is_local: true,
            }),
            epoch: Some(Epoch::of_watch()),
        }
    }

    /// Verifies an unchanged file in each location in turn, and counts the stamps that this takes.
    fn stamps_taken(stamp: Stamp, locations: &[Location]) -> usize {
        let mut validity = Validity {
            stamp: Some(digest(&stamp)),
            verified_in: None,
        };
        let mut taken = 0;
        for &location in locations {
            assert!(validity.verify_file(location, || {
                taken += 1;
                Ok(stamp)
            }));
        }
        taken
    }

    #[test]
    fn one_stamp_serves_for_a_whole_epoch() {
        let (first, second) = (watched(), watched());
        assert_eq!(
            stamps_taken(STAMP, &[first, first, first, second, second]),
            2
        );
    }

    #[test]
    fn what_no_watch_covers_is_stamped_every_time() {
        assert_eq!(stamps_taken(STAMP, &[Location::default(); 3]), 3);
        assert_eq!(
            stamps_taken(
                Stamp {
                    has_other_names: true,
                    ..STAMP
                },
                &[watched(); 3]
            ),
            3
        );
        assert_eq!(
            stamps_taken(Stamp { device: 9, ..STAMP }, &[watched(); 3]),
            3
        );
    }

    #[test]
    fn a_call_takes_one_stamp_even_of_a_file_with_other_names() {
        let in_call = Location {
            epoch: Some(Epoch::of_call()),
            ..watched()
        };
        assert_eq!(
            stamps_taken(
                Stamp {
                    has_other_names: true,
                    ..STAMP
                },
                &[in_call; 3]
            ),
            1
        );
    }

    #[test]
    fn a_moved_or_unsettled_stamp_is_not_valid() {
        let mut settled = Validity::of_directory(&STAMP, SystemTime::now(), None);
        assert!(settled.verify_directory(&STAMP, None));
        assert!(!settled.verify_directory(
            &Stamp {
                changed: 6,
                ..STAMP
            },
            None
        ));
        let mut unsettled = Validity::of_directory(&STAMP, SystemTime::UNIX_EPOCH, None);
        assert!(!unsettled.verify_directory(&STAMP, None));
    }
}
