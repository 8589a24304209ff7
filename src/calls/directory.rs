//! Inspecting a directory.

use std::cell::RefCell;
use std::io;

use thread_local::ThreadLocal;

use crate::cache::{CachePolicy, Session};
use crate::control::Control;
use crate::error::Result;
use crate::files::{FileEntry, Outcome, Traversal, Visitor, visit_scope};
use crate::report::DirectoryView;
use crate::scope::{AllowedRoots, Scope, ScopeSpec};

pub fn describe_directory(
    path: &str,
    allowed: &AllowedRoots,
    cache: CachePolicy,
    control: &Control,
) -> Result<String> {
    let scope = Scope::new(
        &ScopeSpec {
            paths: vec![path.to_owned()],
            ..ScopeSpec::default()
        },
        allowed,
    )?;
    let session = Session::begin(cache);
    let traversal = Traversal::new(session.as_ref(), control);
    let gatherer = DirectoryGatherer::default();
    visit_scope(&scope, &traversal, &gatherer);
    control.check()?;
    let view = gatherer
        .0
        .into_iter()
        .map(RefCell::into_inner)
        .reduce(DirectoryView::merge);
    Ok(view.unwrap_or_default().describe(&traversal.finish().0))
}

/// Each worker has its own view, so that they do not wait on each other.
#[derive(Default)]
struct DirectoryGatherer(ThreadLocal<RefCell<DirectoryView>>);

impl Visitor for DirectoryGatherer {
    fn file(&self, file: &FileEntry) -> io::Result<Outcome> {
        let path = file.path.child(file.name.unwrap_or_default());
        self.0
            .get_or_default()
            .borrow_mut()
            .add(&path.relative.to_string_lossy());
        Ok(Outcome::Read)
    }
}
