use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::PathBuf;

use crate::cache::{CachedFile, DirState, Session};
use crate::platform::{self, Disk, Stamp};
use crate::tree::DirPath;

/// A file that a source has selected.
pub struct FileEntry<'a> {
    /// The file's directory or, without a `name`, the file itself.
    pub path: &'a DirPath<'a>,
    pub name: Option<&'a OsStr>,
    /// Its directory's, if that was listed.
    pub disk: Option<Disk>,
    pub cached: Option<CachedFile<'a>>,
    pub is_ignored: bool,
}

impl<'a> FileEntry<'a> {
    #[inline]
    pub(super) fn listed(
        path: &'a DirPath<'a>,
        state: &'a DirState,
        index: usize,
        session: Option<&'a Session>,
    ) -> Self {
        let listing = state.listing();
        Self {
            path,
            name: Some(listing.name(&listing.entries[index])),
            disk: Some(state.disk),
            cached: session.and_then(|session| state.file(index, session)),
            is_ignored: false,
        }
    }

    /// Whether the call named this very file, and not a directory above it.
    pub fn is_named(&self) -> bool {
        self.name.is_none() && self.path.relative.is_empty()
    }

    pub fn open(&self) -> io::Result<File> {
        match self.name {
            Some(name) => self.path.open()?.open_file(name),
            None => platform::open_file(&self.path.real()),
        }
    }

    pub fn stamp(&self) -> io::Result<Stamp> {
        match self.name {
            Some(name) => self.path.open()?.stamp_of(name),
            None => platform::stamp(&self.open()?),
        }
    }

    pub fn real(&self) -> PathBuf {
        match self.name {
            Some(name) => self.path.child(name).real(),
            None => self.path.real(),
        }
    }

    /// The path as results show it.
    pub fn shown(&self) -> String {
        match self.name {
            Some(name) => self.path.child(name).shown(),
            None => self.path.shown(),
        }
    }
}
