//! All that differs between systems. Each gives the same `ProcessTree`, `OutputPipe` and
//! `ensure_private_directory`.

#[cfg(unix)]
mod process_table;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::{OutputPipe, ProcessTree, ensure_private_directory};

const READ_BYTES: usize = 64 * 1024;

/// With neither field, the shell is gone and its status unknown.
#[derive(Clone, Copy, Default)]
pub struct ShellExit {
    pub code: Option<i32>,
    pub signal: Option<i32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StopSignal {
    /// Only finds out whether anything is left.
    Probe,
    Terminate,
    Kill,
}
