//! All that differs between systems. Each gives the same `ProcessTree`, `OutputPipe` and
//! `ensure_private_directory`.

#[cfg(unix)]
mod process_table;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
#[cfg(unix)]
mod unix_pipe;
#[cfg(unix)]
mod unix_spawn;

#[cfg(windows)]
pub use system::OutputPipe;
pub use system::{ProcessTree, ensure_private_directory};
#[cfg(unix)]
pub use unix_pipe::OutputPipe;

const READ_BYTES: usize = 64 * 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum StopSignal {
    /// Only finds out whether anything is left.
    Probe,
    Terminate,
    Kill,
}
