//! A directory's entries, without version-control internals.

use std::ffi::OsStr;
use std::io;
use std::path::Path;

use super::{Markers, Rules, Verdict};
use crate::platform::{Dir, EntryKind};
use crate::scope::is_version_control;

pub struct Entry {
    name_start: u32,
    name_len: u16,
    pub kind: EntryKind,
    pub is_hidden: bool,
}

pub struct Listing {
    /// All the names end to end, which saves an allocation for each.
    names: Vec<u8>,
    pub entries: Vec<Entry>,
    pub markers: Markers,
}

impl Listing {
    pub fn read(directory: &Dir) -> io::Result<Self> {
        let mut listing = Self {
            names: Vec::with_capacity(512),
            entries: Vec::with_capacity(32),
            markers: Markers::default(),
        };
        directory.list(|name, kind| listing.push(name, kind))?;
        Ok(listing)
    }

    fn push(&mut self, name: &OsStr, kind: EntryKind) {
        let bytes = name.as_encoded_bytes();
        let is_hidden = bytes.starts_with(b".");
        if is_hidden {
            self.markers.note(name);
            if is_version_control(name) {
                return;
            }
        }
        self.entries.push(Entry {
            name_start: self.names.len() as u32,
            name_len: bytes.len() as u16,
            kind,
            is_hidden,
        });
        self.names.extend_from_slice(bytes);
    }

    pub fn name(&self, entry: &Entry) -> &OsStr {
        let bytes = &self.names[entry.name_start as usize..][..entry.name_len as usize];
        // SAFETY: these are the encoded bytes of one whole `OsStr`, stored by `push`.
        unsafe { OsStr::from_encoded_bytes_unchecked(bytes) }
    }

    pub fn names(&self) -> impl Iterator<Item = &OsStr> {
        self.entries.iter().map(|entry| self.name(entry))
    }

    /// What `rules` say of each entry. `real` is this directory's path.
    pub fn verdicts(&self, rules: &Rules, real: &Path) -> io::Result<Vec<Verdict>> {
        let matcher = rules.matcher()?;
        let directory = real.join("");
        let mut path = directory.as_os_str().to_owned();
        let verdict = |entry: &Entry| {
            path.clear();
            path.push(&directory);
            path.push(self.name(entry));
            matcher.verdict(path.as_ref(), entry.kind == EntryKind::Directory)
        };
        Ok(self.entries.iter().map(verdict).collect())
    }

    /// Frees spare capacity, and returns the bytes that are still on the heap.
    pub fn shrink(&mut self) -> usize {
        self.names.shrink_to_fit();
        self.entries.shrink_to_fit();
        self.names.len() + size_of_val(&*self.entries)
    }
}
