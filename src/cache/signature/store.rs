//! Signatures, stored bit-sliced: 64 of one size share a slab, so one load tests a gram against all 64.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, RwLock};

use super::grams::{self, Gram, MAX_UNITS, UNIT_BITS};
use super::{Block, Blocks};
use crate::cache::memory::{Charge, MemoryBudget};
use crate::text;

const LANES: usize = 64;
const BLOCK_BYTES: usize = 32 << 10;
/// A signature takes at most this share of its block, in thousandths.
const SHARE: usize = 112;
/// Short texts have more distinct grams for their size, so a file's first block gets this on top.
const FIRST_BLOCK_BONUS: usize = 40;

struct Slab {
    id: usize,
    units: u32,
    /// The signatures one by one, until there are 64. A part-filled slab thus wastes nothing.
    unsliced: RwLock<Unsliced>,
    /// Then word `n` holds bit `n` of each, and never changes again.
    sliced: OnceLock<Box<[u64]>>,
}

struct Unsliced {
    signatures: Vec<Box<[u64]>>,
    /// For the whole slab, in either form.
    charge: Charge,
}

#[derive(Clone)]
pub struct Signature {
    slab: Arc<Slab>,
    /// A copy of the slab's, so that a filter that has seen the slab need not touch it.
    slab_id: u32,
    lane: u8,
}

impl Signature {
    pub fn bytes(&self) -> usize {
        cost(self.slab.units)
    }

    #[inline]
    pub fn slab_id(&self) -> usize {
        self.slab_id as usize
    }

    /// `lanes` has one bit for each signature of this one's slab.
    #[inline]
    pub fn is_among(&self, lanes: u64) -> bool {
        (lanes >> self.lane) & 1 == 1
    }

    /// A test of whether the block may have a gram. It holds the slab's lock.
    pub fn probe(&self) -> impl Fn(Gram) -> bool {
        let unsliced = self.slab.unsliced.read();
        move |gram| {
            let bit = gram.bit(self.slab.units) as usize;
            match self.slab.sliced.get() {
                Some(words) => self.is_among(words[bit]),
                None => (unsliced.signatures[self.lane as usize][bit / 64] >> (bit % 64)) & 1 == 1,
            }
        }
    }

    /// The same test for the whole slab at once, giving lanes. `None` until the slab is full.
    pub fn probe_slab(&self) -> Option<impl Fn(Gram) -> u64> {
        let words = self.slab.sliced.get()?;
        Some(|gram: Gram| words[gram.bit(self.slab.units) as usize])
    }
}

pub struct SignatureStore {
    budget: Arc<MemoryBudget>,
    /// The slab that is filling, for each size in use.
    open: Mutex<Vec<Arc<Slab>>>,
    slabs_made: AtomicUsize,
}

impl SignatureStore {
    pub fn new(budget: Arc<MemoryBudget>) -> Self {
        Self {
            budget,
            open: Mutex::default(),
            slabs_made: AtomicUsize::new(0),
        }
    }

    pub fn has_room(&self) -> bool {
        self.budget.has_room(cost(units_for(BLOCK_BYTES, true)))
    }

    /// Cuts whole lines into blocks and adds their signatures. Returns false if the cache filled up first.
    pub fn index(&self, mut lines: &[u8], mut starts_file: bool, blocks: &mut Blocks) -> bool {
        while !lines.is_empty() {
            let even_share = lines.len() / lines.len().div_ceil(BLOCK_BYTES);
            let (block, rest) = lines.split_at(text::line_around(lines, even_share - 1).end);
            let units = units_for(block.len(), starts_file);
            // A file's slot has room for its first block, and was charged for it.
            let inline = if starts_file { size_of::<Block>() } else { 0 };
            let Some(charge) = self.budget.charge(cost(units) - inline) else {
                return false;
            };
            let signature = self.insert(grams::signature(block, units), units, charge);
            blocks.push(Block {
                signature,
                bytes: block.len() as u32,
                lines: text::count_newlines(block) as u32,
            });
            lines = rest;
            starts_file = false;
        }
        true
    }

    pub fn slab_count(&self) -> usize {
        self.slabs_made.load(Relaxed)
    }

    fn insert(&self, words: Box<[u64]>, units: u32, charge: Charge) -> Signature {
        let mut open = self.open.lock();
        let Some(place) = open.iter().position(|slab| slab.units == units) else {
            let id = self.slabs_made.fetch_add(1, Relaxed);
            let slab = Arc::new(Slab {
                id,
                units,
                unsliced: RwLock::new(Unsliced {
                    signatures: vec![words],
                    charge,
                }),
                sliced: OnceLock::new(),
            });
            open.push(slab.clone());
            return Signature {
                slab,
                slab_id: id as u32,
                lane: 0,
            };
        };
        let slab = open[place].clone();
        let mut unsliced = slab.unsliced.write();
        let lane = unsliced.signatures.len();
        unsliced.signatures.push(words);
        unsliced.charge.absorb(charge);
        if lane == LANES - 1 {
            open.swap_remove(place);
            drop(open);
            slab.sliced
                .get_or_init(|| slice(&std::mem::take(&mut unsliced.signatures)));
        }
        drop(unsliced);
        Signature {
            slab_id: slab.id as u32,
            slab,
            lane: lane as u8,
        }
    }
}

fn cost(units: u32) -> usize {
    units as usize * UNIT_BITS / 8 + size_of::<Block>()
}

/// Sizes come in steps of a quarter octave, so that few slabs are open at once.
fn units_for(block_bytes: usize, starts_file: bool) -> u32 {
    let bytes = block_bytes * SHARE / 1000 + if starts_file { FIRST_BLOCK_BONUS } else { 0 };
    let units = (bytes * 8 / UNIT_BITS).clamp(1, MAX_UNITS as usize) as u32;
    let coarseness = units.ilog2().saturating_sub(2);
    units >> coarseness << coarseness
}

fn slice(signatures: &[Box<[u64]>]) -> Box<[u64]> {
    let square = |word: usize| transpose(std::array::from_fn(|lane| signatures[lane][word]));
    (0..signatures[0].len())
        .map(square)
        .collect::<Vec<_>>()
        .into_flattened()
        .into()
}

/// Transposes a 64 × 64 bit matrix by swapping ever smaller off-diagonal squares.
fn transpose(mut rows: [u64; LANES]) -> [u64; LANES] {
    let mut mask = u64::from(u32::MAX);
    for width in [32, 16, 8, 4, 2, 1] {
        for pair in rows.chunks_exact_mut(2 * width) {
            let (upper, lower) = pair.split_at_mut(width);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let swapped = ((*upper >> width) ^ *lower) & mask;
                *upper ^= swapped << width;
                *lower ^= swapped;
            }
        }
        mask ^= mask << (width / 2);
    }
    rows
}
