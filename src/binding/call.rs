//! One asynchronous call, from JavaScript's arguments to its promise. Even a malformed argument gives
//! a rejection with a code, never a throw.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use napi::Status;
use napi::bindgen_prelude::{Env, FromNapiValue, Function, JsValue, Unknown};
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::js;
use super::supervise::{OnProgress, Timed, supervise};
use crate::api::Progress;
use crate::control::Control;
use crate::error::{Code, Error, Result};
use crate::report::words;
use crate::scan::RunningCall;

const MAX_OPTIONS_BYTES: usize = 1 << 20;

pub struct Call<'env> {
    env: &'env Env,
    options: Result<Map<String, Value>>,
    signal: Option<Unknown<'env>>,
    on_progress: Option<Unknown<'env>>,
}

impl<'env> Call<'env> {
    pub fn new(env: &'env Env, options: Unknown, signal: Option<Unknown<'env>>) -> Self {
        Self {
            env,
            options: read_options(env, options),
            signal,
            on_progress: None,
        }
    }

    pub fn without_options(env: &'env Env) -> Self {
        Self {
            env,
            options: Ok(Map::new()),
            signal: None,
            on_progress: None,
        }
    }

    /// Fixes the default `cwd` now, as the program may change directory before the work starts.
    pub fn in_process_directory(mut self) -> Self {
        if let Ok(options) = &mut self.options
            && !options.contains_key("cwd")
            && let Some(directory) = std::env::current_dir()
                .ok()
                .and_then(|path| path.into_os_string().into_string().ok())
        {
            options.insert("cwd".to_owned(), directory.into());
        }
        self
    }

    pub fn reporting_to(self, on_progress: Option<Unknown<'env>>) -> Self {
        Self {
            on_progress,
            ..self
        }
    }

    pub fn start<Options: DeserializeOwned + Timed + Send + 'static, Reply: Serialize + 'static>(
        self,
        work: fn(Options, &Control) -> Result<Reply>,
    ) -> napi::Result<Unknown<'env>> {
        let (env, control) = (self.env, Arc::<Control>::default());
        stop_at_exit(env, &control)?;
        let stop_listening = self.signal.and_then(|signal| {
            let listening = js::listen_for_abort(env, signal, &control);
            listening
                .map_err(|_| control.fail(invalid("The second argument must be an AbortSignal.")))
                .ok()
        });
        let on_progress = self.on_progress.and_then(|callback| {
            progress_reporter(callback)
                .map_err(|_| control.fail(invalid("onProgress must be a function.")))
                .ok()
        });
        let options = self.options;
        let outcome = async move {
            let options: Options =
                serde_path_to_error::deserialize(Value::Object(options?)).map_err(bad_option)?;
            let limits = options.limits()?;
            let work = move |control: &Control| {
                let _running = RunningCall::begin();
                Ok(words::json(&work(options, control)?))
            };
            supervise(work, control, limits, on_progress).await
        };
        let promise = env.spawn_future_with_callback(
            async { Ok(outcome.await) },
            |env, outcome| match outcome {
                Ok(json) => js::parse(env, &json),
                Err(error) => Err(js::to_error(env, error)),
            },
        )?;
        let promise = promise.to_unknown();
        stop_listening.map_or(Ok(promise), |stop| js::finally(promise, stop))
    }
}

/// Stops the call if its JavaScript thread exits first, as a terminated worker does.
fn stop_at_exit(env: &Env, control: &Arc<Control>) -> napi::Result<()> {
    thread_local! {
        static RUNNING: RefCell<Option<Vec<Weak<Control>>>> = const { RefCell::new(None) };
    }
    RUNNING.with_borrow_mut(|running| {
        if running.is_none() {
            env.add_env_cleanup_hook((), |()| {
                for control in RUNNING.take().iter().flatten().filter_map(Weak::upgrade) {
                    control.fail(Code::Aborted.because("The caller has gone."));
                }
            })?;
        }
        let running = running.get_or_insert_default();
        running.retain(|control| control.strong_count() > 0);
        running.push(Arc::downgrade(control));
        Ok(())
    })
}

fn read_options(env: &Env, options: Unknown) -> Result<Map<String, Value>> {
    let json = js::stringify(env, options)
        .map_err(|_| invalid("The options must be plain JSON data, with no BigInt or cycle."))?;
    if json.len() > MAX_OPTIONS_BYTES {
        return Err(invalid(
            "The options are over 1 MiB. Send a shorter pattern, or fewer paths and globs.",
        ));
    }
    if !json.starts_with('{') {
        return Err(invalid("The first argument must be an object of options."));
    }
    let mut options: Map<_, _> = serde_json::from_str(&json)
        .map_err(|_| invalid("An option has half of a surrogate pair, or is nested too deeply."))?;
    options.retain(|_, value: &mut Value| !value.is_null());
    Ok(options)
}

fn progress_reporter(callback: Unknown) -> napi::Result<OnProgress> {
    type Reporter = ThreadsafeFunction<Progress, Unknown<'static>, Progress, Status, false, true>;
    let reporter: Reporter = Function::<Progress, Unknown>::from_unknown(callback)?
        .build_threadsafe_function()
        .weak()
        .build()?;
    Ok(Box::new(move |progress| {
        _ = reporter.call(progress, ThreadsafeFunctionCallMode::NonBlocking)
    }))
}

fn bad_option(error: serde_path_to_error::Error<serde_json::Error>) -> Error {
    let cause = error
        .inner()
        .to_string()
        .replace("f64", "a number")
        .replace("a sequence", "an array");
    let name = error
        .path()
        .iter()
        .next()
        .map(|_| format!(" {}", error.path()))
        .unwrap_or_default();
    invalid(&words::shortened(
        &format!("Invalid option{name}: {cause}."),
        700,
    ))
}

fn invalid(message: &str) -> Error {
    Code::InvalidRequest.because(message)
}
