//! A [`FileList`] as a source of files, and recording one during a walk.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::{FileEntry, Outcome, Traversal, Visitor, WalkStats};
use crate::cache::{FileList, ListedDir, Summary, WalkKey};
use crate::scope::Root;
use crate::tree::DirPath;

/// Enough that no worker is left with a long task while the others idle.
const TASKS_PER_THREAD: usize = 32;

/// Visits the files of the list that is kept under `key`, as a walk of `root` would.
pub fn visit_list<'a>(
    list: &FileList,
    key: WalkKey,
    root: &'a Root,
    traversal: &Traversal<'a>,
    visitor: &impl Visitor,
) {
    let replay = Replay {
        list,
        root,
        traversal,
        is_outdated: AtomicBool::new(false),
    };
    let task_size = 1 + list.directories.len() / (TASKS_PER_THREAD * rayon::current_num_threads());
    list.directories
        .par_chunks(task_size)
        .with_max_len(1)
        .for_each(|directories| {
            let mut stats = WalkStats::default();
            for directory in directories
                .iter()
                .take_while(|_| !traversal.is_over(visitor))
            {
                replay.directory(directory, visitor, &mut stats);
            }
            traversal.add(stats);
        });
    traversal.add(WalkStats {
        skipped: list.skipped,
        ..WalkStats::default()
    });
    if let Some(session) = traversal
        .session
        .filter(|_| replay.is_outdated.into_inner())
    {
        session.drop_file_list(key);
    }
}

struct Replay<'l, 'a> {
    list: &'l FileList,
    root: &'a Root,
    traversal: &'l Traversal<'a>,
    /// Files have been indexed since the list was recorded, so a new list would be faster.
    is_outdated: AtomicBool,
}

impl Replay<'_, '_> {
    fn directory(&self, directory: &ListedDir, visitor: &impl Visitor, stats: &mut WalkStats) {
        let traversal = self.traversal;
        // Most directories have nothing to read, and never need their path.
        let path = std::cell::LazyCell::new(|| DirPath::new(self.root, directory.relative.clone()));
        for (index, summary) in self.list.files_in(directory) {
            match summary {
                Summary::Indexed(signatures) if visitor.rules_out(signatures) => {
                    stats.record(Outcome::RuledOut)
                }
                Summary::Binary if visitor.reads_text() => stats.record(Outcome::Binary),
                _ if traversal.is_over(visitor) => {}
                _ => {
                    let file = FileEntry::listed(&path, &directory.state, index, traversal.session);
                    traversal.visit(&file, visitor, stats);
                    if matches!(summary, Summary::Unknown)
                        && file.cached.is_some_and(|cached| cached.is_summarized())
                    {
                        self.is_outdated.store(true, Relaxed);
                    }
                }
            }
        }
        if traversal.keeps_excluded() {
            for &(index, is_ignored) in &directory.excluded {
                traversal.note_excluded(&path, directory.state.listing(), index, is_ignored);
            }
        }
    }
}

/// The list that a walk is recording, if it is.
#[derive(Default)]
pub(super) struct ListRecorder {
    is_active: AtomicBool,
    list: Mutex<FileList>,
}

impl ListRecorder {
    pub fn start(&self) {
        self.is_active.store(true, Relaxed);
    }

    /// For a walk that has met something which the watch does not cover.
    pub fn abandon(&self) {
        if self.is_active() {
            self.is_active.store(false, Relaxed);
        }
    }

    pub fn is_active(&self) -> bool {
        self.is_active.load(Relaxed)
    }

    pub fn record(&self, change: impl FnOnce(&mut FileList)) {
        if self.is_active() {
            change(&mut self.list.lock());
        }
    }

    /// `None` if it was abandoned.
    pub fn finish(&self) -> Option<FileList> {
        let list = std::mem::take(&mut *self.list.lock());
        self.is_active.swap(false, Relaxed).then_some(list)
    }
}
