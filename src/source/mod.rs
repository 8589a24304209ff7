//! Reading files again after a search, and finding the symbols in them.

pub mod symbols;
