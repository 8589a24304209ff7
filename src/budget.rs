//! The cache's memory cap. Whatever it remembers holds a [`Charge`], which is refunded on drop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

#[derive(Default)]
pub struct Budget {
    used: AtomicUsize,
    cap: AtomicUsize,
    refused: AtomicBool,
}

pub struct Charge {
    budget: Arc<Budget>,
    bytes: usize,
}

impl Budget {
    pub fn set_cap(&self, bytes: usize) {
        self.cap.store(bytes, Relaxed);
    }

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    pub fn has_room(&self, bytes: usize) -> bool {
        let fits = self.used() + bytes <= self.cap.load(Relaxed);
        if !fits && !self.refused.load(Relaxed) {
            self.refused.store(true, Relaxed);
        }
        fits
    }

    pub fn charge(self: &Arc<Self>, bytes: usize) -> Option<Charge> {
        let cap = self.cap.load(Relaxed);
        let add = |used: usize| (used + bytes <= cap).then_some(used + bytes);
        (self.has_room(bytes) && self.used.fetch_update(Relaxed, Relaxed, add).is_ok()).then(|| {
            Charge {
                budget: self.clone(),
                bytes,
            }
        })
    }

    /// Whether anything was refused room since this was last asked.
    pub fn take_refusal(&self) -> bool {
        self.refused.swap(false, Relaxed)
    }
}

impl Charge {
    pub fn absorb(&mut self, mut other: Self) {
        self.bytes += std::mem::take(&mut other.bytes);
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
