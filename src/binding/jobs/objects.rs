//! The plain objects that cross between JavaScript and the supervisor.

use std::collections::HashMap;

use napi_derive::napi;

use super::milliseconds;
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
    /// The caller asked for a job, rather than waiting for the command.
    pub background: Option<bool>,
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
    /// The shell's, once it has exited. With neither this nor `signal`, its status is unknown.
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
    pub stopped_by: Option<StopReason>,
    /// Set if processes have outlived the shell. The job runs while they do.
    pub shell_exited_after_ms: Option<f64>,
    /// The shell's exit has been reported, and what it left is a daemon that nobody waits for.
    pub only_daemons_left: bool,
    /// The host quit and left processes running.
    pub left_running: bool,
    /// A stop could not confirm that every process is gone.
    pub survivors: bool,
    /// A process that outlived the shell was still printing when the log was closed.
    pub output_cut: bool,
    /// The conversation has the result, or does not want it.
    pub reported: bool,
    /// The conversation has yet to hear that the job has ended, or that its shell has.
    pub has_unreported_result: bool,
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
            background: launch.background.unwrap_or(false),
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

impl From<&jobs::ShellJob> for Status {
    fn from(job: &jobs::ShellJob) -> Self {
        let record = job.record();
        let log = job.output.log_status();
        let end = match (&record.end, record.leftovers) {
            (Some(end), _) => end.clone(),
            (None, Some(leftovers)) => leftovers.shell_end(),
            (None, None) => jobs::JobEnd::default(),
        };
        Self {
            pid: record.shell.pid,
            running: record.end.is_none(),
            duration_ms: record.duration_ms() as f64,
            exit_code: end.exit_code,
            signal: end.signal,
            stopped_by: end.stopped_by.map(Into::into),
            shell_exited_after_ms: end
                .shell_exited_at
                .map(|at| at.saturating_sub(record.started_at) as f64),
            only_daemons_left: record
                .leftovers
                .is_some_and(|leftovers| leftovers.daemons && leftovers.reported),
            left_running: end.left_running,
            has_unreported_result: record.has_unreported_result(),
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
}
