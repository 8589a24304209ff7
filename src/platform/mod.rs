//! The system calls of a search. A path given here is real, with no links in it, unless a
//! function says otherwise.

#[cfg(any(target_os = "macos", all(unix, test)))]
mod bulk_stamps;
mod disk_reads;
mod pages;
mod paths;
mod priority;
mod programs;
mod small_file;
mod stamp;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::io;
use std::path::{Path, PathBuf};

pub use disk_reads::disk_reads;
pub use pages::{Pages, pages};
pub use paths::PathRules;
pub use priority::lower_thread_priority;
pub use programs::programs_on;
pub use small_file::{SmallFile, open_through_links};
pub use stamp::Stamp;
pub use system::*;

/// The real path of any path, spelled so that it compares with other real paths.
pub fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    Ok(match real.to_str() {
        Some(text) => PathBuf::from(&*PathRules::HOST.without_verbatim_prefix(text)),
        None => real,
    })
}

#[derive(Clone, Copy, PartialEq)]
pub enum EntryKind {
    File,
    Directory,
    Symlink,
    #[cfg_attr(
        windows,
        expect(
            dead_code,
            reason = "Windows keeps pipes and devices out of directories"
        )
    )]
    Special,
}

/// The file system that a directory is on.
#[derive(Clone, Copy)]
pub struct Disk {
    pub device: u64,
    /// See [`is_local_disk`].
    pub is_local: bool,
}
