use std::cell::RefCell;
use std::io;

use thread_local::ThreadLocal;

use crate::api::{GlobOptions, GlobResult};
use crate::assist::arguments::{outside_directories, split_paths, tidy_globs};
use crate::assist::with_nearest_paths;
use crate::control::Control;
use crate::error::{Code, Result};
use crate::report::{ListedFile, file_list};
use crate::request::numbers::whole_or;
use crate::request::{Caching, Filter, resolve_roots};
use crate::tree::{Found, Ignored, Outcome, Selection, Visitor, Walk};

pub fn glob(options: GlobOptions, control: &Control) -> Result<GlobResult> {
    let bounds = super::bounds(&options.cwd, &options.extra_roots)?;
    let assists = options.assist == Some(true);
    let (mut globs, mut paths) = (
        vec![options.pattern.clone()],
        Vec::from_iter(options.path.clone()),
    );
    if assists {
        globs = tidy_globs(&globs, &bounds);
        paths = paths
            .iter()
            .flat_map(|path| split_paths(path, &bounds))
            .collect();
        if paths.is_empty() {
            paths = outside_directories(&globs, &bounds);
        }
    }
    if globs.is_empty() {
        return Err(Code::InvalidPattern.because("pattern is empty. Use \"*\" for every file."));
    }
    let limit = whole_or("limit", options.limit, 1, 100)?;
    let mut roots = resolve_roots(&paths, &bounds).map_err(|error| {
        if assists {
            with_nearest_paths(error, &paths, &bounds, control)
        } else {
            error
        }
    })?;
    let filter = Filter::new(&globs, &[], &[], &roots, &bounds)?;
    // A search reads a named file whatever its globs, but here the glob is the question.
    roots.retain(|root| root.is_directory || filter.admits_file(&root.shown));
    let ignored = if options.no_ignore == Some(false) {
        Ignored::Skip
    } else {
        Ignored::Mark
    };

    let session = Caching::new(options.cache, options.cache_max_bytes)?.begin();
    let selection = Selection {
        roots: &roots,
        filter: &filter,
        is_inverted: false,
        hidden: true,
        ignored,
    };
    let (walk, lister) = (
        Walk::new(selection, session.as_ref(), control),
        Lister::default(),
    );
    walk.run(&lister);
    control.check()?;
    let files = lister.0.into_iter().flat_map(RefCell::into_inner).collect();
    Ok(file_list(files, limit, &walk.finish().0, &options))
}

/// A list for each worker, so that they do not wait on each other.
#[derive(Default)]
struct Lister(ThreadLocal<RefCell<Vec<ListedFile>>>);

impl Visitor for Lister {
    fn file(&self, file: &Found) -> io::Result<Outcome> {
        let listed = ListedFile {
            modified: file.stamp()?.modified,
            path: file.shown(),
            is_ignored: file.is_ignored,
        };
        self.0.get_or_default().borrow_mut().push(listed);
        Ok(Outcome::Read)
    }
}
