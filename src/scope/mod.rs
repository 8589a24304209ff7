//! Which files a call covers: the roots that it names, checked against those that it may read, and
//! its globs and types. Every call that looks at files has one [`Scope`].

mod filter;
mod glob_set;
mod globs;
mod path_set;
mod resolve;
mod roots;
mod types;
mod unicode;

pub use filter::Filter;
pub use globs::{WILDCARDS, literal_directory};
pub use path_set::PathSet;
pub use resolve::expand_home;
pub use roots::{AllowedRoots, Root, is_version_control};
pub use types::is_known_type;

use std::path::PathBuf;

use crate::error::{Code, Result};

const MAX_PATHS: usize = 256;

/// A scope as the caller spelled it. Nothing here has been looked up on disk.
#[derive(Clone, Default, PartialEq)]
pub struct ScopeSpec {
    pub paths: Vec<String>,
    pub globs: Vec<String>,
    pub excludes: Vec<String>,
    pub types: Vec<String>,
    pub globs_ignore_case: bool,
    pub visibility: Visibility,
}

/// What becomes of dot files and of ignored files.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Visibility {
    pub skips_hidden: bool,
    pub ignored: Ignored,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Ignored {
    #[default]
    Skip,
    /// They are visited, and marked as ignored.
    Mark,
    /// No ignore rule is applied.
    Disregard,
}

pub struct Scope {
    pub roots: Vec<Root>,
    pub filter: Filter,
    /// If present, nothing else is in the scope, or counts as left out of it.
    pub only: Option<PathSet>,
    pub visibility: Visibility,
}

impl Scope {
    pub fn new(spec: &ScopeSpec, allowed: &AllowedRoots) -> Result<Self> {
        let roots = resolve_roots(&spec.paths, allowed)?;
        let filter = Filter::new(spec, &roots, allowed)?;
        Ok(Self {
            roots,
            filter,
            only: None,
            visibility: spec.visibility,
        })
    }

    #[inline]
    pub fn leaves_out(&self, real: impl FnOnce() -> PathBuf) -> bool {
        self.only
            .as_ref()
            .is_some_and(|only| !only.contains(&real()))
    }
}

fn resolve_roots(paths: &[String], allowed: &AllowedRoots) -> Result<Vec<Root>> {
    if paths.is_empty() {
        return Ok(vec![allowed.resolve(".")?]);
    }
    if paths.len() > MAX_PATHS {
        return Err(Code::InvalidRequest
            .because("A search takes up to 256 paths. Name their directory, with a glob."));
    }
    let mut roots: Vec<Root> = Vec::new();
    for path in paths {
        let root = allowed.resolve(path)?;
        if !roots.iter().any(|known| known.real == root.real) {
            roots.push(root);
        }
    }
    Ok(roots)
}
