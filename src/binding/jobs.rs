//! The `jobs` namespace: what the shell extension needs. It is not part of the library's stable
//! API.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use napi::{Error, Result};
use napi_derive::napi;

use crate::jobs;

#[napi(object, namespace = "jobs", object_to_js = false)]
pub struct Launch {
    pub program: String,
    pub args: Vec<String>,
    /// For a shell that reads its command from stdin. Otherwise stdin is closed.
    pub input: Option<String>,
    pub cwd: String,
    pub env: HashMap<String, String>,
    /// The command as people and the model know it.
    pub command: String,
    pub conversation: String,
    pub timeout_ms: Option<u32>,
    pub log_root: String,
    pub log_max_bytes: f64,
}

#[napi(string_enum = "lowercase", namespace = "jobs")]
pub enum StopReason {
    Timeout,
    Abort,
    Kill,
    Quit,
}

#[napi(object, namespace = "jobs", object_from_js = false)]
pub struct Status {
    /// Set once in the background.
    pub id: Option<String>,
    pub conversation: String,
    pub command: String,
    pub pid: u32,
    pub running: bool,
    pub duration_ms: f64,
    /// An ended job with neither this nor `signal` has an unknown status.
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
    pub stopped_by: Option<StopReason>,
    /// Set if the shell had already exited when the job was stopped.
    pub shell_exited_after_ms: Option<f64>,
    /// A stop could not confirm that every process is gone.
    pub survivors: bool,
    /// A process that outlived the shell was still printing when the log was closed.
    pub output_cut: bool,
    /// The conversation has the result, or does not want it.
    pub reported: bool,
    pub log_path: Option<String>,
    /// Why the log is missing or stops early.
    pub log_error: Option<String>,
    pub log_has_gap: bool,
}

/// Part of a job's output, with the totals of all of it.
#[napi(object, namespace = "jobs", object_from_js = false)]
pub struct Excerpt {
    pub text: String,
    pub clipped: bool,
    pub total_bytes: f64,
    pub total_lines: f64,
    pub last_line_bytes: f64,
}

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
        let record = self.inner.record();
        let log = self.inner.output.log_status();
        let end = record.end.clone().unwrap_or_default();
        Status {
            pid: record.shell.pid,
            running: record.end.is_none(),
            duration_ms: record.duration_ms() as f64,
            exit_code: end.exit_code,
            signal: end.signal,
            stopped_by: end.stopped_by.map(Into::into),
            shell_exited_after_ms: end
                .shell_exited_at
                .map(|at| at.saturating_sub(record.started_at) as f64),
            survivors: end.survivors,
            output_cut: end.output_cut,
            reported: record.reported,
            log_path: log.path.map(|path| path.to_string_lossy().into_owned()),
            log_error: log.error,
            log_has_gap: log.has_gap,
            id: record.id,
            conversation: record.conversation,
            command: record.command,
        }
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
        blocking(move || job.stop_leftovers(grace)).await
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

impl From<Launch> for jobs::LaunchSpec {
    fn from(launch: Launch) -> Self {
        Self {
            program: launch.program,
            args: launch.args,
            input: launch.input,
            cwd: launch.cwd.into(),
            env: launch.env,
            command: launch.command,
            conversation: launch.conversation,
            timeout: launch.timeout_ms.map(milliseconds),
            log_root: launch.log_root.into(),
            log_max_bytes: launch.log_max_bytes as u64,
        }
    }
}

impl From<jobs::StopCause> for StopReason {
    fn from(reason: jobs::StopCause) -> Self {
        match reason {
            jobs::StopCause::Timeout => Self::Timeout,
            jobs::StopCause::Abort => Self::Abort,
            jobs::StopCause::Kill => Self::Kill,
            jobs::StopCause::Quit => Self::Quit,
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
