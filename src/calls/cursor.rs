use std::path::PathBuf;
use std::sync::Arc;

use crate::api::{CursorOptions, Order, Page};
use crate::assist;
use crate::control::Control;
use crate::error::{Code, Result};
use crate::matches::FileMatches;
use crate::report::{self, Extras, words};
use crate::request::{CursorRequest, View};
use crate::scope::{Filter, ScopeSpec};
use crate::snapshot::{Cursor, Origin, Selection, Snapshot};
use crate::source::{ParseLimits, ParsedFiles};

pub fn cursor(options: CursorOptions, control: &Control) -> Result<Page> {
    let request = CursorRequest::new(options)?;
    let (snapshot, cursor) = Cursor::open(&request.cursor)?;
    let search = &snapshot.origin.request;
    if request
        .pattern
        .is_some_and(|pattern| pattern != search.pattern && pattern != snapshot.origin.pattern)
    {
        let own = words::json(&words::shortened(&search.pattern, 100));
        return Err(Code::InvalidRequest.because(format!(
            "This cursor belongs to the search for {own}. Send {{\"cursor\":\"{}\"}} to go on with that, or the new pattern without a cursor.",
            request.cursor
        )));
    }
    let parsed = ParsedFiles::new(ParseLimits::EXTRA, control);
    let mut extras = Extras {
        caller_notes: request.notes,
        ..Extras::default()
    };
    let files = selected_files(&snapshot, request.scope, &mut extras, control)?;
    let labels = |view: View| (search.assist && !view.raw && !view.concise).then_some(&parsed);
    let is_ranked = search.order == Order::Best;

    let (selection, shown) = match cursor {
        _ if request.wants_summary && files.is_some() => {
            return Err(Code::InvalidRequest.because("A summary covers all files. Drop mode to list the chosen files' matches, or drop the choice."));
        }
        Cursor::Summary { files_shown } if request.wants_summary => {
            let view = View {
                raw: search.view.with(request.view).raw,
                ..search.view
            };
            extras.labels = labels(view);
            return report::summary_page(&snapshot, files_shown, view, &extras, control);
        }
        Cursor::Summary { .. } => (
            Selection {
                files,
                view: search.view,
            },
            0,
        ),
        Cursor::Matches { selection, shown }
            if !request.wants_summary && (files.is_none() || files == selection.files) =>
        {
            (selection, shown)
        }
        // A page that listed everything has no sequence left to stay bound to, and a ranked one names
        // the files that it left out.
        Cursor::Matches { selection, shown }
            if !request.wants_summary
                && selection.files.is_none()
                && (is_ranked || shown == snapshot.matches.total) =>
        {
            (Selection { files, ..selection }, 0)
        }
        Cursor::Matches { .. } => {
            let start = Cursor::Summary { files_shown: 0 }.name(&snapshot)?;
            return Err(Code::InvalidRequest.because(format!(
                "This cursor pages through one selection. For other paths or a summary, use cursor=\"{start}\"."
            )));
        }
    };
    let view = selection.view.with(request.view);
    extras.labels = labels(view);
    report::match_page(
        &snapshot,
        Selection { view, ..selection },
        shown,
        &extras,
        control,
    )
}

/// The indices of the search's files that `spec` chooses. `None` if it asks for no choice.
fn selected_files(
    snapshot: &Snapshot,
    spec: ScopeSpec,
    extras: &mut Extras,
    control: &Control,
) -> Result<Option<Arc<[u32]>>> {
    let Origin {
        request: search,
        roots,
        ..
    } = &snapshot.origin;
    let mut spec = if search.assist {
        assist::arguments::tidy_scope(&spec, &search.allowed)
    } else {
        spec
    };
    let files = &snapshot.matches.files;
    let under = selected_paths(snapshot, std::mem::take(&mut spec.paths), extras, control)?;
    let select = |spec: &ScopeSpec| -> Result<Arc<[u32]>> {
        let filter = Filter::new(spec, roots, &search.allowed)?;
        let is_selected = |file: &FileMatches| {
            (under.is_empty() || under.iter().any(|path| file.real.starts_with(path)))
                && filter.admits_under(roots, &file.real)
        };
        Ok((0..)
            .zip(files)
            .filter(|(_, file)| is_selected(file))
            .map(|(index, _)| index)
            .collect())
    };
    if under.is_empty() && spec == ScopeSpec::default() {
        return Ok(None);
    }
    let mut selected = select(&spec)?;
    // As in a search, a glob that does nothing as it is written may be a list.
    if search.assist && (selected.is_empty() || selected.len() == files.len()) {
        for globs in [&mut spec.globs, &mut spec.excludes] {
            *globs = globs
                .iter()
                .flat_map(|glob| assist::arguments::split_globs(glob))
                .collect();
        }
        selected = Some(select(&spec)?)
            .filter(|split| !split.is_empty())
            .unwrap_or(selected);
    }
    if selected.is_empty() {
        return Err(Code::InvalidRequest.because(
            "This search has no match in a file that the glob, exclude or type selects.",
        ));
    }
    Ok(Some(selected))
}

/// The real paths of those that have matches.
fn selected_paths(
    snapshot: &Snapshot,
    paths: Vec<String>,
    extras: &mut Extras,
    control: &Control,
) -> Result<Vec<PathBuf>> {
    let search = &snapshot.origin.request;
    let has_matches = |path: &str| {
        let real = search.allowed.real_path(path);
        snapshot
            .matches
            .files
            .iter()
            .any(|file| file.real.starts_with(&real))
    };
    let mut found = Vec::new();
    let mut missing = Vec::new();
    let needs_guess = |path: &str| search.assist && !has_matches(path);
    let unknown: Vec<_> = paths
        .iter()
        .map(String::as_str)
        .filter(|path| needs_guess(path))
        .collect();
    let mut guesses = assist::find_paths(&unknown, &search.allowed, control).into_iter();
    for mut path in paths {
        if needs_guess(&path)
            && let Some(guessed) = guesses.next()
        {
            extras.statements.extend(guessed.statement);
            path = guessed.path;
        }
        if has_matches(&path) {
            found.push(search.allowed.real_path(&path));
        } else {
            missing.push(search.allowed.spell(&path));
        }
    }
    if !missing.is_empty() {
        let missing = words::some_of(missing.iter().map(words::json), missing.len());
        let remark = format!("This search has no match in {missing}.");
        if found.is_empty() {
            return Err(Code::InvalidRequest.because(remark + " Use paths from its summary."));
        }
        extras.remarks.push(remark);
    }
    Ok(found)
}
