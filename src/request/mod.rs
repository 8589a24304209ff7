//! From options as they were sent to values that the rest of the engine can trust.

mod bounds;
mod filter;
mod globs;
pub mod numbers;
mod query;
mod types;

pub use bounds::{Bounds, Root, expand_home, is_version_control};
pub use filter::Filter;
pub use query::{Caching, MAX_KEPT_LINES, Query, Retention, View, listed_paths, resolve_roots};
