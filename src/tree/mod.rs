//! The file tree: walking it under ignore rules, and remembering what has not changed.

mod cache;
mod census;
mod listing;
mod node;
mod place;
pub mod platform;
mod rules;
mod stamp;
mod survey;
mod tally;
mod walk;
mod watch;

pub use cache::{Session, cache_stats, clear_cache};
pub use node::Quiet;
pub use place::{Found, Place};
pub use stamp::{Stamp, set_settle_time};
pub use tally::{LeftOut, LeftOutPlaces, Outcome, Reason, Tally};
pub use walk::{Ignored, Selection, Visitor, Walk};
