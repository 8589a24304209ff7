//! All the jobs of one host: it starts them, numbers those in the background, and stops them when
//! it goes.

use std::io;
use std::path::Path;
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::directory::JobDirectories;
use super::follow::follow;
use super::job::ShellJob;
use super::launch::{LaunchSpec, job_thread, spawn};
use super::output::JobOutput;
use super::platform::ProcessTree;
use super::record::StopCause;
use super::recovery;
use super::table::JobTable;

/// How long an exiting host waits for its jobs to die.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct JobSupervisor {
    directories: Arc<JobDirectories>,
    /// Every job that may still run, in the foreground too.
    started: Arc<Mutex<Vec<Weak<ShellJob>>>>,
    /// Each start holds a clone until its job is in `started`: the shell is already running before
    /// that.
    starting: Arc<()>,
    background: Mutex<JobTable>,
}

impl JobSupervisor {
    /// Returns once the shell has started, or has failed to.
    pub async fn start(&self, launch: LaunchSpec) -> io::Result<Arc<ShellJob>> {
        let directories = self.directories.clone();
        let started = self.started.clone();
        let starting = self.starting.clone();
        let (reply, spawned) = oneshot::channel();
        job_thread(move || match spawn(launch, directories) {
            Ok((job, tree, pipe)) => {
                track(&started, &job);
                drop(starting);
                if reply.send(Ok(job.clone())).is_err() {
                    job.request_stop(StopCause::Quit, Duration::ZERO);
                }
                follow(&job, tree, Some(pipe));
            }
            Err(error) => {
                let _ = reply.send(Err(error));
            }
        })?;
        spawned.await.map_err(io::Error::other)?
    }

    /// Gives the job an id, a log and a sidecar. From here on its memory holds only `tail_bytes`.
    pub fn move_to_background(&self, job: &Arc<ShellJob>, tail_bytes: usize) {
        job.output.start_log();
        job.output.buffer().keep_only_tail(tail_bytes);
        self.background.lock().insert(job);
    }

    pub fn background_jobs(&self) -> Vec<Arc<ShellJob>> {
        self.background.lock().jobs()
    }

    pub fn directories(&self) -> &JobDirectories {
        &self.directories
    }

    /// Takes over the jobs that earlier hosts left for this conversation or `cwd`, and removes old
    /// directories.
    pub fn recover(
        &self,
        root: &Path,
        conversation: &str,
        cwd: &Path,
        tail_bytes: usize,
    ) -> io::Result<()> {
        for found in recovery::claim(root, conversation, cwd, &self.directories)? {
            let output = JobOutput::recovered(found.log, tail_bytes);
            let job = Arc::new(ShellJob::new(found.record, output));
            self.background.lock().insert(&job);
            if !job.has_ended() {
                track(&self.started, &job);
                job_thread(move || follow(&job, ProcessTree::of(&job.record()), None))?;
            }
        }
        Ok(())
    }

    /// Asks the running jobs of one conversation, or of all, to stop, and returns them.
    pub fn request_quit(&self, grace: Duration, conversation: Option<&str>) -> Vec<Arc<ShellJob>> {
        let mut jobs: Vec<_> = self
            .started
            .lock()
            .iter()
            .filter_map(Weak::upgrade)
            .collect();
        jobs.retain(|job| conversation.is_none_or(|only| job.record().conversation == only));
        for job in &jobs {
            job.request_stop(StopCause::Quit, grace);
        }
        jobs
    }

    /// For a host that is about to exit and cannot await.
    pub fn kill_all(&self) {
        let asked = Instant::now();
        while asked.elapsed() < EXIT_TIMEOUT {
            let all_known = Arc::strong_count(&self.starting) == 1;
            let jobs = self.request_quit(Duration::ZERO, None);
            if all_known && jobs.iter().all(|job| job.has_ended()) {
                return;
            }
            thread::sleep(Duration::from_millis(2));
        }
    }
}

impl Drop for JobSupervisor {
    fn drop(&mut self) {
        self.kill_all();
    }
}

/// Adds a job to those that may still run, and forgets those that have ended.
fn track(started: &Mutex<Vec<Weak<ShellJob>>>, job: &Arc<ShellJob>) {
    let mut started = started.lock();
    started.retain(|job| job.upgrade().is_some_and(|job| !job.has_ended()));
    started.push(Arc::downgrade(job));
}
