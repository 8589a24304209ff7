//! The loop that follows one job: it copies output, watches the shell and the clock, and stops the tree.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::job::Job;
use super::platform::{Exit, Pipe, Signal, Tree};
use super::record::{End, Record, StopReason, now};

/// How long a silent job goes between looks at its shell and at requests to stop.
const TICK: Duration = Duration::from_millis(25);
/// Once the shell has exited, a pipe that stays open is given up after this much silence...
const DRAIN_SILENCE: Duration = Duration::from_millis(500);
/// ...or after this long in any case.
const DRAIN_LIMIT: Duration = Duration::from_secs(5);
/// A process can outlast KILL: it may be another user's, or stuck in the kernel.
const KILL_PATIENCE: Duration = Duration::from_secs(5);

/// Blocks until the job has ended. A job recovered after a crash has no `pipe`.
pub fn follow(job: &Job, tree: Tree, pipe: Option<Pipe>, timeout: Option<Duration>) {
    let started = Instant::now();
    let mut follower = Follower {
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
    job.finish(End { at: now(), ..end });
}

/// Blocks until no process of an ended job is left. False if some may be.
pub fn stop_leftovers(record: &Record, grace: Duration) -> bool {
    let kill_at = Instant::now() + grace;
    stop(&mut Tree::of(record), || kill_at, || sleep(TICK))
}

/// TERM, then KILL from `kill_at` on, until the tree is empty. False if it never was.
fn stop(tree: &mut Tree, kill_at: impl Fn() -> Instant, mut pass_time: impl FnMut()) -> bool {
    let mut gentle = Signal::Terminate;
    loop {
        let overdue = Instant::now().checked_duration_since(kill_at());
        if !tree.signal(if overdue.is_some() {
            Signal::Kill
        } else {
            gentle
        }) {
            return true;
        }
        if overdue.is_some_and(|overdue| overdue > KILL_PATIENCE) {
            return false;
        }
        // Only one TERM: a second would interrupt the clean-up that the first began.
        gentle = Signal::Probe;
        pass_time();
    }
}

struct Follower<'a> {
    job: &'a Job,
    tree: Tree,
    pipe: Option<Pipe>,
    deadline: Option<Instant>,
    last_output: Instant,
    exited: Option<Instant>,
    /// The next sleep while waiting for a shell that has closed its output.
    pause: Duration,
}

impl Follower<'_> {
    fn run(&mut self) -> End {
        loop {
            // Looked at before reading, so that all that the shell itself printed is read after it.
            let exit = self.tree.shell_exit();
            if let Some(exit) = exit {
                self.exited.get_or_insert_with(Instant::now);
                if self.pipe.is_none() {
                    return ending(exit);
                }
            }
            let flowing = self.wait_for_output();
            if let (Some(exit), Some(exited)) = (exit, self.exited) {
                let silent = self.last_output.max(exited).elapsed() >= DRAIN_SILENCE;
                // A timeout is not held against a command that finished and left only a silent daemon.
                let out_of_time = self.last_output <= exited + TICK && self.is_overdue();
                if !flowing && (silent || out_of_time) {
                    return ending(exit);
                }
                if exited.elapsed() >= DRAIN_LIMIT {
                    return End {
                        output_cut: true,
                        ..ending(exit)
                    };
                }
            }
            if self.is_overdue() {
                self.job.request_stop(StopReason::Timeout, Duration::ZERO);
            }
            if let Some(request) = self.job.stop_request() {
                return End {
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

    /// Waits for at most a tick. True if output came.
    fn wait_for_output(&mut self) -> bool {
        let had_pipe = self.pipe.is_some();
        let flowing = copy_output(&mut self.pipe, self.job, TICK);
        if flowing {
            self.last_output = Instant::now();
        } else if !had_pipe {
            // The exit usually follows the end of output within microseconds.
            sleep(self.pause);
            self.pause = TICK.min(self.pause * 2);
        }
        flowing
    }

    fn stop(&mut self, kill_at: Instant) -> End {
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
            let until = Instant::now() + TICK;
            while Instant::now() < until && copy_output(pipe, job, TICK) {}
            sleep(until.saturating_duration_since(Instant::now()));
        });
        let until = Instant::now() + DRAIN_SILENCE;
        while copy_output(pipe, job, Duration::ZERO) && Instant::now() < until {}
        End {
            shell_exited_at,
            survivors: !emptied,
            ..ending(tree.shell_exit().unwrap_or_default())
        }
    }
}

/// Moves one read's worth of output to the job, and closes `pipe` at its end. True if there was any.
fn copy_output(pipe: &mut Option<Pipe>, job: &Job, wait: Duration) -> bool {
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

fn ending(exit: Exit) -> End {
    End {
        exit_code: exit.code,
        signal: exit.signal,
        ..End::default()
    }
}
