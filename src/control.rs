//! What a running call shares with its caller: the order to stop, and how far it has come.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use crate::error::{Error, Result};

#[derive(Default)]
pub struct Control {
    failure: OnceLock<Error>,
    pub files_searched: AtomicUsize,
    pub matches: AtomicUsize,
}

impl Control {
    /// Stops every worker of the call. The first reason given is the one reported.
    pub fn fail(&self, reason: Error) {
        let _ = self.failure.set(reason);
    }

    pub fn has_failed(&self) -> bool {
        self.failure.get().is_some()
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |reason| Err(reason.clone()))
    }
}
