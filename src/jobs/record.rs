//! What is known about a job, and its sidecar file. Later releases must be able to read this
//! format.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// Raise this for a change that an older release would misread. Adding an optional field is not
/// one.
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct JobRecord {
    /// `bg-1` and so on, once in the background.
    pub id: Option<String>,
    /// Names the job's files, and marks its processes.
    pub token: String,
    pub conversation: String,
    pub command: String,
    pub cwd: PathBuf,
    pub shell: ProcessId,
    /// Milliseconds since 1970, like every time here.
    pub started_at: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_at: Option<u64>,
    /// The caller waited for the command, and did not ask for a job.
    #[serde(default, skip_serializing_if = "is_false")]
    pub foreground: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub leftovers: Option<Leftovers>,
    pub end: Option<JobEnd>,
    /// The conversation has the result, or does not want it.
    pub reported: bool,
}

/// Identifies a process by its pid and start time, since a pid alone is reused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProcessId {
    pub pid: u32,
    /// In the system's own unit.
    pub started: u64,
    /// Set where `started` counts from boot.
    pub boot: Option<String>,
}

/// With neither field, the shell is gone and its status unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ShellExit {
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
}

/// The shell has exited, and processes that it started ran on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leftovers {
    pub since: u64,
    #[serde(flatten)]
    pub shell_exit: ShellExit,
    /// They are a by-product of the command, and have left both its session and its output.
    pub daemons: bool,
    /// The conversation knows that the shell has exited, or need not be told.
    pub reported: bool,
}

/// With neither `exit_code` nor `signal`, the status is unknown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct JobEnd {
    pub at: u64,
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
    pub stopped_by: Option<StopCause>,
    /// Set if the job outlived its shell.
    pub shell_exited_at: Option<u64>,
    /// A stop could not confirm that every process is gone.
    pub survivors: bool,
    /// The log was closed while a process was still printing. Only the first release did that.
    pub output_cut: bool,
    /// The host quit and left processes running, for the next host to take over.
    #[serde(skip_serializing_if = "is_false")]
    pub left_running: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum StopCause {
    Timeout,
    Abort,
    Kill,
    Quit,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

pub enum Sidecar {
    Readable(Box<JobRecord>),
    /// Written by a later release, which must be left to deal with it.
    Newer,
    Damaged,
}

impl JobRecord {
    pub fn duration_ms(&self) -> u64 {
        let until = self.end.as_ref().map_or_else(now, |end| end.at);
        until.saturating_sub(self.started_at)
    }

    /// Whether the conversation has yet to hear that the job has ended, or that its shell has.
    pub fn has_unreported_result(&self) -> bool {
        match self.end {
            Some(_) => !self.reported,
            None => self.leftovers.is_some_and(|leftovers| !leftovers.reported),
        }
    }

    /// Replaces the sidecar atomically.
    pub fn save(&self, directory: &Path) -> io::Result<()> {
        let json = serde_json::to_vec_pretty(&Versioned {
            version: FORMAT_VERSION,
            content: self,
        })?;
        let mut staged = tempfile::NamedTempFile::new_in(directory)?;
        staged.write_all(&json)?;
        staged.persist(directory.join(format!("{}.json", self.token)))?;
        Ok(())
    }
}

impl Leftovers {
    /// What is already known of the job's end.
    pub fn shell_end(self) -> JobEnd {
        JobEnd {
            exit_code: self.shell_exit.exit_code,
            signal: self.shell_exit.signal,
            shell_exited_at: Some(self.since),
            ..JobEnd::default()
        }
    }
}

impl Sidecar {
    pub fn parse(json: &[u8]) -> Self {
        match serde_json::from_slice::<Versioned<serde_json::Value>>(json) {
            Ok(file) if file.version > FORMAT_VERSION => Self::Newer,
            Ok(file) => serde_json::from_value(file.content).map_or(Self::Damaged, Self::Readable),
            Err(_) => Self::Damaged,
        }
    }
}

fn is_false(value: &bool) -> bool {
    !value
}

pub fn now() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_millis() as u64)
}
