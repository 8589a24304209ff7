use std::cell::{RefCell, RefMut};
use std::io;

use thread_local::ThreadLocal;

use super::checked_scope::CheckedScope;
use crate::api::{GlobOptions, GlobResult};
use crate::cache::Session;
use crate::control::Control;
use crate::error::{Code, Result};
use crate::files::{FileEntry, Outcome, Traversal, Visitor, WalkStats, visit_scope};
use crate::platform::EntryKind;
use crate::report::{self, GlobMatches, ListedFile};
use crate::request::GlobRequest;
use crate::scope::{Scope, literal_directory};

pub fn glob(options: GlobOptions, control: &Control) -> Result<GlobResult> {
    let mut request = GlobRequest::new(options)?;
    // A link that the pattern goes through is one that the caller has named.
    if let Some(directory) = literal_directory(&request.scope.globs[0])
        && request.scope.paths.is_empty()
        && request.allowed.leads_through_link(directory)
    {
        request.scope.paths.push(directory.to_owned());
    }
    let session = Session::begin(request.cache);
    let session = session.as_ref();
    let mut checked = CheckedScope::new(
        &request.scope,
        &request.allowed,
        request.assist,
        session,
        control,
    )?;
    if checked.scope.filter.is_open() {
        return Err(Code::InvalidPattern.because("pattern is empty. Use \"*\" for every file."));
    }
    let (mut matches, mut stats) = gather(&mut checked.scope, &request, session, control)?;
    if matches.is_empty()
        && let Some(repaired) = checked.with_repaired_globs()
    {
        checked = repaired;
        (matches, stats) = gather(&mut checked.scope, &request, session, control)?;
    }
    Ok(report::glob_reply(
        matches,
        &stats,
        &checked.statements,
        &request,
    ))
}

fn gather(
    scope: &mut Scope,
    request: &GlobRequest,
    session: Option<&Session>,
    control: &Control,
) -> Result<(GlobMatches, WalkStats)> {
    // A search reads a named file whatever its globs, but here the glob is the question.
    scope
        .roots
        .retain(|root| root.is_directory || scope.filter.admits_file(&root.shown));
    let traversal = Traversal::new(session, control);
    let gatherer = FileGatherer {
        request,
        by_worker: ThreadLocal::new(),
    };
    visit_scope(scope, &traversal, &gatherer);
    control.check()?;
    let matches = gatherer
        .by_worker
        .into_iter()
        .map(RefCell::into_inner)
        .reduce(GlobMatches::merge);
    let mut stats = traversal.finish().0;
    // Links are listed, or named on their own.
    stats.skipped.symlink = 0;
    Ok((matches.unwrap_or_default(), stats))
}

struct FileGatherer<'a> {
    request: &'a GlobRequest,
    /// Each worker has its own, so that they do not wait on each other.
    by_worker: ThreadLocal<RefCell<GlobMatches>>,
}

impl FileGatherer<'_> {
    fn matches(&self) -> RefMut<'_, GlobMatches> {
        self.by_worker.get_or_default().borrow_mut()
    }
}

impl Visitor for FileGatherer<'_> {
    fn file(&self, file: &FileEntry) -> io::Result<Outcome> {
        let listed = ListedFile {
            modified: file.stamp()?.modified,
            path: file.shown(),
            is_ignored: file.is_ignored,
        };
        self.matches().add_file(listed, self.request);
        Ok(Outcome::Read)
    }

    fn wants_other_entries(&self) -> bool {
        true
    }

    fn other_entry(&self, entry: &FileEntry, kind: EntryKind, is_selected: bool) {
        // An ignored tree can hold thousands of links, and they are not worth a system call each.
        let is_link = kind == EntryKind::Symlink && (is_selected || !entry.is_ignored);
        let is_linked_directory = is_link && entry.real().is_dir();
        if is_selected && (kind == EntryKind::Directory || is_linked_directory) {
            self.matches().add_directory(entry.shown());
        } else if is_linked_directory {
            self.matches().links.add(entry.shown());
        } else if is_selected && is_link {
            // It fails only for a link that has just been removed.
            let _ = self.file(entry);
        }
    }
}
