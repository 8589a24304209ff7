//! The exports that Node sees.
#![cfg_attr(
    test,
    allow(dead_code, reason = "napi registers no exports in a test build")
)]

mod call;
mod exports;
mod jobs;
mod js;
mod startup;
mod supervise;
