//! Shell commands as supervised jobs. This shares nothing with search.
//!
//! A [`Supervisor`] starts a [`Job`], and one thread follows it to its end (`follow`). Output stays in
//! memory (`window`) until there is a reason to write a log (`log`), so a quick command touches no file. A
//! job that moves to the background gets an id and a sidecar (`record`), which outlive a crash (`recovery`).

mod directory;
mod follow;
mod job;
mod log;
mod output;
mod platform;
mod record;
mod recovery;
mod supervisor;
mod window;

pub use job::Job;
pub use record::StopReason;
pub use supervisor::{Launch, Supervisor};
pub use window::Window;
