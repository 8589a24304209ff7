//! Running a call's work off the event loop: its turn, its deadline and its progress.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde::de::IgnoredAny;
use tokio::sync::Semaphore;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep, timeout};

use crate::api::{
    CursorOptions, GlobOptions, InspectOptions, LocateOptions, PrepareOptions, Progress,
    SearchOptions,
};
use crate::control::Control;
use crate::error::{Code, Error, Result};
use crate::request::numbers::whole_or;
use crate::workers;

/// Bounds the threads, descriptors and buffers in use, however many calls are made at once.
static TURNS: Semaphore = Semaphore::const_new(6);

pub type OnProgress = Box<dyn Fn(Progress) + Send + Sync>;

pub struct TimeLimits {
    timeout: Duration,
    grace: Duration,
}

/// Options that may set a call's time limits.
pub trait Timed {
    /// `timeoutMs` and `graceMs`.
    fn milliseconds(&self) -> [Option<f64>; 2] {
        [None, None]
    }

    fn limits(&self) -> Result<TimeLimits> {
        let duration =
            |milliseconds: usize| Duration::from_millis(milliseconds.min(u32::MAX as usize) as u64);
        let [timeout, grace] = self.milliseconds();
        Ok(TimeLimits {
            timeout: duration(whole_or("timeoutMs", timeout, 1, 30_000)?),
            grace: duration(whole_or("graceMs", grace, 0, 3000)?),
        })
    }
}

macro_rules! timed {
    ($($options:ty),*) => {$(
        impl Timed for $options {
            fn milliseconds(&self) -> [Option<f64>; 2] {
                [self.timeout_ms, self.grace_ms]
            }
        }
    )*};
}

timed!(SearchOptions, InspectOptions, GlobOptions, LocateOptions);
impl Timed for CursorOptions {}
impl Timed for PrepareOptions {}
impl Timed for IgnoredAny {}

pub async fn supervise(
    work: impl FnOnce(&Control) -> Result<String> + Send + 'static,
    control: Arc<Control>,
    limits: TimeLimits,
    on_progress: Option<OnProgress>,
) -> Result<String> {
    let mut stopped = std::pin::pin!(until_stopped(&control, limits.timeout, on_progress));
    let _turn = tokio::select! {
        biased;
        reason = &mut stopped => return Err(reason),
        turn = TURNS.acquire() => turn,
    };
    let shared = control.clone();
    let mut worker = std::pin::pin!(workers::run(move || work(&shared)));
    let finished = tokio::select! {
        biased;
        reason = stopped => {
            // Waiting lets the caller know that the work has stopped. One stuck in the kernel is left behind.
            let _ = timeout(limits.grace, worker).await;
            return Err(reason);
        }
        finished = &mut worker => finished,
    };
    control.check()?;
    finished
}

async fn until_stopped(
    control: &Control,
    limit: Duration,
    on_progress: Option<OnProgress>,
) -> Error {
    let report = async {
        let Some(on_progress) = on_progress else {
            return std::future::pending().await;
        };
        let mut ticks = interval_at(
            Instant::now() + Duration::from_secs(1),
            Duration::from_millis(500),
        );
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        loop {
            ticks.tick().await;
            on_progress(Progress {
                files_searched: control.files_searched.load(Relaxed) as f64,
                matches: control.matches.load(Relaxed) as f64,
            });
        }
    };
    tokio::select! {
        biased;
        reason = control.failed() => return reason,
        () = sleep(limit) => {}
        () = report => {}
    }
    control.fail(Code::Aborted.because(format!(
        "Timed out after {} ms. Narrow the search with path, glob or type.",
        limit.as_millis()
    )));
    control.failed().await
}
