//! What the cache remembers about one file, and what that lets a search leave unread.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::Session;
use super::filter::{BlockFilter, rules_out};
use super::freshness::{Epoch, Location, Validity};
use super::memory::IndexedText;
use super::signature::{Block, Blocks};
use crate::platform::Stamp;

/// Indexing a file costs about four scans of it, so the call that reads it for this time stops waiting
/// for a pause between calls.
const OVERDUE_READS: u8 = 5;

/// The place for one file's record.
#[derive(Default)]
pub struct FileSlot(Mutex<SlotState>);

#[derive(Default)]
struct SlotState {
    record: Option<FileRecord>,
    /// Calls that have read the file since it was last tried for indexing.
    reads: u8,
    /// The low bits of the last such call's number, as a call may read a file more than once.
    last_reader: u16,
}

struct FileRecord {
    validity: Validity,
    content: Content,
}

enum Content {
    Binary,
    /// The blocks cover only the file's start if indexing was interrupted or the cache filled up.
    Text {
        blocks: Blocks,
        is_whole: bool,
        counted: IndexedText,
    },
}

/// What a search has to read of a file.
pub enum Lookup {
    Binary,
    RuledOut,
    Part(PartialRead),
    Whole,
}

/// The offsets and line numbers here come from memory. They hold only if the file still has the stamp
/// in `validity` once it has been read.
pub struct PartialRead {
    pub validity: Validity,
    /// The blocks that may match, each with the number of lines before it.
    pub candidates: Vec<(Range<u64>, usize)>,
    /// Where the indexed blocks end, in bytes and lines, if that is before the file does.
    pub unindexed: Option<(u64, usize)>,
}

/// What a file list may copy from a record.
pub enum Summary<Signatures> {
    Binary,
    /// They cover all of the file.
    Indexed(Signatures),
    Unknown,
}

impl FileSlot {
    /// Empties this slot into a new one, for the same name in a newer listing.
    pub(super) fn take(&self) -> Self {
        Self(Mutex::new(std::mem::take(&mut self.0.lock())))
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.0.lock().reads > 0
    }

    pub(super) fn stop_waiting(&self) {
        self.0.lock().reads = 0;
    }

    pub(super) fn signature_bytes(&self) -> usize {
        match &self.0.lock().record {
            Some(FileRecord {
                content: Content::Text { blocks, .. },
                ..
            }) => blocks.iter().map(|block| block.signature.bytes()).sum(),
            _ => 0,
        }
    }

    /// [`Summary::Unknown`] unless the record holds for all of `epoch`.
    pub(super) fn summarize<T>(
        &self,
        epoch: Option<Epoch>,
        copy: impl FnOnce(&[Block]) -> T,
    ) -> Summary<T> {
        let state = self.0.lock();
        let record = state
            .record
            .as_ref()
            .filter(|record| record.validity.is_verified_in(epoch));
        match record.map(|record| &record.content) {
            Some(Content::Binary) => Summary::Binary,
            Some(Content::Text {
                blocks,
                is_whole: true,
                ..
            }) => Summary::Indexed(copy(blocks)),
            _ => Summary::Unknown,
        }
    }
}

/// A file's slot, as one call sees it.
#[derive(Clone, Copy)]
pub struct CachedFile<'a> {
    pub session: &'a Session,
    pub slot: &'a FileSlot,
    pub location: Location,
}

impl CachedFile<'_> {
    /// `stamp` gives the file's current stamp, and is called only if that is needed.
    #[inline]
    pub fn lookup<'f>(
        &self,
        filters: impl Iterator<Item = &'f BlockFilter> + Clone,
        stamp: impl FnOnce() -> io::Result<Stamp>,
    ) -> Lookup {
        self.lookup_with(|record| record.lookup(filters), stamp)
    }

    /// For a caller that reads a file whole or not at all. `is_wanted` is asked about the blocks of a file
    /// that is wholly indexed. The answer is never [`Lookup::Part`].
    pub fn lookup_whole(
        &self,
        is_wanted: impl FnOnce(&[Block]) -> bool,
        stamp: impl FnOnce() -> io::Result<Stamp>,
    ) -> Lookup {
        let decide = |record: &FileRecord| match &record.content {
            Content::Binary => Lookup::Binary,
            Content::Text {
                blocks, is_whole, ..
            } if *is_whole && !is_wanted(blocks) => Lookup::RuledOut,
            Content::Text { .. } => Lookup::Whole,
        };
        self.lookup_with(decide, stamp)
    }

    #[inline]
    fn lookup_with(
        &self,
        decide: impl FnOnce(&FileRecord) -> Lookup,
        stamp: impl FnOnce() -> io::Result<Stamp>,
    ) -> Lookup {
        let mut state = self.slot.0.lock();
        if let Some(record) = &mut state.record {
            let lookup = decide(record);
            // The reader checks the stamp afterwards, which is all that a wholly indexed file needs.
            let is_checked_later = matches!(
                lookup,
                Lookup::Part(PartialRead {
                    unindexed: None,
                    ..
                })
            );
            if is_checked_later || record.validity.verify_file(self.location, stamp) {
                return lookup;
            }
            state.record = None;
        }
        Lookup::Whole
    }

    /// Puts the file in the backlog, unless it is indexed or the cache is full. Returns true if it has
    /// waited too long, and the caller is to index it.
    #[inline]
    pub fn note_read(&self) -> bool {
        let call = self.session.call as u16;
        let mut state = self.slot.0.lock();
        let is_indexed = state
            .record
            .as_ref()
            .is_some_and(|record| record.first_unindexed_byte().is_none());
        let is_counted = state.reads > 0 && state.last_reader == call;
        if is_indexed || is_counted || !self.session.signatures().has_room() {
            return false;
        }
        state.last_reader = call;
        state.reads += 1;
        if state.reads == OVERDUE_READS {
            state.reads = 0;
            return true;
        }
        // Loading first keeps the workers from all writing to one cache line.
        let has_backlog = &self.session.cache.has_backlog;
        if !has_backlog.load(Relaxed) {
            has_backlog.store(true, Relaxed);
        }
        false
    }

    /// Where indexing this version of the file has to go on from. `None` if it is done.
    pub fn first_unindexed_byte(&self, validity: &Validity) -> Option<u64> {
        match &self.slot.0.lock().record {
            Some(record) if record.validity.is_same_version(validity) => {
                record.first_unindexed_byte()
            }
            _ => Some(0),
        }
    }

    /// Whether a list that was recorded now would have its signatures.
    pub fn is_summarized(&self) -> bool {
        matches!(
            self.slot.summarize(self.location.epoch, |_| ()),
            Summary::Indexed(())
        )
    }

    pub fn forget(&self) {
        self.slot.0.lock().record = None;
    }

    pub fn remember_binary(&self, validity: Validity) {
        self.slot.0.lock().record = Some(FileRecord {
            validity,
            content: Content::Binary,
        });
    }

    /// `blocks` begin at byte `from` of a file of `size` bytes.
    pub fn remember_text(&self, validity: Validity, from: u64, mut blocks: Blocks, size: u64) {
        if from > 0 {
            return self.remember_more(validity, from, blocks, size);
        }
        let covered = Block::total_bytes(&blocks);
        let is_whole = covered == size;
        if is_whole || covered > 0 {
            blocks.shrink_to_fit();
            let counted = IndexedText::new(Arc::clone(self.session.budget()), covered);
            let content = Content::Text {
                blocks,
                is_whole,
                counted,
            };
            self.slot.0.lock().record = Some(FileRecord { validity, content });
        }
    }

    /// Adds blocks that begin at byte `from`, unless another thread has got there first.
    fn remember_more(&self, validity: Validity, from: u64, mut more: Blocks, size: u64) {
        if let Some(record) = &mut self.slot.0.lock().record
            && let Content::Text {
                blocks,
                is_whole,
                counted,
            } = &mut record.content
            && record.validity.is_same_version(&validity)
            && Block::total_bytes(blocks) == from
        {
            let added = Block::total_bytes(&more);
            *is_whole = from + added == size;
            counted.grow(added);
            blocks.append(&mut more);
            blocks.shrink_to_fit();
        }
    }
}

impl FileRecord {
    #[inline]
    fn first_unindexed_byte(&self) -> Option<u64> {
        match &self.content {
            Content::Text {
                blocks,
                is_whole: false,
                ..
            } => Some(Block::total_bytes(blocks)),
            Content::Text { .. } | Content::Binary => None,
        }
    }

    /// What the record says, on the assumption that it is valid.
    #[inline]
    fn lookup<'f>(&self, filters: impl Iterator<Item = &'f BlockFilter> + Clone) -> Lookup {
        let Content::Text {
            blocks, is_whole, ..
        } = &self.content
        else {
            return Lookup::Binary;
        };
        let signatures = blocks.iter().map(|block| &block.signature);
        if *is_whole && rules_out(filters.clone(), signatures.clone()) {
            return Lookup::RuledOut;
        }
        let mut multiline = filters.clone().filter(|filter| filter.spans_lines());
        if multiline.any(|filter| !is_whole || filter.may_match_file(signatures.clone())) {
            return Lookup::Whole;
        }

        let mut candidates = Vec::new();
        let (mut offset, mut lines) = (0, 0);
        for block in blocks {
            let end = offset + u64::from(block.bytes);
            if filters
                .clone()
                .any(|filter| !filter.spans_lines() && filter.may_match_block(&block.signature))
            {
                candidates.push((offset..end, lines));
            }
            offset = end;
            lines += block.lines as usize;
        }
        Lookup::Part(PartialRead {
            validity: self.validity,
            candidates,
            unindexed: (!is_whole).then_some((offset, lines)),
        })
    }
}
