//! A bounded look at files that a request did not ask for.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::tree::{Found, Outcome, Place, Visitor};

/// Lets a visitor see only so many files, for only so long.
pub struct Glance<V> {
    pub visitor: V,
    max_files: usize,
    /// Larger files are passed over, since nothing could stop the reading of one in time.
    max_file_bytes: Option<u64>,
    deadline: Instant,
    files: AtomicUsize,
    has_ended: AtomicBool,
    has_passed_over: AtomicBool,
}

impl<V> Glance<V> {
    pub fn new(visitor: V, max_files: usize, max_file_bytes: Option<u64>, time: Duration) -> Self {
        let (files, has_ended, has_passed_over) = Default::default();
        Self {
            visitor,
            max_files,
            max_file_bytes,
            deadline: Instant::now() + time,
            files,
            has_ended,
            has_passed_over,
        }
    }

    pub fn was_cut_short(&self) -> bool {
        self.has_ended.load(Relaxed) || self.has_passed_over.load(Relaxed)
    }
}

impl<V: Visitor> Visitor for Glance<V> {
    fn file(&self, file: &Found) -> io::Result<Outcome> {
        if self.max_files < usize::MAX && self.files.fetch_add(1, Relaxed) >= self.max_files {
            self.has_ended.store(true, Relaxed);
        } else if self
            .max_file_bytes
            .is_some_and(|limit| file.stamp().is_ok_and(|stamp| stamp.size > limit))
        {
            self.has_passed_over.store(true, Relaxed);
        } else {
            return self.visitor.file(file);
        }
        Ok(Outcome::RuledOut)
    }

    fn has_enough(&self) -> bool {
        self.has_ended.load(Relaxed)
    }

    fn directory(&self, place: &Place) {
        self.visitor.directory(place);
        if Instant::now() > self.deadline {
            self.has_ended.store(true, Relaxed);
        }
    }
}
