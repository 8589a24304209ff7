use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;
use std::sync::OnceLock;

use crate::platform::Dir;
use crate::scope::Root;

/// A path under one of a call's roots. It is a directory's, except for a file that is visited
/// without its directory being listed.
pub struct DirPath<'a> {
    pub root: &'a Root,
    /// From the root, with `/`. Empty at the root itself.
    pub relative: OsString,
    /// Opened on first use, so a watched directory with nothing to read costs no system call.
    handle: OnceLock<Dir>,
}

impl<'a> DirPath<'a> {
    pub fn new(root: &'a Root, relative: OsString) -> Self {
        Self {
            root,
            relative,
            handle: OnceLock::new(),
        }
    }

    pub fn of_root(root: &'a Root) -> Self {
        Self::new(root, OsString::new())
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

    #[cfg(test)]
    pub fn is_open(&self) -> bool {
        self.handle.get().is_some()
    }

    pub fn open(&self) -> io::Result<&Dir> {
        if let Some(handle) = self.handle.get() {
            return Ok(handle);
        }
        let handle = Dir::open(&self.real())?;
        Ok(self.handle.get_or_init(|| handle))
    }
}
