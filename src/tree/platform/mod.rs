//! The system calls of a search. Every path given here is real: it has no links in it.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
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
