//! One directory on disk: its path, its entries and the ignore rules that govern them.
//! Nothing here is remembered from one call to the next.

mod dir_path;
mod listing;
mod rules;

pub use dir_path::DirPath;
pub use listing::Listing;
pub use rules::{Markers, RuleFiles, Rules, Verdict};
