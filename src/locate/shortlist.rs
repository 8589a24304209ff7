//! The files of a scope that score highest, in bounded memory.
//!
//! Signatures say which terms a file may have, and so the most that it could score. It is left unread if that
//! would not put it on the list, so the list is the same whatever the cache holds.

use std::cell::RefCell;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use parking_lot::Mutex;
use thread_local::ThreadLocal;

use super::terms::{FoldedText, Term, TermSet};
use crate::cache::{Block, BlockFilter, Session};
use crate::control::Control;
use crate::files::{FileEntry, Outcome, Visitor};
use crate::rank::{Classifier, FileKind};
use crate::scan::read_if_wanted;

/// Scores are above zero.
pub trait Rater: Sync {
    /// What it has to say of a file, beside the score.
    type Finding: Send;

    fn terms(&self) -> &[Term];

    /// The part of the score that needs no reading.
    fn rate_path(&self, _: &FileEntry) -> f32 {
        0.0
    }

    /// The most that a text of this size, with no terms but these, could score.
    fn ceiling(&self, present: TermSet, bytes: usize) -> f32;

    /// It may give up on a text that cannot reach `needed`.
    fn rate_text(&self, text: FoldedText, needed: f32) -> Option<(f32, Self::Finding)>;

    /// The share of its score that a file of this kind keeps.
    fn share_for(&self, kind: FileKind) -> f32;
}

pub struct ShortlistEntry<F> {
    pub path: String,
    pub real: PathBuf,
    pub kind: FileKind,
    pub score: f32,
    pub finding: F,
}

pub struct Shortlist<'a, R: Rater> {
    rater: &'a R,
    classifier: &'a Classifier<'a>,
    /// One for each term. Empty with the cache off.
    filters: Vec<BlockFilter>,
    control: &'a Control,
    buffers: ThreadLocal<RefCell<Vec<u8>>>,
    length: usize,
    /// The best first, and equals in path order.
    best: Mutex<Vec<ShortlistEntry<R::Finding>>>,
    /// The bits of the score that a file needs to get on the list.
    needed: AtomicU32,
}

impl<'a, R: Rater> Shortlist<'a, R> {
    /// `session` must be that of the traversal which it is given to.
    pub fn new(
        rater: &'a R,
        length: usize,
        classifier: &'a Classifier<'a>,
        session: Option<&Session>,
        control: &'a Control,
    ) -> Self {
        let filter = |term: &Term| {
            Some(BlockFilter::for_strings(
                term.spellings(),
                session?.signatures(),
            ))
        };
        Self {
            rater,
            classifier,
            filters: rater.terms().iter().filter_map(filter).collect(),
            control,
            buffers: ThreadLocal::new(),
            length,
            best: Mutex::default(),
            needed: AtomicU32::new(f32::MIN_POSITIVE.to_bits()),
        }
    }

    pub fn finish(self) -> Vec<ShortlistEntry<R::Finding>> {
        self.best.into_inner()
    }

    fn needed(&self) -> f32 {
        // The margin keeps a rounding error from deciding between equals.
        f32::from_bits(self.needed.load(Relaxed)) * 0.999
    }

    fn terms_in(&self, blocks: &[Block]) -> TermSet {
        let may_have = |&term: &usize| {
            blocks
                .iter()
                .any(|block| self.filters[term].may_match_block(&block.signature))
        };
        (0..self.filters.len()).filter(may_have).collect()
    }

    fn offer(&self, entry: &FileEntry, score: f32, finding: R::Finding) {
        if score < self.needed() {
            return;
        }
        let real = entry.real();
        let kind = self.classifier.kind_of(&real);
        let (path, score) = (entry.shown(), score * self.rater.share_for(kind));
        let mut best = self.best.lock();
        let place = best.partition_point(|other| {
            other.score > score || (other.score == score && other.path < path)
        });
        best.insert(
            place,
            ShortlistEntry {
                path,
                real,
                kind,
                score,
                finding,
            },
        );
        best.truncate(self.length);
        if let Some(last) = best.get(self.length - 1) {
            self.needed.store(last.score.to_bits(), Relaxed);
        }
    }
}

impl<R: Rater> Visitor for Shortlist<'_, R> {
    fn reads_text(&self) -> bool {
        true
    }

    fn file(&self, entry: &FileEntry) -> io::Result<Outcome> {
        let for_path = self.rater.rate_path(entry);
        let is_wanted = |blocks: &[Block]| {
            let present = self.terms_in(blocks);
            for_path
                + self
                    .rater
                    .ceiling(present, Block::total_bytes(blocks) as usize)
                >= self.needed()
        };
        read_if_wanted(entry, self.control, is_wanted, |text| {
            let mut buffer = self.buffers.get_or_default().borrow_mut();
            let text = FoldedText::new(text, &mut buffer);
            if let Some((for_text, finding)) = self.rater.rate_text(text, self.needed() - for_path)
            {
                self.offer(entry, for_path + for_text, finding);
            }
        })
    }
}
