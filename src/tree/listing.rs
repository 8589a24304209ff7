//! A directory's entries, and what the cache remembers about each.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use super::platform::{Dir, Kind};
use super::rules::{MARKERS, Rules, Verdict};
use crate::budget::{Budget, Charge};
use crate::request::is_version_control;
use crate::signature::FileMemory;

pub struct Entry {
    name_start: u32,
    name_len: u16,
    pub kind: Kind,
    pub is_hidden: bool,
}

#[derive(Default)]
pub struct Listing {
    names: Vec<u8>,
    pub entries: Vec<Entry>,
    pub markers: [bool; MARKERS.len()],
    /// One for each entry, or none when the listing is not remembered.
    pub memories: Box<[Mutex<FileMemory>]>,
    /// With the digest of the rules that gave them.
    verdicts: Mutex<Option<(u64, Arc<[Verdict]>)>>,
    charge: Option<Charge>,
}

impl Listing {
    pub fn read(directory: &Dir) -> io::Result<Self> {
        let mut listing = Self {
            names: Vec::with_capacity(512),
            entries: Vec::with_capacity(32),
            ..Self::default()
        };
        directory.list(|name, kind| {
            let bytes = name.as_encoded_bytes();
            let is_hidden = bytes.starts_with(b".");
            if is_hidden {
                if let Some(marker) = MARKERS.iter().position(|marker| name == *marker) {
                    listing.markers[marker] = true;
                }
                if is_version_control(name) {
                    return;
                }
            }
            let (name_start, name_len) = (listing.names.len() as u32, bytes.len() as u16);
            listing.entries.push(Entry {
                name_start,
                name_len,
                kind,
                is_hidden,
            });
            listing.names.extend_from_slice(bytes);
        })?;
        Ok(listing)
    }

    pub fn name(&self, entry: &Entry) -> &OsStr {
        let bytes = &self.names[entry.name_start as usize..][..entry.name_len as usize];
        // SAFETY: these are the encoded bytes of one whole `OsStr`, stored by `read`.
        unsafe { OsStr::from_encoded_bytes_unchecked(bytes) }
    }

    /// Gives each entry a memory, taken over from the directory's previous listing where there is one.
    /// Returns false if the cache has no room.
    pub fn remember(&mut self, previous: Option<Arc<Self>>, budget: &Arc<Budget>) -> bool {
        let known: HashMap<_, _> = previous
            .iter()
            .flat_map(|old| {
                old.entries
                    .iter()
                    .map(|entry| old.name(entry))
                    .zip(&old.memories)
            })
            .collect();
        let inherit = |entry| {
            known
                .get(self.name(entry))
                .map(|memory| std::mem::take(&mut *memory.lock()))
        };
        let memories = self
            .entries
            .iter()
            .map(|entry| Mutex::new(inherit(entry).unwrap_or_default()))
            .collect();
        // Refunds the old listing first, so that a full cache can still replace it.
        drop(known);
        drop(previous);

        let per_entry = size_of::<Entry>() + size_of::<Mutex<FileMemory>>() + size_of::<Verdict>();
        self.charge =
            budget.charge(size_of::<Self>() + self.names.len() + self.entries.len() * per_entry);
        if self.charge.is_some() {
            self.names.shrink_to_fit();
            self.entries.shrink_to_fit();
            self.memories = memories;
        }
        self.charge.is_some()
    }

    pub fn bytes(&self) -> usize {
        self.charge.as_ref().map_or(0, Charge::bytes)
    }

    pub fn verdicts(
        &self,
        rules: &Rules,
        real: impl FnOnce() -> PathBuf,
    ) -> io::Result<Arc<[Verdict]>> {
        if let Some((digest, verdicts)) = &*self.verdicts.lock()
            && *digest == rules.digest
        {
            return Ok(verdicts.clone());
        }
        let (judge, directory) = (rules.judge()?, real().join(""));
        let mut path = directory.as_os_str().to_owned();
        let verdict = |entry: &Entry| {
            path.clear();
            path.push(&directory);
            path.push(self.name(entry));
            judge.verdict(path.as_ref(), entry.kind == Kind::Directory)
        };
        let verdicts: Arc<[Verdict]> = self.entries.iter().map(verdict).collect();
        *self.verdicts.lock() = Some((rules.digest, verdicts.clone()));
        Ok(verdicts)
    }
}
