//! What the cache remembers about one file.

use smallvec::SmallVec;

use super::store::Signature;
use crate::tree::Quiet;

/// Whole lines, in file order from the first byte.
pub struct Block {
    pub signature: Signature,
    pub bytes: u32,
    pub lines: u32,
}

impl Block {
    pub fn total_bytes(blocks: &[Self]) -> u64 {
        blocks.iter().map(|block| u64::from(block.bytes)).sum()
    }
}

pub enum Content {
    Binary,
    /// A large file is signed over several searches, so the blocks may cover only its start.
    Text {
        blocks: SmallVec<[Block; 1]>,
        is_whole: bool,
    },
}

pub struct Record {
    /// The digest of the stamp that the file had, settled, before it was read.
    pub stamp: u64,
    pub content: Content,
}

#[derive(Default)]
pub struct FileMemory {
    pub record: Option<Record>,
    /// The stretch in which the record's stamp was last seen to hold.
    pub checked_in: Option<Quiet>,
    /// Searches that have read the file so far.
    pub reads: u8,
}

impl FileMemory {
    pub fn signed_bytes(&self) -> u64 {
        Block::total_bytes(self.blocks())
    }

    pub fn signature_bytes(&self) -> usize {
        self.blocks()
            .iter()
            .map(|block| block.signature.bytes())
            .sum()
    }

    fn blocks(&self) -> &[Block] {
        match &self.record {
            Some(Record {
                content: Content::Text { blocks, .. },
                ..
            }) => blocks,
            _ => &[],
        }
    }
}
