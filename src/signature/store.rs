//! Signatures, stored bit-sliced: 64 of one size share a slab, so one load tests a gram against all 64.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, RwLock};

use super::file::Block;
use super::grams::{self, Gram, MAX_UNITS, UNIT_BITS};
use super::plan::Plan;
use crate::budget::{Budget, Charge};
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
    filling: RwLock<(Vec<Box<[u64]>>, Charge)>,
    /// Then word `n` holds bit `n` of each, and never changes again.
    sliced: OnceLock<Box<[u64]>>,
}

#[derive(Clone)]
pub struct Signature {
    slab: Arc<Slab>,
    /// A copy of the slab's, so that a sieve that has seen the slab need not touch it.
    slab_id: u32,
    lane: u8,
}

impl Signature {
    pub fn bytes(&self) -> usize {
        cost(self.slab.units)
    }

    /// Gives 1 for a gram that the block may have, and 0 otherwise. It holds the slab's lock.
    fn probe(&self) -> impl Fn(Gram) -> u64 {
        let filling = self.slab.filling.read();
        move |gram| {
            let bit = gram.bit(self.slab.units) as usize;
            match self.slab.sliced.get() {
                Some(words) => words[bit] >> self.lane & 1,
                None => filling.0[self.lane as usize][bit / 64] >> (bit % 64) & 1,
            }
        }
    }
}

pub struct Store {
    budget: Arc<Budget>,
    /// The slab that is filling, for each size in use.
    open: Mutex<Vec<Arc<Slab>>>,
    slabs_made: AtomicUsize,
}

impl Store {
    pub fn new(budget: Arc<Budget>) -> Self {
        Self {
            budget,
            open: Mutex::default(),
            slabs_made: AtomicUsize::new(0),
        }
    }

    pub fn has_room(&self) -> bool {
        self.budget.has_room(cost(units_for(BLOCK_BYTES, true)))
    }

    /// Cuts whole lines into blocks and signs them. Returns false if the cache filled up first.
    pub fn sign(
        &self,
        mut lines: &[u8],
        mut starts_file: bool,
        blocks: &mut impl Extend<Block>,
    ) -> bool {
        while !lines.is_empty() {
            let even_share = lines.len() / lines.len().div_ceil(BLOCK_BYTES);
            let (block, rest) = lines.split_at(text::line_around(lines, even_share - 1).end);
            let units = units_for(block.len(), starts_file);
            // A file's memory has room for its first block, and was charged for it.
            let inline = if starts_file { size_of::<Block>() } else { 0 };
            let Some(charge) = self.budget.charge(cost(units) - inline) else {
                return false;
            };
            let signature = self.insert(grams::sign(block, units), units, charge);
            blocks.extend([Block {
                signature,
                bytes: block.len() as u32,
                lines: text::count_newlines(block) as u32,
            }]);
            (lines, starts_file) = (rest, false);
        }
        true
    }

    pub fn sieve<'a>(&self, plan: &'a Plan) -> Sieve<'a> {
        Sieve {
            plan,
            verdicts: (0..self.slabs_made.load(Relaxed))
                .map(|_| OnceLock::new())
                .collect(),
        }
    }

    fn insert(&self, words: Box<[u64]>, units: u32, charge: Charge) -> Signature {
        let mut open = self.open.lock();
        let Some(place) = open.iter().position(|slab| slab.units == units) else {
            let id = self.slabs_made.fetch_add(1, Relaxed);
            let slab = Arc::new(Slab {
                id,
                units,
                filling: RwLock::new((vec![words], charge)),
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
        let mut filling = slab.filling.write();
        let lane = filling.0.len();
        filling.0.push(words);
        filling.1.absorb(charge);
        if lane == LANES - 1 {
            open.swap_remove(place);
            drop(open);
            slab.sliced
                .get_or_init(|| slice(&std::mem::take(&mut filling.0)));
        }
        drop(filling);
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

/// One call's test of a plan against signatures. Each full slab is evaluated once, on first use.
pub struct Sieve<'a> {
    plan: &'a Plan,
    verdicts: Box<[OnceLock<u64>]>,
}

impl Sieve<'_> {
    #[inline]
    pub fn may_match(&self, signature: &Signature) -> bool {
        match self
            .verdicts
            .get(signature.slab_id as usize)
            .and_then(OnceLock::get)
        {
            Some(lanes) => lanes >> signature.lane & 1 == 1,
            None => self.evaluate(signature),
        }
    }

    /// For a match that may span blocks: each gram may come from any of them.
    pub fn may_match_across(&self, blocks: &[Block]) -> bool {
        match blocks {
            [only] => self.may_match(&only.signature),
            _ => {
                self.plan.evaluate(1, &|gram| {
                    blocks
                        .iter()
                        .any(|block| block.signature.probe()(gram) == 1)
                        .into()
                }) == 1
            }
        }
    }

    fn evaluate(&self, signature: &Signature) -> bool {
        let slab = &signature.slab;
        match slab.sliced.get().zip(self.verdicts.get(slab.id)) {
            Some((words, verdict)) => {
                let probe = |gram: Gram| words[gram.bit(slab.units) as usize];
                verdict.get_or_init(|| self.plan.evaluate(u64::MAX, &probe)) >> signature.lane & 1
                    == 1
            }
            None => self.plan.evaluate(1, &signature.probe()) == 1,
        }
    }
}
