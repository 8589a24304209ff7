use std::cell::RefCell;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;
use thread_local::ThreadLocal;

use super::{Excluded, ExcludedEntries, FileEntry, Visitor, WalkStats};
use crate::cache::Session;
use crate::control::Control;
use crate::error::Code;
use crate::platform::{self, EntryKind};
use crate::tree::{DirPath, Listing};

/// One pass over a call's files, whatever their source. It keeps the counts, and says when to stop.
pub struct Traversal<'a> {
    pub session: Option<&'a Session>,
    control: &'a Control,
    /// Each worker has its own, so that they do not wait on each other.
    stats: ThreadLocal<RefCell<WalkStats>>,
    has_failures: AtomicBool,
    excluded: Option<Mutex<ExcludedEntries<'a>>>,
}

impl<'a> Traversal<'a> {
    pub fn new(session: Option<&'a Session>, control: &'a Control) -> Self {
        Self {
            session,
            control,
            stats: ThreadLocal::new(),
            has_failures: AtomicBool::new(false),
            excluded: None,
        }
    }

    /// Makes it keep the paths of ignored and hidden entries.
    pub fn keeping_excluded(self, keeps: bool) -> Self {
        Self {
            excluded: keeps.then(Mutex::default),
            ..self
        }
    }

    pub fn finish(self) -> (WalkStats, ExcludedEntries<'a>) {
        let mut stats = WalkStats::default();
        for own in self.stats {
            stats.add(own.into_inner());
        }
        if let Some(session) = self.session {
            session.count_ruled_out(stats.ruled_out);
        }
        (stats, self.excluded.unwrap_or_default().into_inner())
    }

    #[inline]
    pub(super) fn is_over(&self, visitor: &impl Visitor) -> bool {
        self.control.has_failed() || visitor.has_enough()
    }

    /// `stats` are those of one batch, which the source later hands to [`Self::add`].
    #[inline]
    pub(super) fn visit(&self, file: &FileEntry, visitor: &impl Visitor, stats: &mut WalkStats) {
        match visitor.file(file) {
            Ok(outcome) => stats.record(outcome),
            Err(error) => self.fail(&error, file.shown()),
        }
    }

    pub(super) fn fail(&self, error: &io::Error, path: String) {
        if platform::is_out_of_descriptors(error) {
            let message = format!(
                "The process ran out of file descriptors at {path}. Raise `ulimit -n` or retry."
            );
            self.control.fail(Code::Failed.because(message));
        }
        self.has_failures.store(true, Relaxed);
        self.stats
            .get_or_default()
            .borrow_mut()
            .record_failure(error, path);
    }

    pub(super) fn has_failures(&self) -> bool {
        self.has_failures.load(Relaxed)
    }

    pub(super) fn add(&self, stats: WalkStats) {
        if stats.searched > 0 {
            self.control
                .files_searched
                .fetch_add(stats.searched, Relaxed);
        }
        self.stats.get_or_default().borrow_mut().add(stats);
    }

    pub(super) fn keeps_excluded(&self) -> bool {
        self.excluded.is_some()
    }

    pub(super) fn note_excluded(
        &self,
        directory: &DirPath<'a>,
        listing: &Listing,
        index: usize,
        is_ignored: bool,
    ) {
        let entry = &listing.entries[index];
        if let (Some(excluded), EntryKind::File | EntryKind::Directory) =
            (&self.excluded, entry.kind)
        {
            let path = directory.child(listing.name(entry));
            excluded.lock().push(Excluded {
                path,
                is_directory: entry.kind == EntryKind::Directory,
                is_ignored,
            });
        }
    }
}
