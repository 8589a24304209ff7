//! The library's functions. Their doc comments are what users read in `index.d.ts`.

use std::time::Duration;

use napi::bindgen_prelude::{Env, PromiseRaw, Result, Unknown};
use napi_derive::napi;

use super::call::Call;
use super::js;
use crate::api::Capabilities;
use crate::error::{Code, describe};
use crate::source::symbols;
use crate::{api, cache, calls, report, scan, snapshot, source, spill};

/// Finds the lines that match a pattern. `onProgress` is called twice a second, after the first.
#[napi(catch_unwind, ts_return_type = "Promise<Page>")]
pub fn search<'env>(
    env: &'env Env,
    #[napi(ts_arg_type = "SearchOptions")] options: Unknown<'env>,
    #[napi(ts_arg_type = "AbortSignal | undefined | null")] signal: Option<Unknown<'env>>,
    #[napi(ts_arg_type = "((progress: Progress) => void) | undefined | null")] on_progress: Option<
        Unknown<'env>,
    >,
) -> Result<Unknown<'env>> {
    let call = Call::new(env, options, signal)
        .in_process_directory()
        .reporting_to(on_progress);
    call.start(calls::search)
}

/// Gives another page of an earlier search, without searching again.
#[napi(catch_unwind, ts_return_type = "Promise<Page>")]
pub fn cursor<'env>(
    env: &'env Env,
    #[napi(ts_arg_type = "CursorOptions")] options: Unknown<'env>,
    #[napi(ts_arg_type = "AbortSignal | undefined | null")] signal: Option<Unknown<'env>>,
) -> Result<Unknown<'env>> {
    Call::new(env, options, signal).start(calls::cursor)
}

/// Gives the function, method or type around a line or a match, or a file's outline.
#[napi(catch_unwind, ts_return_type = "Promise<InspectResult>")]
pub fn inspect<'env>(
    env: &'env Env,
    #[napi(ts_arg_type = "InspectOptions")] options: Unknown<'env>,
    #[napi(ts_arg_type = "AbortSignal | undefined | null")] signal: Option<Unknown<'env>>,
) -> Result<Unknown<'env>> {
    let call = Call::new(env, options, signal).in_process_directory();
    call.start(calls::inspect)
}

/// Finds files by name.
#[napi(catch_unwind, ts_return_type = "Promise<GlobResult>")]
pub fn glob<'env>(
    env: &'env Env,
    #[napi(ts_arg_type = "GlobOptions")] options: Unknown<'env>,
    #[napi(ts_arg_type = "AbortSignal | undefined | null")] signal: Option<Unknown<'env>>,
) -> Result<Unknown<'env>> {
    let call = Call::new(env, options, signal).in_process_directory();
    call.start(calls::glob)
}

/// Ranks the places that plain words are most likely about.
#[napi(catch_unwind, ts_return_type = "Promise<LocateResult>")]
pub fn locate<'env>(
    env: &'env Env,
    #[napi(ts_arg_type = "LocateOptions")] options: Unknown<'env>,
    #[napi(ts_arg_type = "AbortSignal | undefined | null")] signal: Option<Unknown<'env>>,
) -> Result<Unknown<'env>> {
    let call = Call::new(env, options, signal).in_process_directory();
    call.start(calls::locate)
}

/// Checks and indexes the files below `cwd` ahead of a call whose pattern is not known yet. A call that gives
/// its name as `prepared`, within 5 s, repeats none of the checks, and so may miss a change that was made since.
#[napi(catch_unwind, ts_return_type = "Promise<null>")]
pub fn prepare<'env>(
    env: &'env Env,
    #[napi(ts_arg_type = "PrepareOptions")] options: Unknown<'env>,
    #[napi(ts_arg_type = "AbortSignal | undefined | null")] signal: Option<Unknown<'env>>,
) -> Result<Unknown<'env>> {
    let call = Call::new(env, options, signal).in_process_directory();
    call.start(calls::prepare)
}

/// Reports what this build and this machine can do.
#[napi(catch_unwind, ts_return_type = "Promise<Capabilities>")]
pub fn capabilities(env: &Env) -> Result<Unknown<'_>> {
    Call::without_options(env).start(|_: serde::de::IgnoredAny, _| {
        let (version, target) = (env!("CARGO_PKG_VERSION"), env!("BUILD_TARGET"));
        Ok(Capabilities {
            version,
            target,
            languages: symbols::languages(),
            ctags: symbols::ctags_version(),
        })
    })
}

/// Reports the memory that snapshots and the cache hold.
#[napi(catch_unwind, ts_return_type = "Stats")]
pub fn stats(env: &Env) -> Result<Unknown<'_>> {
    let (snapshots, snapshot_bytes) = snapshot::snapshot_usage();
    js::parse(
        env,
        &report::words::json(&api::Stats {
            snapshots,
            snapshot_bytes,
            cache: cache::stats(),
        }),
    )
}

/// Drops every snapshot and the cache. Old cursors then fail.
#[napi(catch_unwind)]
pub fn clear() {
    let forgotten = (
        snapshot::clear_snapshots(),
        cache::clear(),
        source::clear_outlines(),
    );
    // Freeing hundreds of megabytes would hold the event loop. With no thread to be had, it happens here.
    let _ = std::thread::Builder::new().spawn(move || drop(forgotten));
}

/// Deletes the files that `spill` has written.
#[napi(catch_unwind)]
pub fn remove_spills(env: &Env) -> Result<()> {
    spill::remove_all().map_err(|error| {
        js::to_error(
            env,
            Code::Failed.because(format!(
                "Could not remove the spill files: {}.",
                describe(&error)
            )),
        )
    })
}

/// For tests: shortens the time for which a file must be unchanged before the cache trusts it.
#[napi(namespace = "internal")]
pub fn set_settle_time(milliseconds: u32) {
    cache::freshness::set_settle_time(milliseconds.into());
}

/// For tests: sets the time from the end of a call to the start of indexing.
#[napi(namespace = "internal")]
pub fn set_index_delay(milliseconds: u32) {
    scan::set_index_delay(Duration::from_millis(milliseconds.into()));
}

/// For tests: resolves when what finished calls have read is indexed, unless another call is running.
#[napi(namespace = "internal", ts_return_type = "Promise<void>")]
pub fn indexed(env: &Env) -> Result<PromiseRaw<'_, ()>> {
    env.spawn_future(async {
        let waited = tokio::task::spawn_blocking(scan::wait_until_indexed).await;
        waited.map_err(|error| napi::Error::from_reason(error.to_string()))
    })
}
