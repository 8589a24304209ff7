//! One job, as its thread and its callers share it.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::watch;

use super::follow;
use super::output::Output;
use super::record::{End, Record, StopReason};

#[derive(Clone, Copy)]
pub struct StopRequest {
    pub reason: StopReason,
    /// Until then processes are only asked to exit.
    pub kill_at: Instant,
}

pub struct Job {
    pub output: Output,
    record: Mutex<Record>,
    stop: Mutex<Option<StopRequest>>,
    ended: watch::Sender<bool>,
}

impl Job {
    pub(super) fn new(record: Record, output: Output) -> Self {
        let ended = watch::Sender::new(record.end.is_some());
        Self {
            output,
            record: record.into(),
            stop: Mutex::default(),
            ended,
        }
    }

    pub fn record(&self) -> Record {
        self.record.lock().clone()
    }

    pub fn has_ended(&self) -> bool {
        *self.ended.borrow()
    }

    pub async fn ended(&self) {
        // This fails only without a sender, and `self` holds one.
        let _ = self.ended.subscribe().wait_for(|ended| *ended).await;
    }

    pub fn mark_reported(&self) {
        self.update(|record| record.reported = true);
    }

    /// Asks the job's thread to stop it. The first reason stands, and so does the earliest deadline.
    pub fn request_stop(&self, reason: StopReason, grace: Duration) {
        let kill_at = Instant::now() + grace;
        let mut stop = self.stop.lock();
        let request = stop.get_or_insert(StopRequest { reason, kill_at });
        request.kill_at = request.kill_at.min(kill_at);
    }

    /// Stops what a job that ended by itself left running, and blocks until that is gone.
    pub fn stop_leftovers(&self, grace: Duration) {
        let record = self.record();
        if record
            .end
            .as_ref()
            .is_some_and(|end| end.stopped_by.is_some())
        {
            return;
        }
        let survivors = !follow::stop_leftovers(&record, grace);
        self.update(|record| {
            record
                .end
                .iter_mut()
                .for_each(|end| end.survivors = survivors)
        });
    }

    pub(super) fn stop_request(&self) -> Option<StopRequest> {
        *self.stop.lock()
    }

    pub(super) fn finish(&self, end: End) {
        self.output.end();
        self.update(|record| {
            record.reported |= end
                .stopped_by
                .is_some_and(|reason| reason != StopReason::Timeout);
            record.end = Some(end);
        });
        self.ended.send_replace(true);
    }

    /// Changes the record, and the sidecar of a background job.
    pub(super) fn update(&self, change: impl FnOnce(&mut Record)) {
        let mut record = self.record.lock();
        change(&mut record);
        if record.id.is_some()
            && let Some(directory) = self
                .output
                .log_status()
                .path
                .as_ref()
                .and_then(|log| log.parent())
        {
            // A sidecar serves only recovery. On a full disk the job is better off running without one.
            let _ = record.save(directory);
        }
    }
}
