//! Proving that a block of a file cannot match, without reading it.
//!
//! A block's signature is a bit set of its case-folded 3-grams and 4-grams. A pattern's [`Plan`] says
//! which grams any match must contain. A block whose signature lacks them is ruled out.

mod file;
mod grams;
mod plan;
mod store;

pub use file::{Block, Content, FileMemory, Record};
pub use plan::Plan;
pub use store::{Sieve, Signature, Store};
