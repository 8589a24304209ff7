//! What a walk searched, and what it passed over.

use std::collections::BTreeMap;
use std::io;

use super::place::Place;
use crate::api::Skipped;

const NAMED_PROBLEMS: usize = 10;
const LEFT_OUT_PLACES: usize = 2000;

/// What became of a file that was handed to a visitor.
pub enum Outcome {
    Read,
    RuledOut,
    Binary,
}

#[derive(Clone, Default)]
pub struct Tally {
    pub searched: usize,
    pub ruled_out: usize,
    /// Files that the globs or types did not select, and directories that they cannot reach.
    pub filtered: usize,
    pub skipped: Skipped,
    /// The first few unreadable or oversized paths, with the cause.
    pub problems: BTreeMap<String, String>,
}

impl Tally {
    pub fn record(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Read => self.searched += 1,
            Outcome::RuledOut => {
                (self.searched, self.ruled_out) = (self.searched + 1, self.ruled_out + 1)
            }
            Outcome::Binary => self.skipped.binary += 1,
        }
    }

    pub fn record_failure(&mut self, error: &io::Error, path: String) {
        match error.kind() {
            // Deleted since it was listed: there is nothing left to miss.
            io::ErrorKind::NotFound => return,
            io::ErrorKind::FileTooLarge => self.skipped.too_large += 1,
            _ => self.skipped.unreadable += 1,
        }
        self.name_problem(path, crate::error::describe(error));
    }

    pub fn add(&mut self, other: Self) {
        let Skipped {
            ignored,
            hidden,
            binary,
            symlink,
            special,
            unreadable,
            too_large,
        } = other.skipped;
        self.searched += other.searched;
        self.ruled_out += other.ruled_out;
        self.filtered += other.filtered;
        self.skipped.ignored += ignored;
        self.skipped.hidden += hidden;
        self.skipped.binary += binary;
        self.skipped.symlink += symlink;
        self.skipped.special += special;
        self.skipped.unreadable += unreadable;
        self.skipped.too_large += too_large;
        other
            .problems
            .into_iter()
            .for_each(|(path, cause)| self.name_problem(path, cause));
    }

    fn name_problem(&mut self, path: String, cause: String) {
        self.problems.insert(path, cause);
        if self.problems.len() > NAMED_PROBLEMS {
            self.problems.pop_last();
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    Ignored,
    Hidden,
}

/// An ignored or hidden file or directory.
pub struct LeftOut<'a> {
    pub place: Place<'a>,
    pub is_directory: bool,
    pub reason: Reason,
}

/// The left-out places nearest to the roots.
#[derive(Default)]
pub struct LeftOutPlaces<'a> {
    places: Vec<LeftOut<'a>>,
    is_cut: bool,
}

impl<'a> LeftOutPlaces<'a> {
    pub fn push(&mut self, place: LeftOut<'a>) {
        self.places.push(place);
        if self.places.len() == 2 * LEFT_OUT_PLACES {
            self.keep_nearest();
        }
    }

    /// Returns them nearest first, and whether there were more.
    pub fn finish(mut self) -> (Vec<LeftOut<'a>>, bool) {
        self.keep_nearest();
        (self.places, self.is_cut)
    }

    fn keep_nearest(&mut self) {
        self.places.sort_by_cached_key(|left_out| {
            let path = &left_out.place.relative;
            (
                bytecount::count(path.as_encoded_bytes(), b'/'),
                path.clone(),
            )
        });
        self.is_cut |= self.places.len() > LEFT_OUT_PLACES;
        self.places.truncate(LEFT_OUT_PLACES);
    }
}
