//! Saving a model's next call: repairing its input, explaining an empty result, and adding the code
//! that it would read next.
//!
//! A request that has hits as written is never reinterpreted, and every reinterpretation is stated.

mod annotate;
pub mod arguments;
mod bodies;
mod conditions;
mod definitions;
mod dialects;
mod empty;
mod frames;
mod globs;
mod interpretations;
mod names;
mod nearest;
mod paths;
mod places;
mod repair;
mod suffix;
mod symbol_name;
mod tokens;

pub use annotate::Annotator;
pub use conditions::{Conditions, without_conditions};
pub use empty::explain_empty;
pub use frames::{Frame, frames};
pub use globs::GlobRepairer;
pub use interpretations::{Interpretation, Interpretations};
pub use names::NameFinder;
pub use nearest::with_nearest_paths;
pub use paths::{FoundPath, find_paths};
pub use places::is_place;
pub use symbol_name::SymbolName;
