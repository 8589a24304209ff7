//! Signatures: small summaries of a file's blocks, from which a block can be ruled out unread.
//!
//! A gram is three or four consecutive bytes, with ASCII case folded. A block's signature is a bit set
//! of its grams' hashes. A pattern's [`Plan`] says which grams any match must contain.

mod grams;
mod plan;
mod slab;
mod store;

use smallvec::SmallVec;

pub use plan::Plan;
pub use slab::Signature;
pub use store::SignatureStore;

/// Whole lines of a file.
pub struct Block {
    pub signature: Signature,
    pub bytes: u32,
    pub lines: u32,
}

/// Consecutive blocks. Most files have one.
pub type Blocks = SmallVec<[Block; 1]>;

impl Block {
    pub fn total_bytes(blocks: &[Self]) -> u64 {
        blocks.iter().map(|block| u64::from(block.bytes)).sum()
    }
}
