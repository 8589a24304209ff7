//! The loop that follows one job: it copies output, watches the shell and the clock, and stops the
//! tree.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::job::ShellJob;
use super::platform::{OutputPipe, ProcessTree, ShellExit, StopSignal};
use super::record::{JobEnd, JobRecord, StopCause, now};

/// How often the shell and requests to stop are checked while a job prints nothing.
const POLL_INTERVAL: Duration = Duration::from_millis(25);
/// Once the shell has exited, a pipe that stays open is given up after this much silence...
const DRAIN_SILENCE: Duration = Duration::from_millis(500);
/// ...or after this long in any case.
const DRAIN_LIMIT: Duration = Duration::from_secs(5);
/// A process can outlast KILL: it may be another user's, or stuck in the kernel.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);

/// Blocks until the job has ended. A job recovered after a crash has no `pipe`.
pub fn follow(
    job: &ShellJob,
    tree: ProcessTree,
    pipe: Option<OutputPipe>,
    timeout: Option<Duration>,
) {
    let started = Instant::now();
    let mut follower = JobFollower {
        job,
        tree,
        pipe,
        deadline: timeout.map(|timeout| started + timeout),
        last_output: started,
        exited: None,
        pause: Duration::from_micros(20),
    };
    let end = catch_unwind(AssertUnwindSafe(|| follower.run())).unwrap_or_default();
    drop(follower);
    job.finish(JobEnd { at: now(), ..end });
}

/// Blocks until no process of an ended job is left. False if some may be.
pub fn stop_leftovers(record: &JobRecord, grace: Duration) -> bool {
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
            return true;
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
    pipe: Option<OutputPipe>,
    deadline: Option<Instant>,
    last_output: Instant,
    exited: Option<Instant>,
    /// The next sleep while waiting for a shell that has closed its output.
    pause: Duration,
}

impl JobFollower<'_> {
    fn run(&mut self) -> JobEnd {
        loop {
            // Looked at before reading, so that all that the shell itself printed is read after it.
            let exit = self.tree.shell_exit();
            if let Some(exit) = exit {
                self.exited.get_or_insert_with(Instant::now);
                if self.pipe.is_none() {
                    return end_of(exit);
                }
            }
            let got_output = self.wait_for_output();
            if let (Some(exit), Some(exited)) = (exit, self.exited) {
                let silent = self.last_output.max(exited).elapsed() >= DRAIN_SILENCE;
                // A timeout is not held against a command that finished and left only a silent
                // daemon.
                let out_of_time = self.last_output <= exited + POLL_INTERVAL && self.is_overdue();
                if !got_output && (silent || out_of_time) {
                    return end_of(exit);
                }
                if exited.elapsed() >= DRAIN_LIMIT {
                    return JobEnd {
                        output_cut: true,
                        ..end_of(exit)
                    };
                }
            }
            if self.is_overdue() {
                self.job.request_stop(StopCause::Timeout, Duration::ZERO);
            }
            if let Some(request) = self.job.stop_request() {
                return JobEnd {
                    stopped_by: Some(request.reason),
                    ..self.stop(request.kill_at)
                };
            }
        }
    }

    fn is_overdue(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Waits for at most `POLL_INTERVAL`. True if output came.
    fn wait_for_output(&mut self) -> bool {
        let had_pipe = self.pipe.is_some();
        let got_output = copy_output(&mut self.pipe, self.job, POLL_INTERVAL);
        if got_output {
            self.last_output = Instant::now();
        } else if !had_pipe {
            // The exit usually follows the end of output within microseconds.
            sleep(self.pause);
            self.pause = POLL_INTERVAL.min(self.pause * 2);
        }
        got_output
    }

    fn stop(&mut self, kill_at: Instant) -> JobEnd {
        let Self {
            job, tree, pipe, ..
        } = self;
        let shell_exited_at = self
            .exited
            .map(|exited| now() - exited.elapsed().as_millis() as u64);
        let kill_at = || {
            job.stop_request()
                .map_or(kill_at, |request| request.kill_at)
        };
        // Output is still read, or a process that prints as it cleans up would block.
        let emptied = stop(tree, kill_at, || {
            let until = Instant::now() + POLL_INTERVAL;
            while Instant::now() < until && copy_output(pipe, job, POLL_INTERVAL) {}
            sleep(until.saturating_duration_since(Instant::now()));
        });
        let until = Instant::now() + DRAIN_SILENCE;
        while copy_output(pipe, job, Duration::ZERO) && Instant::now() < until {}
        JobEnd {
            shell_exited_at,
            survivors: !emptied,
            ..end_of(tree.shell_exit().unwrap_or_default())
        }
    }
}

/// Moves one read's worth of output to the job, and closes `pipe` at its end. True if there was
/// any.
fn copy_output(pipe: &mut Option<OutputPipe>, job: &ShellJob, wait: Duration) -> bool {
    match pipe.as_mut().and_then(|pipe| pipe.read(wait)) {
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
        exit_code: exit.code,
        signal: exit.signal,
        ..JobEnd::default()
    }
}
