//! Finding a path by its ending. One walk serves all the paths of a call.

use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::time::Duration;

use parking_lot::Mutex;

use crate::control::Control;
use crate::error::Code;
use crate::files::{FileEntry, Outcome, Traversal, Visitor, Walk};
use crate::platform::EntryKind;
use crate::scope::{AllowedRoots, Scope, ScopeSpec, is_version_control};

const TIME: Duration = Duration::from_secs(2);

/// For each path that is not here, the one path in the tree that shares the longest ending with it.
///
/// An absolute path may be from another machine, so any ending will do. A relative one must be the whole
/// ending of a path in the tree, or end in one: `lib/a.ts` is more likely a mistake than `src/a.ts`.
pub fn by_suffix(paths: &[&str], allowed: &AllowedRoots, control: &Control) -> Vec<Option<String>> {
    let finder = SuffixFinder(
        paths
            .iter()
            .map(|path| SoughtPath::new(path, allowed))
            .collect(),
    );
    let control = control.for_extra_work(TIME);
    if finder.0.iter().any(Option::is_some)
        && let Ok(scope) = Scope::new(&ScopeSpec::default(), allowed)
    {
        Walk::new(&scope, &Traversal::new(None, &control)).run(&finder);
    }
    let only = |sought: Option<SoughtPath>| {
        let best = sought?.best.into_inner();
        (best.count == 1 && !control.has_stopped_work()).then_some(best.path)
    };
    finder.0.into_iter().map(only).collect()
}

struct SuffixFinder<'a>(Vec<Option<SoughtPath<'a>>>);

struct SoughtPath<'a> {
    names: Vec<&'a str>,
    is_foreign: bool,
    best: Mutex<Longest>,
}

#[derive(Default)]
struct Longest {
    /// How many names the ending has, and whether that is all of the path in the tree.
    length: (usize, bool),
    path: String,
    count: usize,
}

impl<'a> SoughtPath<'a> {
    fn new(path: &'a str, allowed: &AllowedRoots) -> Option<Self> {
        let is_elsewhere = allowed
            .resolve(path)
            .is_err_and(|error| matches!(error.code, Code::PathNotFound | Code::PathDenied));
        let names: Vec<_> = path
            .split(['/', '\\'])
            .filter(|name| !matches!(*name, "" | "."))
            .collect();
        if !is_elsewhere
            || names
                .iter()
                .any(|name| *name == ".." || is_version_control(name.as_ref()))
        {
            return None;
        }
        let is_absolute = names.first()?.ends_with(':') || Path::new(path).has_root();
        Some(Self {
            names,
            is_foreign: is_absolute && !allowed.is_inside(path),
            best: Mutex::default(),
        })
    }

    fn compare_with(&self, path: String) {
        let pairs = path.rsplit('/').zip(self.names.iter().rev());
        let shared = pairs.take_while(|(own, given)| own == *given).count();
        let length = (shared, shared == path.split('/').count());
        let is_whole_ending = shared == self.names.len() || (length.1 && shared > 1);
        let mut best = self.best.lock();
        if (self.is_foreign || is_whole_ending) && length >= best.length {
            let count = if length == best.length {
                best.count + 1
            } else {
                1
            };
            *best = Longest {
                length,
                path,
                count,
            };
        }
    }
}

impl Visitor for SuffixFinder<'_> {
    fn file(&self, file: &FileEntry) -> io::Result<Outcome> {
        for sought in self.0.iter().flatten() {
            if file.name == sought.names.last().map(OsStr::new) {
                sought.compare_with(file.shown());
            }
        }
        Ok(Outcome::Read)
    }

    fn wants_other_entries(&self) -> bool {
        true
    }

    fn other_entry(&self, entry: &FileEntry, kind: EntryKind, _: bool) {
        if kind == EntryKind::Directory {
            let _ = self.file(entry);
        }
    }
}
