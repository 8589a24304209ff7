//! Making signatures, and keeping them under the cache's cap.
//!
//! A full cache shortens every signature to make room. A part of each rules out far more than the whole of a few
//! does, since a block is ruled out by any one of a pattern's many grams.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::grams::{self, MAX_UNITS, UNIT_BITS};
use super::slab::{Signature, Slab};
use super::{Block, Blocks};
use crate::cache::memory::MemoryBudget;
use crate::text;

const BLOCK_BYTES: usize = 32 << 10;
/// That of a block of [`BLOCK_BYTES`].
const SIGNATURE_BYTES: f32 = 3000.0;
/// A shorter text's distinct grams go by about this power of its length.
const GRAM_GROWTH: f32 = 0.6;
/// Each shortening keeps this much of a signature. After the last, 7% is left.
const KEPT_BY_SHORTENING: f32 = 0.8;
const MAX_SHORTENINGS: usize = 12;
/// Slabs of real files average more than this, even when shortened.
const SLAB_BYTES: usize = 2 << 10;
const MIN_SLAB_NUMBERS: usize = 10_000;

pub struct SignatureStore {
    budget: Arc<MemoryBudget>,
    slabs: Mutex<Slabs>,
    /// These two change only while `slabs` is locked.
    slabs_made: AtomicUsize,
    shortenings: AtomicUsize,
}

#[derive(Default)]
struct Slabs {
    /// The one that is filling, for each size in use.
    open: Vec<Arc<Slab>>,
    all: Vec<Weak<Slab>>,
}

impl SignatureStore {
    pub fn new(budget: Arc<MemoryBudget>) -> Self {
        Self {
            budget,
            slabs: Mutex::default(),
            slabs_made: AtomicUsize::new(0),
            shortenings: AtomicUsize::new(0),
        }
    }

    pub fn has_room(&self) -> bool {
        self.shortenings.load(Relaxed) < MAX_SHORTENINGS
            || self
                .budget
                .has_room(self.cost(units_for(BLOCK_BYTES), false))
    }

    /// Cuts whole lines into blocks and adds their signatures. Returns false if the cache filled up first.
    pub fn index(&self, mut lines: &[u8], mut starts_file: bool, blocks: &mut Blocks) -> bool {
        while !lines.is_empty() {
            let even_share = lines.len() / lines.len().div_ceil(BLOCK_BYTES);
            let (block, rest) = lines.split_at(text::line_around(lines, even_share - 1).end);
            let units = units_for(block.len());
            let Some(signature) = self.insert(&grams::signature(block, units), units, starts_file)
            else {
                return false;
            };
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

    /// Whether its signatures were shortened for want of room that is now there, or it has numbered far more slabs
    /// than the cap could hold. Every pattern of every call has a table with a place for each.
    pub fn is_worn(&self, cap: usize) -> bool {
        let is_needlessly_short =
            self.shortenings.load(Relaxed) > 0 && self.budget.used() < cap / 2;
        is_needlessly_short || self.slab_count() > MIN_SLAB_NUMBERS.max(cap / SLAB_BYTES)
    }

    fn insert(&self, words: &[u64], units: u32, starts_file: bool) -> Option<Signature> {
        let mut slabs = self.slabs.lock();
        let charge = loop {
            match self.budget.charge(self.cost(units, starts_file)) {
                Some(charge) => break charge,
                None if self.shortenings.load(Relaxed) < MAX_SHORTENINGS => {
                    self.shorten(&mut slabs)
                }
                None => return None,
            }
        };
        let place = slabs.open.iter().position(|slab| slab.units == units);
        let place = place.unwrap_or_else(|| {
            let id = self.slabs_made.fetch_add(1, Relaxed);
            let slab = Arc::new(Slab::new(
                id,
                units,
                self.kept_words(units),
                self.budget.no_charge(),
            ));
            slabs.all.push(Arc::downgrade(&slab));
            slabs.open.push(slab);
            slabs.open.len() - 1
        });
        let signature = slabs.open[place].add(words, charge);
        if signature.fills_slab() {
            slabs.open.swap_remove(place);
        }
        Some(signature)
    }

    fn shorten(&self, slabs: &mut Slabs) {
        self.shortenings.fetch_add(1, Relaxed);
        slabs.all.retain(|slab| slab.strong_count() > 0);
        for slab in slabs.all.iter().filter_map(Weak::upgrade) {
            slab.truncate(self.kept_words(slab.units));
        }
    }

    fn kept_words(&self, units: u32) -> usize {
        let share = KEPT_BY_SHORTENING.powi(self.shortenings.load(Relaxed) as i32);
        (share * (units as usize * UNIT_BITS / 64) as f32).ceil() as usize
    }

    fn cost(&self, units: u32, starts_file: bool) -> usize {
        // A file's slot has room for its first block, and was charged for it.
        let for_block = if starts_file { 0 } else { size_of::<Block>() };
        self.kept_words(units) * size_of::<u64>() + for_block
    }
}

/// Sizes come in steps of a quarter octave, so that few slabs are open at once.
fn units_for(block_bytes: usize) -> u32 {
    let size = block_bytes as f32 / BLOCK_BYTES as f32;
    let bytes = (SIGNATURE_BYTES * size.powf(GRAM_GROWTH).max(size)) as usize;
    let units = (bytes * 8 / UNIT_BITS).clamp(1, MAX_UNITS as usize) as u32;
    let coarseness = units.ilog2().saturating_sub(2);
    units >> coarseness << coarseness
}
