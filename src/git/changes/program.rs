//! Running git so that it only reads, starts no other program, and stops when the call does.

use std::env;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use bstr::ByteSlice;
use tempfile::TempDir;

use crate::control::Control;
use crate::error::{Code, Error, Result, describe};
use crate::git::repository::GitDirs;
use crate::platform;

const POLL_INTERVAL: Duration = Duration::from_millis(5);
const MAX_COMPLAINT_BYTES: u64 = 64 << 10;
/// A variable that holds nothing, for `--config-env`. Unlike `-c`, that takes keys with `=` in them.
const EMPTY: &str = "SIGNAL_GREP_EMPTY";

/// Git, for the one repository whose working tree begins at `top`.
pub struct Git<'a> {
    pub top: &'a Path,
    pub control: &'a Control,
    program: PathBuf,
    /// Git writes tree objects when it expands a sparse index. They go here, not to the repository.
    scratch_objects: Option<TempDir>,
    filter_keys: OnceLock<Result<Vec<u8>>>,
}

/// How a run of git ended, if it did not succeed.
pub struct Refusal {
    pub status: Option<i32>,
    pub complaint: String,
}

/// The outer error is the call's: it was stopped, or git could not be run.
pub type Answer<T> = Result<std::result::Result<T, Refusal>>;

impl<'a> Git<'a> {
    pub fn new(top: &'a Path, control: &'a Control) -> Result<Self> {
        let search_path = env::var_os("PATH").unwrap_or_default();
        let program = platform::programs_on(&search_path, &["git"])
            .next()
            .ok_or_else(|| Code::Failed.because("changed needs git, which is not on PATH."))?;
        let is_sparse = GitDirs::of(top).own.join("info/sparse-checkout").exists();
        let scratch_objects = is_sparse
            .then(tempfile::tempdir)
            .transpose()
            .map_err(failed)?;
        Ok(Self {
            top,
            control,
            program,
            scratch_objects,
            filter_keys: OnceLock::new(),
        })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // The host may run inside a hook, whose variables name another repository or index.
        for (name, _) in env::vars_os() {
            let bytes = name.as_encoded_bytes();
            if bytes.starts_with(b"GIT_") && !bytes.starts_with(b"GIT_CONFIG_") {
                command.env_remove(name);
            }
        }
        if let Some(scratch) = &self.scratch_objects {
            let objects = GitDirs::of(self.top).common.join("objects");
            // Quoted, since the variable is a list.
            let escaped = objects
                .to_string_lossy()
                .replace('\\', r"\\")
                .replace('"', r#"\""#);
            command
                .env("GIT_OBJECT_DIRECTORY", scratch.path())
                .env("GIT_ALTERNATE_OBJECT_DIRECTORIES", format!("\"{escaped}\""));
        }
        command
            .envs([
                ("LC_ALL", "C"),
                ("GIT_OPTIONAL_LOCKS", "0"),
                ("GIT_NO_LAZY_FETCH", "1"),
                // For versions that lack the variable above.
                ("GIT_ALLOW_PROTOCOL", "none"),
                ("GIT_LITERAL_PATHSPECS", "1"),
                (EMPTY, ""),
            ])
            .env("GIT_CEILING_DIRECTORIES", self.top.with_file_name(""))
            .arg("-C")
            .arg(self.top)
            .args(["--work-tree=.", "--no-pager"])
            .args(["-c", "core.fsmonitor=", "-c", "core.safecrlf=false"]);
        command
    }

    /// For a command that reads working files, which git would pass through the configured filters.
    pub fn command_without_filters(&self) -> Result<Command> {
        let mut command = self.command();
        for key in self
            .filter_keys()?
            .split_str("\0")
            .filter(|key| !key.is_empty())
        {
            let key = key.to_os_str().map_err(|_| {
                Code::Failed.because("Git's configuration has a filter whose name is not UTF-8.")
            })?;
            let mut argument = OsString::from("--config-env=");
            argument.extend([key, "=".as_ref(), EMPTY.as_ref()]);
            command.arg(argument);
        }
        Ok(command)
    }

    /// The configuration's keys under `filter`, each ending in a NUL.
    pub fn filter_keys(&self) -> Result<&[u8]> {
        let ask =
            || match self.output(&["config", "-z", "--name-only", "--get-regexp", r"^filter\."])? {
                Ok(keys) => Ok(keys),
                Err(none) if none.status == Some(1) => Ok(Vec::new()),
                Err(refusal) => Err(refusal.into()),
            };
        self.filter_keys
            .get_or_init(ask)
            .as_deref()
            .map_err(Error::clone)
    }

    /// For a command that prints little.
    pub fn output(&self, arguments: &[&str]) -> Answer<Vec<u8>> {
        self.run(self.command().args(arguments), b"", |output| {
            let mut bytes = Vec::new();
            output.read_to_end(&mut bytes).map(|_| bytes)
        })
    }

    /// Gives `input` to the command, and its output to `read` as it comes.
    pub fn run<T: Send>(
        &self,
        command: &mut Command,
        input: &[u8],
        read: impl FnOnce(&mut dyn BufRead) -> io::Result<T> + Send,
    ) -> Answer<T> {
        self.control.check()?;
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(failed)?;
        let mut stdin = child.stdin.take().expect("it is piped");
        let stdout = child.stdout.take().expect("it is piped");
        let stderr = child.stderr.take().expect("it is piped");

        let (value, complaint) = thread::scope(|threads| {
            let (is_reading, has_read) = mpsc::channel::<()>();
            let value = threads.spawn(move || {
                let _is_reading = is_reading;
                read(&mut BufReader::with_capacity(64 << 10, stdout))
            });
            let complaint = threads.spawn(move || complaint_in(stderr));
            if input.is_empty() {
                drop(stdin);
            } else {
                // If git stops reading, its status says why.
                threads.spawn(move || stdin.write_all(input));
            }
            while has_read.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if self.control.has_failed() {
                    let _ = child.kill();
                }
            }
            let value = value.join().expect("reading git's output does not panic");
            if value.is_err() {
                let _ = child.kill();
            }
            (value, complaint.join().unwrap_or_default())
        });
        let status = child.wait().map_err(failed)?;
        self.control.check()?;
        let value = value.map_err(failed)?;
        Ok(if status.success() {
            Ok(value)
        } else {
            Err(Refusal {
                status: status.code(),
                complaint,
            })
        })
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Code::Failed.because(format!(
            "Git could not list the changes: {}.",
            refusal.complaint
        ))
    }
}

fn failed(error: io::Error) -> Error {
    Code::Failed.because(format!(
        "Could not get the changes from git: {}.",
        describe(&error)
    ))
}

/// The line that says why git stopped, out of its warnings and advice.
fn complaint_in(mut stderr: impl Read) -> String {
    let mut text = Vec::new();
    let _ = stderr
        .by_ref()
        .take(MAX_COMPLAINT_BYTES)
        .read_to_end(&mut text);
    let _ = io::copy(&mut stderr, &mut io::sink());
    let text = text.to_str_lossy();
    let fatal = text.lines().find_map(|line| line.strip_prefix("fatal: "));
    let line = fatal.or(text.lines().next()).unwrap_or("it was killed");
    line.trim_end_matches('.').chars().take(200).collect()
}
