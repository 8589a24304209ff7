//! The `jobs` namespace: what the shell extension needs. It is not part of the library's stable
//! API.

mod objects;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use napi::{Error, Result};
use napi_derive::napi;

use self::objects::{Excerpt, Launch, Status};
use crate::jobs;

/// Owns jobs. Those still running are killed when it is collected, or its thread exits.
#[napi(namespace = "jobs")]
#[derive(Default)]
pub struct Supervisor {
    inner: Arc<jobs::JobSupervisor>,
}

#[napi(namespace = "jobs")]
pub struct Job {
    inner: Arc<jobs::ShellJob>,
}

#[napi(namespace = "jobs")]
impl Supervisor {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self::default()
    }

    #[napi]
    pub async fn start(&self, launch: Launch) -> Result<Job> {
        let program = launch.program.clone();
        let started = self.inner.start(launch.into()).await;
        let inner = started
            .map_err(|error| Error::from_reason(format!("Cannot start {program}: {error}")))?;
        Ok(Job { inner })
    }

    /// Gives the job an id, a log and a sidecar. From here on its memory holds only `tailBytes`.
    #[napi]
    pub async fn move_to_background(&self, job: &Job, tail_bytes: u32) -> Result<()> {
        let supervisor = self.inner.clone();
        let job = job.inner.clone();
        blocking(move || supervisor.move_to_background(&job, tail_bytes as usize)).await
    }

    #[napi(catch_unwind)]
    pub fn background_jobs(&self) -> Vec<Job> {
        self.inner
            .background_jobs()
            .into_iter()
            .map(|inner| Job { inner })
            .collect()
    }

    /// The directories and single logs that a conversation may read. This touches no file.
    #[napi(catch_unwind)]
    pub fn readable_logs(&self, conversation: String) -> Vec<String> {
        let paths = self.inner.directories().readable_by(&conversation);
        paths
            .iter()
            .map(|path| path.to_string_lossy().into_owned())
            .collect()
    }

    /// Adds to `readableLogs` what a conversation has been told of another's logs.
    #[napi(catch_unwind)]
    pub fn allow_reading(&self, conversation: String, path: String) {
        self.inner
            .directories()
            .allow_reading(&conversation, path.into());
    }

    /// Takes over the jobs that earlier hosts left for this conversation or `cwd`, and removes old
    /// directories.
    #[napi]
    pub async fn recover(
        &self,
        log_root: String,
        conversation: String,
        cwd: String,
        tail_bytes: u32,
    ) -> Result<()> {
        let supervisor = self.inner.clone();
        let recover = move || {
            supervisor.recover(
                Path::new(&log_root),
                &conversation,
                Path::new(&cwd),
                tail_bytes as usize,
            )
        };
        Ok(blocking(recover).await??)
    }

    /// Stops the jobs of one conversation, or of all, and resolves once they are gone.
    #[napi]
    pub async fn quit(&self, grace_ms: u32, conversation: Option<String>) {
        for job in self
            .inner
            .request_quit(milliseconds(grace_ms), conversation.as_deref())
        {
            job.ended().await;
        }
    }

    /// Kills every job, blocking briefly. For an `exit` listener.
    #[napi(catch_unwind)]
    pub fn kill_all(&self) {
        self.inner.kill_all();
    }
}

#[napi(namespace = "jobs")]
impl Job {
    #[napi(catch_unwind)]
    pub fn status(&self) -> Status {
        self.inner.as_ref().into()
    }

    /// The last `bytes` of output.
    #[napi(catch_unwind)]
    pub fn tail(&self, bytes: u32) -> Excerpt {
        self.excerpt(|buffer| buffer.tail(bytes as usize))
    }

    /// A foreground job's whole output up to 1 MiB; beyond that, its two ends around a marker.
    #[napi(catch_unwind)]
    pub fn both_ends(&self) -> Excerpt {
        self.excerpt(jobs::OutputBuffer::both_ends)
    }

    /// Frees an ended job's output now, since the garbage collector does not know its size.
    #[napi(catch_unwind)]
    pub fn release_output(&self) {
        self.inner.output.buffer().keep_only_tail(0);
    }

    /// Writes the log, if the amount of output has not started one already.
    #[napi]
    pub async fn start_log(&self) -> Result<()> {
        let job = self.inner.clone();
        blocking(move || job.output.start_log()).await
    }

    #[napi(catch_unwind)]
    pub fn mark_reported(&self) {
        self.inner.mark_reported();
    }

    #[napi(catch_unwind)]
    pub fn mark_shell_exit_reported(&self) {
        self.inner.mark_shell_exit_reported();
    }

    /// Resolves once the job has ended, or its shell has and that is not yet reported.
    #[napi]
    pub async fn result_ready(&self) {
        self.inner.result_ready().await;
    }

    #[napi]
    pub async fn ended(&self) {
        self.inner.ended().await;
    }

    /// Kills the tree at once. `ended` tells when it is gone.
    #[napi(catch_unwind)]
    pub fn abort(&self) {
        self.inner
            .request_stop(jobs::StopCause::Abort, Duration::ZERO);
    }

    /// TERM, then KILL after `graceMs`. Resolves once the tree is gone, even what an ended job left
    /// running.
    #[napi]
    pub async fn kill(&self, grace_ms: u32) -> Result<()> {
        let job = self.inner.clone();
        let grace = milliseconds(grace_ms);
        job.request_stop(jobs::StopCause::Kill, grace);
        job.ended().await;
        blocking(move || job.stop_survivors(grace)).await
    }
}

impl Job {
    fn excerpt(&self, cut: impl FnOnce(&jobs::OutputBuffer) -> (String, bool)) -> Excerpt {
        let buffer = self.inner.output.buffer();
        let (text, clipped) = cut(&buffer);
        Excerpt {
            text,
            clipped,
            total_bytes: buffer.totals.bytes as f64,
            total_lines: buffer.totals.lines() as f64,
            last_line_bytes: buffer.totals.last_line_bytes as f64,
        }
    }
}

fn milliseconds(count: u32) -> Duration {
    Duration::from_millis(count.into())
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| Error::from_reason(error.to_string()))
}
