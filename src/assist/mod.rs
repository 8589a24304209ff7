//! Saving a model's next call: repairing its input, explaining an empty result, and adding the code
//! that it would read next.
//!
//! A request that has hits as written is never reinterpreted, and every reinterpretation is stated.

pub mod arguments;
mod definitions;
mod dialects;
mod empty;
mod globs;
mod interpretations;
mod nearest;
mod repair;
mod tokens;

pub use definitions::{definitions, surroundings};
pub use empty::explain_empty;
pub use globs::GlobRepairer;
pub use interpretations::Interpretations;
pub use nearest::with_nearest_paths;
