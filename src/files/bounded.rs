use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{FileEntry, Outcome, Visitor};
use crate::tree::DirPath;

pub struct VisitLimits {
    pub time: Duration,
    pub files: Option<usize>,
    /// Larger files are passed over, since nothing could stop the reading of one in time.
    pub file_bytes: Option<u64>,
}

/// Lets a visitor see only so many files, for only so long. It is for work that the call did not ask for.
pub struct BoundedVisitor<V> {
    pub inner: V,
    limits: VisitLimits,
    began: Instant,
    files: AtomicUsize,
    has_ended: AtomicBool,
    has_passed_over: AtomicBool,
}

impl VisitLimits {
    pub const fn time(time: Duration) -> Self {
        Self {
            time,
            files: None,
            file_bytes: None,
        }
    }
}

impl<V> BoundedVisitor<V> {
    pub fn new(inner: V, limits: VisitLimits) -> Self {
        Self {
            inner,
            limits,
            began: Instant::now(),
            files: AtomicUsize::new(0),
            has_ended: AtomicBool::new(false),
            has_passed_over: AtomicBool::new(false),
        }
    }

    pub fn was_cut_short(&self) -> bool {
        self.has_ended.load(Relaxed) || self.has_passed_over.load(Relaxed)
    }
}

impl<V: Visitor> Visitor for BoundedVisitor<V> {
    fn file(&self, file: &FileEntry) -> io::Result<Outcome> {
        let is_larger_than = |limit| file.stamp().is_ok_and(|stamp| stamp.size > limit);
        if self
            .limits
            .files
            .is_some_and(|limit| self.files.fetch_add(1, Relaxed) >= limit)
        {
            self.has_ended.store(true, Relaxed);
        } else if self.limits.file_bytes.is_some_and(is_larger_than) {
            self.has_passed_over.store(true, Relaxed);
        } else {
            return self.inner.file(file);
        }
        Ok(Outcome::RuledOut)
    }

    fn has_enough(&self) -> bool {
        self.has_ended.load(Relaxed)
    }

    fn directory(&self, path: &DirPath) {
        self.inner.directory(path);
        if self.began.elapsed() > self.limits.time {
            self.has_ended.store(true, Relaxed);
        }
    }
}
