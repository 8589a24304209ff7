//! The existing paths that a missing one may have meant.

use std::collections::BTreeSet;
use std::io;
use std::time::Duration;

use parking_lot::Mutex;

use super::arguments::is_glob;
use crate::control::Control;
use crate::error::{Code, Error};
use crate::files::{FileEntry, Outcome, Traversal, Visitor, Walk};
use crate::platform::EntryKind;
use crate::report::words;
use crate::scope::{AllowedRoots, Scope, ScopeSpec};

const SUGGESTIONS: usize = 3;
const TIME: Duration = Duration::from_millis(150);

/// Adds advice to the error for whichever of `paths` is missing.
pub fn with_nearest_paths(
    mut error: Error,
    paths: &[String],
    allowed: &AllowedRoots,
    control: &Control,
) -> Error {
    let Some(missing) = paths
        .iter()
        .find(|path| error.code == Code::PathNotFound && !allowed.exists(path))
    else {
        return error;
    };
    let spelled = allowed.spell(missing);
    let nearest = nearest(&spelled, allowed, control);
    if !nearest.is_empty() {
        error.message += &format!(
            " Nearest: {}.",
            words::some_of(
                nearest.iter().map(|path| words::path(path).into_owned()),
                nearest.len()
            )
        );
    } else if let Some(parent) = spelled
        .rmatch_indices('/')
        .map(|(slash, _)| &spelled[..slash])
        .find(|parent| allowed.exists(parent))
    {
        error.message += &format!(
            " Its nearest existing directory is {}.",
            words::path(parent)
        );
    } else {
        error.message += " Paths are relative to the working directory.";
    }
    if is_glob(missing, allowed) {
        error.message += &format!(
            " If it is a glob, search with {{\"glob\":{}}}.",
            words::json(missing)
        );
    }
    error
}

fn nearest(missing: &str, allowed: &AllowedRoots, control: &Control) -> Vec<String> {
    let Ok(scope) = Scope::new(&ScopeSpec::default(), allowed) else {
        return Vec::new();
    };
    let missing = words::shortened(missing, 200).to_lowercase();
    let name = missing.rsplit('/').next().unwrap_or_default();
    let similar = SimilarPaths {
        missing: &missing,
        name,
        best: Mutex::default(),
    };
    Walk::new(&scope, &Traversal::new(None, &control.for_extra_work(TIME))).run(&similar);
    similar
        .best
        .into_inner()
        .into_iter()
        .map(|(_, path)| path)
        .collect()
}

struct SimilarPaths<'a> {
    missing: &'a str,
    name: &'a str,
    /// Distances, with their paths.
    best: Mutex<BTreeSet<(usize, String)>>,
}

impl SimilarPaths<'_> {
    fn consider(&self, name: &str, path: impl FnOnce() -> String) {
        let stem = |name: &'_ str| {
            name.rsplit_once('.')
                .map_or(name, |(stem, _)| stem)
                .to_owned()
        };
        let allowed = (self.name.len() / 4).clamp(1, 4);
        if name.len().abs_diff(self.name.len()) > allowed + 5 {
            return;
        }
        let name = name.to_lowercase();
        let (stem, wanted) = (stem(&name), stem(self.name));
        let typos = if !stem.is_empty() && stem == wanted {
            usize::from(name != self.name)
        } else {
            strsim::osa_distance(&name, self.name)
        };
        if typos <= allowed {
            let path = path();
            let mut best = self.best.lock();
            best.insert((
                strsim::osa_distance(&words::shortened(&path, 200).to_lowercase(), self.missing)
                    + 8 * typos,
                path,
            ));
            if best.len() > SUGGESTIONS {
                best.pop_last();
            }
        }
    }
}

impl Visitor for SimilarPaths<'_> {
    fn file(&self, file: &FileEntry) -> io::Result<Outcome> {
        self.consider(&file.name.unwrap_or_default().to_string_lossy(), || {
            file.shown()
        });
        Ok(Outcome::Read)
    }

    fn wants_other_entries(&self) -> bool {
        true
    }

    fn other_entry(&self, entry: &FileEntry, _: EntryKind, _: bool) {
        let _ = self.file(entry);
    }
}
