//! A search with `changed`: narrowing its scope, and listing the changes when it has no pattern.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::checked_scope::CheckedScope;
use crate::api::{ChangedFile, Page};
use crate::cache::Session;
use crate::control::Control;
use crate::error::Result;
use crate::files::{FileEntry, Outcome, Traversal, Visitor, visit_scope};
use crate::git::{self, Change, Changes};
use crate::matches::Matches;
use crate::report::{self, ChangeListing, Extras};
use crate::request::SearchRequest;
use crate::scope::{PathSet, Scope};
use crate::source::{changed_symbols, symbols::has_parser};

/// For the symbols of all the files.
const SYMBOLS_TIME: Duration = Duration::from_secs(3);

/// If the request has `changed`, leaves only the changed files in the scope.
pub fn narrow(
    checked: &mut CheckedScope,
    request: &SearchRequest,
    control: &Control,
) -> Result<Option<Changes>> {
    let Some(revision) = &request.changed else {
        return Ok(None);
    };

    // That globs select no changed file would say nothing against them, so they are tried first.
    if let Some(repairer) = checked.repairer()
        && !repairer.selects_a_file(&checked.spec)
        && let Some(repaired) = checked.with_repaired_globs()
    {
        *checked = repaired;
    }
    let scope = &mut checked.scope;
    let paths: Vec<_> = scope.roots.iter().map(|root| &*root.real).collect();
    let changes = Changes::since(revision, &paths, control)?;
    scope.only = Some(PathSet::new(changes.files.keys()));
    Ok(Some(changes))
}

/// Marks the changed lines, and says what was searched.
pub fn mark_changes(matches: &mut Matches, changes: &Changes, scope: &Scope, extras: &mut Extras) {
    for file in &mut matches.files {
        if let Some(change) = changes.files.get(&file.real) {
            file.mark_changed(change.new_lines());
        }
    }
    extras
        .statements
        .push(report::changes_statement(changes, matches.total > 0));
    extras
        .remarks
        .extend(report::change_caveats(changes, &scope.roots));
}

pub fn list_changes(
    request: &SearchRequest,
    changes: &Changes,
    checked: &CheckedScope,
    session: Option<&Session>,
    control: &Control,
) -> Result<Page> {
    let scope = &checked.scope;
    let mut remarks = report::change_caveats(changes, &scope.roots);
    let selected: Vec<_> = changes
        .files
        .iter()
        .filter(|(real, _)| is_selected(scope, real))
        .collect();
    let files = selected
        .iter()
        .map(|(real, change)| describe(scope, real, change));
    let mut listing = ChangeListing::new(files.collect(), request);
    if listing.wants_symbols() {
        // Only a file that a search would read is read: not a link, and not one that is ignored.
        let searchable = SearchableFiles::default();
        visit_scope(scope, &Traversal::new(session, control), &searchable);
        let searchable = searchable.0.into_inner();
        let parsable: Vec<_> = (listing.shown().iter_mut().zip(selected))
            .filter(|(_, (real, _))| searchable.contains(*real) && has_parser(real))
            .collect();
        let own_changes: Vec<_> = parsable.iter().map(|(_, (_, change))| *change).collect();
        let old_texts = git::old_texts(&own_changes, control)?;

        let extra = control.for_extra_work(SYMBOLS_TIME);
        let work = parsable.into_par_iter().zip(old_texts).with_max_len(1);
        work.for_each(|((file, (real, change)), old_text)| {
            if !extra.has_failed() {
                file.symbols =
                    changed_symbols(real, change, old_text.as_deref(), request.charset, &extra);
            }
        });
        if extra.has_stopped_work() {
            remarks.push(
                "Time ran out for the symbols of some files. Narrow with path or glob.".to_owned(),
            );
        }
    }
    control.check()?;
    Ok(listing.page(changes, &scope.roots, &checked.statements, &remarks))
}

/// A deleted file is in no directory, so this goes by the path alone.
fn is_selected(scope: &Scope, real: &Path) -> bool {
    let is_hidden = |way: &Path| {
        way.iter()
            .any(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let mut ways = scope
        .roots
        .iter()
        .filter_map(|root| real.strip_prefix(&root.real).ok());
    ways.any(|way| !(scope.visibility.skips_hidden && is_hidden(way)))
        && scope.filter.admits_under(&scope.roots, real)
}

fn describe(scope: &Scope, real: &Path, change: &Change) -> ChangedFile {
    let hunks = Some(&change.hunks).filter(|hunks| !hunks.is_empty() && !change.is_submodule);
    let shown = |real: &Path| report::shown_path(&scope.roots, real);
    ChangedFile {
        path: shown(real).unwrap_or_default(),
        status: change.status,
        from: change.from.as_deref().and_then(shown),
        lines_added: hunks.map(|hunks| hunks.iter().map(|hunk| hunk.new.len()).sum()),
        lines_removed: hunks.map(|hunks| hunks.iter().map(|hunk| hunk.old.len()).sum()),
        symbols: None,
    }
}

#[derive(Default)]
struct SearchableFiles(Mutex<HashSet<PathBuf>>);

impl Visitor for SearchableFiles {
    fn file(&self, file: &FileEntry) -> io::Result<Outcome> {
        self.0.lock().insert(file.real());
        Ok(Outcome::Read)
    }
}
