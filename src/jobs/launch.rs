//! Starting a job's shell.

use std::collections::HashMap;
use std::io::{self, PipeReader, Write};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::directory::{JobDirectories, log_path, random_name};
use super::job::ShellJob;
use super::output::JobOutput;
use super::platform::{OutputPipe, ProcessTree};
use super::record::{JobRecord, now};

pub struct LaunchSpec {
    pub program: String,
    pub args: Vec<String>,
    /// For a shell that reads its command from stdin. Otherwise stdin is closed.
    pub input: Option<String>,
    pub cwd: PathBuf,
    pub env: HashMap<String, String>,
    /// The command as people and the model know it.
    pub command: String,
    pub conversation: String,
    pub timeout: Option<Duration>,
    /// The caller asked for a job, rather than waiting for the command.
    pub background: bool,
    pub log_root: PathBuf,
    pub log_max_bytes: u64,
}

/// A plain thread, because `tokio::process` may rely on SIGCHLD, which libuv takes over.
pub fn job_thread(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new()
        .name("shell-job".into())
        .spawn(work)?;
    Ok(())
}

pub fn spawn(
    launch: LaunchSpec,
    directories: Arc<JobDirectories>,
) -> io::Result<(Arc<ShellJob>, ProcessTree, OutputPipe)> {
    // `Command` keeps a placeholder for such a text, and refuses it only if it does the starting.
    let mut texts = launch.args.iter().chain([&launch.program]);
    if texts.any(|text| text.contains('\0')) || launch.cwd.to_string_lossy().contains('\0') {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            "a command cannot hold a nul byte",
        ));
    }
    let token = random_name()?;
    let (reader, writer) = io::pipe()?;
    let pipe = OutputPipe::new(reader)?;
    let mut command = Command::new(&launch.program);
    command
        .args(&launch.args)
        .current_dir(&launch.cwd)
        .env_clear()
        .envs(&launch.env);
    // One pipe for both streams keeps them in order.
    let input = launch.input.map(feed).transpose()?;
    let tree = ProcessTree::spawn(command, input, writer, &token)?;

    let started_at = now();
    let record = JobRecord {
        id: None,
        token: token.clone(),
        conversation: launch.conversation.clone(),
        command: launch.command,
        cwd: launch.cwd,
        shell: tree.shell().clone(),
        started_at,
        timeout_at: launch
            .timeout
            .map(|timeout| started_at + timeout.as_millis() as u64),
        foreground: !launch.background,
        leftovers: None,
        end: None,
        reported: false,
    };
    let locate = move || {
        let directory = directories.get_or_create(&launch.conversation, &launch.log_root)?;
        Ok(log_path(&directory, &token))
    };
    let output = JobOutput::new(locate, launch.log_max_bytes);
    Ok((Arc::new(ShellJob::new(record, output)), tree, pipe))
}

fn feed(input: String) -> io::Result<PipeReader> {
    let (reader, mut writer) = io::pipe()?;
    job_thread(move || {
        // The shell may exit without reading it all.
        let _ = writer.write_all(input.as_bytes());
    })?;
    Ok(reader)
}
