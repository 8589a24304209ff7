//! The files that one walk of a watched or prepared tree reached, in flat arrays. Any event, and any new
//! preparation, drops every list.
//!
//! With no stamp to check, a walk spends its time fetching each directory's scattered records from
//! memory. A list is read in order, which is several times faster.

use std::ffi::OsString;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::directory::DirState;
use super::file::Summary;
use super::freshness::Epoch;
use super::memory::Charge;
use super::signature::Signature;
use super::{IDLE_CALLS, Session, tracked_paths};
use crate::api::Skipped;
use crate::git::{IndexFile, TrackedPaths};
use crate::scope::Visibility;
use crate::tree::{Markers, RuleFiles};

const MAX_LISTS: usize = 4;
/// Using a list does not mark its directories as used. So it expires after this many calls, and a
/// real walk marks them before they could be dropped as idle.
const LIFETIME_CALLS: u64 = IDLE_CALLS / 2;

/// All that a walk of one unfiltered root depends on, apart from what its epochs cover.
#[derive(Clone, Copy, PartialEq)]
pub struct WalkKey {
    /// The root's.
    pub epoch: Epoch,
    /// The root's device and inode.
    pub identity: (u64, u64),
    /// The digest of the ignore rules in force at the root.
    pub rules: Option<u64>,
    pub visibility: Visibility,
}

#[derive(Default)]
pub struct FileList {
    pub directories: Vec<ListedDir>,
    /// What the walk passed over.
    pub skipped: Skipped,
    files: Vec<IndexedFile>,
    signatures: Vec<Signature>,
    unwatched_rules: Vec<UnwatchedRules>,
    /// Each index that the walk consulted, with the digest of its paths. No watch covers one.
    indexes: Vec<(IndexFile, u64)>,
    charge: Option<Charge>,
}

/// Some entries of one directory. A large directory has several of these.
pub struct ListedDir {
    pub relative: OsString,
    pub state: DirState,
    /// The entries that are ignored or hidden, each with true if it is ignored.
    pub excluded: Vec<(usize, bool)>,
    files: Range<usize>,
}

struct IndexedFile {
    entry: u32,
    /// With the places of its signatures.
    summary: Summary<Range<u32>>,
}

/// A directory whose rules can change with no event, such as a submodule.
struct UnwatchedRules {
    directory: PathBuf,
    markers: Markers,
    digest: u64,
}

impl FileList {
    /// `visited` are the entries that went to the visitor, and `skipped` counts the others.
    pub fn add(
        &mut self,
        relative: OsString,
        state: &DirState,
        visited: &[usize],
        excluded: Vec<(usize, bool)>,
        skipped: Skipped,
    ) {
        // Each use of the list counts the binary files.
        self.skipped += Skipped {
            binary: 0,
            ..skipped
        };
        let first_file = self.files.len();
        for &entry in visited {
            let summary = match state.slot(entry) {
                Some(slot) => slot.summarize(state.epoch, |blocks| {
                    let first = self.signatures.len() as u32;
                    self.signatures
                        .extend(blocks.iter().map(|block| block.signature.clone()));
                    first..self.signatures.len() as u32
                }),
                None => Summary::Unknown,
            };
            self.files.push(IndexedFile {
                entry: entry as u32,
                summary,
            });
        }
        let files = first_file..self.files.len();
        self.directories.push(ListedDir {
            relative,
            state: state.clone(),
            excluded,
            files,
        });
    }

    /// Makes each use of the list read this directory's rules again.
    pub fn add_unwatched_rules(&mut self, directory: PathBuf, markers: Markers, files: &RuleFiles) {
        self.unwatched_rules.push(UnwatchedRules {
            directory,
            markers,
            digest: files.digest,
        });
    }

    /// Makes each use of the list check that `index` still holds these paths.
    pub fn add_index(&mut self, index: IndexFile, tracked: &TrackedPaths) {
        self.indexes.push((index, tracked.digest));
    }

    /// Each file's index in the directory's listing, with what is known of it.
    #[inline]
    pub fn files_in(
        &self,
        directory: &ListedDir,
    ) -> impl Iterator<Item = (usize, Summary<&[Signature]>)> {
        self.files[directory.files.clone()].iter().map(|file| {
            let summary = match &file.summary {
                Summary::Binary => Summary::Binary,
                Summary::Indexed(range) => {
                    Summary::Indexed(&self.signatures[range.start as usize..range.end as usize])
                }
                Summary::Unknown => Summary::Unknown,
            };
            (file.entry as usize, summary)
        })
    }

    fn has_same_rules(&self) -> bool {
        self.unwatched_rules.par_iter().all(|rules| {
            let files = RuleFiles::read(&rules.directory, rules.markers);
            files.digest == rules.digest && files.problems.is_empty()
        })
    }

    fn has_same_tracked_paths(&self, session: &Session) -> bool {
        self.indexes.iter().all(|(index, digest)| {
            tracked_paths(index, Some(session)).is_ok_and(|tracked| tracked.digest == *digest)
        })
    }

    /// Frees spare capacity, and returns the bytes that the list takes.
    fn shrink(&mut self) -> usize {
        self.files.shrink_to_fit();
        self.signatures.shrink_to_fit();
        let directory = |listed: &ListedDir| {
            size_of_val(listed) + listed.relative.len() + size_of_val(&*listed.excluded)
        };
        let rules = |rules: &UnwatchedRules| size_of_val(rules) + rules.directory.capacity();
        self.directories.iter().map(directory).sum::<usize>()
            + self.unwatched_rules.iter().map(rules).sum::<usize>()
            + size_of_val(&*self.indexes)
            + size_of_val(&*self.files)
            + size_of_val(&*self.signatures)
    }
}

#[derive(Clone)]
pub enum ListLookup {
    Found(Arc<FileList>),
    /// There is none yet, and a walk may record one.
    Missing,
    /// An earlier walk could not complete one, or there was no room for it. Another try would be wasted.
    Unavailable,
}

#[derive(Default)]
pub(super) struct FileLists {
    /// How many times the lists have been dropped.
    generation: u64,
    /// The newest last.
    kept: Vec<KeptList>,
}

struct KeptList {
    key: WalkKey,
    /// The number of the call that recorded it.
    call: u64,
    outcome: ListLookup,
}

impl FileLists {
    pub(super) fn generation(&self) -> u64 {
        self.generation
    }

    pub(super) fn invalidate(&mut self) {
        self.generation += 1;
        self.kept.clear();
    }
}

impl Session {
    /// False with neither a watch nor a preparation, and while files keep changing: a list would never be used.
    pub fn may_use_file_lists(&self) -> bool {
        self.basis.list_generation.is_some()
    }

    pub fn file_list(&self, key: WalkKey) -> ListLookup {
        let lists = self.cache.file_lists.lock();
        let kept = lists
            .kept
            .iter()
            .find(|kept| kept.key == key && kept.call + LIFETIME_CALLS > self.call);
        let outcome = kept.map_or(ListLookup::Missing, |kept| kept.outcome.clone());
        drop(lists);
        match outcome {
            ListLookup::Found(list)
                if !list.has_same_rules() || !list.has_same_tracked_paths(self) =>
            {
                ListLookup::Missing
            }
            outcome => outcome,
        }
    }

    pub fn drop_file_list(&self, key: WalkKey) {
        self.cache
            .file_lists
            .lock()
            .kept
            .retain(|kept| kept.key != key);
    }

    /// `list` is `None` if the walk met something that the watch does not cover.
    pub fn keep_file_list(&self, key: WalkKey, list: Option<FileList>) {
        let charged = list.and_then(|mut list| {
            list.charge = Some(self.budget().charge(list.shrink())?);
            Some(Arc::new(list))
        });
        let outcome = charged.map_or(ListLookup::Unavailable, ListLookup::Found);
        let mut lists = self.cache.file_lists.lock();
        lists.kept.retain(|kept| kept.key != key);
        // Another call may have drained an event while this one was walking.
        if self.basis.list_generation == Some(lists.generation) {
            if lists.kept.len() == MAX_LISTS {
                lists.kept.remove(0);
            }
            lists.kept.push(KeptList {
                key,
                call: self.call,
                outcome,
            });
        }
    }
}
