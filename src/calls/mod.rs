//! The calls, from options to result. Each blocks until it is done or its `Control` fails.

mod also;
mod changes;
mod checked_scope;
mod cursor;
mod definitions;
mod directory;
mod glob;
mod inspect;
mod locate;
mod prepare;
mod search;
#[cfg(all(test, unix))]
mod tests;

pub use cursor::cursor;
pub use glob::glob;
pub use inspect::inspect;
pub use locate::locate;
pub use prepare::prepare;
pub use search::search;
