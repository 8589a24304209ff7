//! A job on Windows: a job object. There is no TERM, so every stop is immediate.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;
use std::{env, fs, thread};

use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject};
use windows_sys::Win32::Foundation::{FILETIME, WAIT_TIMEOUT};
use windows_sys::Win32::System::Threading::{
    CREATE_NO_WINDOW, GetProcessTimes, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION,
    PROCESS_SYNCHRONIZE, WaitForSingleObject,
};

use super::{READ_BYTES, StopSignal};
use crate::jobs::record::{JobRecord, ProcessId, ShellExit};

/// A shell and all that it started.
pub struct ProcessTree {
    shell: ProcessId,
    child: Option<Box<dyn ChildWrapper>>,
    has_lost_processes: bool,
}

impl ProcessTree {
    pub fn spawn(
        mut command: Command,
        input: Option<PipeReader>,
        output: PipeWriter,
        _token: &str,
    ) -> io::Result<Self> {
        command
            .stdin(input.map_or_else(Stdio::null, Stdio::from))
            .stdout(output.try_clone()?)
            .stderr(output);
        let child = CommandWrap::from(command)
            .wrap(CreationFlags(CREATE_NO_WINDOW))
            .wrap(JobObject)
            .spawn()?;
        let started = open(child.id())
            .and_then(|shell| start_time(&shell))
            .unwrap_or(0);
        Ok(Self {
            shell: ProcessId {
                pid: child.id(),
                started,
                boot: None,
            },
            child: Some(child),
            has_lost_processes: false,
        })
    }

    /// The tree of a job that is not, or no longer, our child.
    pub fn of(record: &JobRecord) -> Self {
        let was_seen_empty = record
            .end
            .as_ref()
            .is_some_and(|end| !end.left_running && !end.survivors);
        Self {
            shell: record.shell.clone(),
            child: None,
            has_lost_processes: record.leftovers.is_some() && !was_seen_empty,
        }
    }

    pub fn shell(&self) -> &ProcessId {
        &self.shell
    }

    /// `None` while the shell runs.
    pub fn shell_exit(&mut self) -> Option<ShellExit> {
        let Some(child) = &mut self.child else {
            return self.running_shell().is_none().then(ShellExit::default);
        };
        // The outer wrapper would wait for the whole job object.
        match child.inner_mut().try_wait() {
            Ok(status) => status.map(|status| ShellExit {
                exit_code: status.code(),
                signal: None,
            }),
            Err(_) => Some(ShellExit::default()),
        }
    }

    /// Whether any process of the tree is alive. Of a recovered job, only the shell can be found.
    pub fn has_processes(&mut self) -> bool {
        match &mut self.child {
            // The outer wrapper has a status only once the job object is empty.
            Some(child) => matches!(child.try_wait(), Ok(None)),
            None => self.running_shell().is_some(),
        }
    }

    /// Whether processes may be left that cannot be looked for. Only the job object led to those
    /// that outlived the shell, and it went with its host.
    pub fn has_lost_processes(&self) -> bool {
        self.has_lost_processes
    }

    /// There are no sessions to leave, so a process that has let go of the output is a daemon.
    pub fn has_only_daemons(&mut self) -> bool {
        true
    }

    /// There is no HUP to survive.
    pub fn hang_up(&mut self) {
        self.signal(StopSignal::Kill);
    }

    /// Ends every process of the tree. True if there may be any left.
    pub fn signal(&mut self, signal: StopSignal) -> bool {
        // After a failure here the tree is still there, which the caller sees.
        if let Some(child) = &mut self.child {
            if signal != StopSignal::Probe {
                let _ = child.start_kill();
            }
            return !matches!(child.try_wait(), Ok(Some(_)));
        }
        // The job object went with its host. The open handle keeps the pid from being reused
        // meanwhile.
        let Some(_shell) = self.running_shell() else {
            return false;
        };
        if signal != StopSignal::Probe {
            let system =
                PathBuf::from(env::var_os("SystemRoot").unwrap_or_else(|| r"C:\Windows".into()));
            let _ = Command::new(system.join(r"System32\taskkill.exe"))
                .args(["/F", "/T", "/PID", &self.shell.pid.to_string()])
                .creation_flags(CREATE_NO_WINDOW)
                .output();
        }
        true
    }

    fn running_shell(&self) -> Option<OwnedHandle> {
        let process = open(self.shell.pid)?;
        // SAFETY: the handle is open.
        let running = unsafe { WaitForSingleObject(process.as_raw_handle(), 0) } == WAIT_TIMEOUT;
        (running && start_time(&process) == Some(self.shell.started)).then_some(process)
    }
}

fn open(pid: u32) -> Option<OwnedHandle> {
    // SAFETY: a handle that is not null is new, and ours to close.
    unsafe {
        let handle = OpenProcess(
            PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_SYNCHRONIZE,
            0,
            pid,
        );
        (!handle.is_null()).then(|| OwnedHandle::from_raw_handle(handle))
    }
}

fn start_time(process: &OwnedHandle) -> Option<u64> {
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is open, and each pointer is to a local.
    let found = unsafe {
        GetProcessTimes(
            process.as_raw_handle(),
            &mut created,
            &mut exited,
            &mut kernel,
            &mut user,
        )
    };
    if found == 0 {
        return None;
    }
    Some((u64::from(created.dwHighDateTime) << 32) | u64::from(created.dwLowDateTime))
}

/// An anonymous pipe has no timed read, so a thread reads it. That ends at the first read after the
/// drop.
pub struct OutputPipe {
    chunks: Receiver<Vec<u8>>,
    current: Vec<u8>,
    reading: thread::JoinHandle<()>,
}

impl OutputPipe {
    pub fn new(mut reader: PipeReader) -> io::Result<Self> {
        let (sender, chunks) = sync_channel(4);
        let reading = thread::Builder::new()
            .name("shell-output".into())
            .spawn(move || {
                let mut buffer = vec![0; READ_BYTES];
                while let Ok(length @ 1..) = reader.read(&mut buffer) {
                    if sender.send(buffer[..length].to_vec()).is_err() {
                        break;
                    }
                }
            })?;
        Ok(Self {
            chunks,
            current: Vec::new(),
            reading,
        })
    }

    /// What arrives within `wait`, which may be nothing. `None` at the end.
    pub fn read(&mut self, wait: Duration) -> Option<&[u8]> {
        self.current = match self.chunks.recv_timeout(wait) {
            Ok(chunk) => chunk,
            Err(RecvTimeoutError::Timeout) => Vec::new(),
            Err(RecvTimeoutError::Disconnected) => return None,
        };
        Some(&self.current)
    }

    /// Whether any process may still hold the write end.
    pub fn has_writer(&self) -> bool {
        !self.reading.is_finished()
    }

    /// A hang-up has ended every writer, so nothing needs to go on reading.
    pub fn discard_rest(self) {}
}

/// The directory inherits the access rules of the user's own temporary directory.
pub fn ensure_private_directory(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}
