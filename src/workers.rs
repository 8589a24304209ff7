//! Threads for parallel work. A call borrows a pool of its own, so that it neither queues behind a long
//! search nor shares a worker that is stuck in the kernel.

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Code, Result};

/// More threads than this only contend for the kernel's locks.
const MAX_THREADS: usize = 12;

static IDLE: Mutex<Vec<ThreadPool>> = Mutex::new(Vec::new());

pub fn run<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let idle = IDLE.lock().pop();
    let pool = idle.map_or_else(start, Ok)?;
    let result = pool.install(work);
    IDLE.lock().push(pool);
    result
}

fn start() -> Result<ThreadPool> {
    ThreadPoolBuilder::new()
        .num_threads(std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS)))
        .stack_size(8 << 20)
        .thread_name(|_| "signal-grep".to_owned())
        .build()
        .map_err(|error| Code::Failed.because(format!("Could not start worker threads: {error}. Retry.")))
}
