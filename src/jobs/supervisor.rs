//! All the jobs of one host: it starts them, numbers those in the background, and stops them when it goes.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::directory::{Directories, log_path, random_name};
use super::follow::follow;
use super::job::Job;
use super::output::Output;
use super::platform::{Pipe, Tree};
use super::record::{Record, StopReason, now};
use super::recovery;

const ID_PREFIX: &str = "bg-";
/// How long an exiting host waits for its jobs to die.
const EXIT_PATIENCE: Duration = Duration::from_secs(2);

pub struct Launch {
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
    pub log_root: PathBuf,
    pub log_max_bytes: u64,
}

#[derive(Default)]
pub struct Supervisor {
    directories: Arc<Directories>,
    /// Every job that may still run, in the foreground too.
    started: Arc<Mutex<Vec<Weak<Job>>>>,
    /// Each start holds a clone until its job is in `started`: the shell is already running before that.
    starting: Arc<()>,
    background: Mutex<Vec<Arc<Job>>>,
}

impl Supervisor {
    /// Returns once the shell has started, or has failed to.
    pub async fn start(&self, launch: Launch) -> io::Result<Arc<Job>> {
        let (directories, started) = (self.directories.clone(), self.started.clone());
        let starting = self.starting.clone();
        let (reply, spawned) = oneshot::channel();
        job_thread(move || {
            let timeout = launch.timeout;
            match spawn(launch, directories) {
                Ok((job, tree, pipe)) => {
                    track(&started, &job);
                    drop(starting);
                    if reply.send(Ok(job.clone())).is_err() {
                        job.request_stop(StopReason::Quit, Duration::ZERO);
                    }
                    follow(&job, tree, Some(pipe), timeout);
                }
                Err(error) => drop(reply.send(Err(error))),
            }
        })?;
        spawned.await.map_err(io::Error::other)?
    }

    /// Gives the job an id, a log and a sidecar. From here on its memory holds only `tail_bytes`.
    pub fn move_to_background(&self, job: &Arc<Job>, tail_bytes: usize) {
        job.output.start_log();
        job.output.window().keep_only_tail(tail_bytes);
        self.enlist(job);
    }

    pub fn background_jobs(&self) -> Vec<Arc<Job>> {
        self.background.lock().clone()
    }

    /// Takes over the jobs that earlier hosts left for this conversation or `cwd`, and removes old directories.
    pub fn recover(
        &self,
        root: &Path,
        conversation: &str,
        cwd: &Path,
        tail_bytes: usize,
    ) -> io::Result<()> {
        for found in recovery::claim(root, conversation, cwd, &self.directories)? {
            let job = Arc::new(Job::new(
                found.record,
                Output::recovered(found.log, tail_bytes),
            ));
            self.enlist(&job);
            if !job.has_ended() {
                track(&self.started, &job);
                job_thread(move || follow(&job, Tree::of(&job.record()), None, None))?;
            }
        }
        Ok(())
    }

    /// Asks the running jobs of one conversation, or of all, to stop, and returns them.
    pub fn request_quit(&self, grace: Duration, conversation: Option<&str>) -> Vec<Arc<Job>> {
        let mut jobs: Vec<_> = self
            .started
            .lock()
            .iter()
            .filter_map(Weak::upgrade)
            .collect();
        jobs.retain(|job| conversation.is_none_or(|only| job.record().conversation == only));
        jobs.iter()
            .for_each(|job| job.request_stop(StopReason::Quit, grace));
        jobs
    }

    /// For a host that is about to exit and cannot await.
    pub fn kill_all(&self) {
        let asked = Instant::now();
        while asked.elapsed() < EXIT_PATIENCE {
            let all_known = Arc::strong_count(&self.starting) == 1;
            if self
                .request_quit(Duration::ZERO, None)
                .iter()
                .all(|job| job.has_ended())
                && all_known
            {
                return;
            }
            thread::sleep(Duration::from_millis(2));
        }
    }

    /// A recovered job keeps its id, unless that is taken.
    fn enlist(&self, job: &Arc<Job>) {
        let mut listed = self.background.lock();
        let taken: Vec<_> = listed
            .iter()
            .filter_map(|job| id_number(&job.record()))
            .collect();
        let next = taken
            .iter()
            .max()
            .map_or(1, |highest| highest.saturating_add(1));
        let own = id_number(&job.record()).filter(|number| !taken.contains(number));
        job.update(|record| record.id = Some(format!("{ID_PREFIX}{}", own.unwrap_or(next))));
        listed.push(job.clone());
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.kill_all();
    }
}

fn id_number(record: &Record) -> Option<u32> {
    record.id.as_ref()?.strip_prefix(ID_PREFIX)?.parse().ok()
}

fn track(started: &Mutex<Vec<Weak<Job>>>, job: &Arc<Job>) {
    let mut started = started.lock();
    started.retain(|job| job.upgrade().is_some_and(|job| !job.has_ended()));
    started.push(Arc::downgrade(job));
}

/// A plain thread, because `tokio::process` may rely on SIGCHLD, which libuv takes over.
fn job_thread(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new()
        .name("shell-job".into())
        .spawn(work)
        .map(drop)
}

fn spawn(launch: Launch, directories: Arc<Directories>) -> io::Result<(Arc<Job>, Tree, Pipe)> {
    let token = random_name()?;
    let (reader, writer) = io::pipe()?;
    let pipe = Pipe::new(reader)?;
    let mut command = Command::new(&launch.program);
    command
        .args(&launch.args)
        .current_dir(&launch.cwd)
        .env_clear()
        .envs(&launch.env);
    // One pipe for both streams keeps them in order.
    command
        .stdin(stdin(launch.input)?)
        .stdout(writer.try_clone()?)
        .stderr(writer);
    let tree = Tree::spawn(command, &token)?;

    let record = Record {
        id: None,
        token: token.clone(),
        conversation: launch.conversation.clone(),
        command: launch.command,
        cwd: launch.cwd,
        shell: tree.shell().clone(),
        started_at: now(),
        end: None,
        reported: false,
    };
    let locate = move || {
        Ok(log_path(
            &directories.of(&launch.conversation, &launch.log_root)?,
            &token,
        ))
    };
    Ok((
        Arc::new(Job::new(record, Output::new(locate, launch.log_max_bytes))),
        tree,
        pipe,
    ))
}

fn stdin(input: Option<String>) -> io::Result<Stdio> {
    let Some(input) = input else {
        return Ok(Stdio::null());
    };
    let (reader, mut writer) = io::pipe()?;
    // The shell may exit without reading it all.
    job_thread(move || drop(writer.write_all(input.as_bytes())))?;
    Ok(reader.into())
}
