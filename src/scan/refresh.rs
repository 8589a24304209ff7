//! Bringing the cache's record of each file up to date, with no search.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::index::index_now;
use crate::cache::{Lookup, Signature};
use crate::control::Control;
use crate::files::{FileEntry, Outcome, Visitor};

pub struct Refresh<'a> {
    /// The cache keeps nothing of this file system, or has no room for more.
    is_futile: AtomicBool,
    control: &'a Control,
}

impl<'a> Refresh<'a> {
    pub fn new(control: &'a Control) -> Self {
        Self {
            is_futile: AtomicBool::new(false),
            control,
        }
    }
}

impl Visitor for Refresh<'_> {
    fn file(&self, entry: &FileEntry) -> io::Result<Outcome> {
        let Some(cached) = entry.cached else {
            self.is_futile.store(true, Relaxed);
            return Ok(Outcome::Read);
        };
        Ok(match cached.lookup_whole(|_| false, || entry.stamp()) {
            Lookup::Binary => Outcome::Binary,
            Lookup::RuledOut => Outcome::RuledOut,
            Lookup::Whole | Lookup::Part(_) => {
                index_now(entry, cached, self.control);
                Outcome::Read
            }
        })
    }

    fn rules_out(&self, _: &[Signature]) -> bool {
        true
    }

    fn has_enough(&self) -> bool {
        self.is_futile.load(Relaxed)
    }
}
