//! The cache's memory cap. Whatever it remembers holds a [`Charge`], which is refunded on drop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

#[derive(Default)]
pub struct MemoryBudget {
    used: AtomicUsize,
    cap: AtomicUsize,
    has_refused: AtomicBool,
    indexed_files: AtomicUsize,
    indexed_text_bytes: AtomicUsize,
}

impl MemoryBudget {
    pub fn set_cap(&self, bytes: usize) {
        self.cap.store(bytes, Relaxed);
    }

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    pub fn indexed_files(&self) -> usize {
        self.indexed_files.load(Relaxed)
    }

    pub fn indexed_text_bytes(&self) -> usize {
        self.indexed_text_bytes.load(Relaxed)
    }

    pub fn has_room(&self, bytes: usize) -> bool {
        let fits = self.used() + bytes <= self.cap.load(Relaxed);
        // Loading first keeps the workers of a full cache from all writing to one cache line.
        if !fits && !self.has_refused.load(Relaxed) {
            self.has_refused.store(true, Relaxed);
        }
        fits
    }

    pub fn charge(self: &Arc<Self>, bytes: usize) -> Option<Charge> {
        if !self.has_room(bytes) {
            return None;
        }
        let cap = self.cap.load(Relaxed);
        let add = |used: usize| (used + bytes <= cap).then_some(used + bytes);
        self.used.fetch_update(Relaxed, Relaxed, add).ok()?;
        Some(Charge {
            budget: self.clone(),
            bytes,
        })
    }

    /// One that others can be added to.
    pub fn no_charge(self: &Arc<Self>) -> Charge {
        Charge {
            budget: self.clone(),
            bytes: 0,
        }
    }

    /// Whether anything was refused room since this was last asked.
    pub fn take_refusal(&self) -> bool {
        self.has_refused.swap(false, Relaxed)
    }
}

pub struct Charge {
    budget: Arc<MemoryBudget>,
    bytes: usize,
}

impl Charge {
    pub fn absorb(&mut self, mut other: Self) {
        self.bytes += std::mem::take(&mut other.bytes);
    }

    pub fn refund(&mut self, bytes: usize) {
        self.bytes -= bytes;
        self.budget.used.fetch_sub(bytes, Relaxed);
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.budget.used.fetch_sub(self.bytes, Relaxed);
    }
}

/// Counts one file, and the bytes of it that are indexed, for as long as its record lives.
/// An empty file is not counted.
pub struct IndexedText {
    budget: Arc<MemoryBudget>,
    bytes: usize,
}

impl IndexedText {
    pub fn new(budget: Arc<MemoryBudget>, bytes: u64) -> Self {
        let mut counted = Self { budget, bytes: 0 };
        counted.grow(bytes);
        counted
    }

    pub fn grow(&mut self, bytes: u64) {
        if self.bytes == 0 && bytes > 0 {
            self.budget.indexed_files.fetch_add(1, Relaxed);
        }
        self.bytes += bytes as usize;
        self.budget
            .indexed_text_bytes
            .fetch_add(bytes as usize, Relaxed);
    }
}

impl Drop for IndexedText {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.budget.indexed_files.fetch_sub(1, Relaxed);
            self.budget
                .indexed_text_bytes
                .fetch_sub(self.bytes, Relaxed);
        }
    }
}
