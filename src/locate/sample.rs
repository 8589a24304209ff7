//! How rare each term is, judged from a sample of the scope. A file is chosen by the hash of its path, so
//! the same tree always gives the same sample.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::terms::{FoldedText, Term, TermSet};
use crate::control::Control;
use crate::files::{FileEntry, Outcome, Visitor};
use crate::{platform, text};

const SAMPLED_FILES: usize = 300;
const SAMPLED_BYTES: u64 = 64 << 10;

pub struct Sample {
    lowest: Mutex<BTreeSet<(u64, PathBuf)>>,
    /// No file with a higher hash can be chosen any more.
    highest_hash: AtomicU64,
}

impl Sample {
    pub fn new() -> Self {
        Self {
            lowest: Mutex::default(),
            highest_hash: AtomicU64::new(u64::MAX),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lowest.lock().is_empty()
    }

    /// They add up to 1. Each is the root of BM25's inverse document frequency, because a question's rarest word
    /// is often just one that the code does not use.
    pub(super) fn weights(self, terms: &[Term], control: &Control) -> Vec<f32> {
        let terms_in = |(bytes, folded): &mut (Vec<u8>, Vec<u8>), (_, real): (u64, PathBuf)| {
            bytes.clear();
            let file = platform::open_file(&real)
                .ok()
                .filter(|_| !control.has_failed())?;
            file.take(SAMPLED_BYTES).read_to_end(bytes).ok()?;
            let text = FoldedText::new(
                Some(&bytes[..]).filter(|bytes| !text::is_binary(bytes))?,
                folded,
            );
            Some(
                (0..terms.len())
                    .filter(|&term| terms[term].find_in(text).next().is_some())
                    .collect(),
            )
        };
        let buffers = || (Vec::with_capacity(SAMPLED_BYTES as usize), Vec::new());
        let files: Vec<TermSet> = self
            .lowest
            .into_inner()
            .into_par_iter()
            .map_init(buffers, terms_in)
            .flatten()
            .collect();
        let rarity = |term| {
            let with_term = files.iter().filter(|file| file.has(term)).count();
            (((files.len() - with_term) as f32 + 0.5) / (with_term.max(1) as f32 + 0.5))
                .ln_1p()
                .sqrt()
        };
        let rarities: Vec<_> = (0..terms.len()).map(rarity).collect();
        let total: f32 = rarities.iter().sum();
        rarities.iter().map(|rarity| rarity / total).collect()
    }
}

impl Visitor for Sample {
    fn file(&self, entry: &FileEntry) -> io::Result<Outcome> {
        let directory = xxh3_64(entry.path.relative.as_encoded_bytes());
        let hash = xxh3_64_with_seed(entry.name.unwrap_or_default().as_encoded_bytes(), directory);
        if hash <= self.highest_hash.load(Relaxed) {
            let mut lowest = self.lowest.lock();
            lowest.insert((hash, entry.real()));
            if lowest.len() > SAMPLED_FILES
                && let Some((dropped, _)) = lowest.pop_last()
            {
                self.highest_hash.store(dropped, Relaxed);
            }
        }
        Ok(Outcome::Read)
    }
}
