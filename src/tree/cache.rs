//! Everything that searches remember, and one call's use of it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use lru::LruCache;
use parking_lot::Mutex;

use super::node::{Node, Quiet};
use super::place::Place;
use super::watch::Watcher;
use crate::api::{CacheMode, CacheStats};
use crate::budget::Budget;
use crate::signature::{FileMemory, Store};

/// A full cache drops the directories that this many calls in a row have not visited. Until then it
/// keeps what it has, so a tree larger than the cap does not churn it.
const IDLE_CALLS: u64 = 64;
const SWEEP_EVERY: u64 = 16;
const NAMED_FILES: std::num::NonZeroUsize = std::num::NonZeroUsize::new(64).unwrap();

static CURRENT: LazyLock<Mutex<Arc<Cache>>> = LazyLock::new(Mutex::default);

struct Cache {
    budget: Arc<Budget>,
    top: Arc<Node>,
    /// Files searched by name. They are apart because a named file is searched even if it is binary.
    named: Mutex<LruCache<PathBuf, Arc<Mutex<FileMemory>>>>,
    signatures: Store,
    watcher: Mutex<Option<Watcher>>,
    ticks: AtomicU64,
    files_ruled_out: AtomicUsize,
}

impl Default for Cache {
    fn default() -> Self {
        let budget = Arc::<Budget>::default();
        Self {
            signatures: Store::new(budget.clone()),
            budget,
            top: Arc::default(),
            named: Mutex::new(LruCache::new(NAMED_FILES)),
            watcher: Mutex::default(),
            ticks: AtomicU64::default(),
            files_ruled_out: AtomicUsize::default(),
        }
    }
}

impl Cache {
    /// Visits every file's memory. Returns the bytes that directories and listings take.
    fn for_each_file(&self, mut visit: impl FnMut(&FileMemory)) -> usize {
        let mut bytes = 0;
        self.top.for_each(|node, state| {
            bytes += node.bytes();
            if let Some(survey) = &state.survey {
                bytes += survey.listing.bytes();
                survey.listing.memories.iter().for_each(|memory| visit(&memory.lock()));
            }
        });
        self.named.lock().iter().for_each(|(_, memory)| visit(&memory.lock()));
        bytes
    }

    /// Drops idle directories. Returns false if most of the memory is then still held by signatures of
    /// files that are gone, which share their slabs with live ones.
    fn sweep(&self, tick: u64) -> bool {
        self.top.for_each(|_, state| {
            state.children.retain(|_, child| child.state.lock().last_used + IDLE_CALLS >= tick);
        });
        let mut signatures = 0;
        let directories = self.for_each_file(|file| signatures += file.signature_bytes());
        directories + signatures >= self.budget.used() / 2
    }
}

/// Forgets everything. Returns the old cache, which takes a while to drop.
pub fn clear_cache() -> impl Send {
    std::mem::take(&mut *CURRENT.lock())
}

pub fn cache_stats() -> CacheStats {
    let cache = CURRENT.lock().clone();
    let mut stats = CacheStats {
        bytes: cache.budget.used(),
        watched_directories: cache.watcher.lock().as_ref().map_or(0, Watcher::len),
        files_ruled_out: cache.files_ruled_out.load(Relaxed),
        ..CacheStats::default()
    };
    cache.for_each_file(|file| {
        let covered = file.signed_bytes();
        stats.files += usize::from(covered > 0);
        stats.text_bytes += covered as usize;
    });
    stats
}

pub struct Session {
    cache: Arc<Cache>,
    pub(super) tick: u64,
    pub(super) is_watching: bool,
}

impl Session {
    /// `None` with the cache off.
    pub fn begin(mode: CacheMode, max_bytes: usize) -> Option<Self> {
        if mode == CacheMode::Off {
            return None;
        }
        let cache = CURRENT.lock().clone();
        let tick = cache.ticks.fetch_add(1, Relaxed);
        let needs_sweep = tick.is_multiple_of(SWEEP_EVERY) && cache.budget.take_refusal();
        if cache.budget.used() > max_bytes || (needs_sweep && !cache.sweep(tick)) {
            drop((cache, clear_cache()));
            return Self::begin(mode, max_bytes);
        }
        cache.budget.set_cap(max_bytes);
        let is_watching = mode == CacheMode::Watch && {
            let mut watcher = cache.watcher.lock();
            *watcher = watcher.take().or_else(Watcher::start);
            watcher.as_mut().map(Watcher::drain).is_some()
        };
        Some(Self { cache, tick, is_watching })
    }

    pub fn signatures(&self) -> &Store {
        &self.cache.signatures
    }

    pub fn budget(&self) -> &Arc<Budget> {
        &self.cache.budget
    }

    pub(super) fn count_ruled_out(&self, files: usize) {
        self.cache.files_ruled_out.fetch_add(files, Relaxed);
    }

    pub(super) fn node(&self, real: &Path) -> Option<Arc<Node>> {
        real.iter().try_fold(self.cache.top.clone(), |parent, name| {
            parent.child(name, self.budget()).inspect(|child| child.state.lock().last_used = self.tick)
        })
    }

    pub(super) fn named_file(&self, real: &Path) -> Arc<Mutex<FileMemory>> {
        self.cache.named.lock().get_or_insert_ref(real, Arc::default).clone()
    }

    /// Ties `node` to the open directory, and watches it if this call may.
    pub(super) fn adopt(&self, node: &Arc<Node>, place: &Place, identity: (u64, u64)) -> Option<Quiet> {
        let mut watcher = self.is_watching.then(|| self.cache.watcher.lock());
        node.state.lock().adopt(identity);
        watcher.as_mut()?.as_mut()?.watch(node, place, identity)
    }
}
