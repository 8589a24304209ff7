//! Learning what is in one directory: from an earlier look in its epoch, from its stamp, or by listing it.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;

use super::Session;
use super::file::{CachedFile, FileSlot};
use super::freshness::{Epoch, Location, Validity};
use super::memory::{Charge, MemoryBudget};
use super::node::DirNode;
use crate::platform::{self, Dir, Disk, Stamp};
use crate::tree::{DirPath, Listing, RuleFiles, Rules, Verdict};

/// A directory's place in the cache, as one call sees it.
pub struct CachedDir<'a> {
    pub(super) session: &'a Session,
    pub(super) node: Arc<DirNode>,
    pub(super) may_watch: bool,
}

/// A directory as it is now. With the cache off it is made in the same way, and not kept.
#[derive(Clone)]
pub struct DirState {
    contents: Arc<DirContents>,
    pub disk: Disk,
    /// Its device and inode.
    pub identity: (u64, u64),
    /// The epoch in which this state was taken. `None` if the directory is not kept, or lacks the watch that it needs.
    pub epoch: Option<Epoch>,
    /// `None` for a state that is not kept.
    validity: Option<Validity>,
    /// Kept only within one epoch, since an ignore file can change without moving its directory's stamp.
    rule_files: Option<Arc<(Arc<RuleFiles>, Charge)>>,
}

/// A listing, with what is remembered about its entries.
struct DirContents {
    listing: Listing,
    /// One for each entry, or none if the listing is not kept.
    slots: Box<[FileSlot]>,
    /// With the digest of the rules that gave them.
    verdicts: Mutex<Option<(u64, Arc<[Verdict]>)>>,
    charge: Option<Charge>,
}

/// What a directory learns from its parent. A walk's first directory has none.
#[derive(Clone, Copy)]
pub struct ParentDir {
    disk: Disk,
    has_epoch: bool,
}

impl<'a> CachedDir<'a> {
    /// `None` if there is no room for it.
    pub fn child(&self, name: &OsStr) -> Option<Self> {
        Some(Self {
            session: self.session,
            node: self.node.child(name, self.session.budget())?,
            may_watch: self.may_watch,
        })
    }

    /// For a directory that is to be checked by its stamps, with all below it. An ignored one can be
    /// huge and busy, and is seldom searched.
    pub fn unwatched(self) -> Self {
        Self {
            may_watch: false,
            ..self
        }
    }

    /// The kept state, if it has been checked in this epoch. That takes a parent with an epoch too, as
    /// only the parent's watch hears that the name has been given to another directory.
    fn verified_state(&self, parent: Option<ParentDir>) -> Option<DirState> {
        let mut node = self.node.state.lock();
        node.last_used = self.session.call;
        let state = node.directory.as_ref()?;
        let epoch = self.session.basis.epoch.or(node.epoch);
        (parent?.has_epoch && state.validity?.is_verified_in(epoch)).then(|| state.clone())
    }

    /// Returns the directory's epoch, and a stamp taken within it. Its watch is started or renewed, if it needs one.
    fn enter_epoch(&self, path: &DirPath, stamp: Stamp) -> io::Result<(Option<Epoch>, Stamp)> {
        let attached = self
            .session
            .attach(&self.node, path, stamp.identity(), self.may_watch);
        let Some(epoch) = attached else {
            return Ok((self.session.basis.epoch, stamp));
        };
        // The watch covers only what happens from here on: a change or a swap may have come just before.
        let current = Dir::open(&path.real())?.stamp()?;
        Ok(if current.identity() == stamp.identity() {
            (Some(epoch), current)
        } else {
            (None, stamp)
        })
    }

    /// The kept state, if the stamp shows that it still holds.
    fn stamped_state(&self, stamp: &Stamp, epoch: Option<Epoch>) -> Option<DirState> {
        let mut node = self.node.state.lock();
        let state = node.directory.as_mut()?;
        if !state.validity.as_mut()?.verify_directory(stamp, epoch) {
            return None;
        }
        if state.epoch != epoch {
            state.epoch = epoch;
            state.rule_files = None;
        }
        Some(state.clone())
    }

    fn keep(
        &self,
        listing: Listing,
        disk: Disk,
        identity: (u64, u64),
        epoch: Option<Epoch>,
        validity: Validity,
    ) -> DirState {
        let mut node = self.node.state.lock();
        node.forget_children_missing_from(&listing);
        let previous = node.directory.take().map(|state| state.contents);
        let contents = Arc::new(DirContents::kept(listing, previous, self.session.budget()));
        let state = DirState {
            contents,
            disk,
            identity,
            epoch,
            validity: Some(validity),
            rule_files: None,
        };
        if state.contents.charge.is_some() {
            node.directory = Some(state.clone());
        }
        state
    }

    fn keep_rule_files(&self, files: &Arc<RuleFiles>, epoch: Option<Epoch>) {
        if let Some(state) = &mut self.node.state.lock().directory
            && state
                .validity
                .is_some_and(|validity| validity.is_verified_in(epoch))
            && let Some(charge) = self.session.budget().charge(files.bytes())
        {
            state.rule_files = Some(Arc::new((files.clone(), charge)));
        }
    }
}

impl DirState {
    pub fn load(
        path: &DirPath,
        cached: Option<&CachedDir>,
        parent: Option<ParentDir>,
    ) -> io::Result<Self> {
        if let Some(state) = cached.and_then(|cached| cached.verified_state(parent)) {
            return Ok(state);
        }
        let handle = path.open()?;
        let now = SystemTime::now();
        let stamp = handle.stamp()?;
        let disk = match parent {
            Some(parent) if parent.disk.device == stamp.device => parent.disk,
            _ => Disk {
                device: stamp.device,
                is_local: platform::is_local_disk(handle),
            },
        };
        let Some(cached) = cached.filter(|_| disk.is_local) else {
            if let Some(cached) = cached {
                // Another file system may have been mounted over what is remembered.
                cached.node.state.lock().set_identity(stamp.identity());
            }
            let contents = Arc::new(DirContents::unkept(Listing::read(handle)?));
            return Ok(Self {
                contents,
                disk,
                identity: stamp.identity(),
                epoch: None,
                validity: None,
                rule_files: None,
            });
        };
        let (epoch, stamp) = cached.enter_epoch(path, stamp)?;
        match cached.stamped_state(&stamp, epoch) {
            Some(state) => Ok(state),
            None => Ok(cached.keep(
                Listing::read(handle)?,
                disk,
                stamp.identity(),
                epoch,
                Validity::of_directory(&stamp, now, epoch),
            )),
        }
    }

    pub fn listing(&self) -> &Listing {
        &self.contents.listing
    }

    pub fn as_parent(&self) -> ParentDir {
        ParentDir {
            disk: self.disk,
            has_epoch: self.epoch.is_some(),
        }
    }

    /// The slot of the entry at `index`, if this directory is kept.
    #[inline]
    pub fn file<'a>(&'a self, index: usize, session: &'a Session) -> Option<CachedFile<'a>> {
        let location = Location {
            disk: Some(self.disk),
            epoch: self.epoch,
        };
        Some(CachedFile {
            session,
            slot: self.slot(index)?,
            location,
        })
    }

    pub(super) fn slot(&self, index: usize) -> Option<&FileSlot> {
        self.contents.slots.get(index)
    }

    /// The directory's own ignore files, if it has any.
    pub fn rule_files(&self, path: &DirPath, cached: Option<&CachedDir>) -> Option<Arc<RuleFiles>> {
        if let Some(kept) = &self.rule_files {
            return Some(kept.0.clone());
        }
        let markers = self.listing().markers;
        if markers.is_empty() {
            return None;
        }
        let files = Arc::new(RuleFiles::read(&path.real(), markers));
        if let Some(cached) = cached.filter(|_| self.epoch.is_some() && !files.escape_watch) {
            cached.keep_rule_files(&files, self.epoch);
        }
        Some(files)
    }

    /// What `rules` say of each entry. It is worked out again only if the rules are different.
    pub fn verdicts(&self, rules: &Rules, path: &DirPath) -> io::Result<Arc<[Verdict]>> {
        if let Some((digest, verdicts)) = &*self.contents.verdicts.lock()
            && *digest == rules.digest
        {
            return Ok(verdicts.clone());
        }
        let verdicts: Arc<[Verdict]> = self.listing().verdicts(rules, &path.real())?.into();
        *self.contents.verdicts.lock() = Some((rules.digest, verdicts.clone()));
        Ok(verdicts)
    }

    /// What the listing and its files' signatures take.
    pub(super) fn bytes(&self) -> usize {
        let signatures: usize = self
            .contents
            .slots
            .iter()
            .map(FileSlot::signature_bytes)
            .sum();
        signatures + self.contents.charge.as_ref().map_or(0, Charge::bytes)
    }
}

impl DirContents {
    fn unkept(listing: Listing) -> Self {
        Self {
            listing,
            slots: Box::default(),
            verdicts: Mutex::default(),
            charge: None,
        }
    }

    /// Gives each entry a slot, taken over from the directory's previous listing where there is one.
    /// If the cache has no room, the result has no slots and no charge.
    fn kept(mut listing: Listing, previous: Option<Arc<Self>>, budget: &Arc<MemoryBudget>) -> Self {
        let known: HashMap<_, _> = previous
            .iter()
            .flat_map(|old| old.listing.names().zip(&old.slots))
            .collect();
        let inherit = |name| known.get(name).map(|slot| slot.take()).unwrap_or_default();
        let slots: Box<[FileSlot]> = listing.names().map(inherit).collect();
        // The old listing is refunded first, so that a full cache can still replace it.
        drop(known);
        drop(previous);

        let per_entry = size_of::<FileSlot>() + size_of::<Verdict>();
        match budget.charge(size_of::<Self>() + listing.shrink() + slots.len() * per_entry) {
            Some(charge) => Self {
                slots,
                charge: Some(charge),
                ..Self::unkept(listing)
            },
            None => Self::unkept(listing),
        }
    }
}
