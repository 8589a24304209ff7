//! What git's own files say: its configuration, its index, and the meaning of its ignore patterns.
//! Only `changes` runs a program, and nothing here is remembered from one call to the next.

mod changes;
mod config;
mod index;
mod patterns;
mod repository;

use std::io;
use std::path::PathBuf;

pub use changes::{Change, Changes, HEAD, Hunk, check_revision, old_texts};
pub use index::{IndexFile, TrackedPaths};
pub use patterns::{IgnorePatterns, Spelling};
pub use repository::Repository;

/// Files that exist but could not be used, each with the cause.
pub type Problems = Vec<(PathBuf, io::Error)>;
