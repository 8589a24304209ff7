//! The loop that follows one job: it copies output, watches the processes and the clock, and acts
//! on a request to stop.
//!
//! A job runs until its shell has exited, its output has ended and no process of it is left. What
//! outlives the shell, such as `server &`, is called its leftovers.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::job::{ShellJob, StopRequest};
use super::platform::{OutputPipe, ProcessTree, StopSignal};
use super::record::{JobEnd, JobRecord, Leftovers, ShellExit, StopCause, now};

/// How often the processes and requests to stop are checked while a job prints nothing.
const POLL_INTERVAL: Duration = Duration::from_millis(25);
/// A helper such as `>(tee log)` ends just after its shell. So a process counts as a leftover only
/// once the output has been silent for this long, which is how long Pi's own `bash` waits...
const DRAIN_SILENCE: Duration = Duration::from_millis(100);
/// ...or after this long in any case.
const DRAIN_LIMIT: Duration = Duration::from_millis(500);
/// A background command that succeeds within this time did nothing but start its leftovers.
const LAUNCH_MS: u64 = 1000;
/// A process can outlast KILL: it may be another user's, or stuck in the kernel.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);

/// Blocks until the job has ended. A job recovered from another host has no `pipe`.
pub fn follow(job: &ShellJob, tree: ProcessTree, pipe: Option<OutputPipe>) {
    let record = job.record();
    let ms_left = record.timeout_at.map(|at| at.saturating_sub(now()));
    let mut follower = JobFollower {
        job,
        tree,
        pipe,
        deadline: ms_left.and_then(|ms| Instant::now().checked_add(Duration::from_millis(ms))),
        foreground: record.foreground,
        leftovers: record.leftovers,
        last_output: Instant::now(),
        pause: Duration::from_micros(20),
    };
    let end = catch_unwind(AssertUnwindSafe(|| follower.run())).unwrap_or_default();
    let shell_exited_at = follower.leftovers.map(|leftovers| leftovers.since);
    drop(follower);
    job.finish(JobEnd {
        at: now(),
        shell_exited_at,
        ..end
    });
}

/// Blocks until no process of an ended job is left. False if some may be.
pub fn stop_survivors(record: &JobRecord, grace: Duration) -> bool {
    let kill_at = Instant::now() + grace;
    stop(
        &mut ProcessTree::of(record),
        || kill_at,
        || sleep(POLL_INTERVAL),
    )
}

/// TERM, then KILL from `kill_at` on, until the tree is empty. False if it never was.
fn stop(
    tree: &mut ProcessTree,
    kill_at: impl Fn() -> Instant,
    mut pass_time: impl FnMut(),
) -> bool {
    let mut is_first_round = true;
    loop {
        let overdue = Instant::now().checked_duration_since(kill_at());
        // TERM is sent only once: a second would interrupt the clean-up that the first began.
        let signal = match overdue {
            Some(_) => StopSignal::Kill,
            None if is_first_round => StopSignal::Terminate,
            None => StopSignal::Probe,
        };
        let any_left = tree.signal(signal);
        if !any_left {
            return !tree.has_lost_processes();
        }
        if overdue.is_some_and(|overdue| overdue > KILL_TIMEOUT) {
            return false;
        }
        is_first_round = false;
        pass_time();
    }
}

struct JobFollower<'a> {
    job: &'a ShellJob,
    tree: ProcessTree,
    /// `None` once the output has ended.
    pipe: Option<OutputPipe>,
    deadline: Option<Instant>,
    foreground: bool,
    leftovers: Option<Leftovers>,
    last_output: Instant,
    /// The next sleep while there is no pipe to wait on.
    pause: Duration,
}

impl JobFollower<'_> {
    fn run(&mut self) -> JobEnd {
        let exit = loop {
            if let Some(exit) = self.shell_exit() {
                break exit;
            }
            if let Some(request) = self.stop_request() {
                return self.stop(request);
            }
            self.wait_for_output();
        };
        if self.foreground {
            // The timeout was for a command that has now finished, not for a server that it
            // started.
            self.deadline = None;
        }
        let exited = Instant::now();
        while self.pipe.is_some() || self.tree.has_processes() {
            match self.stop_request() {
                Some(request) if request.reason == StopCause::Quit && self.foreground => {
                    self.record_leftovers(exit, exited);
                    return self.hang_up(exit);
                }
                Some(request) => return self.stop(request),
                None => {}
            }
            self.wait_for_output();
            let silence = self.last_output.max(exited).elapsed();
            if silence >= DRAIN_SILENCE || exited.elapsed() >= DRAIN_LIMIT {
                self.record_leftovers(exit, exited);
            }
        }
        JobEnd {
            survivors: self.tree.has_lost_processes(),
            ..end_of(exit)
        }
    }

    /// `None` while the shell runs. For a recovered job, only the record has the status.
    fn shell_exit(&mut self) -> Option<ShellExit> {
        match self.leftovers {
            Some(leftovers) => Some(leftovers.shell_exit),
            None => self.tree.shell_exit(),
        }
    }

    /// This shows that a process is left, even one that the tree cannot find.
    fn pipe_has_writer(&self) -> bool {
        self.pipe.as_ref().is_some_and(OutputPipe::has_writer)
    }

    fn has_processes(&mut self) -> bool {
        self.pipe_has_writer() || self.tree.has_processes()
    }

    fn stop_request(&self) -> Option<StopRequest> {
        if self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
        {
            self.job.request_stop(StopCause::Timeout, Duration::ZERO);
        }
        self.job.stop_request()
    }

    /// Waits for at most `POLL_INTERVAL`.
    fn wait_for_output(&mut self) {
        if self.pipe.is_none() {
            // An exit usually follows the end of output within microseconds.
            sleep(self.pause);
            self.pause = POLL_INTERVAL.min(self.pause * 2);
        } else if copy_output(&mut self.pipe, self.job) {
            self.last_output = Instant::now();
        }
    }

    /// Makes it known, once, that the command is over and the job is not.
    fn record_leftovers(&mut self, shell_exit: ShellExit, exited: Instant) {
        if self.leftovers.is_some() || !self.has_processes() {
            return;
        }
        let since = now().saturating_sub(exited.elapsed().as_millis() as u64);
        let was_quick = since.saturating_sub(self.job.record().started_at) < LAUNCH_MS;
        // Then the leftovers are the work that was asked for, and only their end is news.
        let only_launched = !self.foreground && was_quick && shell_exit.exit_code == Some(0);
        let leftovers = Leftovers {
            since,
            shell_exit,
            daemons: !only_launched && !self.pipe_has_writer() && self.tree.has_only_daemons(),
            reported: only_launched,
        };
        self.leftovers = Some(leftovers);
        self.job.update(|record| record.leftovers = Some(leftovers));
    }

    fn stop(&mut self, request: StopRequest) -> JobEnd {
        let Self {
            job, tree, pipe, ..
        } = self;
        // A later request may bring the deadline forward.
        let kill_at = || job.stop_request().unwrap_or(request).kill_at;
        // Output is still read, or a process that prints as it cleans up would block.
        let emptied = stop(tree, kill_at, || {
            let until = Instant::now() + POLL_INTERVAL;
            while Instant::now() < until && copy_output(pipe, job) {}
            sleep(until.saturating_duration_since(Instant::now()));
        });
        self.drain();
        JobEnd {
            stopped_by: Some(request.reason),
            survivors: !emptied || self.pipe_has_writer(),
            ..end_of(self.shell_exit().unwrap_or_default())
        }
    }

    /// Nobody asked for a foreground command's leftovers to be supervised, and they may be a build
    /// daemon or the user's editor. So a host that quits acts as a terminal that closes: if they
    /// still print to it they get HUP, and whatever survives that is left running.
    fn hang_up(&mut self, exit: ShellExit) -> JobEnd {
        if self.pipe_has_writer() {
            self.tree.hang_up();
        }
        self.drain();
        let left_running = self.has_processes();
        if let Some(pipe) = self.pipe.take() {
            pipe.discard_rest();
        }
        JobEnd {
            stopped_by: Some(StopCause::Quit),
            left_running,
            ..end_of(exit)
        }
    }

    /// Reads the output to its end, for at most `DRAIN_LIMIT`.
    fn drain(&mut self) {
        let started = Instant::now();
        while self.pipe.is_some() && started.elapsed() < DRAIN_LIMIT {
            self.wait_for_output();
        }
    }
}

/// Moves one read's worth of output to the job, and closes `pipe` at its end. True if there was
/// any.
fn copy_output(pipe: &mut Option<OutputPipe>, job: &ShellJob) -> bool {
    match pipe.as_mut().and_then(|pipe| pipe.read(POLL_INTERVAL)) {
        Some([]) => false,
        Some(bytes) => {
            job.output.append(bytes);
            true
        }
        None => {
            *pipe = None;
            false
        }
    }
}

fn end_of(exit: ShellExit) -> JobEnd {
    JobEnd {
        exit_code: exit.exit_code,
        signal: exit.signal,
        ..JobEnd::default()
    }
}
