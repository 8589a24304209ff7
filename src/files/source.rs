//! Which source supplies a call's files.

use super::cached_list::visit_list;
use super::{Traversal, Visitor, Walk};
use crate::cache::ListLookup;
use crate::scope::{Ignored, Scope};

#[derive(Debug, PartialEq)]
pub enum FileSource {
    Walk,
    CachedList,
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
