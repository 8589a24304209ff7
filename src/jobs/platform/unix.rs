//! A job on POSIX: a session of its own, and a scan for the processes that left it.

use std::collections::HashSet;
use std::fs::{self, DirBuilder};
use std::io::{self, PipeReader, Read};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{self, Pid, WaitId, WaitIdOptions};

use super::process_table::{self, ProcessInfo};
use super::{READ_BYTES, ShellExit, StopSignal};
use crate::jobs::record::{JobRecord, ProcessId};

/// A shell and all that it started.
pub struct ProcessTree {
    shell: ProcessId,
    /// Not reaped until the tree is dropped, so that its pid, group and session cannot be reused.
    child: Option<Child>,
    /// An environment variable. It finds a daemon, which has neither our session nor a parent of
    /// ours.
    mark: String,
    /// The pid and start time of each member seen, since a member may be orphaned between two
    /// scans.
    seen: HashSet<(u32, u64)>,
}

impl ProcessTree {
    pub fn spawn(mut command: Command, token: &str) -> io::Result<Self> {
        let mark = mark(token);
        // SAFETY: `detach` makes only async-signal-safe calls.
        let child = unsafe { command.env(&mark, "1").pre_exec(detach) }.spawn()?;
        let started = match process_table::find(child.id()) {
            Ok(Some(shell)) => shell.started,
            _ => 0,
        };
        let shell = ProcessId {
            pid: child.id(),
            started,
            boot: process_table::boot(),
        };
        Ok(Self {
            shell,
            child: Some(child),
            mark,
            seen: HashSet::new(),
        })
    }

    /// The tree of a job that is not, or no longer, our child.
    pub fn of(record: &JobRecord) -> Self {
        Self {
            shell: record.shell.clone(),
            child: None,
            mark: mark(&record.token),
            seen: HashSet::new(),
        }
    }

    pub fn shell(&self) -> &ProcessId {
        &self.shell
    }

    /// `None` while the shell runs.
    pub fn shell_exit(&mut self) -> Option<ShellExit> {
        let Some(child) = &self.child else {
            let found = process_table::find(self.shell.pid).ok()?;
            return match found {
                Some(process) if self.is_shell(&process) && !process.dead => None,
                _ => Some(ShellExit::default()),
            };
        };
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        match process::waitid(WaitId::Pid(Pid::from_child(child)), peek) {
            Ok(status) => status.map(|status| ShellExit {
                code: status.exit_status(),
                signal: status.terminating_signal(),
            }),
            // Something else in the host reaped it, so the pid is no longer ours to signal.
            Err(_) => {
                self.child = None;
                Some(ShellExit::default())
            }
        }
    }

    /// Signals every process of the tree. True if there may have been any.
    pub fn signal(&mut self, signal: StopSignal) -> bool {
        // The scan comes first, while parents still link to their children.
        let members = self.members();
        let group = self.child.as_ref().map(Pid::from_child);
        let signals: &[_] = match signal {
            StopSignal::Probe => &[],
            // A stopped process must run to act on TERM.
            StopSignal::Terminate => &[process::Signal::TERM, process::Signal::CONT],
            // Without STOP first, a shell could see its child die and start its next command.
            StopSignal::Kill => &[process::Signal::STOP, process::Signal::KILL],
        };
        // A failure means that the process is gone or not ours, and the next scan tells which.
        for &signal in signals {
            if let Some(group) = group {
                let _ = process::kill_process_group(group, signal);
            }
            for member in members.iter().flatten() {
                let signalled_with_group = group.is_some() && member.group == self.shell.pid;
                if !signalled_with_group && let Some(pid) = Pid::from_raw(member.pid as i32) {
                    let _ = process::kill_process(pid, signal);
                }
            }
        }
        match members {
            Ok(members) if members.is_empty() => self.shell_exit().is_none(),
            _ => true,
        }
    }

    fn is_shell(&self, process: &ProcessInfo) -> bool {
        (process.pid, process.started) == (self.shell.pid, self.shell.started)
            && self.shell.boot == process_table::boot()
    }

    /// The live processes in the session or with the mark, and all their descendants.
    fn members(&mut self) -> io::Result<Vec<ProcessInfo>> {
        let mut others = process_table::all()?;
        others.retain(|process| {
            process.started >= self.shell.started && process.pid != std::process::id()
        });
        let session_is_ours =
            self.child.is_some() || others.iter().any(|process| self.is_shell(process));
        let entry = format!("{}=1", self.mark);
        let mut members: Vec<_> = others
            .extract_if(.., |process| {
                (session_is_ours && process.session == self.shell.pid)
                    || self.seen.contains(&(process.pid, process.started))
                    || process_table::environment(process.pid)
                        .split(|&byte| byte == 0)
                        .any(|variable| variable == entry.as_bytes())
            })
            .collect();
        let mut next = 0;
        while let Some(&ProcessInfo { pid, started, .. }) = members.get(next) {
            self.seen.insert((pid, started));
            members.extend(others.extract_if(.., |process| {
                process.parent == pid || process.session == pid
            }));
            next += 1;
        }
        members.retain(|process| !process.dead);
        Ok(members)
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            let _ = child.try_wait();
        }
    }
}

/// The token is in the name, so that the jobs of a Pi run inside a job carry both marks.
fn mark(token: &str) -> String {
    format!("PI_SHELL_JOB_{token}")
}

/// Runs between fork and exec. A new session has no terminal for a password prompt to take over.
fn detach() -> io::Result<()> {
    // Node ignores some signals, and that would be inherited.
    for signal in 1..32 {
        // SAFETY: restoring a default disposition installs no handler.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    process::setsid()?;
    Ok(())
}

pub struct OutputPipe {
    reader: PipeReader,
    buffer: Vec<u8>,
}

impl OutputPipe {
    pub fn new(reader: PipeReader) -> io::Result<Self> {
        Ok(Self {
            reader,
            buffer: vec![0; READ_BYTES],
        })
    }

    /// What arrives within `wait`, which may be nothing. `None` at the end.
    pub fn read(&mut self, wait: Duration) -> Option<&[u8]> {
        let wait = Timespec::try_from(wait).ok()?;
        if poll(&mut [PollFd::new(&self.reader, PollFlags::IN)], Some(&wait)).unwrap_or(0) == 0 {
            return Some(&[]);
        }
        match self.reader.read(&mut self.buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => Some(&[]),
            Ok(0) | Err(_) => None,
            Ok(length) => Some(&self.buffer[..length]),
        }
    }
}

/// Makes the directory if need be, and refuses one that another user could have prepared or can
/// enter.
pub fn ensure_private_directory(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    let found = fs::symlink_metadata(path)?;
    if found.is_dir() && found.uid() == process::geteuid().as_raw() && found.mode() & 0o077 == 0 {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "{} is not a private directory of this user",
        path.display()
    )))
}
