//! The parallel walk. This file opens directories; `ignoring` applies the ignore rules, and `entries`
//! decides what becomes of each entry.

mod cold;
mod entries;
mod ignoring;

use std::io;
use std::sync::Arc;

use super::cached_list::ListRecorder;
use super::{FileEntry, Traversal, Visitor, WalkStats};
use crate::cache::freshness::Location;
use crate::cache::{CachedDir, CachedFile, DirState, ParentDir, WalkKey};
use crate::scope::{Scope, Visibility};
use crate::tree::{DirPath, Rules, Verdict};
use crate::workers;
use cold::ColdDisk;
use ignoring::{Indexes, Standing};

const MAX_DEPTH: usize = 2048;
/// A directory with more entries than this is shared among workers.
const BATCH: usize = 128;

pub struct Walk<'t, 'a> {
    scope: &'a Scope,
    visibility: Visibility,
    /// It visits exactly the files that the scope's filter turns down.
    is_inverted: bool,
    traversal: &'t Traversal<'a>,
    recorder: ListRecorder,
    indexes: Indexes,
    cold_disk: ColdDisk<'a>,
}

/// A directory that is about to be opened, with what it takes from its parent.
struct PendingDir<'a> {
    path: DirPath<'a>,
    cached: Option<CachedDir<'a>>,
    rules: Option<Arc<Rules>>,
    parent: Option<ParentDir>,
    standing: Standing,
    depth: usize,
}

/// A directory whose entries are ready to be visited.
pub struct OpenDir<'a> {
    /// Its `rules` now include the directory's own.
    at: PendingDir<'a>,
    state: DirState,
    verdicts: Option<Arc<[Verdict]>>,
}

impl<'t, 'a> Walk<'t, 'a> {
    pub fn new(scope: &'a Scope, traversal: &'t Traversal<'a>) -> Self {
        Self {
            scope,
            visibility: scope.visibility,
            is_inverted: false,
            traversal,
            recorder: ListRecorder::default(),
            indexes: Indexes::default(),
            cold_disk: ColdDisk::new(),
        }
    }

    pub fn inverted(self) -> Self {
        Self {
            is_inverted: true,
            ..self
        }
    }

    pub fn with_visibility(self, visibility: Visibility) -> Self {
        Self { visibility, ..self }
    }

    pub fn run(&self, visitor: &impl Visitor) {
        let starts = self
            .scope
            .roots
            .iter()
            .map(|root| (DirPath::of_root(root), root.is_directory));
        self.run_from(starts.collect(), visitor);
    }

    /// Walks from each path, which comes with true if it is a directory.
    pub fn run_from(&self, starts: Vec<(DirPath<'a>, bool)>, visitor: &impl Visitor) {
        rayon::scope(|tasks| {
            for (path, is_directory) in starts {
                tasks.spawn(move |tasks| {
                    if is_directory {
                        self.descend(tasks, self.first_directory(path), visitor);
                    } else {
                        self.lone_file(&path, visitor);
                    }
                });
            }
        });
        self.finish_cold(visitor);
    }

    /// Walks the directories that were set aside because the disk is cold.
    fn finish_cold(&self, visitor: &impl Visitor) {
        let directories = self.cold_disk.resume();
        if directories.is_empty() || self.traversal.is_over(visitor) {
            return;
        }
        workers::on_wide_pool(|| {
            rayon::scope(|tasks| {
                for at in directories {
                    tasks.spawn(move |tasks| self.descend(tasks, at, visitor));
                }
            });
        });
    }

    /// Opens the scope's first root, which must be a directory. A failure is recorded.
    pub fn open_root(&self) -> Option<OpenDir<'a>> {
        self.open(self.first_directory(DirPath::of_root(&self.scope.roots[0])))
    }

    /// What a list of the files below `root` is kept under. `None` unless the root has an epoch.
    pub fn list_key(&self, root: &OpenDir) -> Option<WalkKey> {
        let rules = root.at.rules.as_ref().map(|rules| rules.digest);
        Some(WalkKey {
            epoch: root.state.epoch?,
            identity: root.state.identity,
            rules,
            visibility: self.visibility,
        })
    }

    pub fn run_below(&self, root: OpenDir<'a>, visitor: &impl Visitor) {
        rayon::scope(|tasks| self.visit_entries(tasks, root, visitor));
        self.finish_cold(visitor);
    }

    /// As [`Self::run_below`], and leaves a list of the files in the cache.
    pub fn run_and_record(&self, root: OpenDir<'a>, key: WalkKey, visitor: &impl Visitor) {
        self.recorder.start();
        self.run_below(root, visitor);
        self.recorder.record(|list| self.indexes.add_to(list));
        let list = self
            .recorder
            .finish()
            .filter(|_| !self.traversal.has_failures());
        if let Some(session) = self
            .traversal
            .session
            .filter(|_| !self.traversal.is_over(visitor))
        {
            session.keep_file_list(key, list);
        }
    }

    fn lone_file(&self, path: &DirPath, visitor: &impl Visitor) {
        if self.is_inverted
            || self.traversal.is_over(visitor)
            || self.scope.leaves_out(|| path.real())
        {
            return;
        }
        let slot = self
            .traversal
            .session
            .map(|session| (session, session.named_file(&path.real())));
        let cached = slot.as_ref().map(|(session, slot)| CachedFile {
            session,
            slot,
            location: Location::default(),
        });
        let file = FileEntry {
            path,
            name: None,
            disk: None,
            cached,
            is_ignored: false,
        };
        let mut stats = WalkStats::default();
        self.traversal.visit(&file, visitor, &mut stats);
        self.traversal.add(stats);
    }

    /// A directory that a walk starts at, under the rules of all that are above it.
    fn first_directory(&self, path: DirPath<'a>) -> PendingDir<'a> {
        let session = self.traversal.session;
        let mut at = PendingDir {
            cached: session.and_then(|session| session.directory(&path.real())),
            path,
            rules: None,
            parent: None,
            standing: Standing::Included,
            depth: 0,
        };
        self.inherit_rules(&mut at);
        at
    }

    fn descend<'s>(
        &'s self,
        tasks: &rayon::Scope<'s>,
        at: PendingDir<'a>,
        visitor: &'s impl Visitor,
    ) {
        if self.traversal.is_over(visitor) {
            return;
        }

        if let Some(directory) = self.cold_disk.admit(at).and_then(|at| self.open(at)) {
            self.visit_entries(tasks, directory, visitor);
        }
    }

    fn visit_entries<'s>(
        &'s self,
        tasks: &rayon::Scope<'s>,
        directory: OpenDir<'a>,
        visitor: &'s impl Visitor,
    ) {
        let count = directory.state.listing().entries.len();
        if count <= BATCH {
            return self.visit_batch(tasks, &directory, 0..count, visitor);
        }
        let directory = Arc::new(directory);
        for start in (0..count).step_by(BATCH) {
            let directory = directory.clone();
            let batch = start..count.min(start + BATCH);
            tasks.spawn(move |tasks| self.visit_batch(tasks, &directory, batch, visitor));
        }
    }

    /// A failure is recorded.
    fn open(&self, at: PendingDir<'a>) -> Option<OpenDir<'a>> {
        let fail = |error, path: &DirPath| {
            self.recorder.abandon();
            self.traversal.fail(&error, path.shown());
            None
        };
        if at.depth > MAX_DEPTH {
            let cause = "nested over 2,048 levels deep";
            return fail(io::Error::new(io::ErrorKind::FileTooLarge, cause), &at.path);
        }
        let state = match DirState::load(&at.path, at.cached.as_ref(), at.parent) {
            Ok(state) => state,
            Err(error) => return fail(error, &at.path),
        };
        if state.epoch.is_none() {
            self.recorder.abandon();
        }
        let mut directory = OpenDir {
            at,
            state,
            verdicts: None,
        };
        match self.read_rules(&mut directory) {
            Ok(()) => Some(directory),
            Err(error) => fail(error, &directory.at.path),
        }
    }
}
