//! A job on POSIX: a session of its own, and a scan for the processes that left it.

use std::collections::HashSet;
use std::fs::{self, DirBuilder};
use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::process::{self, Pid, WaitId, WaitIdOptions, WaitOptions};

use super::StopSignal;
use super::process_table::{self, ProcessInfo};
use super::unix_spawn::spawn_session;
use crate::jobs::record::{JobRecord, ProcessId, ShellExit};

/// The system cannot give out every pid in this time, so a younger shell's descendants all have
/// pids that follow its own.
const YOUNG: Duration = Duration::from_secs(1);
/// Bounds a scan on a machine that starts processes all the time.
const MAX_LISTINGS: usize = 4;

/// A shell and all that it started.
pub struct ProcessTree {
    shell: ProcessId,
    /// Not reaped until the tree is dropped, so that its pid, group and session cannot be reused.
    child: Option<Pid>,
    /// When the child was started.
    spawned: Option<Instant>,
    /// An environment variable. It finds a daemon, which has neither our session nor a parent of
    /// ours.
    mark: String,
    /// The pid and start time of each member seen, since a member may be orphaned between two
    /// scans.
    seen: HashSet<(u32, u64)>,
}

impl ProcessTree {
    pub fn spawn(
        mut command: Command,
        input: Option<PipeReader>,
        output: PipeWriter,
        token: &str,
    ) -> io::Result<Self> {
        let mark = mark(token);
        let spawned = Some(Instant::now());
        command.env(&mark, "1");
        let child = spawn_session(command, input, output)?;
        let pid = child.as_raw_pid() as u32;
        let started = match process_table::find(pid) {
            Ok(Some(shell)) if shell.started != process_table::UNKNOWN_START => shell.started,
            _ => 0,
        };
        let shell = ProcessId {
            pid,
            started,
            boot: process_table::boot(),
        };
        Ok(Self {
            shell,
            child: Some(child),
            spawned,
            mark,
            seen: HashSet::new(),
        })
    }

    /// The tree of a job that is not, or no longer, our child.
    pub fn of(record: &JobRecord) -> Self {
        Self {
            shell: record.shell.clone(),
            child: None,
            spawned: None,
            mark: mark(&record.token),
            seen: HashSet::new(),
        }
    }

    pub fn shell(&self) -> &ProcessId {
        &self.shell
    }

    /// `None` while the shell runs.
    pub fn shell_exit(&mut self) -> Option<ShellExit> {
        let Some(child) = self.child else {
            let found = process_table::find(self.shell.pid).ok()?;
            return match found {
                Some(process) if self.is_shell(&process) && !process.dead => None,
                _ => Some(ShellExit::default()),
            };
        };
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        match process::waitid(WaitId::Pid(child), peek) {
            // macOS also reports a child that has only stopped.
            Ok(status) => status
                .filter(|status| status.exited() || status.killed() || status.dumped())
                .map(|status| ShellExit {
                    exit_code: status.exit_status(),
                    signal: status.terminating_signal(),
                }),
            // Something else in the host reaped it, so the pid is no longer ours to signal.
            Err(_) => {
                self.child = None;
                Some(ShellExit::default())
            }
        }
    }

    /// Whether any process of the tree is alive. This scans only when no known member is.
    pub fn has_processes(&mut self) -> bool {
        let known_member_lives = self.seen.iter().any(|&(pid, started)| {
            let found = process_table::find(pid);
            matches!(found, Ok(Some(process)) if process.started == started && !process.dead)
        });
        if known_member_lives {
            return true;
        }
        match self.members() {
            Ok(members) => !members.is_empty(),
            // With no way to tell, a job that was known to run still does, and a command has ended.
            Err(_) => self.child.is_none() || !self.seen.is_empty(),
        }
    }

    /// Whether processes may be left that cannot be looked for. Here the mark finds them.
    pub fn has_lost_processes(&self) -> bool {
        false
    }

    /// Whether every process has left the shell's session.
    pub fn has_only_daemons(&mut self) -> bool {
        self.session_members().is_empty()
    }

    /// Sends HUP to the shell's session, which spares daemons and whatever runs under `nohup`.
    pub fn hang_up(&mut self) {
        for pid in self.session_members() {
            let _ = process::kill_process(pid, process::Signal::HUP);
            let _ = process::kill_process(pid, process::Signal::CONT);
        }
    }

    fn session_members(&mut self) -> Vec<Pid> {
        let members = self.members().unwrap_or_default();
        members
            .iter()
            .filter(|member| member.session == self.shell.pid)
            .filter_map(|member| Pid::from_raw(member.pid as i32))
            .collect()
    }

    /// Signals every process of the tree. True if there may have been any.
    pub fn signal(&mut self, signal: StopSignal) -> bool {
        // The scan comes first, while parents still link to their children.
        let members = self.members();
        let group = self.child;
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
        // Every command ends with a scan, and for a quick one this keeps it to a few reads.
        let is_young = self
            .spawned
            .is_some_and(|spawned| spawned.elapsed() < YOUNG);
        let mut members = Vec::new();
        let mut others = Vec::new();
        let mut listed = HashSet::new();
        // A process may fork and exit between the listing and the look at it. So finding nothing
        // is trusted only once a new listing adds nothing.
        for _ in 0..MAX_LISTINGS {
            let mut pids = match is_young {
                true => process_table::pids_from(self.shell.pid)?,
                false => process_table::pids()?,
            };
            pids.retain(|&pid| listed.insert(pid));
            if pids.is_empty() {
                break;
            }
            for pid in pids {
                if let Some(process) = process_table::find(pid)?
                    && process.started >= self.shell.started
                    && process.pid != std::process::id()
                {
                    others.push(process);
                }
            }
            members = self.take_members(&mut others);
            if !members.is_empty() {
                break;
            }
        }
        self.seen = members
            .iter()
            .map(|member| (member.pid, member.started))
            .collect();
        Ok(members)
    }

    fn take_members(&self, others: &mut Vec<ProcessInfo>) -> Vec<ProcessInfo> {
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
        while let Some(&ProcessInfo { pid, .. }) = members.get(next) {
            members.extend(others.extract_if(.., |process| {
                process.parent == pid || process.session == pid
            }));
            next += 1;
        }
        members.retain(|process| !process.dead);
        members
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        if let Some(child) = self.child {
            let _ = process::waitpid(Some(child), WaitOptions::NOHANG);
        }
    }
}

/// The token is in the name, so that the jobs of a Pi run inside a job carry both marks.
fn mark(token: &str) -> String {
    format!("PI_SHELL_JOB_{token}")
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
