use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::{FileEntry, Outcome, Visitor};

/// Lets a visitor see only so many files, and only small ones. It is for work that the call did not ask for.
pub struct BoundedVisitor<V> {
    pub inner: V,
    max_files: usize,
    max_file_bytes: u64,
    files: AtomicUsize,
    has_passed_over: AtomicBool,
}

impl<V> BoundedVisitor<V> {
    pub fn new(inner: V, max_files: usize, max_file_bytes: u64) -> Self {
        Self {
            inner,
            max_files,
            max_file_bytes,
            files: AtomicUsize::new(0),
            has_passed_over: AtomicBool::new(false),
        }
    }

    pub fn has_passed_over(&self) -> bool {
        self.has_passed_over.load(Relaxed)
    }
}

impl<V: Visitor> Visitor for BoundedVisitor<V> {
    fn file(&self, file: &FileEntry) -> io::Result<Outcome> {
        if self.files.fetch_add(1, Relaxed) < self.max_files
            && file.stamp()?.size <= self.max_file_bytes
        {
            return self.inner.file(file);
        }
        self.has_passed_over.store(true, Relaxed);
        Ok(Outcome::RuledOut)
    }

    fn has_enough(&self) -> bool {
        self.files.load(Relaxed) > self.max_files
    }
}
