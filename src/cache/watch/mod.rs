//! Learning from the kernel which directories have changed. Only Linux can say so synchronously.

#[cfg_attr(target_os = "linux", path = "inotify.rs")]
#[cfg_attr(not(target_os = "linux"), path = "unsupported.rs")]
mod system;

pub use system::Watcher;
