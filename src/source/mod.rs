//! Reading files again after a search, and finding the symbols in them.

mod examine;
mod outlines;
mod read;
pub mod symbols;

pub use examine::{Examined, Finding, Subject, examine};
#[expect(unused_imports, reason = "no reply uses it yet")]
pub use outlines::outline_within;
pub use outlines::{clear_outlines, outline};
pub use read::{ReadOptions, Source, Unavailable};
