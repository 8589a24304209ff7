//! The outcome of walking a watched tree, laid out flat. It holds until the watch reports any event.
//!
//! With no stamp to check, a walk spends its time fetching each directory's scattered records from
//! memory. A census is read in order, several times faster.

use std::ffi::OsString;
use std::ops::Range;
use std::path::PathBuf;

use super::node::Quiet;
use super::rules::{MARKERS, RuleFiles};
use super::survey::Survey;
use super::tally::{Reason, Tally};
use crate::budget::Charge;
use crate::signature::{Content, Signature};

/// All that a walk of one unfiltered root depends on, apart from what is watched.
#[derive(Clone, Copy, PartialEq)]
pub struct Terms {
    /// Of the root, which it also identifies.
    pub quiet: Quiet,
    pub rules: Option<u64>,
    pub hidden: bool,
    pub reads_ignore_files: bool,
}

pub struct Census {
    pub terms: Terms,
    /// The call that took it.
    pub tick: u64,
    pub batches: Vec<Batch>,
    pub files: Vec<File>,
    pub signatures: Vec<Signature>,
    pub unwatched_rules: Vec<UnwatchedRules>,
    /// Of everything that is not in `files`.
    pub tally: Tally,
    /// `None` for one that could not be completed or paid for. It is kept empty, so that later calls do not try.
    pub charge: Option<Charge>,
}

/// Some entries of one directory.
pub struct Batch {
    pub relative: OsString,
    pub survey: Survey,
    pub files: Range<usize>,
    pub left_out: Vec<(usize, Reason)>,
}

pub struct File {
    pub entry: u32,
    /// `None` unless all of it is signed and the watch vouches for it.
    pub signatures: Option<Range<u32>>,
}

/// A directory whose rules can change with no event, such as a submodule. Each call reads them again.
pub struct UnwatchedRules {
    pub directory: PathBuf,
    pub markers: [bool; MARKERS.len()],
    pub digest: u64,
}

impl UnwatchedRules {
    pub fn are_unchanged(&self) -> bool {
        let files = RuleFiles::read(&self.directory, self.markers);
        files.digest == self.digest && files.problems.is_empty()
    }
}

impl Census {
    pub fn new(terms: Terms, tick: u64) -> Self {
        let (batches, files, signatures, unwatched_rules, tally) = Default::default();
        Self {
            terms,
            tick,
            batches,
            files,
            signatures,
            unwatched_rules,
            tally,
            charge: None,
        }
    }

    /// `tally` is the batch's own, and `offered` are the files that it gave to the visitor.
    pub fn add(&mut self, mut batch: Batch, offered: &[usize], tally: &Tally) {
        let (start, mut skipped) = (self.files.len(), tally.skipped);
        skipped.binary = 0;
        for &entry in offered {
            let memory = batch
                .survey
                .listing
                .memories
                .get(entry)
                .map(|memory| memory.lock());
            let vouched = memory
                .as_ref()
                .filter(|memory| memory.checked_in == batch.survey.quiet);
            let signatures = match vouched.and_then(|memory| Some(&memory.record.as_ref()?.content))
            {
                Some(Content::Binary) => {
                    skipped.binary += 1;
                    continue;
                }
                Some(Content::Text {
                    blocks,
                    is_whole: true,
                }) => {
                    let first = self.signatures.len() as u32;
                    self.signatures
                        .extend(blocks.iter().map(|block| block.signature.clone()));
                    Some(first..self.signatures.len() as u32)
                }
                _ => None,
            };
            self.files.push(File {
                entry: entry as u32,
                signatures,
            });
        }
        self.tally.add(Tally {
            skipped,
            ..Tally::default()
        });
        batch.files = start..self.files.len();
        self.batches.push(batch);
    }

    pub fn signatures_of(&self, file: &File) -> Option<&[Signature]> {
        file.signatures
            .as_ref()
            .map(|range| &self.signatures[range.start as usize..range.end as usize])
    }

    pub fn bytes(&self) -> usize {
        let batch = |batch: &Batch| {
            size_of::<Batch>() + batch.relative.len() + size_of_val(&*batch.left_out)
        };
        let rules = |rules: &UnwatchedRules| size_of_val(rules) + rules.directory.capacity();
        self.batches.iter().map(batch).sum::<usize>()
            + self.unwatched_rules.iter().map(rules).sum::<usize>()
            + size_of_val(&*self.files)
            + size_of_val(&*self.signatures)
    }
}
