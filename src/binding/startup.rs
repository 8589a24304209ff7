//! What happens when the addon is loaded.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use napi::bindgen_prelude::{Env, Object, Result, create_custom_tokio_runtime};
use napi_derive::{module_init, napi};
use tokio::runtime::Builder;

use super::js;
use crate::error::Code;

static LACKS_THREADS: AtomicBool = AtomicBool::new(false);

#[module_init]
fn initialize() {
    // A panic becomes a rejected promise. Printing it too would write over the host's terminal.
    #[cfg(not(test))]
    std::panic::set_hook(Box::new(|_| {}));
    // The runtime only keeps time, so it needs no thread for each core. Tokio panics if it gets none.
    let threaded = std::panic::catch_unwind(|| {
        Builder::new_multi_thread()
            .worker_threads(1)
            .enable_time()
            .build()
    });
    if let Ok(Ok(runtime)) = threaded {
        create_custom_tokio_runtime(runtime);
    } else if let Ok(idle) = Builder::new_current_thread().build() {
        // Left without a runtime, napi would start its own, and abort the host when that failed too.
        create_custom_tokio_runtime(idle);
        LACKS_THREADS.store(true, Relaxed);
    }
}

#[napi(module_exports)]
pub fn check_threads(env: Env, _exports: Object) -> Result<()> {
    if LACKS_THREADS.load(Relaxed) {
        let message =
            "Signal Grep could not start a thread. Raise `ulimit -u`, or end some processes.";
        return Err(js::to_error(&env, Code::Failed.because(message)));
    }
    Ok(())
}
