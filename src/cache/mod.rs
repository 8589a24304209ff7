//! Everything that one call remembers for the next: directory listings, ignore verdicts, tracked
//! paths, signatures of files, and flat lists of whole trees.
//!
//! A wrong result could come from two kinds of decision. [`freshness`] decides whether a record is still valid,
//! given the epoch that [`directory`] and [`preparation`] choose, and [`file_list`] whether a list is. [`filter`]
//! decides that a block or a file cannot match.
//!
//! # Lock order
//!
//! A thread takes locks only downwards in this list, and may skip any:
//!
//! 1. `Cache::watcher`, or `Cache::preparation`
//! 2. `Cache::file_lists`, `Cache::named_files`, or one of `Cache::rules`
//! 3. a `DirNode`'s state, and then its children's
//! 4. a listing's verdicts, or one of its file slots
//! 5. `SignatureStore::slabs`
//! 6. a slab's contents
//!
//! `CURRENT` is held alone, just long enough to clone or replace it. [`stats`] takes no other lock, so
//! it answers even while a worker is stuck in the kernel.

mod backlog;
mod directory;
mod file;
mod file_list;
mod filter;
pub mod freshness;
mod memory;
mod node;
mod preparation;
mod rules;
mod signature;
mod watch;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use lru::LruCache;
use parking_lot::Mutex;

use crate::api::{CacheMode, CacheStats};
use crate::tree::DirPath;
pub use backlog::{Backlog, WaitingFile};
pub use directory::{CachedDir, DirState, ParentDir};
pub use file::{CachedFile, FileSlot, Lookup, PartialRead, Summary};
use file_list::FileLists;
pub use file_list::{FileList, ListLookup, ListedDir, WalkKey};
pub use filter::{BlockFilter, rules_out};
use freshness::Epoch;
use memory::MemoryBudget;
use node::DirNode;
use preparation::Preparation;
pub use preparation::PreparationId;
use rules::RuleRecords;
pub use rules::{root_waivers, tracked_paths};
pub use signature::{Block, Blocks, Signature, SignatureStore};
use watch::Watcher;

/// A full cache drops the directories that this many calls in a row have not visited. Until then it
/// keeps what it has, so a tree larger than the cap does not churn it.
const IDLE_CALLS: u64 = 64;
const SWEEP_EVERY: u64 = 16;
const NAMED_FILES: NonZeroUsize = NonZeroUsize::new(64).unwrap();

static CURRENT: LazyLock<Mutex<Arc<Cache>>> = LazyLock::new(Mutex::default);

/// How a call asks to use the cache.
#[derive(Clone, Copy)]
pub struct CachePolicy {
    pub mode: CacheMode,
    pub max_bytes: usize,
    /// The preparation that the call may rely on.
    pub prepared: Option<PreparationId>,
}

pub struct Cache {
    budget: Arc<MemoryBudget>,
    /// The node above the file system's root.
    top: Arc<DirNode>,
    /// Files searched by name. They are apart because a named file is searched even if it is binary.
    named_files: Mutex<LruCache<PathBuf, Arc<FileSlot>>>,
    rules: RuleRecords,
    signatures: SignatureStore,
    watcher: Mutex<Option<Watcher>>,
    file_lists: Mutex<FileLists>,
    preparation: Mutex<Option<Preparation>>,
    calls: AtomicU64,
    /// Whether any slot may be waiting to be indexed.
    has_backlog: AtomicBool,
    is_cleared: AtomicBool,
    watched_directories: AtomicUsize,
    files_ruled_out: AtomicUsize,
}

impl Default for Cache {
    fn default() -> Self {
        let budget = Arc::<MemoryBudget>::default();
        Self {
            signatures: SignatureStore::new(budget.clone()),
            budget,
            top: Arc::default(),
            named_files: Mutex::new(LruCache::new(NAMED_FILES)),
            rules: RuleRecords::default(),
            watcher: Mutex::default(),
            file_lists: Mutex::default(),
            preparation: Mutex::default(),
            calls: AtomicU64::default(),
            has_backlog: AtomicBool::default(),
            is_cleared: AtomicBool::default(),
            watched_directories: AtomicUsize::default(),
            files_ruled_out: AtomicUsize::default(),
        }
    }
}

impl Cache {
    /// `None` if the cache has to be replaced, because it is over the policy's cap or a new one would serve better.
    pub fn session(self: &Arc<Self>, policy: CachePolicy) -> Option<Session> {
        let call = self.calls.fetch_add(1, Relaxed);
        let needs_sweep = call.is_multiple_of(SWEEP_EVERY) && self.budget.take_refusal();
        if self.budget.used() > policy.max_bytes
            || (needs_sweep && !self.sweep(call))
            || self.signatures.is_worn(policy.max_bytes)
        {
            return None;
        }
        self.budget.set_cap(policy.max_bytes);
        let watched = (policy.mode == CacheMode::Watch)
            .then(|| self.drain_events())
            .flatten();
        let prepared = || self.prepared_basis(policy.prepared?);
        Some(Session {
            cache: self.clone(),
            call,
            basis: watched.or_else(prepared).unwrap_or_else(Basis::own),
        })
    }

    /// `None` if this system has no watcher.
    fn drain_events(&self) -> Option<Basis> {
        let mut watcher = self.watcher.lock();
        if watcher.is_none() {
            *watcher = Watcher::start();
        }
        let watcher = watcher.as_mut()?;
        let had_events = watcher.drain();
        self.watched_directories.store(watcher.len(), Relaxed);
        // The watcher stays locked, so that no other call can use a list after its event is gone.
        let mut lists = self.file_lists.lock();
        if had_events {
            lists.invalidate();
        }
        Some(Basis {
            epoch: None,
            list_generation: (!had_events).then(|| lists.generation()),
        })
    }

    /// Drops idle directories. Returns false if most of the memory is then still held by signatures of
    /// files that are gone, which share their slabs with live ones.
    fn sweep(&self, call: u64) -> bool {
        let mut live_bytes = self.rules.sweep(call);
        self.top.for_each(|node, state| {
            state
                .children
                .retain(|_, child| child.state.lock().last_used + IDLE_CALLS >= call);
            live_bytes += node.bytes() + state.directory.as_ref().map_or(0, DirState::bytes);
        });
        for (_, slot) in self.named_files.lock().iter() {
            live_bytes += slot.signature_bytes();
        }

        live_bytes >= self.budget.used() / 2
    }
}

/// Forgets everything. Returns the old cache, which takes a while to drop.
pub fn clear() -> impl Send {
    let old = std::mem::take(&mut *CURRENT.lock());
    old.is_cleared.store(true, Relaxed);
    old
}

pub fn stats() -> CacheStats {
    let cache = CURRENT.lock().clone();
    CacheStats {
        bytes: cache.budget.used(),
        files: cache.budget.indexed_files(),
        text_bytes: cache.budget.indexed_text_bytes(),
        watched_directories: cache.watched_directories.load(Relaxed),
        files_ruled_out: cache.files_ruled_out.load(Relaxed),
    }
}

/// What lets a call skip a check that has been made before.
#[derive(Clone, Copy)]
struct Basis {
    /// One for all directories. With `None`, each has that of its watch.
    epoch: Option<Epoch>,
    /// That of the file lists, if a later call could use one that this call records.
    list_generation: Option<u64>,
}

impl Basis {
    /// For a call that relies on its own checks alone.
    fn own() -> Self {
        Self {
            epoch: Some(Epoch::of_call()),
            list_generation: None,
        }
    }
}

/// One call's use of the cache.
pub struct Session {
    cache: Arc<Cache>,
    /// The call's number, which serves as the cache's clock.
    call: u64,
    basis: Basis,
}

impl Session {
    /// `None` with the cache off.
    pub fn begin(policy: CachePolicy) -> Option<Self> {
        if policy.mode == CacheMode::Off {
            return None;
        }
        loop {
            let cache = CURRENT.lock().clone();
            match cache.session(policy) {
                Some(session) => return Some(session),
                None => drop(clear()),
            }
        }
    }

    pub fn signatures(&self) -> &SignatureStore {
        &self.cache.signatures
    }

    pub fn count_ruled_out(&self, files: usize) {
        self.cache.files_ruled_out.fetch_add(files, Relaxed);
    }

    /// The place in the cache for the directory at `real`. `None` if there is no room for it.
    pub fn directory(&self, real: &Path) -> Option<CachedDir<'_>> {
        let mut node = self.cache.top.clone();
        for name in real {
            node = node.child(name, self.budget())?;
            node.state.lock().last_used = self.call;
        }
        Some(CachedDir {
            session: self,
            node,
            may_watch: true,
        })
    }

    pub fn named_file(&self, real: &Path) -> Arc<FileSlot> {
        self.cache
            .named_files
            .lock()
            .get_or_insert_ref(real, Arc::default)
            .clone()
    }

    fn budget(&self) -> &Arc<MemoryBudget> {
        &self.cache.budget
    }

    pub fn is_watching(&self) -> bool {
        self.basis.epoch.is_none()
    }

    /// Ties `node` to the open directory. Returns the epoch of its watch, if it may and can have one.
    fn attach(
        &self,
        node: &Arc<DirNode>,
        path: &DirPath,
        identity: (u64, u64),
        may_watch: bool,
    ) -> Option<Epoch> {
        let mut watcher = (may_watch && self.is_watching()).then(|| self.cache.watcher.lock());
        node.state.lock().set_identity(identity);
        let watcher = watcher.as_mut()?.as_mut()?;
        let epoch = watcher.watch(node, path, identity);
        self.cache.watched_directories.store(watcher.len(), Relaxed);
        epoch
    }
}
