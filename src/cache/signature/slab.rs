//! Signatures, stored bit-sliced: 64 of one size share a slab, so one load tests a gram against all 64.

use std::sync::Arc;

use parking_lot::RwLock;

use super::grams::Gram;
use crate::cache::memory::Charge;

const LANES: usize = 64;

pub(super) struct Slab {
    id: usize,
    pub units: u32,
    contents: RwLock<SlabContents>,
}

struct SlabContents {
    /// How many of each signature's 64-bit words are kept. A gram whose bit is in a later one may be in any block.
    words: usize,
    /// Until the slab is full, one signature after another, so that it wastes nothing. Then word `n` holds
    /// bit `n` of each.
    bits: Vec<u64>,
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
    /// Its share of its slab.
    pub fn bytes(&self) -> usize {
        let contents = self.slab.contents.read();
        contents.charge.bytes() / contents.lanes()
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

    pub(super) fn fills_slab(&self) -> bool {
        usize::from(self.lane) == LANES - 1
    }

    /// A test of whether the block may have a gram. It holds the slab's lock.
    pub fn probe(&self) -> impl Fn(Gram) -> bool {
        let contents = self.slab.contents.read();
        move |gram| {
            let bit = gram.bit(self.slab.units) as usize;
            if contents.is_sliced() {
                return self.is_among(contents.lanes_with(bit));
            }
            let own = &contents.bits[usize::from(self.lane) * contents.words..][..contents.words];
            own.get(bit / 64)
                .is_none_or(|word| (word >> (bit % 64)) & 1 == 1)
        }
    }

    /// The same test for the whole slab at once, giving lanes. `None` until the slab is full.
    pub fn probe_slab(&self) -> Option<impl Fn(Gram) -> u64> {
        let contents = Some(self.slab.contents.read()).filter(|contents| contents.is_sliced())?;
        Some(move |gram: Gram| contents.lanes_with(gram.bit(self.slab.units) as usize))
    }
}

impl Slab {
    pub fn new(id: usize, units: u32, words: usize, charge: Charge) -> Self {
        Self {
            id,
            units,
            contents: RwLock::new(SlabContents {
                words,
                bits: Vec::new(),
                charge,
            }),
        }
    }

    /// The slab must not be full. `charge` is for as many words as it keeps.
    pub fn add(self: &Arc<Self>, signature: &[u64], charge: Charge) -> Signature {
        let contents = &mut *self.contents.write();
        let lane = contents.lanes();
        contents.bits.reserve_exact(contents.words);
        contents.bits.extend(&signature[..contents.words]);
        contents.charge.absorb(charge);
        if contents.is_sliced() {
            contents.bits = slice(&contents.bits, contents.words);
        }
        Signature {
            slab: self.clone(),
            slab_id: self.id as u32,
            lane: lane as u8,
        }
    }

    /// Gives up all but the first `words` of each signature.
    pub fn truncate(&self, words: usize) {
        let contents = &mut *self.contents.write();
        if words >= contents.words {
            return;
        }
        let (lanes, bytes_before) = (contents.lanes(), size_of_val(&*contents.bits));
        if !contents.is_sliced() {
            for lane in 1..lanes {
                let start = lane * contents.words;
                contents
                    .bits
                    .copy_within(start..start + words, lane * words);
            }
        }
        // A copy would move the memory to this thread's heap, and leave the other heaps as large as they were.
        contents.bits.truncate(lanes * words);
        contents.bits.shrink_to_fit();
        contents
            .charge
            .refund(bytes_before - size_of_val(&*contents.bits));
        contents.words = words;
    }
}

impl SlabContents {
    fn lanes(&self) -> usize {
        self.bits.len() / self.words
    }

    fn is_sliced(&self) -> bool {
        self.bits.len() == self.words * LANES
    }

    fn lanes_with(&self, bit: usize) -> u64 {
        self.bits.get(bit).copied().unwrap_or(u64::MAX)
    }
}

fn slice(signatures: &[u64], words: usize) -> Vec<u64> {
    let square =
        |word: usize| transpose(std::array::from_fn(|lane| signatures[lane * words + word]));
    (0..words).map(square).collect::<Vec<_>>().into_flattened()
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
