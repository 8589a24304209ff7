//! The few things that the binding does with JavaScript values.

use std::sync::Arc;

use napi::bindgen_prelude::{
    Env, FnArgs, Function, JsObjectValue, JsValue, JsValuesTupleIntoVec, Object, Result,
    ToNapiValue, Unknown,
};

use crate::control::Control;
use crate::error::{Code, Error};

fn method<'env, Arguments: JsValuesTupleIntoVec>(
    target: Unknown<'env>,
    name: &str,
    arguments: Arguments,
) -> Result<Unknown<'env>> {
    let function: Function<Arguments, Unknown> =
        target.coerce_to_object()?.get_named_property(name)?;
    function.apply(target, arguments)
}

/// One string crosses the boundary several times faster than many small objects.
pub fn parse<'env>(env: &'env Env, json: &str) -> Result<Unknown<'env>> {
    method(env.get_global()?.get_named_property("JSON")?, "parse", json)
}

pub fn stringify(env: &Env, value: Unknown) -> Result<String> {
    let json: Object = env.get_global()?.get_named_property("JSON")?;
    // Unlike `apply`, `call` catches what the function throws.
    let text = json
        .get_named_property::<Function<Unknown, Unknown>>("stringify")?
        .call(value)?;
    text.coerce_to_string()?.into_utf8()?.into_owned()
}

pub fn to_error(env: &Env, error: Error) -> napi::Error {
    let with_code = || {
        let mut object: Object = env.create_error(napi::Error::from_reason(error.message))?;
        object.set_named_property("code", error.code.name())?;
        Ok(napi::Error::from(object.to_unknown()))
    };
    with_code().unwrap_or_else(|failure| failure)
}

/// Fails `control` when `signal` aborts. Returns a function that stops listening.
pub fn listen_for_abort<'env>(
    env: &'env Env,
    signal: Unknown<'env>,
    control: &Arc<Control>,
) -> Result<Unknown<'env>> {
    let abort = {
        let control = control.clone();
        move || control.fail(Code::Aborted.because("The call was cancelled."))
    };
    if signal.coerce_to_object()?.get_named_property("aborted")? {
        abort();
    }
    let listener: Function<(), ()> = env.create_function_from_closure("onAbort", move |_| {
        abort();
        Ok(())
    })?;
    let listener = listener.into_unknown(env)?;
    method(
        signal,
        "addEventListener",
        FnArgs::from(("abort", listener)),
    )?;
    let remove = signal
        .coerce_to_object()?
        .get_named_property("removeEventListener")?;
    method(remove, "bind", FnArgs::from((signal, "abort", listener)))
}

pub fn finally<'env>(promise: Unknown<'env>, callback: Unknown<'env>) -> Result<Unknown<'env>> {
    method(promise, "finally", callback)
}
