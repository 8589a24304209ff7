//! Reading files again after a search, and finding the symbols in them.

mod changed;
mod examine;
mod file_symbol;
mod outlines;
mod parsed;
mod read;
pub mod symbols;

pub use changed::changed_symbols;
pub use examine::{Examined, Finding, Subject, SubjectKind, examine};
pub use file_symbol::{FileSymbol, detailed_range};
pub use outlines::{clear_outlines, outline};
pub use parsed::{ParseLimits, ParsedFile, ParsedFiles};
pub use read::{ReadOptions, Source, Unavailable};
