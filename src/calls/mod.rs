//! The four calls, from options to result. Each blocks until it is done or its `Control` fails.

mod cursor;
mod glob;
mod inspect;
mod search;

use std::path::PathBuf;

pub use cursor::cursor;
pub use glob::glob;
pub use inspect::inspect;
pub use search::search;

use crate::error::Result;
use crate::report::spill_directory;
use crate::request::Bounds;

fn bounds(cwd: &Option<String>, extra_roots: &Option<Vec<String>>) -> Result<Bounds> {
    Bounds::new(
        cwd.as_deref(),
        extra_roots
            .iter()
            .flatten()
            .map(PathBuf::from)
            .chain(spill_directory()),
    )
}
