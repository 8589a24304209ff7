//! Working through the cache's backlog between calls, on one thread of low priority.
//!
//! The thread exists only while there is a backlog. Node does not know of it, so it keeps no process alive.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::index::index;
use crate::cache::Backlog;
use crate::platform;

static RUNNING_CALLS: AtomicUsize = AtomicUsize::new(0);
static INDEXER: Mutex<Indexer> = Mutex::new(Indexer {
    // Long enough for a script to exit, or to make its next call.
    delay: Duration::from_millis(25),
    last_call_ended: None,
    has_thread: false,
});
static CHANGED: Condvar = Condvar::new();

struct Indexer {
    /// From a call's end to the start of a pass.
    delay: Duration,
    /// `None` if a pass has begun since.
    last_call_ended: Option<Instant>,
    has_thread: bool,
}

/// Holds off indexing for as long as it lives.
pub struct RunningCall(());

impl RunningCall {
    pub fn begin() -> Self {
        RUNNING_CALLS.fetch_add(1, Relaxed);
        Self(())
    }
}

impl Drop for RunningCall {
    fn drop(&mut self) {
        let mut indexer = INDEXER.lock();
        RUNNING_CALLS.fetch_sub(1, Relaxed);
        indexer.last_call_ended = Some(Instant::now());
        if !indexer.has_thread && Backlog::exists() {
            // With no thread to be had, the next call tries again.
            let thread = std::thread::Builder::new().name("signal-grep-index".to_owned());
            indexer.has_thread = thread.spawn(run).is_ok();
        }
    }
}

fn run() {
    platform::lower_thread_priority();
    let mut indexer = INDEXER.lock();
    while let Some(ended) = indexer.last_call_ended {
        let due = ended + indexer.delay;
        if Instant::now() < due {
            CHANGED.wait_until(&mut indexer, due);
        } else {
            indexer.last_call_ended = None;
            // A panic costs only this pass.
            let _ = MutexGuard::unlocked(&mut indexer, || std::panic::catch_unwind(pass));
        }
    }
    indexer.has_thread = false;
    CHANGED.notify_all();
}

/// A call ends the pass instead of pausing it, so that nothing is held open or kept alive meanwhile.
fn pass() {
    if Backlog::exists() {
        let backlog = Backlog::of_current_cache();
        let must_stop = || RUNNING_CALLS.load(Relaxed) > 0 || backlog.is_abandoned();
        backlog.work_through(must_stop, |waiting| index(waiting, must_stop));
    }
}

/// For tests.
pub fn set_index_delay(delay: Duration) {
    INDEXER.lock().delay = delay;
    CHANGED.notify_all();
}

/// For tests and benchmarks. Blocks until the backlog is done, or has been left for a running call's end.
pub fn wait_until_indexed() {
    CHANGED.wait_while(&mut INDEXER.lock(), |indexer| indexer.has_thread);
}
