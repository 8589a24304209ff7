//! The files that calls have read and that are not indexed yet. They are marked in their slots, so the
//! backlog takes no memory, and goes when the cache does.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::file::{CachedFile, FileSlot};
use super::freshness::Location;
use super::node::DirNode;
use super::{Basis, CURRENT, Cache, Session};
use crate::platform::{self, Dir};

/// A file that is waiting to be indexed.
pub struct WaitingFile<'a> {
    pub cached: CachedFile<'a>,
    pub name: &'a OsStr,
    /// False for a file that was searched without its directory being listed.
    pub is_listed: bool,
    pub file: io::Result<File>,
}

/// One pass over a cache's waiting files.
pub struct Backlog(Session);

impl Backlog {
    pub fn exists() -> bool {
        CURRENT.lock().has_backlog.load(Relaxed)
    }

    pub fn of_current_cache() -> Self {
        let cache = CURRENT.lock().clone();
        Self::of(cache)
    }

    pub fn of(cache: Arc<Cache>) -> Self {
        Self(Session {
            call: cache.calls.load(Relaxed),
            cache,
            basis: Basis::own(),
        })
    }

    /// Whether the cache has been cleared, so that nothing will use what is added to it.
    pub fn is_abandoned(&self) -> bool {
        self.0.cache.is_cleared.load(Relaxed)
    }

    /// Hands each waiting file to `index`. Once `must_stop` is true, the file in hand and those after it
    /// stay for the next pass.
    pub fn work_through(&self, must_stop: impl Fn() -> bool, index: impl Fn(WaitingFile)) {
        let cache = &self.0.cache;
        cache.has_backlog.store(false, Relaxed);
        let indexed_before = cache.budget.indexed_text_bytes();
        let pass = Pass {
            session: &self.0,
            must_stop: &must_stop,
            index: &index,
        };
        if pass.named_files().is_break() || pass.tree().is_break() {
            cache.has_backlog.store(true, Relaxed);
        } else if cache.budget.indexed_text_bytes() != indexed_before {
            // A list from before would still be right, but it lacks the new signatures.
            cache.file_lists.lock().invalidate();
        }
    }
}

struct Pass<'a> {
    session: &'a Session,
    must_stop: &'a dyn Fn() -> bool,
    index: &'a dyn Fn(WaitingFile),
}

impl Pass<'_> {
    fn named_files(&self) -> ControlFlow<()> {
        let named: Vec<(PathBuf, Arc<FileSlot>)> = {
            let files = self.session.cache.named_files.lock();
            let waiting = files.iter().filter(|(_, slot)| slot.is_waiting());
            waiting
                .map(|(path, slot)| (path.clone(), slot.clone()))
                .collect()
        };
        named.iter().try_for_each(|(path, slot)| {
            self.file(WaitingFile {
                cached: self.cached(slot, Location::default()),
                name: path.file_name().unwrap_or_default(),
                is_listed: false,
                file: platform::open_file(path),
            })
        })
    }

    fn tree(&self) -> ControlFlow<()> {
        let mut pending = vec![(PathBuf::new(), self.session.cache.top.clone())];
        while let Some((path, node)) = pending.pop() {
            self.go_on()?;
            self.directory(&path, &node)?;
            let state = node.state.lock();
            let children = state.children.iter();
            pending.extend(children.map(|(name, child)| (path.join(&**name), child.clone())));
        }
        ControlFlow::Continue(())
    }

    fn directory(&self, path: &Path, node: &DirNode) -> ControlFlow<()> {
        let (state, identity, epoch) = {
            let node = node.state.lock();
            (node.directory.clone(), node.identity, node.epoch)
        };
        let Some(state) = state else {
            return ControlFlow::Continue(());
        };
        let location = Location {
            disk: Some(state.disk),
            epoch,
        };
        // The epoch vouches only for the directory that is watched, and another may be at its path by now.
        let is_same = |handle: &Dir| {
            let stamp = handle.stamp();
            stamp.is_ok_and(|stamp| Some(stamp.identity()) == identity)
        };
        let handle = std::cell::LazyCell::new(|| Dir::open(path).ok().filter(is_same));
        for (index, name) in state.listing().names().enumerate() {
            let Some(slot) = state.slot(index).filter(|slot| slot.is_waiting()) else {
                continue;
            };
            self.file(WaitingFile {
                cached: self.cached(slot, location),
                name,
                is_listed: true,
                file: match &*handle {
                    Some(handle) => handle.open_file(name),
                    None => Err(io::ErrorKind::NotFound.into()),
                },
            })?;
        }
        ControlFlow::Continue(())
    }

    /// A file gets one try, whatever comes of it, until a call reads it again.
    fn file(&self, waiting: WaitingFile) -> ControlFlow<()> {
        let slot = waiting.cached.slot;
        (self.index)(waiting);
        self.go_on()?;
        slot.stop_waiting();
        ControlFlow::Continue(())
    }

    fn cached<'a>(&'a self, slot: &'a FileSlot, location: Location) -> CachedFile<'a> {
        CachedFile {
            session: self.session,
            slot,
            location,
        }
    }

    fn go_on(&self) -> ControlFlow<()> {
        if (self.must_stop)() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
