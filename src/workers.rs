//! Threads for parallel work. A call borrows a pool of its own, so that it neither queues behind a long
//! search nor shares a worker that is stuck in the kernel.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::oneshot;

use crate::error::{Code, Error, Result};

/// More threads than this only contend for the kernel's locks.
const MAX_THREADS: usize = 12;
/// Enough to keep a disk busy while most of them wait for it.
const WIDE_THREADS: usize = 24;

static IDLE: Mutex<Vec<ThreadPool>> = Mutex::new(Vec::new());

/// Runs `work` on a pool, which its parallel parts then share. A panic becomes an error.
pub async fn run<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let idle = IDLE.lock().pop();
    let pool = idle.map_or_else(start, Ok)?;
    let (sender, receiver) = oneshot::channel();
    pool.spawn(|| _ = sender.send(catch_unwind(AssertUnwindSafe(work))));
    let outcome = receiver
        .await
        .unwrap_or_else(|lost| Err(Box::new(lost.to_string())));
    IDLE.lock().push(pool);
    outcome.map_err(internal_error)?
}

/// Runs `work`, whose parallel parts mostly wait for the disk, on a pool with many threads. The pool ends
/// with it. If another call has one, or threads cannot be had, it runs on the current pool.
pub fn on_wide_pool(work: impl FnOnce() + Send) {
    static IN_USE: Mutex<()> = Mutex::new(());
    let turn = IN_USE.try_lock();
    match turn.as_ref().and_then(|_| with_threads(WIDE_THREADS).ok()) {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

fn start() -> Result<ThreadPool> {
    with_threads(
        std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS)),
    )
}

fn with_threads(count: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new()
        .num_threads(count)
        .stack_size(8 << 20)
        .thread_name(|_| "signal-grep".to_owned())
        // Without a handler, a panic in a detached task would abort the host.
        .panic_handler(drop)
        .build()
        .map_err(|error| {
            Code::Failed.because(format!("Could not start worker threads: {error}. Retry."))
        })
}

fn internal_error(panic: Box<dyn Any + Send>) -> Error {
    let cause = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref().copied());
    let cause = cause.unwrap_or("unknown cause");
    Code::Failed.because(format!(
        "Signal Grep hit an internal error; please report it: {cause}"
    ))
}
