//! What a running call shares with its caller: the order to stop, and how far it has come.

use std::sync::atomic::AtomicUsize;

use tokio::sync::SetOnce;

use crate::error::{Error, Result};

#[derive(Default)]
pub struct Control {
    failure: SetOnce<Error>,
    pub files_searched: AtomicUsize,
    pub matches: AtomicUsize,
}

impl Control {
    /// Stops every worker of the call. The first reason given is the one reported.
    pub fn fail(&self, reason: Error) {
        let _ = self.failure.set(reason);
    }

    pub fn has_failed(&self) -> bool {
        self.failure.initialized()
    }

    pub async fn failed(&self) -> Error {
        self.failure.wait().await.clone()
    }

    pub fn check(&self) -> Result<()> {
        self.failure
            .get()
            .map_or(Ok(()), |reason| Err(reason.clone()))
    }
}
