//! Bringing the cache's record of each file up to date, with no search.

use std::io;

use super::index::index_now;
use crate::cache::{Lookup, Signature};
use crate::control::Control;
use crate::files::{FileEntry, Outcome, Visitor};

pub struct Refresh<'a> {
    pub control: &'a Control,
}

impl Visitor for Refresh<'_> {
    fn file(&self, entry: &FileEntry) -> io::Result<Outcome> {
        let Some(cached) = entry.cached else {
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

    fn reads_text(&self) -> bool {
        true
    }
}
