//! What a running call shares with its caller: the order to stop, and how far it has come.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::{Duration, Instant};

use tokio::sync::SetOnce;

use crate::error::{Code, Error, Result};

#[derive(Default)]
pub struct Control {
    failure: Arc<SetOnce<Error>>,
    /// For extra work: the failure of the call that it is part of, and its own deadline.
    part_of: Option<(Arc<SetOnce<Error>>, Instant)>,
    pub files_searched: AtomicUsize,
    pub matches: AtomicUsize,
}

impl Control {
    /// A control for work that the call did not ask for, such as explaining a miss. That work stops
    /// after `time` or when the call does, and its failure is not the call's.
    pub fn for_extra_work(&self, time: Duration) -> Self {
        let deadline = Instant::now() + time;
        let part_of = match &self.part_of {
            Some((call, outer_deadline)) => (call.clone(), deadline.min(*outer_deadline)),
            None => (self.failure.clone(), deadline),
        };
        Self {
            part_of: Some(part_of),
            ..Self::default()
        }
    }

    /// Stops every worker that has this control. The first reason given is the one reported.
    pub fn fail(&self, reason: Error) {
        let _ = self.failure.set(reason);
    }

    #[inline]
    pub fn has_failed(&self) -> bool {
        if let Some((call, deadline)) = &self.part_of
            && (call.initialized() || Instant::now() >= *deadline)
        {
            self.fail(Code::Aborted.because("Extra work ran out of time."));
        }
        self.failure.initialized()
    }

    /// Whether a worker has been told to stop, so that its result may be short.
    pub fn has_stopped_work(&self) -> bool {
        self.failure.initialized()
    }

    pub async fn failed(&self) -> Error {
        self.failure.wait().await.clone()
    }

    pub fn check(&self) -> Result<()> {
        match self.has_failed().then(|| self.failure.get()).flatten() {
            Some(reason) => Err(reason.clone()),
            None => Ok(()),
        }
    }
}
