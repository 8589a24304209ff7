//! One job, as its thread and its callers share it.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::watch;

use super::follow;
use super::output::JobOutput;
use super::record::{JobEnd, JobRecord, StopCause};

#[derive(Clone, Copy)]
pub struct StopRequest {
    pub reason: StopCause,
    /// Until then processes are only asked to exit.
    pub kill_at: Instant,
}

pub struct ShellJob {
    pub output: JobOutput,
    record: Mutex<JobRecord>,
    stop: Mutex<Option<StopRequest>>,
    ended: watch::Sender<bool>,
}

impl ShellJob {
    pub(super) fn new(record: JobRecord, output: JobOutput) -> Self {
        let ended = watch::Sender::new(record.end.is_some());
        Self {
            output,
            record: record.into(),
            stop: Mutex::default(),
            ended,
        }
    }

    pub fn record(&self) -> JobRecord {
        self.record.lock().clone()
    }

    pub fn has_ended(&self) -> bool {
        *self.ended.borrow()
    }

    pub async fn ended(&self) {
        // This fails only without a sender, and `self` holds one.
        let _ = self.ended.subscribe().wait_for(|ended| *ended).await;
    }

    /// When the job ended, if it has and its conversation is no longer owed the result.
    pub(super) fn reported_end_time(&self) -> Option<u64> {
        let record = self.record.lock();
        match &record.end {
            Some(end) if record.reported => Some(end.at),
            _ => None,
        }
    }

    pub fn mark_reported(&self) {
        self.update(|record| record.reported = true);
    }

    /// Asks the job's thread to stop it. The first reason stands, and so does the earliest
    /// deadline.
    pub fn request_stop(&self, reason: StopCause, grace: Duration) {
        let kill_at = Instant::now() + grace;
        let mut stop = self.stop.lock();
        let request = stop.get_or_insert(StopRequest { reason, kill_at });
        request.kill_at = request.kill_at.min(kill_at);
    }

    /// Stops what a job that ended by itself left running, and blocks until that is gone.
    pub fn stop_leftovers(&self, grace: Duration) {
        let record = self.record();
        if let Some(end) = &record.end
            && end.stopped_by.is_some()
        {
            return;
        }
        let survivors = !follow::stop_leftovers(&record, grace);
        self.update(|record| {
            if let Some(end) = &mut record.end {
                end.survivors = survivors;
            }
        });
    }

    pub(super) fn stop_request(&self) -> Option<StopRequest> {
        *self.stop.lock()
    }

    pub(super) fn finish(&self, end: JobEnd) {
        self.output.end();
        self.update(|record| {
            match end.stopped_by {
                // Whoever asked for the stop does not need to be told about it.
                Some(StopCause::Abort | StopCause::Kill | StopCause::Quit) => {
                    record.reported = true;
                }
                Some(StopCause::Timeout) | None => {}
            }
            record.end = Some(end);
        });
        self.ended.send_replace(true);
    }

    /// Changes the record, and the sidecar of a background job.
    pub(super) fn update(&self, change: impl FnOnce(&mut JobRecord)) {
        let mut record = self.record.lock();
        change(&mut record);
        if record.id.is_some()
            && let Some(log) = self.output.log_status().path
            && let Some(directory) = log.parent()
        {
            // A sidecar serves only recovery. On a full disk the job is better off running without
            // one.
            let _ = record.save(directory);
        }
    }
}
