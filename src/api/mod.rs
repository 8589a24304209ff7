//! The library's options and results, as plain data.
//!
//! They cross into and out of JavaScript as JSON. The `napi` attributes only generate `index.d.ts`,
//! and the doc comments here are what users read in it.

mod changes;
mod locate;
mod options;
mod results;

pub use changes::*;
pub use locate::*;
pub use options::*;
pub use results::*;
