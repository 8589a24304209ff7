//! Shell commands as supervised jobs. This shares nothing with search.
//!
//! A [`JobSupervisor`] starts a [`ShellJob`] (`launch`), and one thread follows it to its end
//! (`follow`). Output stays in memory (`buffer`) until there is a reason to write a log (`log`), so
//! a quick command touches no file. A job that moves to the background gets an id (`table`) and a
//! sidecar: a JSON file beside its log (`record`), from which it can be found after a crash
//! (`recovery`).
//!
//! The host is the process that loaded the addon.

mod buffer;
mod directory;
mod follow;
mod job;
mod launch;
mod log;
mod output;
mod platform;
mod record;
mod recovery;
mod supervisor;
mod table;

pub use buffer::OutputBuffer;
pub use job::ShellJob;
pub use launch::LaunchSpec;
pub use record::{JobEnd, StopCause};
pub use supervisor::JobSupervisor;
