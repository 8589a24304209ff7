//! One directory on disk: its path, its entries and the ignore rules that govern them.
//! Nothing here is remembered from one call to the next.

mod dir_path;
mod listing;
mod rule_files;
mod rules;
mod waivers;

pub use dir_path::DirPath;
pub use listing::Listing;
pub use rule_files::{Markers, RuleFiles};
pub use rules::{Rules, Verdict};
pub use waivers::{RootWaivers, Waiver};
