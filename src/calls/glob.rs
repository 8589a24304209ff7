use std::cell::RefCell;
use std::io;

use thread_local::ThreadLocal;

use super::files::{checked_scope, visit_scope};
use crate::api::{GlobOptions, GlobResult};
use crate::cache::Session;
use crate::control::Control;
use crate::error::{Code, Result};
use crate::files::{FileEntry, Outcome, Traversal, Visitor};
use crate::report::{self, ListedFile};
use crate::request::GlobRequest;

pub fn glob(options: GlobOptions, control: &Control) -> Result<GlobResult> {
    let request = GlobRequest::new(options)?;
    let mut scope = checked_scope(&request.scope, &request.allowed, request.assist, control)?;
    if scope.filter.is_open() {
        return Err(Code::InvalidPattern.because("pattern is empty. Use \"*\" for every file."));
    }
    // A search reads a named file whatever its globs, but here the glob is the question.
    scope
        .roots
        .retain(|root| root.is_directory || scope.filter.admits_file(&root.shown));

    let session = Session::begin(request.cache);
    let traversal = Traversal::new(session.as_ref(), control);
    let gatherer = FileGatherer {
        wanted: report::files_wanted(&request),
        by_worker: ThreadLocal::new(),
    };
    visit_scope(&scope, &traversal, &gatherer);
    control.check()?;
    let (stats, _) = traversal.finish();
    let files = gatherer
        .by_worker
        .into_iter()
        .flat_map(RefCell::into_inner)
        .collect();
    Ok(report::glob_reply(files, &stats, &request))
}

/// Keeps the files that have the best claim to be listed. The traversal counts them all.
struct FileGatherer {
    wanted: usize,
    /// A list for each worker, so that they do not wait on each other.
    by_worker: ThreadLocal<RefCell<Vec<ListedFile>>>,
}

impl Visitor for FileGatherer {
    fn file(&self, file: &FileEntry) -> io::Result<Outcome> {
        let listed = ListedFile {
            modified: file.stamp()?.modified,
            path: file.shown(),
            is_ignored: file.is_ignored,
        };
        let mut files = self.by_worker.get_or_default().borrow_mut();
        files.push(listed);
        if files.len() > 2 * self.wanted {
            ListedFile::keep_best(&mut files, self.wanted);
        }
        Ok(Outcome::Read)
    }
}
