//! Reading files again after a search, and finding the symbols in them.

mod changed;
mod examine;
mod outlines;
mod parsed;
mod read;
pub mod symbols;

pub use changed::changed_symbols;
pub use examine::{Examined, Finding, Subject, SubjectKind, detailed_range, examine};
pub use outlines::{clear_outlines, outline};
pub use parsed::{FileSymbol, ParseLimits, ParsedFile, ParsedFiles};
pub use read::{ReadOptions, Source, Unavailable};
