use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::File;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

use crate::cache::freshness::Epoch;
use crate::cache::node::{DirNode, NodeState};
use crate::tree::DirPath;

/// `CLOSE_WRITE` is the only trace that a write through a memory map leaves.
const CHANGES: WatchFlags = WatchFlags::MODIFY
    .union(WatchFlags::ATTRIB)
    .union(WatchFlags::CLOSE_WRITE)
    .union(WatchFlags::CREATE)
    .union(WatchFlags::DELETE)
    .union(WatchFlags::MOVE)
    .union(WatchFlags::DELETE_SELF)
    .union(WatchFlags::MOVE_SELF);
/// Past this, writers are outrunning the drain, and it gives up as on an overflow.
const MAX_EVENTS: usize = 200_000;

pub struct Watcher {
    queue: OwnedFd,
    /// Becomes readable when something is mounted, which inotify does not report.
    mounts: File,
    watches: HashMap<i32, (Weak<DirNode>, PathBuf)>,
    limit: usize,
    is_full: bool,
    /// Whether any epoch has ended since the last drain.
    has_changes: bool,
    /// Whether a hard link has appeared since the last drain.
    has_new_link: bool,
}

impl Watcher {
    pub fn start() -> Option<Self> {
        let read_limit = |path| {
            std::fs::read_to_string(path)
                .ok()?
                .trim()
                .parse::<usize>()
                .ok()
        };
        let limits = [
            "/proc/sys/fs/inotify/max_user_watches",
            "/proc/sys/user/max_inotify_watches",
        ];
        Some(Self {
            limit: limits.into_iter().filter_map(read_limit).min()? / 4,
            queue: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?,
            mounts: File::open("/proc/self/mountinfo").ok()?,
            watches: HashMap::new(),
            is_full: false,
            has_changes: false,
            has_new_link: false,
        })
    }

    pub fn len(&self) -> usize {
        self.watches.len()
    }

    /// Ends the epoch of every directory that has had an event. The kernel queues an event before
    /// the call that caused it returns, so nothing done before this point is missed.
    /// Returns whether there was any.
    pub fn drain(&mut self) -> bool {
        let mut mounts = [PollFd::new(&self.mounts, PollFlags::PRI)];
        let mounts_changed = poll(&mut mounts, Some(&Timespec::default())) != Ok(0);
        if !self.apply_events() || mounts_changed {
            self.unwatch(|_| true);
            self.apply_events();
        }
        // A new hard link changes a file whose own directory hears nothing of it.
        if std::mem::take(&mut self.has_new_link) {
            for node in self.watches.values().filter_map(|(node, _)| node.upgrade()) {
                begin_epoch(&mut node.state.lock());
            }
        }
        if std::mem::take(&mut self.is_full) {
            self.unwatch(|node| node.strong_count() == 0);
        }
        std::mem::take(&mut self.has_changes)
    }

    /// Returns the directory's current epoch, or `None` if it cannot be watched.
    pub fn watch(
        &mut self,
        node: &Arc<DirNode>,
        path: &DirPath,
        identity: (u64, u64),
    ) -> Option<Epoch> {
        let mut state = node.state.lock();
        if state.identity != Some(identity) {
            return None;
        }
        if state.epoch.is_some() {
            return state.epoch;
        }
        self.is_full |= self.watches.len() >= self.limit;
        if self.is_full {
            return None;
        }
        let open_directory = format!("/proc/self/fd/{}", path.open().ok()?.as_fd().as_raw_fd());
        let added = inotify::add_watch(&self.queue, open_directory, CHANGES);
        self.is_full = added == Err(Errno::NOSPC);
        let replaced = self
            .watches
            .insert(added.ok()?, (Arc::downgrade(node), path.real()));
        let epoch = *state.epoch.insert(Epoch::of_watch());
        // Until now nothing has reported what happened to the subdirectories' names.
        for child in state.children.values() {
            begin_epoch(&mut child.state.lock());
        }
        drop(state);
        // A directory has one watch, however many paths have led to it.
        if let Some(other) = replaced
            .and_then(|(other, _)| other.upgrade())
            .filter(|other| !Arc::ptr_eq(other, node))
        {
            other.state.lock().epoch = None;
        }
        Some(epoch)
    }

    /// Returns false if events were lost.
    fn apply_events(&mut self) -> bool {
        let mut buffer = [MaybeUninit::uninit(); 32 << 10];
        let mut reader = inotify::Reader::new(&self.queue, &mut buffer);
        let mut is_whole = true;
        for _ in 0..MAX_EVENTS {
            let event = match reader.next() {
                Ok(event) => event,
                Err(error) => return is_whole && error == Errno::AGAIN,
            };
            self.has_changes = true;
            is_whole &= !event.events().contains(ReadFlags::QUEUE_OVERFLOW);
            let watch = self.watches.get(&event.wd());
            let name = event
                .file_name()
                .map(|name| OsStr::from_bytes(name.to_bytes()));
            if !self.has_new_link
                && event
                    .events()
                    .intersects(ReadFlags::CREATE | ReadFlags::MOVED_TO)
                && let Some(((_, directory), name)) = watch.zip(name)
            {
                let added = directory.join(name).symlink_metadata();
                self.has_new_link = added.is_ok_and(|added| added.is_file() && added.nlink() > 1);
            }
            let node = watch.and_then(|(node, _)| node.upgrade());
            let has_ended = event.events().contains(ReadFlags::IGNORED);
            if has_ended {
                self.watches.remove(&event.wd());
            }
            let Some(node) = node else { continue };
            let mut state = node.state.lock();
            if has_ended {
                state.epoch = None;
            }
            begin_epoch(&mut state);
            // A removed directory's own event waits until the last process lets go of it.
            if let Some(child) = name.and_then(|name| state.children.get(name)) {
                begin_epoch(&mut child.state.lock());
            }
        }
        false
    }

    fn unwatch(&mut self, chosen: impl Fn(&Weak<DirNode>) -> bool) {
        for (watch, (node, _)) in self.watches.extract_if(|_, (node, _)| chosen(node)) {
            self.has_changes = true;
            // Fails only if the kernel has already dropped the watch.
            let _ = inotify::remove_watch(&self.queue, watch);
            if let Some(node) = node.upgrade() {
                node.state.lock().epoch = None;
            }
        }
    }
}

/// Makes every record of a watched directory need its stamp checked again.
fn begin_epoch(state: &mut NodeState) {
    if state.epoch.is_some() {
        state.epoch = Some(Epoch::of_watch());
    }
}
