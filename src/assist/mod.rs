//! Saving a model's next call: repairing its input, explaining an empty result, and adding the code
//! that it would read next.
//!
//! A request that has hits as written is never reinterpreted, and every reinterpretation is stated.

pub mod arguments;
mod definitions;
mod empty;
mod glance;
mod nearest;
mod readings;
mod repair;
mod tokens;

pub use definitions::{definitions, surroundings};
pub use empty::explain_empty;
pub use nearest::with_nearest_paths;
pub use readings::Readings;
