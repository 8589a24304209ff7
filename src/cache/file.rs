//! What the cache remembers about one file, and what that lets a search leave unread.

use std::ffi::OsStr;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Session;
use super::filter::{BlockFilter, rules_out};
use super::freshness::{Location, Validity, WatchEpoch};
use super::memory::IndexedText;
use super::schedule::IndexShare;
use super::signature::{Block, Blocks, Signature};
use crate::platform::Stamp;

/// The place for one file's record.
#[derive(Default)]
pub struct FileSlot(Mutex<SlotState>);

#[derive(Default)]
struct SlotState {
    record: Option<FileRecord>,
    /// Searches that have read the file so far.
    reads: u8,
}

struct FileRecord {
    validity: Validity,
    content: Content,
}

enum Content {
    Binary,
    /// A large file is indexed over several searches, so the blocks may cover only its start.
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
    Whole(IndexShare),
}

/// The offsets and line numbers here come from memory. They hold only if the file still has the stamp
/// in `validity` once it has been read.
pub struct PartialRead {
    pub validity: Validity,
    /// The blocks that may match, each with the number of lines before it.
    pub candidates: Vec<(Range<u64>, usize)>,
    /// Where the indexed blocks end, in bytes and lines, if that is before the file does.
    pub unindexed: Option<(u64, usize)>,
    pub share: IndexShare,
}

/// What a file list may copy from a record.
pub(super) enum Summary {
    Binary,
    Indexed,
    Unknown,
}

impl FileSlot {
    /// Empties this slot into a new one, for the same name in a newer listing.
    pub(super) fn take(&self) -> Self {
        Self(Mutex::new(std::mem::take(&mut self.0.lock())))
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

    /// If the record holds for all of `epoch` and covers the whole file, adds its signatures to `into`.
    pub(super) fn summarize(
        &self,
        epoch: Option<WatchEpoch>,
        into: &mut Vec<Signature>,
    ) -> Summary {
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
            }) => {
                into.extend(blocks.iter().map(|block| block.signature.clone()));
                Summary::Indexed
            }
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
        name: &OsStr,
        filters: impl Iterator<Item = &'f BlockFilter> + Clone,
        stamp: impl FnOnce() -> io::Result<Stamp>,
    ) -> Lookup {
        let mut state = self.slot.0.lock();
        if let Some(record) = &mut state.record {
            let lookup = record.lookup(filters);
            // The reader checks the stamp afterwards, which is all that a wholly indexed file needs.
            let is_checked_later = matches!(
                lookup,
                Lookup::Part(PartialRead {
                    unindexed: None,
                    ..
                })
            );
            if is_checked_later || record.validity.verify_file(self.location, stamp) {
                return match lookup {
                    Lookup::Part(part) if part.unindexed.is_some() => Lookup::Part(PartialRead {
                        share: self.next_share(name, &mut state),
                        ..part
                    }),
                    other => other,
                };
            }
            state.record = None;
        }
        Lookup::Whole(self.next_share(name, &mut state))
    }

    fn next_share(&self, name: &OsStr, state: &mut SlotState) -> IndexShare {
        let earlier_reads = state.reads;
        state.reads = earlier_reads.saturating_add(1);
        if earlier_reads > 0 && self.session.signatures().has_room() {
            IndexShare::new(name, earlier_reads)
        } else {
            IndexShare::default()
        }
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

    /// `blocks` begin at the first byte of a file of `size` bytes.
    pub fn remember_text(&self, validity: Validity, mut blocks: Blocks, size: u64) {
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

    /// Adds blocks that begin at byte `from`, unless another call has got there first.
    pub fn remember_more(&self, validity: Validity, from: u64, mut more: Blocks, size: u64) {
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
            return Lookup::Whole(IndexShare::default());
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
            share: IndexShare::default(),
        })
    }
}
