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
    /// In a channel, so that callers can await a change.
    record: watch::Sender<JobRecord>,
    stop: Mutex<Option<StopRequest>>,
}

impl ShellJob {
    pub(super) fn new(record: JobRecord, output: JobOutput) -> Self {
        Self {
            output,
            record: watch::Sender::new(record),
            stop: Mutex::default(),
        }
    }

    pub fn record(&self) -> JobRecord {
        self.record.borrow().clone()
    }

    pub fn has_ended(&self) -> bool {
        self.record.borrow().end.is_some()
    }

    pub async fn ended(&self) {
        self.wait_until(|record| record.end.is_some()).await;
    }

    /// Resolves once the job has ended, or its shell has and that is not yet reported.
    pub async fn result_ready(&self) {
        self.wait_until(|record| record.end.is_some() || record.has_unreported_result())
            .await;
    }

    async fn wait_until(&self, condition: impl FnMut(&JobRecord) -> bool) {
        // This fails only without a sender, and `self` holds one.
        let _ = self.record.subscribe().wait_for(condition).await;
    }

    /// When the job ended, if it has and its conversation is no longer owed the result.
    pub(super) fn reported_end_time(&self) -> Option<u64> {
        let record = self.record.borrow();
        match &record.end {
            Some(end) if record.reported => Some(end.at),
            _ => None,
        }
    }

    pub fn mark_reported(&self) {
        self.update(|record| record.reported = true);
    }

    pub fn mark_shell_exit_reported(&self) {
        self.update(|record| {
            if let Some(leftovers) = &mut record.leftovers {
                leftovers.reported = true;
            }
        });
    }

    /// Asks the job's thread to stop it. The first reason stands, and so does the earliest
    /// deadline.
    pub fn request_stop(&self, reason: StopCause, grace: Duration) {
        let kill_at = Instant::now() + grace;
        let mut stop = self.stop.lock();
        let request = stop.get_or_insert(StopRequest { reason, kill_at });
        request.kill_at = request.kill_at.min(kill_at);
    }

    /// Stops any process that is left although the job has ended, and blocks until it is gone.
    pub fn stop_survivors(&self, grace: Duration) {
        let record = self.record();
        if let Some(end) = &record.end
            && end.stopped_by.is_some()
            && !end.left_running
        {
            return;
        }
        let survivors = !follow::stop_survivors(&record, grace);
        self.update(|record| {
            if let Some(end) = &mut record.end {
                end.survivors = survivors;
                end.left_running = false;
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
    }

    /// Changes the record, and the sidecar of a background job.
    pub(super) fn update(&self, change: impl FnOnce(&mut JobRecord)) {
        self.record.send_modify(|record| {
            change(record);
            self.save(record);
        });
    }

    fn save(&self, record: &JobRecord) {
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
