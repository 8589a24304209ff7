//! What a traversal searched, and what it passed over.

use std::collections::BTreeMap;
use std::io;

use crate::api::Skipped;
use crate::error::describe;
use crate::matches::NamedPaths;

const NAMED_PROBLEMS: usize = 10;

/// What became of a file that was handed to a visitor.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Read,
    RuledOut,
    Binary,
}

#[derive(Clone, Default)]
pub struct WalkStats {
    /// Files that were read or ruled out.
    pub searched: usize,
    pub ruled_out: usize,
    /// Files that the globs or types did not select, and directories that they cannot reach.
    pub filtered: usize,
    pub skipped: Skipped,
    /// The first few unreadable or oversized paths, with the cause.
    pub problems: BTreeMap<String, String>,
}

impl WalkStats {
    pub fn unread(&self) -> Option<Vec<String>> {
        (!self.problems.is_empty()).then(|| self.problems.keys().cloned().collect())
    }

    #[inline]
    pub fn record(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Read => self.searched += 1,
            Outcome::RuledOut => {
                self.searched += 1;
                self.ruled_out += 1;
            }
            Outcome::Binary => self.skipped.binary += 1,
        }
    }

    pub fn record_failure(&mut self, error: &io::Error, path: String) {
        match error.kind() {
            // It was deleted after it was listed, so there is nothing left to miss.
            io::ErrorKind::NotFound => return,
            io::ErrorKind::FileTooLarge => self.skipped.too_large += 1,
            _ => self.skipped.unreadable += 1,
        }
        self.name_problem(path, describe(error));
    }

    pub fn add(&mut self, other: Self) {
        self.searched += other.searched;
        self.ruled_out += other.ruled_out;
        self.filtered += other.filtered;
        self.skipped += other.skipped;
        for (path, cause) in other.problems {
            self.name_problem(path, cause);
        }
    }

    /// Adds files that the visitor read but could not search to their end.
    pub fn record_unfinished(&mut self, files: &NamedPaths, cause: &str) {
        self.searched -= files.count;
        self.skipped.too_large += files.count;
        for path in &files.first {
            self.name_problem(path.clone(), cause.to_owned());
        }
    }

    fn name_problem(&mut self, path: String, cause: String) {
        self.problems.insert(path, cause);
        if self.problems.len() > NAMED_PROBLEMS {
            self.problems.pop_last();
        }
    }
}
