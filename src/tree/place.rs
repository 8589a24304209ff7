//! Where a walk is: a directory under a root, and a file in it.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::OnceLock;

use parking_lot::Mutex;

use super::Stamp;
use super::node::Quiet;
use super::platform::{self, Dir};
use super::survey::{Disk, Survey};
use crate::request::Root;
use crate::signature::FileMemory;

pub struct Place<'a> {
    pub root: &'a Root,
    /// From the root, with `/`. Empty at the root itself.
    pub relative: OsString,
    /// Opened on first use: a watched directory with nothing to read costs no system call.
    directory: OnceLock<Dir>,
}

impl<'a> Place<'a> {
    pub fn new(root: &'a Root, relative: OsString) -> Self {
        Self {
            root,
            relative,
            directory: OnceLock::new(),
        }
    }

    pub fn child(&self, name: &OsStr) -> Self {
        let mut relative = OsString::with_capacity(self.relative.len() + 1 + name.len());
        if !self.relative.is_empty() {
            relative.push(&self.relative);
            relative.push("/");
        }
        relative.push(name);
        Self::new(self.root, relative)
    }

    pub fn real(&self) -> PathBuf {
        if self.relative.is_empty() {
            self.root.real.clone()
        } else {
            self.root.real.join(&self.relative)
        }
    }

    /// The path as results show it.
    pub fn shown(&self) -> String {
        self.root.show(&self.relative.to_string_lossy())
    }

    pub fn directory(&self) -> io::Result<&Dir> {
        if let Some(directory) = self.directory.get() {
            return Ok(directory);
        }
        let directory = Dir::open(&self.real())?;
        Ok(self.directory.get_or_init(|| directory))
    }
}

/// A file that a walk has selected.
pub struct Found<'a> {
    /// Its directory or, without a `name`, the file itself.
    pub place: &'a Place<'a>,
    pub name: Option<&'a OsStr>,
    pub memory: Option<&'a Mutex<FileMemory>>,
    pub disk: Option<Disk>,
    pub quiet: Option<Quiet>,
    pub is_ignored: bool,
}

impl<'a> Found<'a> {
    pub(super) fn listed(
        place: &'a Place<'a>,
        survey: &'a Survey,
        entry: usize,
        is_ignored: bool,
    ) -> Self {
        let Survey {
            listing,
            disk,
            quiet,
            ..
        } = survey;
        let name = Some(listing.name(&listing.entries[entry]));
        Self {
            place,
            name,
            memory: listing.memories.get(entry),
            disk: Some(*disk),
            quiet: *quiet,
            is_ignored,
        }
    }

    pub fn is_named(&self) -> bool {
        self.name.is_none() && self.place.relative.is_empty()
    }

    pub fn open(&self) -> io::Result<File> {
        match self.name {
            Some(name) => self.place.directory()?.open_file(name),
            None => platform::open_file(&self.place.real()),
        }
    }

    pub fn stamp(&self) -> io::Result<Stamp> {
        match self.name {
            Some(name) => self.place.directory()?.stamp_of(name),
            None => platform::stamp(&self.open()?),
        }
    }

    pub fn real(&self) -> PathBuf {
        self.name
            .map_or_else(|| self.place.real(), |name| self.place.child(name).real())
    }

    pub fn shown(&self) -> String {
        self.name
            .map_or_else(|| self.place.shown(), |name| self.place.child(name).shown())
    }
}
