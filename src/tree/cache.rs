//! Everything that searches remember, and one call's use of it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use lru::LruCache;
use parking_lot::Mutex;

use super::census::{Census, Terms};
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
const CENSUSES: usize = 4;
const NAMED_FILES: std::num::NonZeroUsize = std::num::NonZeroUsize::new(64).unwrap();

static CURRENT: LazyLock<Mutex<Arc<Cache>>> = LazyLock::new(Mutex::default);

struct Cache {
    budget: Arc<Budget>,
    top: Arc<Node>,
    /// Files searched by name. They are apart because a named file is searched even if it is binary.
    named: Mutex<LruCache<PathBuf, Arc<Mutex<FileMemory>>>>,
    signatures: Store,
    watcher: Mutex<Option<Watcher>>,
    censuses: Mutex<Censuses>,
    ticks: AtomicU64,
    files_ruled_out: AtomicUsize,
}

#[derive(Default)]
struct Censuses {
    /// How many calls have found events waiting.
    era: u64,
    /// The newest last.
    kept: Vec<Arc<Census>>,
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
            censuses: Mutex::default(),
            ticks: AtomicU64::default(),
            files_ruled_out: AtomicUsize::default(),
        }
    }
}

impl Cache {
    /// Takes in the watch's events. Returns whether there is a watch and, if it had none, the era.
    fn drain(&self) -> (bool, Option<u64>) {
        let mut watcher = self.watcher.lock();
        *watcher = watcher.take().or_else(Watcher::start);
        let Some(is_calm) = watcher.as_mut().map(Watcher::drain) else {
            return (false, None);
        };
        // The watcher stays locked, so that no other call can find a census after its event is gone.
        let mut censuses = self.censuses.lock();
        if !is_calm {
            *censuses = Censuses {
                era: censuses.era + 1,
                kept: Vec::new(),
            };
        }
        (true, is_calm.then_some(censuses.era))
    }

    /// Visits every file's memory. Returns the bytes that directories and listings take.
    fn for_each_file(&self, mut visit: impl FnMut(&FileMemory)) -> usize {
        let mut bytes = 0;
        self.top.for_each(|node, state| {
            bytes += node.bytes();
            if let Some(survey) = &state.survey {
                bytes += survey.listing.bytes();
                survey
                    .listing
                    .memories
                    .iter()
                    .for_each(|memory| visit(&memory.lock()));
            }
        });
        self.named
            .lock()
            .iter()
            .for_each(|(_, memory)| visit(&memory.lock()));
        bytes
    }

    /// Drops idle directories. Returns false if most of the memory is then still held by signatures of
    /// files that are gone, which share their slabs with live ones.
    fn sweep(&self, tick: u64) -> bool {
        self.top.for_each(|_, state| {
            state
                .children
                .retain(|_, child| child.state.lock().last_used + IDLE_CALLS >= tick);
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
    /// The era that the call began in, unless it found events waiting.
    calm_era: Option<u64>,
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
        let (is_watching, calm_era) = if mode == CacheMode::Watch {
            cache.drain()
        } else {
            (false, None)
        };
        Some(Self {
            cache,
            tick,
            is_watching,
            calm_era,
        })
    }

    pub(super) fn is_calm(&self) -> bool {
        self.calm_era.is_some()
    }

    /// A census goes unused in time for a real walk to show that its directories are not idle.
    pub(super) fn census(&self, terms: Terms) -> Option<Arc<Census>> {
        let is_fit = |census: &&Arc<Census>| {
            census.terms == terms && census.tick + IDLE_CALLS / 2 > self.tick
        };
        self.cache.censuses.lock().kept.iter().find(is_fit).cloned()
    }

    pub(super) fn drop_census(&self, terms: Terms) {
        self.cache
            .censuses
            .lock()
            .kept
            .retain(|census| census.terms != terms);
    }

    pub(super) fn keep_census(&self, census: Arc<Census>) {
        self.drop_census(census.terms);
        let Censuses { era, kept } = &mut *self.cache.censuses.lock();
        if self.calm_era == Some(*era) {
            kept.push(census);
            kept.drain(..kept.len().saturating_sub(CENSUSES));
        }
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
        real.iter()
            .try_fold(self.cache.top.clone(), |parent, name| {
                parent
                    .child(name, self.budget())
                    .inspect(|child| child.state.lock().last_used = self.tick)
            })
    }

    pub(super) fn named_file(&self, real: &Path) -> Arc<Mutex<FileMemory>> {
        self.cache
            .named
            .lock()
            .get_or_insert_ref(real, Arc::default)
            .clone()
    }

    /// Ties `node` to the open directory, and watches it if this call may.
    pub(super) fn adopt(
        &self,
        node: &Arc<Node>,
        place: &Place,
        identity: (u64, u64),
    ) -> Option<Quiet> {
        let mut watcher = self.is_watching.then(|| self.cache.watcher.lock());
        node.state.lock().adopt(identity);
        watcher.as_mut()?.as_mut()?.watch(node, place, identity)
    }
}
