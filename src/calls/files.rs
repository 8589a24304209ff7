//! Which files a call covers, and which source supplies them.

use crate::assist::{self, GlobRepairer};
use crate::cache::{ListLookup, Session};
use crate::control::Control;
use crate::error::Result;
use crate::files::{Traversal, Visitor, Walk, visit_list};
use crate::scope::{AllowedRoots, Ignored, Scope, ScopeSpec};

/// Each may cost a walk.
const MAX_GUESSED_PATHS: usize = 20;

#[derive(Debug, PartialEq)]
pub enum FileSource {
    Walk,
    CachedList,
}

pub struct CheckedScope {
    pub scope: Scope,
    /// How it was spelled once assist had tidied it.
    pub spec: ScopeSpec,
    /// The sentences that say which paths were guessed.
    pub statements: Vec<String>,
}

pub fn checked_scope(
    spec: &ScopeSpec,
    allowed: &AllowedRoots,
    assists: bool,
    session: Option<&Session>,
    control: &Control,
) -> Result<CheckedScope> {
    let mut statements = Vec::new();
    if !assists {
        return Ok(CheckedScope {
            scope: Scope::new(spec, allowed)?,
            spec: spec.clone(),
            statements,
        });
    }
    let mut spec = assist::arguments::tidy_scope(spec, allowed);
    for path in spec.paths.iter_mut().take(MAX_GUESSED_PATHS) {
        let found = assist::find_path(path, allowed, control);
        *path = found.path;
        statements.extend(found.statement);
    }
    spec.excludes = GlobRepairer::new(allowed, session, control).split_excludes(&spec);
    match Scope::new(&spec, allowed) {
        Ok(scope) => Ok(CheckedScope {
            scope,
            spec,
            statements,
        }),
        Err(error) => Err(assist::with_nearest_paths(
            error,
            &spec.paths,
            allowed,
            control,
        )),
    }
}

/// Hands every file of `scope` to `visitor`, from the quickest source that is exact. Returns which that was.
pub fn visit_scope<'a>(
    scope: &'a Scope,
    traversal: &Traversal<'a>,
    visitor: &impl Visitor,
) -> FileSource {
    let walk = Walk::new(scope, traversal);
    let session = traversal
        .session
        .filter(|session| session.may_use_file_lists() && is_whole_tree(scope));
    let Some(session) = session else {
        walk.run(visitor);
        return FileSource::Walk;
    };
    let Some(root) = walk.open_root() else {
        return FileSource::Walk;
    };
    match walk
        .list_key(&root)
        .map(|key| (key, session.file_list(key)))
    {
        Some((key, ListLookup::Found(list))) => {
            visit_list(&list, key, &scope.roots[0], traversal, visitor);
            return FileSource::CachedList;
        }
        Some((key, ListLookup::Missing)) => walk.run_and_record(root, key, visitor),
        Some((_, ListLookup::Unavailable)) | None => walk.run_below(root, visitor),
    }
    FileSource::Walk
}

/// A cached list is of one directory with no filter, and does not say which of its files are ignored.
fn is_whole_tree(scope: &Scope) -> bool {
    matches!(&scope.roots[..], [root] if root.is_directory)
        && scope.filter.is_open()
        && scope.only.is_none()
        && scope.visibility.ignored != Ignored::Mark
}
